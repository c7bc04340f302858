"""The one family of errors. Each message names the cause and, where there is one, the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class TrackerError(Exception):
    """A refusal that a GM can read. Nothing was changed."""


class InputError(TrackerError):
    """Something typed or read from a file cannot be understood, or is past a limit."""


class UnknownNameError(InputError):
    """A name matches nothing."""


class RuleError(TrackerError):
    """The rules of the game, or of the log, do not allow it."""


class StorageError(TrackerError):
    """The campaign's database cannot be opened, read or written."""


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Put `subject` (a file, a row, a character) in front of any refusal raised inside."""
    try:
        yield
    except TrackerError as error:
        if subject:
            error.args = (f"{subject}: {error}",)
        raise

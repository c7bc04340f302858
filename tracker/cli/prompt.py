"""The prompt that stays open: completion, history and the status line."""

import traceback
from collections.abc import Iterator
from pathlib import Path

import click
from click.shell_completion import ShellComplete
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from tracker.campaign import sessions
from tracker.cli import grammar, lines
from tracker.cli.desk import Desk
from tracker.cli.main import cli
from tracker.cli.screen import harmless, notice, paint, say
from tracker.errors import TrackerError


class Names(Completer):
    """Completes through the commands' own definitions, so the prompt and the shell agree."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        incomplete = "" if before[-1:].isspace() or not before else before.split()[-1]
        try:
            words = grammar.split(before.removesuffix(incomplete))
        except TrackerError:
            return
        if not words:
            own = [word for word in grammar.OWN if word.startswith(incomplete)]
            found = [*self._after(["roll"], incomplete), *self._after([], incomplete), *own]
        elif words[0].lower() in cli.commands:
            found = self._after([words[0].lower(), *words[1:]], incomplete)
        elif incomplete.startswith("-"):
            found = self._after(["roll", *words], incomplete) + self._after(["cast", *words], incomplete)
        else:
            found = self._after(["declare", *words], incomplete)  # it takes both actions and spells
        for text in dict.fromkeys(found):
            yield Completion(text, -len(incomplete))

    def _after(self, words: list[str], incomplete: str) -> list[str]:
        found: list[str] = []
        for item in ShellComplete(cli, {"obj": self._desk}, "tracker", "").get_completions(words, incomplete):
            found += _paths(incomplete) if item.type in ("file", "dir") else [item.value]
        return found


def _paths(incomplete: str) -> list[str]:
    from glob import escape, glob

    return [f'"{path}"' if " " in path else path for path in sorted(glob(f"{escape(incomplete)}*"))]  # noqa: PTH207


def converse(desk: Desk) -> None:
    desk.in_prompt = True
    session: PromptSession[str] = PromptSession(
        "> ", completer=Names(desk), history=_history(), complete_while_typing=False
    )
    say("Type `mandy drive` to roll, or `help`. Tab completes names. Ctrl-D leaves.")
    while True:
        try:
            pasted = session.prompt(bottom_toolbar=_status(desk))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        for line in filter(lines.is_command, pasted.splitlines()):
            if line.strip().lower() in grammar.LEAVE:
                return
            try:
                problem = lines.run(desk, line)
            except Exception:  # a fault of ours must not end the evening
                problem = f"This is a bug in campaign-tracker.\n{traceback.format_exc()}"
            if problem:
                click.echo(paint(f"Error: {problem}", fg="red"), err=True)


def _status(desk: Desk) -> str:
    try:
        name, session = desk.campaign.name, sessions.current(desk.campaign)
    except TrackerError as error:
        return harmless(str(error))
    return harmless(
        f" {name} | " + (f"session {session.number} {session.title}" if session else "no session open")
    )


def _history() -> History:
    """Only its owner may read the file, since it holds secret notes."""
    path = Path(click.get_app_dir("campaign-tracker"), "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError as error:
        notice(f"History will not be kept: {error.filename}: {error.strerror}.")
        return InMemoryHistory()
    return FileHistory(path)

"""Putting text on a terminal, where a user's text must stay text."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WORTH_A_BAR = 2_000


class Styled(str):
    """Text that is already harmless, and may hold our own colour codes."""


def harmless(text: str) -> str:
    """With control characters spelled out, so that they cannot drive the terminal."""
    return text if isinstance(text, Styled) else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def paint(text: str, **style: Any) -> Styled:
    plain = harmless(text)
    return Styled(plain if os.environ.get("NO_COLOR") or not plain else click.style(plain, **style))


def joined(*parts: str) -> Styled:
    return Styled("".join(map(harmless, parts)))


def say(*lines: str) -> None:
    click.echo("\n".join(map(harmless, lines)))


def folded(line: str) -> str:
    """On a terminal, a long line broken between words and kept to its own indent."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else len(line)
    plain = click.unstyle(line)
    if len(plain) <= width:
        return line
    indent = " " * max(5, len(plain) - len(plain.lstrip()))
    return Styled(click.wrap_text(harmless(line), width, subsequent_indent=indent))


def notice(text: str) -> None:
    click.echo(paint(text, fg="yellow"), err=True)


def say_json(value: object) -> None:
    import json

    click.echo(json.dumps(value))


def columns(rows: Iterable[Sequence[str]], indent: str = "") -> list[str]:
    """Rows with their cells lined up."""
    table = [[harmless(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    padded = (
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True) if width]
        for row in table
    )
    return [Styled((indent + "  ".join(cells)).rstrip()) for cells in padded]


def _width(cell: str) -> int:
    plain = click.unstyle(cell)
    if plain.isascii():
        return len(plain)
    from wcwidth import wcswidth

    return max(0, wcswidth(plain))


@contextmanager
def progress(label: str, length: int) -> Iterator[Callable[[], None]]:
    """A function to call once for each entry. It moves a bar on a terminal, if the work is long."""
    hidden = length < _WORTH_A_BAR or not sys.stderr.isatty()
    with click.progressbar(
        length=length, label=label, file=sys.stderr, hidden=hidden, update_min_steps=200
    ) as bar:
        yield lambda: bar.update(1)
        bar.update(length)

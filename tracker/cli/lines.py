"""The grammar of the prompt: from a line as typed to a command's arguments, and running it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import click

from tracker import limits, names
from tracker.campaign import characters
from tracker.cli.desk import Desk
from tracker.cli.main import cli
from tracker.cli.screen import harmless, say
from tracker.engine import actions
from tracker.errors import InputError, TrackerError, UnknownNameError
from tracker.limits import quoted

LEAVE = ("quit", "exit")
OWN = ("again", "help", *LEAVE)
"""The words that only the prompt knows."""

_AS_TYPED = re.compile(r"(note|scene|session\s+summary)\s+(.*)", re.IGNORECASE | re.DOTALL)
_FLAG = re.compile(
    r"(?<!\S)(?:[-\u2013\u2014]+(secret)|--(json|help|session[ =][0-9]+))(?!\S)", re.IGNORECASE
)
_STRAY_FLAG = re.compile(r"^(?:--[a-z]\S*|-h$)|(?<=\s)--[a-z]\S*$", re.IGNORECASE)
# An apostrophe opens a quotation only at the start of a word, so O'Brien needs no escape; nor does C:\maps.
_PIECE = re.compile(r"""(\s+)|"([^"]*)"|(?<![^\s=])'([^']*)'(?!\S)|([^"])|(")""")


def split(line: str) -> list[str]:
    words: list[str] = []
    starting = True
    for space, double, single, plain, unclosed in _PIECE.findall(line):
        if unclosed:
            raise InputError('A " is opened and never closed.')
        if not space and starting:
            words.append("")
        if not space:
            words[-1] += double + single + plain
        starting = bool(space)
    return words


def arguments(desk: Desk, line: str) -> list[str]:
    """The command line that `line` stands for. A command's name wins over a character's."""
    line = limits.text(line, "A line", 2 * limits.TEXT).removeprefix("tracker ").lstrip()
    if match := _AS_TYPED.fullmatch(line):
        return _as_typed(match[1].lower().split(), match[2])
    words = split(line)
    first = words[0].lower()
    if first == "help":
        return [*(words[1:] or ["play"]), "--help"]
    if first in cli.commands or first in OWN or first in ("--help", "-h", "--version", "--db"):
        return [first, *words[1:]]
    return [*_meant(desk, words), *words]


def _as_typed(command: Sequence[str], rest: str) -> list[str]:
    flags = [word for match in _FLAG.finditer(rest) for word in f"--{match[1] or match[2]}".lower().split()]
    text = _FLAG.sub("", rest).strip()
    # A mistyped --secret must not be published as part of the text.
    flags += _STRAY_FLAG.findall(text)
    return [*command, *flags, "--", text]


def _meant(desk: Desk, words: Sequence[str]) -> list[str]:
    """The command that a line starting with a character, a pool or --party leaves unsaid."""
    party = words[0] == "--party"
    bare = [*words[party:]]
    bare = bare[: next((index for index, word in enumerate(bare) if word.startswith("--")), len(bare))]
    if party or not bare or actions.is_pool(bare[0]):
        return ["character", "set"] if any("=" in word for word in bare) else ["roll"]
    try:
        sheet, rest = characters.take(desk.campaign, bare)
    except UnknownNameError:
        known = [*cli.commands, *OWN, *characters.names_by_id(desk.campaign).values()]
        hint = (
            names.suggestion(words[0], known) or " Type help for the shorthands, or --help for the commands."
        )
        raise InputError(f"{quoted(words[0])} is no command or character.{hint}") from None
    if any("=" in word for word in rest):
        return ["character", "set"]
    if not rest:
        return ["character", "show" if {*words[len(bare) :]} <= {"--json"} else "set"]
    return ["cast" if actions.names_a_spell(sheet, rest) else "roll"]


def run(desk: Desk, line: str) -> str | None:
    """Run one line. Returns what went wrong, if anything did."""
    try:
        args = arguments(desk, line)
        if args[0] != "again":
            cli.main(args, "tracker", standalone_mode=False, obj=desk, windows_expand_args=False)
        elif args[1:]:
            return "`again` takes nothing after it. The up arrow brings back a line to change."
        elif desk.again:
            desk.again()
        else:
            return "There is no roll to repeat yet."
    except click.ClickException as error:
        return error.format_message()
    except TrackerError as error:
        return str(error)
    except (click.Abort, KeyboardInterrupt, EOFError):
        if desk.scripted:
            raise
        say("Abandoned.")
    return None


def is_command(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def read_script(stream: BinaryIO) -> Iterator[str]:
    """Lines as they arrive, so that another program can hold a conversation through a pipe."""
    return (line.decode("utf-8-sig", "surrogateescape") for line in stream)


def run_script(desk: Desk, lines: Iterable[str]) -> bool:
    """Run every line, going on after any that fails. Returns whether all of them worked."""
    desk.in_prompt = desk.scripted = True
    worked = True
    for number, line in enumerate(lines, 1):
        if line.strip().lower() in LEAVE:
            break
        if is_command(line) and (problem := run(desk, line)):
            click.echo(harmless(f"Error in line {number}: {problem}"), err=True)
            worked = False
    return worked

"""The grammar of the prompt: from a line as typed to a command's arguments."""

import re
from collections.abc import Sequence

import click

from tracker import limits, names
from tracker.campaign import characters
from tracker.cli.characters import set_
from tracker.cli.desk import Desk
from tracker.cli.main import cli
from tracker.cli.rolling import cast, roll
from tracker.cli.slips import mended
from tracker.engine import actions
from tracker.errors import InputError, UnknownNameError
from tracker.limits import quoted

LEAVE = ("quit", "exit")
OWN = ("again", "help", *LEAVE)
"""The words that only the prompt knows."""

_SET = ["character", "set"]
_TAKE_A_VALUE = {
    name
    for command in (roll, cast, set_)
    for option in command.params
    if isinstance(option, click.Option) and not option.is_flag
    for name in option.opts
}
_AS_TYPED = re.compile(r"(note|scene|session\s+summary)\s+(.*)", re.IGNORECASE | re.DOTALL)
_FLAG = re.compile(
    r"(?<!\S)(?:[-\u2013\u2014]+(secret)|--(json|help|session[ =][0-9]+))(?!\S)", re.IGNORECASE
)
_STRAY_FLAG = re.compile(
    r"^(--[a-z]\S*|-[a-z](?!\S))|(?<=\s)(--[a-z]\S*|-[a-z])$|--\s?secret$", re.IGNORECASE
)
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
    if first == "odds" and words[1:] and words[1] not in ("roll", "cast", "--help", "-h"):
        return [first, *_meant(desk, words[1:]), *words[1:]]
    if mended([first])[0] in (*cli.commands, *OWN, "--help", "-h", "--version", "--db"):
        return [first, *words[1:]]
    return [*_meant(desk, words), *words]


def _as_typed(command: Sequence[str], rest: str) -> list[str]:
    flags = [word for match in _FLAG.finditer(rest) for word in f"--{match[1] or match[2]}".lower().split()]
    text = _FLAG.sub("", rest).strip()
    if stray := _STRAY_FLAG.search(text):  # a mistyped --secret must not be published with the text
        raise InputError(
            f"{quoted(stray[0])} looks like an option. To keep this from the players, write --secret."
        )
    return [*command, *flags, "--", text]


def _meant(desk: Desk, words: Sequence[str]) -> list[str]:
    """The command that a line starting with a character, a pool or --party leaves unsaid."""
    bare = _without_options(mended(words))
    if "--party" in words or not bare or actions.is_pool(bare[0]):
        return _SET if any("=" in word for word in bare) else ["roll"]
    try:
        sheet, rest = characters.take(desk.campaign, bare)
    except UnknownNameError:
        known = [*cli.commands, *OWN, *characters.names_by_id(desk.campaign).values()]
        hint = (
            names.suggestion(bare[0], known) or " Type help for the shorthands, or --help for the commands."
        )
        raise InputError(f"{quoted(bare[0])} is no command or character.{hint}") from None
    if any("=" in word for word in rest):
        return _SET
    if not rest:
        return ["character", "show"] if {*words} <= {*bare, "--json"} else _SET
    return ["cast" if actions.names_a_spell(sheet, rest) else "roll"]


def _without_options(words: Sequence[str]) -> list[str]:
    bare, remaining = [], iter(words)
    for word in remaining:
        if word in _TAKE_A_VALUE:
            next(remaining, None)
        elif not word.startswith("--"):
            bare.append(word)
    return bare

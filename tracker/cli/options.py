"""The options that several commands take."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from tracker.cli import completion

Command = TypeVar("Command", bound=Callable[..., Any])


def example(*lines: str) -> str:
    """The end of a command's help."""
    title = "Examples" if len(lines) > 1 else "Example"
    return f"\b\n{title}:\n" + "\n".join(f"  tracker {line}" for line in lines)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def words(
    metavar: str, complete: completion.Completer = completion.character, required: bool = True
) -> Callable[[Command], Command]:
    """The rest of the command line, in which a name may take several words."""
    return click.argument("words", nargs=-1, required=required, metavar=metavar, shell_complete=complete)


as_json = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
party = click.option("--party", is_flag=True, help="Every player character who is not away or dead.")
secret = click.option("--secret", is_flag=True, help="Keep it from the players.")
note = click.option("--note", default="", metavar="TEXT", help="A remark to keep with it.")
logged = together(note, secret, as_json)
entry = click.argument("entry")
session = click.option("--session", type=int, metavar="N", help="Only this session.")
story_date = click.option("--story-date", metavar="TEXT", help="When it happens in the story.")
gm = click.option("--gm", is_flag=True, help="Include what only the GM may see.")
force = click.option("--force", is_flag=True, help="Replace what is already there.")
output = together(
    click.option(
        "-o", "--output", required=True, metavar="FILE", help="Where to write; - is standard output."
    ),
    force,
)

roll_modifiers = together(
    click.option("--bonus", type=int, metavar="N", help="Add normal dice."),
    click.option("--penalty", type=int, metavar="N", help="Take dice away, hard ones first."),
    click.option("--difficulty", type=int, metavar="N", help="The least height that succeeds."),
    click.option("--called", metavar="LOCATION", help="Call the shot.", shell_complete=completion.location),
    click.option(
        "--prefer", type=click.Choice(["width", "height"], False), help="Which set is best [width]."
    ),
    click.option("--no-spray", is_flag=True, help="Fire one shot from a weapon that can spray."),
)
cast_modifiers = together(
    click.option("--tn", metavar="N|NAME", help="This cast's target number: 24, or demanding."),
    click.option("--modifier", type=int, metavar="N", help="Added to the caster's total: -2 is harder."),
    click.option("--method", metavar="grid|3d6", help="Instead of the house rule."),
)
dice = click.option(
    "--dice", multiple=True, metavar="FACES|ask", help="Real dice: 5,4,2 or 542. `ask` says how many."
)
effect_dice = click.option("--effect-dice", multiple=True, metavar="FACES", help="Real effect dice.")
placement = together(
    click.option("--wiggle", multiple=True, metavar="FACES", help="The wiggle dice's faces: 7,7."),
    click.option("--assign", multiple=True, metavar="ACTION=SET", help="Hand out a set: hair=2x10."),
)
everyones_dice = together(
    click.option(
        "--dice", multiple=True, metavar="NAME=FACES|ask", help="Someone's real dice; `ask` asks everyone."
    ),
    click.option("--wiggle", multiple=True, metavar="NAME=FACES", help="Someone's wiggle faces."),
)


def modifiers_given(options: dict[str, Any]) -> dict[str, Any]:
    """The fields of `Modifiers` that `roll_modifiers` were given."""
    from tracker.engine.ore.body import read_height

    given = {
        name: options[name]
        for name in ("bonus", "penalty", "difficulty", "prefer")
        if options[name] is not None
    }
    if options["called"] is not None:
        given["called"] = read_height(options["called"])
    return given | ({"spray": False} if options["no_spray"] else {})

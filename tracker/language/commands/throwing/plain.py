"""`dice`."""

import click

from tracker.campaign.commands.throwing.rolls import RollDice
from tracker.engine.action.plain import read_expression
from tracker.language import completion, options
from tracker.language.characters import Words
from tracker.language.dice import TypedDice
from tracker.language.grammar import example
from tracker.language.reader import Reader
from tracker.language.requests import Request


@click.command("dice", epilog=example("dice 2d6+3", "dice d20 --for Ansel --dice 17"))
@click.argument("expression", nargs=-1, required=True, metavar="SUM")
@click.option("--for", "whom", metavar="NAME", shell_complete=completion.character, help="Whose throw it is.")
@options.real_dice(options.faces)
@options.logged
@click.pass_obj
def plain_dice(
    reader: Reader, expression: Words, whom: str | None, dice: TypedDice, note: str, secret: bool
) -> Request:
    """Throw plain dice, for damage or a table.

    A SUM is NdM and numbers, added or taken away: at most 100 dice, of 2 to 1,000 sides.
    """
    plan, character = (
        read_expression(" ".join(expression)),
        reader.characters.find(whom) if whom else reader.who.seat,
    )
    real = dice.read([reader.characters.actor(character)], plan)
    return Request(
        RollDice(expression=plan.expression, character=character, dice=real, note=note, secret=secret)
    )

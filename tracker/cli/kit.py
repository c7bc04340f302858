"""Miracles, spells, weapons and armour."""

from functools import partial
from typing import Any

import click

from tracker.cli import completion, options
from tracker.cli.desk import Desk
from tracker.cli.options import example

_text = click.option("--text", help="What it does, for the sheet.")


@click.group()
def miracle() -> None:
    """Talent powers, each rolled alone."""


@miracle.command(
    "set", epilog=example('miracle set Mandy Flight 4d+2hd --text "Only while holding her breath."')
)
@options.words("CHARACTER NAME [POOL]", completion.miracle)
@_text
@options.as_json
@click.pass_obj
def set_miracle(desk: Desk, /, words: tuple[str, ...], text: str | None, as_json: bool) -> None:
    """Add a miracle, or change one."""
    from tracker.engine import kit
    from tracker.engine.ore.pool import looks_like_pool

    pool = words[-1] if len(words) > 2 and (looks_like_pool(words[-1]) or words[-1].isdigit()) else None
    desk.edit(words[:-1] if pool else words, partial(kit.set_miracle, pool=pool, text=text), as_json)


@click.group()
def spell() -> None:
    """Lenga spells."""


@spell.command(
    "set", epilog=example('spell set Ilse "Lead to Gold" --attribute control --skill 8 --tn 30 --mana 11')
)
@options.words("CHARACTER NAME", completion.spell)
@click.option("--attribute", metavar="NAME", help="power, control or defense.")
@click.option("--skill", metavar="N", help="The caster's level in it.")
@click.option("--tn", metavar="N|NAME", help="Its target number: 24, or demanding.")
@click.option("--mana", metavar="N", help="What it costs.")
@_text
@options.as_json
@click.pass_obj
def set_spell(desk: Desk, /, words: tuple[str, ...], as_json: bool, **details: Any) -> None:
    """Add a spell, or change one."""
    from tracker.engine import kit

    desk.edit(words, partial(kit.set_spell, **details), as_json)


@click.group()
def weapon() -> None:
    """Weapons. Everyone also has a punch."""


@weapon.command("set", epilog=example("weapon set Mandy Luger --skill Pistol --killing W --shock W"))
@options.words("CHARACTER NAME", completion.weapon)
@click.option("--skill", metavar="NAME", help="The skill or miracle that it is rolled with.")
@click.option("--killing", metavar="DAMAGE", help="W is the set's width: W, W+1 or 2.")
@click.option("--shock", metavar="DAMAGE", help="Likewise.")
@click.option("--spray", metavar="N", help="The dice that a spray adds.")
@options.as_json
@click.pass_obj
def set_weapon(desk: Desk, /, words: tuple[str, ...], as_json: bool, **details: Any) -> None:
    """Add a weapon, or change one."""
    from tracker.engine import kit

    desk.edit(words, partial(kit.set_weapon, **details), as_json)


@weapon.command("copy", epilog=example("weapon copy Mandy Luger Doc Pike", "weapon copy Doc Garand --party"))
@click.argument("owner", shell_complete=completion.character)
@click.argument("name")
@options.words("[CHARACTER]...", required=False)
@options.party
@options.as_json
@click.pass_obj
def copy_weapon(
    desk: Desk, /, owner: str, name: str, words: tuple[str, ...], party: bool, as_json: bool
) -> None:
    """Give others a weapon like the owner's."""
    from tracker.campaign import characters

    desk.show_changes(characters.copy_weapon(desk.campaign, owner, name, words, party), as_json, several=True)


@click.group()
def armor() -> None:
    """Armour, by location."""


@armor.command("set", epilog=example("armor set Guard --light 2 --on head"))
@options.words("CHARACTER")
@click.option("--light", metavar="N", help="Turns Killing into Shock. 0 takes it off.")
@click.option("--heavy", metavar="N", help="Narrows an attack. 0 takes it off.")
@click.option(
    "--on",
    multiple=True,
    metavar="LOCATION",
    shell_complete=completion.location,
    help="Otherwise everywhere.",
)
@options.as_json
@click.pass_obj
def set_armor(
    desk: Desk, /, words: tuple[str, ...], on: tuple[str, ...], as_json: bool, **ratings: Any
) -> None:
    """Put armour on a character, or take it off."""
    from tracker.engine import kit

    desk.edit(
        words, lambda sheet, rest: kit.set_armor(sheet, [*on, rest] if rest else on, **ratings), as_json
    )

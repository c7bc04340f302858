"""Putting miracles, spells, weapons and armour on a sheet. A detail that is None stays as it is."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker import limits, names
from tracker.engine.editing import traits
from tracker.engine.editing.tallies import Number as Number
from tracker.engine.lenga.spell import Spell, read_attribute, read_tn
from tracker.engine.ore import skills as usual
from tracker.engine.ore.body import LOCATIONS, Armor, Harm, read_location
from tracker.engine.ore.pool import read_dice_or_number
from tracker.engine.ore.weapon import Damage, Weapon, read_damage
from tracker.engine.parts import TALLIES, Miracle
from tracker.engine.sheet import Sheet
from tracker.errors import InputError


def set_miracle(sheet: Sheet, name: str, pool: Number = None, text: str | None = None) -> Sheet:
    name = names.exact(name, sheet.miracles) or traits.new_name(name, "miracle")
    miracle = sheet.miracles.get(name)
    if pool is not None:
        miracle = Miracle(read_dice_or_number(str(pool), name), miracle.text if miracle else "")
    if not miracle:
        raise InputError(f"{name} is a new miracle, so it needs a pool, such as 4d+2hd.")
    if text is not None:
        miracle = replace(miracle, text=limits.text(text, "A miracle's text"))
    return sheet.with_item("miracles", name, miracle)


def set_spell(
    sheet: Sheet,
    name: str,
    attribute: str | None = None,
    skill: Number = None,
    tn: Number = None,
    mana: Number = None,
    text: str | None = None,
) -> Sheet:
    name = names.exact(name, sheet.spells) or traits.new_name(name, "spell")
    missing = [
        what for what, value in (("attribute", attribute), ("skill", skill), ("tn", tn)) if value is None
    ]
    if missing and name not in sheet.spells:
        raise InputError(f"{name} is a new spell, so it needs its {names.listed(missing)}.")
    old = sheet.spells.get(name, Spell("", 0, 0))
    spell = Spell(
        old.attribute if attribute is None else read_attribute(attribute),
        _number(skill, old.skill, "A spell's skill", limits.LEVEL),
        old.tn if tn is None else read_tn(tn),
        _number(mana, old.mana, "A spell's mana", limits.TOTAL),
        old.text if text is None else limits.text(text, "A spell's text"),
    )
    return sheet.with_item("spells", name, spell)


def set_weapon(
    sheet: Sheet,
    name: str,
    skill: str | None = None,
    killing: Number = None,
    shock: Number = None,
    spray: Number = None,
    area: Number = None,
    penetration: Number = None,
    burn: bool | str | None = None,
    slow: Number = None,
    ammo: str | None = None,
) -> Sheet:
    name = names.exact(name, sheet.weapons) or traits.new_name(name, "weapon")
    old = sheet.weapons.get(name, Weapon(""))
    weapon = Weapon(
        old.skill if skill is None else _weapon_skill(sheet, skill),
        old.killing if killing is None else read_damage(str(killing)),
        old.shock if shock is None else read_damage(str(shock)),
        _number(spray, old.spray, "Spray", limits.POOL),
        _number(area, old.area, "Area", limits.POOL),
        _number(penetration, old.penetration, "Penetration", limits.BOXES),
        old.burn if burn is None else limits.yes_or_no(burn, "Burn"),
        _number(slow, old.slow, "Slow", limits.LEVEL),
        old.ammo if ammo is None else _ammo(sheet, ammo),
    )
    if not weapon.skill:
        raise InputError(f"{name} is a new weapon, so it needs a skill, such as Pistol.")
    if weapon.killing == weapon.shock == Damage() and not (weapon.area or weapon.burn):
        raise InputError(f"{name} would do no damage. Give it killing or shock, such as W or W+1.")
    return sheet.with_item("weapons", name, weapon)


def copy_weapon(owner: Sheet, name: str, to: Sheet) -> Sheet:
    """`to` with the owner's weapon, and with as much of its ammunition as the owner has if it has none."""
    weapon = owner.weapons[name]
    if weapon.ammo and not names.exact(weapon.ammo, [*to.gear, *to.counters]):
        for part in TALLIES:
            if ammo := names.exact(weapon.ammo, getattr(owner, part)):
                to = to.with_item(part, ammo, getattr(owner, part)[ammo])
    return to.with_item("weapons", names.exact(name, to.weapons) or name, weapon)


def copy_spell(owner: Sheet, name: str, to: Sheet) -> Sheet:
    return to.with_item("spells", names.exact(name, to.spells) or name, owner.spells[name])


def set_armor(sheet: Sheet, on: Iterable[str] = (), light: Number = None, heavy: Number = None) -> Sheet:
    """Armour on the locations named, or on all of them."""
    if light is None and heavy is None:
        raise InputError("Give a light or a heavy rating. A rating of 0 takes that armour off.")
    for location in [*map(read_location, on)] or LOCATIONS:
        old = sheet.body.armor_at(location)
        armor = Armor(
            _number(light, old.light, "Light armour", limits.BOXES),
            _number(heavy, old.heavy, "Heavy armour", limits.BOXES),
        )
        sheet = sheet.with_item("armor", location, None if armor == Armor() else armor)
    return sheet


def read_harm(killing: Number = None, shock: Number = None) -> Harm:
    return Harm(_number(killing, 0, "Killing", limits.LEVEL), _number(shock, 0, "Shock", limits.LEVEL))


def _weapon_skill(sheet: Sheet, typed: str) -> str:
    if own := sheet.skill_named(typed):
        return own
    if usual.usual_stat(typed):
        return usual.spelled(names.clean(typed))
    return names.find(typed, sheet.pools, f"skill or miracle of {sheet.name}'s", usual.USUAL_SKILLS)


def _ammo(sheet: Sheet, typed: str) -> str:
    if names.key(typed) in ("", "none"):
        return ""
    return names.find(typed, [*sheet.gear, *sheet.counters], f"gear or counter of {sheet.name}'s")


def _number(value: Number, old: int, what: str, most: int) -> int:
    return old if value is None else limits.number(value, what, 0, most)

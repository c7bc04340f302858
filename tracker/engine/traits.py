"""How `NAME=VALUE` changes a sheet, on the command line and in every file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from tracker import limits, names
from tracker.engine.lenga import spell as lenga
from tracker.engine.ore import skills as usual
from tracker.engine.ore.body import LOCATIONS
from tracker.engine.ore.pool import Pool, looks_like_pool, read_dice_or_number
from tracker.engine.sheet import LEVELS, NAMED_PARTS, STATUSES, TOTALS, Miracle, Sheet, Skill
from tracker.errors import InputError, RuleError, about
from tracker.limits import quoted

FLAGS = ("npc", "hidden", "retired")
NO_STAT = "none"
_SLOTS: dict[str, tuple[str, str]] = {
    **{stat: ("stats", stat) for stat in usual.STATS},
    **{
        name: ("lenga", lenga.OTHER_NAMES.get(name, name)) for name in (*lenga.ATTRIBUTES, *lenga.OTHER_NAMES)
    },
    **{name.replace("_", "-"): (name, "") for name in (*TOTALS, *LEVELS, *FLAGS, "status", "alias", "notes")},
    **{f"{location}-boxes".replace(" ", "-"): ("boxes", location) for location in LOCATIONS},
    "current-will": ("will", ""),
    "experience": ("xp", ""),
}
RESERVED = tuple(_SLOTS)
"""The names that are not skills."""
_ADJUSTED = (*usual.STATS, *lenga.ATTRIBUTES, *TOTALS)
_BY_KEY = {names.key(name): slot for name, slot in _SLOTS.items()}
_YES = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)


@dataclass(frozen=True)
class Trait:
    name: str
    value: str
    sign: int = 0
    """1 for `+=`, -1 for `-=`, 0 for `=`."""
    where: str = ""
    """Its place in a file, for messages."""

    @property
    def slot(self) -> tuple[str, str]:
        """The sheet's field that it sets, and the item within it."""
        label, colon, name = self.name.partition(":")
        if colon and names.key(label) in ("miracle", "talent", "skill"):
            return ("skills" if names.key(label) == "skill" else "miracles", name.strip())
        return _BY_KEY.get(names.key(self.name), ("skills", self.name))


def read_trait(typed: str) -> Trait:
    name, equals, value = typed.partition("=")
    name = name.strip()
    if not equals or not name.rstrip("+-"):
        raise InputError(
            f"{quoted(typed)} is not NAME=VALUE, such as Body=2 or Will-=1. "
            "Put quotes round a name with spaces."
        )
    sign = {"+": 1, "-": -1}.get(name[-1], 0)
    return Trait(name[:-1].strip() if sign else name, value.strip(), sign)


def apply(sheet: Sheet, traits: Iterable[Trait]) -> Sheet:
    """The sheet after `traits`. Stats come first, wherever they stand, since skills rest on them."""
    first = ("stats", *LEVELS)
    for trait in sorted(
        (in_full(sheet, trait) for trait in traits), key=lambda trait: trait.slot[0] not in first
    ):
        with about(trait.where):
            sheet = _apply(sheet, trait)
    return replace(sheet, will=sheet.resting_will) if sheet.will is None else sheet


def in_full(sheet: Sheet, trait: Trait) -> Trait:
    """An adjustment is to something that exists, so its name may be shortened, as in `coord+=1`."""
    part, written = trait.slot
    stat, plus, typed = written.rpartition("+")
    if not trait.sign or part != "skills" or sheet.skill_named(typed):
        return trait
    own = [*sheet.skills, *sheet.miracles]
    return replace(
        trait, name=stat + plus + names.find(typed, own, f"skill on {sheet.name}'s sheet", _ADJUSTED)
    )


def remove(sheet: Sheet, typed: str) -> Sheet:
    """The sheet without the thing named. A total or a flag goes back to its default."""
    part, name = Trait(typed, "").slot
    if not name and part not in NAMED_PARTS:
        sheet = replace(sheet, **{part: getattr(Sheet(), part)})
        return replace(sheet, max_mana=None) if part == "mana" else sheet
    if part in ("lenga", "boxes"):
        return sheet.with_item(part, name, None)
    parts = {name: part for part in NAMED_PARTS for name in getattr(sheet, part)}
    name = sheet.skill_named(name) or names.find(name, parts, f"name on {sheet.name}'s sheet")
    return sheet.with_item(parts[name], name, None)


def new_name(typed: str, what: str) -> str:
    """A name that a skill, miracle, spell or weapon may take."""
    name = names.clean(typed, f"A {what}'s name")
    if looks_like_pool(name) or (what in ("skill", "miracle") and names.key(name) in _BY_KEY):
        raise InputError(f"{quoted(name)} already means something else. Give the {what} another name.")
    return name


def _apply(sheet: Sheet, trait: Trait) -> Sheet:
    part, name = trait.slot
    if part == "stats":
        return sheet.with_item(part, name, _dice(trait, sheet.stats.get(name)))
    if part == "lenga":
        level = _number(trait, sheet.lenga.get(name))
        return sheet.with_item(part, name, limits.number(level, name, 0, limits.LEVEL))
    if part == "boxes":
        boxes = limits.number(_number(trait, sheet.body.boxes_at(name)), trait.name, 1, limits.BOXES)
        return sheet.with_item(part, name, None if boxes == LOCATIONS[name].boxes else boxes)
    if part == "miracles" or (part == "skills" and names.exact(name, sheet.miracles)):
        name = names.exact(name, sheet.miracles) or new_name(name, "miracle")
        old = sheet.miracles.get(name)
        pool = _dice(trait, old.pool if old else None)
        return sheet.with_item("miracles", name, Miracle(pool, old.text if old else ""))
    if part == "skills":
        return _set_skill(sheet, name, trait)
    if part == "mana":
        return _set_mana(sheet, trait)
    change: dict[str, Any] = {part: _plain_value(sheet, part, trait)}
    return replace(sheet, **change)


def _plain_value(sheet: Sheet, part: str, trait: Trait) -> object:
    if part in TOTALS or part in LEVELS:
        return _number(trait, sheet.resting_will if part == "base_will" else getattr(sheet, part))
    if trait.sign and (part, trait.sign) != ("notes", 1):
        raise InputError(f"{trait.name} is no number. Set it with =.")
    if part in FLAGS:
        if trait.value.lower() not in _YES:
            raise InputError(f"{trait.name} is yes or no, not {quoted(trait.value)}.")
        return _YES[trait.value.lower()]
    if part == "status":
        return names.find(trait.value, STATUSES, "status")
    if part == "alias":
        return names.clean(trait.value, "An alias") if trait.value else None
    return limits.text(
        f"{sheet.notes}\n{trait.value}" if trait.sign > 0 else trait.value, "A character's notes"
    )


def _set_mana(sheet: Sheet, trait: Trait) -> Sheet:
    if trait.value.lower() == "full" and not trait.sign:
        if sheet.max_mana is None:
            raise RuleError(f"{sheet.name} has no maximum mana to refill to. Give a number, as in mana=30.")
        return replace(sheet, mana=sheet.max_mana)
    mana = _number(trait, sheet.mana)
    if trait.sign:
        ceiling = mana if sheet.max_mana is None else max(sheet.max_mana, sheet.mana or 0)
        return replace(sheet, mana=min(mana, ceiling))
    return replace(sheet, mana=mana, max_mana=mana if sheet.max_mana is None else sheet.max_mana)


def _set_skill(sheet: Sheet, written: str, trait: Trait) -> Sheet:
    typed_stat, plus, typed = written.partition("+")
    typed = typed if plus else written
    name = sheet.skill_named(typed)
    name = name or usual.spelled(new_name(typed, "skill"))
    old = sheet.skills.get(name)
    dice = _dice(trait, old.rating if old else None)
    stat = (old and old.stat) or usual.usual_stat(name)
    if plus:
        stat = names.find(typed_stat, usual.STATS, "stat", [NO_STAT])
        skill = Skill(dice, None if stat == NO_STAT else stat)
    elif old and trait.sign:
        skill = Skill(dice, old.stat)
    elif "d" not in trait.value.lower():
        if not stat:
            hint = names.suggestion(
                name, [*RESERVED, *sorted(sheet.skills.keys() - {name}), *usual.USUAL_SKILLS]
            )
            raise InputError(
                f"Which stat does {name} rest on?{hint} For a new skill, name its stat, as in "
                f"Coordination+{name}={trait.value}, or give the whole pool, as in {name}={dice}."
            )
        skill = Skill(dice, stat)
    elif stat and stat in sheet.stats:
        base = sheet.stats[stat]
        if dice == base or not dice.holds(base):
            raise RuleError(
                f"{name}={dice} is the total rolled, so it must hold {stat}'s {base} and more. "
                f"To add {dice} to the stat, write {stat}+{name}={dice}."
            )
        skill = Skill(dice.minus(base), stat)
    else:
        skill = Skill(dice)
    sheet.total(skill, name)
    return sheet.with_item("skills", name, skill)


def _dice(trait: Trait, before: Pool | None) -> Pool:
    if before is not None:
        _refuse_misplaced_plus(trait)
    dice = read_dice_or_number(trait.value, trait.name)
    if not trait.sign:
        return dice
    if before is None:
        raise _not_set(trait)
    if trait.sign < 0 and not before.holds(dice):
        raise RuleError(f"{trait.name} has {before}, so it cannot lose {dice}.")
    return before.plus(dice) if trait.sign > 0 else before.minus(dice)


def _refuse_misplaced_plus(trait: Trait) -> None:
    """`Body=+1` is more likely a slip for `Body+=1` than a way to write 1."""
    if not trait.sign and trait.value.startswith("+"):
        meant = quoted(f"{trait.name}+={trait.value[1:]}")
        raise InputError(f"To add, write {meant}. To set, leave out the +.")


def _number(trait: Trait, before: int | None) -> int:
    _refuse_misplaced_plus(trait)
    amount = limits.number(trait.value, trait.name, 0, limits.TOTAL)
    if not trait.sign:
        return amount
    if before is None:
        raise _not_set(trait)
    return before + trait.sign * amount


def _not_set(trait: Trait) -> RuleError:
    return RuleError(f"{trait.name} is not on the sheet yet. Set it first with {trait.name}=N.")

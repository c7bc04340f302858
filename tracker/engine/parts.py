"""The parts of a sheet: the small values that they hold by name, and their order."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct

from tracker import limits, names
from tracker.engine.lenga import spell as lenga
from tracker.engine.ore import skills as usual
from tracker.engine.ore.body import LOCATIONS
from tracker.engine.ore.pool import Pool
from tracker.errors import InputError, RuleError
from tracker.names import counted

ATTRIBUTES = ("Strength", "Reflexes", "Health", "Presence", "Intellect", "Will")
"""Those of the Action! System."""
NAMED_PARTS = {
    "stats": "stat",
    "skills": "skill",
    "miracles": "miracle",
    "spells": "spell",
    "weapons": "weapon",
    "training": "skill",
    "counters": "counter",
    "gear": "piece of gear",
}
"""The parts that share one set of names, save that a weapon may also be counted as gear."""
TALLIES = {"gear": "count", "counters": "value"}
"""The parts whose items play moves up and down as it does Will, and the field that moves."""
_ORDERS = {
    "stats": usual.STATS,
    "attributes": ATTRIBUTES,
    "lenga": lenga.ATTRIBUTES,
    **dict.fromkeys(("boxes", "wounds", "armor"), (*LOCATIONS,)),
}


class Skill(Struct, frozen=True):
    rating: Pool
    stat: str | None = None
    """None for a pool that stands alone."""


class Miracle(Struct, frozen=True):
    pool: Pool
    text: str = ""


class Training(Struct, frozen=True):
    """An Action! System skill."""

    attribute: str
    level: int


class Gear(Struct, frozen=True):
    count: int = 1
    text: str = ""

    def __str__(self) -> str:
        return f"{self.count} ({self.text})" if self.text else str(self.count)


class Counter(Struct, frozen=True):
    """A running total that the GM has named, such as Life."""

    value: int
    max: int | None = None

    def __str__(self) -> str:
        return str(self.value) if self.max is None else f"{self.value} of {self.max}"


class Condition(Struct, frozen=True):
    penalty: int = 0
    """Dice off a GODLIKE pool, or points off a check or a cast."""
    rounds: int | None = None
    """How many more rounds it lasts; None until it is cleared."""

    def __str__(self) -> str:
        terms = [f"penalty {self.penalty}"] if self.penalty else []
        return ", ".join([*terms, counted(self.rounds, "round") if self.rounds else "until cleared"])


def rating(pool: Pool) -> str:
    """`4` for plain dice, as sheets write a stat or a skill; otherwise the pool."""
    return str(pool) if pool.special else str(pool.normal)


def in_order(part: str, items: Mapping[str, Any]) -> dict[str, Any]:
    """A part's items as a sheet lists them: the game's own order where it has one, else by name."""
    fixed = _ORDERS.get(part)
    return {name: items[name] for name in sorted(items, key=fixed.index if fixed else names.key)}


def check_names(parts: Mapping[str, Collection[str]], system: str) -> None:
    """Refuse too many names, or one that would mean two things."""
    if sum(map(len, parts.values())) > limits.TRAITS:
        raise InputError(f"A sheet holds at most {limits.TRAITS} named things.")
    seen: dict[str, str] = {}
    for part, kind in NAMED_PARTS.items():
        for name in parts[part]:
            other = seen.get(names.key(name))
            if other and (other, part) != ("weapon", "gear"):
                raise RuleError(f"{name} cannot be both a {other} and a {kind}. Choose another name.")
            if system == "action" and names.exact(name, ATTRIBUTES):
                raise RuleError(f"{name} is an attribute. Give the {kind} another name.")
            seen[names.key(name)] = kind

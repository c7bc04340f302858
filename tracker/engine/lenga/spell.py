"""Lenga's attributes, spells and target numbers."""

from msgspec import Struct

from tracker import limits, names

ATTRIBUTES = ("power", "control", "defense")
OTHER_NAMES = {"aptitude": "control", "defence": "defense"}
NAMED_TNS = {
    "Average": 12,
    "Tricky": 15,
    "Challenging": 18,
    "Difficult": 21,
    "Demanding": 24,
    "Extreme": 27,
    "Legendary": 30,
}


class Spell(Struct, frozen=True):
    attribute: str
    skill: int
    tn: int
    mana: int = 0
    text: str = ""


def read_attribute(typed: str) -> str:
    name = names.find(typed, ATTRIBUTES, "Lenga attribute", OTHER_NAMES)
    return OTHER_NAMES.get(name, name)


def read_tn(typed: str | int) -> int:
    """A number, or a named target number such as `demanding`."""
    if isinstance(typed, str) and typed.strip().isalpha():
        return NAMED_TNS[names.find(typed, NAMED_TNS, "named target number")]
    return limits.number(typed, "A target number", 0, limits.LEVEL)

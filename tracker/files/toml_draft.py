"""Reading a character from TOML."""

import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from tracker import names
from tracker.engine import kit, traits
from tracker.engine.lenga import spell as lenga
from tracker.engine.ore.body import LOCATIONS, Harm
from tracker.engine.ore.skills import STATS
from tracker.engine.sheet import Sheet
from tracker.engine.traits import Trait
from tracker.errors import InputError
from tracker.files.draft import Draft, Edit
from tracker.limits import quoted

UNSET = "none"
"""The value of `will` or `max-mana` on a sheet that lacks what the rules would otherwise fill in."""

_SPELLINGS = {"armour": "armor", "talents": "miracles"}


class _Item(NamedTuple):
    """A key and its value."""

    key: str
    value: object
    where: str

    @property
    def text(self) -> str:
        if not isinstance(self.value, str | int | float):
            raise InputError(f"{self.where}: This takes a number, or text in quotation marks.")
        return str(self.value).strip()

    def trait(self, name: str = "{}") -> Trait:
        return Trait(name.format(self.key), self.text, where=self.where)

    def items(self, known: Collection[str] = ()) -> Iterator["_Item"]:
        """The items of this table. Where keys are `known`, they are spelled so, and others are refused."""
        if not isinstance(self.value, dict):
            raise InputError(f"{self.where}: This takes a table of keys and values, not one value.")
        seen: dict[str, str] = {}
        for typed, value in self.value.items():
            where = f"{self.where}.{typed}" if self.key else f"{self.where}, key {typed}"
            key = names.exact(_SPELLINGS.get(names.key(typed)) or typed, known) if known else typed
            if key is None:
                hint = names.suggestion(typed, known) or f" Choose from {names.listed(known, 'or')}."
                raise InputError(f"{where}: {quoted(typed)} is no key here.{hint}")
            if (first := seen.setdefault(names.key(key), typed)) != typed:
                raise InputError(f"{where}: This repeats the key {quoted(first)}. Keep one.")
            yield _Item(key, value, where)

    def details(self, *known: str) -> dict[str, str]:
        return {item.key: item.text for item in self.items(known)}

    def edit(self, setter: Callable[..., Sheet], *known: str) -> Edit:
        return Edit(self.where, partial(setter, name=self.key, **self.details(*known)))


def read_toml(text: str, label: str) -> Draft:
    """The one character of a TOML file. Keys may be in any letter case; an unknown one is refused."""
    try:
        document = _Item("", tomllib.loads(text), label)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{label} is not valid TOML: {error}.") from None
    top = {item.key: item for item in document.items(["name", *_TABLES, *traits.RESERVED])}
    if "name" not in top:
        raise InputError(f'{label} names no character. Start it with a line such as name = "Mandy".')
    name = top.pop("name").text
    wounds = top.pop("wounds", _Item("wounds", {}, label))
    changes = [change for item in top.values() if item.key not in _TABLES for change in _plain(item)]
    changes += [change for key, read in _TABLES.items() if key in top for change in read(top[key])]
    return Draft(
        name,
        label,
        tuple(change for change in changes if isinstance(change, Trait)),
        tuple(change for change in changes if isinstance(change, Edit)),
        tuple(_wounds(wounds)),
    )


def _plain(item: _Item) -> Iterator[Trait | Edit]:
    if item.key in ("will", "max-mana") and item.text.lower() == UNSET:
        yield Edit(item.where, partial(traits.remove, typed=item.key))
    else:
        yield item.trait()


def _stats(table: _Item) -> Iterator[Trait]:
    return (item.trait() for item in table.items([*STATS, "will", "base-will"]))


def _skills(table: _Item) -> Iterator[Trait]:
    return (item.trait("skill: {}") for item in table.items())


def _miracles(table: _Item) -> Iterator[Trait | Edit]:
    for item in table.items():
        if isinstance(item.value, dict):
            yield item.edit(kit.set_miracle, "pool", "text")
        else:
            yield item.trait("miracle: {}")


def _lenga(table: _Item) -> Iterator[Trait | Edit]:
    for item in table.items([*lenga.ATTRIBUTES, *lenga.OTHER_NAMES, "mana", "max-mana"]):
        yield from _plain(item)


def _spells(table: _Item) -> Iterator[Edit]:
    return (item.edit(kit.set_spell, "attribute", "skill", "tn", "mana", "text") for item in table.items())


def _weapons(table: _Item) -> Iterator[Edit]:
    return (item.edit(kit.set_weapon, "skill", "killing", "shock", "spray") for item in table.items())


def _armor(table: _Item) -> Iterator[Edit]:
    return (item.edit(_set_armor, "light", "heavy") for item in table.items(LOCATIONS))


def _boxes(table: _Item) -> Iterator[Trait]:
    return (item.trait("{}-boxes") for item in table.items(LOCATIONS))


def _wounds(table: _Item) -> Iterator[Edit]:
    return (item.edit(_set_wounds, "killing", "shock") for item in table.items(LOCATIONS))


def _set_armor(sheet: Sheet, name: str, **ratings: str) -> Sheet:
    return kit.set_armor(sheet, [name], **ratings)


def _set_wounds(sheet: Sheet, name: str, **points: str) -> Sheet:
    harm = kit.read_harm(**points)
    return sheet.with_item("wounds", name, None if harm == Harm() else harm)


# In the order of reading, whatever the file's own: a weapon may be used with a miracle.
_TABLES: Mapping[str, Callable[[_Item], Iterator[Trait | Edit]]] = {
    "stats": _stats,
    "skills": _skills,
    "miracles": _miracles,
    "lenga": _lenga,
    "spells": _spells,
    "weapons": _weapons,
    "armor": _armor,
    "boxes": _boxes,
    "wounds": _wounds,
}

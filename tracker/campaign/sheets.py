"""Between a character's rows and the engine's sheet."""

from collections.abc import Sequence
from dataclasses import fields
from os import urandom
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, update

from tracker import names
from tracker.campaign.entry import Actor
from tracker.campaign.store import Transaction
from tracker.engine.lenga.spell import Spell
from tracker.engine.ore.body import Armor, Harm
from tracker.engine.ore.weapon import Weapon
from tracker.engine.sheet import Miracle, Sheet, Skill, in_order
from tracker.errors import RuleError, UnknownNameError
from tracker.limits import quoted
from tracker.models import characters as rows

PARTS: dict[str, tuple[type[rows.Item], type[Any] | None]] = {
    "stats": (rows.Stat, None),
    "skills": (rows.Skill, Skill),
    "miracles": (rows.Miracle, Miracle),
    "lenga": (rows.LengaAttribute, None),
    "spells": (rows.Spell, Spell),
    "weapons": (rows.Weapon, Weapon),
    "boxes": (rows.Boxes, None),
    "wounds": (rows.Wound, Harm),
    "armor": (rows.Armor, Armor),
}
"""Each part of a sheet: its model, and its value's class unless that is the one column `value`."""
PLAIN = tuple(field.name for field in fields(Sheet) if field.name not in PARTS)

_CHARACTERS = rows.Character.__table__
_ROSTER = select(_CHARACTERS.c.name, _CHARACTERS.c.id, _CHARACTERS.c.stamp, _CHARACTERS.c.retired).where(
    _CHARACTERS.c.key.is_not(None)
)


class Character(NamedTuple):
    id: int
    sheet: Sheet

    @property
    def actor(self) -> Actor:
        return Actor(self.id, self.sheet.name, self.sheet.npc, self.sheet.hidden)


class Roster:
    """The characters' names as a transaction finds them. Sheets are read only when wanted."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._rows = {row.name: row for row in sorted(tx.sql.execute(_ROSTER).all(), key=lambda row: row.id)}

    @property
    def names(self) -> dict[int, str]:
        return {row.id: name for name, row in self._rows.items()}

    def find(self, typed: str) -> Character:
        """A retired character answers to a whole name, and to part of one only if nobody else does."""
        if not self._rows:
            raise UnknownNameError(
                f"{quoted(typed)} is no character: there are none yet. Use `tracker character add`."
            )
        active = [name for name, row in self._rows.items() if not row.retired]
        return self._named(
            names.exact(typed, self._rows) or names.find(typed, active, "character", self._rows)
        )

    def exact(self, typed: str) -> Character | None:
        name = names.exact(typed, self._rows)
        return self._named(name) if name else None

    def take(self, words: Sequence[str]) -> tuple[Character, Sequence[str]]:
        """The character named at the front of `words`, and the words after."""
        size = names.span(words, self._rows)
        return self.find(" ".join(words[:size])), words[size:]

    def everyone(self) -> list[Character]:
        return [self._named(name) for name in self._rows]

    def party(self) -> list[Character]:
        if party := [character for character in self.everyone() if character.sheet.in_party]:
            return party
        raise RuleError(
            "Nobody is in the party. It is every player character who is not away, dead or retired."
        )

    def _named(self, name: str) -> Character:
        row = self._rows[name]
        stamp, sheet = self._tx.campaign.sheets.get(row.id, (None, None))
        return Character(row.id, sheet) if sheet and stamp == row.stamp else load(self._tx, row.id)


def load(tx: Transaction, character_id: int) -> Character:
    row = tx.sql.execute(select(_CHARACTERS).where(_CHARACTERS.c.id == character_id)).one()
    stamp, sheet = tx.campaign.sheets.get(character_id, (None, None))
    if not sheet or stamp != row.stamp:
        values = {name: getattr(row, name) for name in PLAIN}
        for part, (model, kind) in PARTS.items():
            table = model.__table__
            items = tx.sql.execute(
                select(table).where(table.c.character_id == bindparam("id")), {"id": row.id}
            )
            values[part] = in_order(part, {item.name: _value(kind, item._asdict()) for item in items})
        sheet = Sheet(**values)
        tx.campaign.sheets[character_id] = (row.stamp, sheet)
    return Character(character_id, sheet)


def _value(kind: type[Any] | None, columns: dict[str, Any]) -> Any:
    return kind(**{field.name: columns[field.name] for field in fields(kind)}) if kind else columns["value"]


def blank(tx: Transaction) -> Character:
    """A new row with an empty sheet, for a change to fill."""
    new_id = (tx.sql.scalar(select(func.max(rows.Character.id))) or 0) + 1
    tx.sql.execute(insert(rows.Character), {"id": new_id, **_columns(Sheet())})
    return Character(new_id, Sheet())


def save(tx: Transaction, character: Character, after: Sheet) -> None:
    """Write what differs. Only `changes` calls this, so that the log knows of every change."""
    after.check()
    columns = _columns(after)
    if after.name and after.name != character.sheet.name:
        holder = Roster(tx).exact(after.name)
        if holder and holder.id != character.id:
            raise RuleError(
                f"There is already a character named {holder.sheet.name}. "
                "Choose another name, or change that one with `tracker character set`."
            )
    tx.sql.execute(update(rows.Character).where(rows.Character.id == character.id), columns)
    for part, (model, kind) in PARTS.items():
        if (items := getattr(after, part)) != getattr(character.sheet, part):
            tx.sql.execute(delete(model).where(model.character_id == character.id))
            if new := [
                {"character_id": character.id, "name": name, **(vars(value) if kind else {"value": value})}
                for name, value in items.items()
            ]:
                tx.sql.execute(insert(model), new)
    tx.campaign.sheets[character.id] = (columns["stamp"], after)


def _columns(sheet: Sheet) -> dict[str, Any]:
    plain = {name: getattr(sheet, name) for name in PLAIN}
    return {**plain, "key": names.key(sheet.name) or None, "stamp": urandom(8).hex()}

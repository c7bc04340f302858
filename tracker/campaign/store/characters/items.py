"""Between the rows of a sheet's parts and the engine's values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from inspect import get_annotations
from typing import Any

import msgspec
from sqlalchemy import bindparam, delete, insert, text

from tracker.campaign.store.connection import Transaction
from tracker.engine.lenga.spell import Spell
from tracker.engine.ore.body import Armor, Harm
from tracker.engine.ore.pool import Pool, read_pool
from tracker.engine.ore.weapon import Damage, Weapon, read_damage
from tracker.engine.parts import Condition, Counter, Gear, Miracle, Skill, Training
from tracker.engine.sheet import Sheet
from tracker.limits import quoted
from tracker.models.database import DamageError

TABLES: dict[str, type[Any]] = {
    "stats": Pool,
    "skills": Skill,
    "miracles": Miracle,
    "lenga": int,
    "spells": Spell,
    "weapons": Weapon,
    "boxes": int,
    "wounds": Harm,
    "armor": Armor,
}
"""Each part that has a table, and its value's class, whose fields are the table's columns."""
DETAILS: dict[str, type[Any]] = {
    "hyper": Pool,
    "attributes": int,
    "training": Training,
    "gear": Gear,
    "counters": Counter,
    "conditions": Condition,
}
"""Each part that shares the table `details`, and its value's class."""
PARTS = (*TABLES, *DETAILS)

_FROM_TEXT: dict[Any, Callable[[str], object]] = {
    int: int,
    str: str,
    str | None: str,
    bool: ("1", "true").__contains__,
    Pool: read_pool,
    Damage: read_damage,
}
_COLUMNS = {
    part: {"value": kind} if kind in _FROM_TEXT else get_annotations(kind) for part, kind in TABLES.items()
}


def _table(part: str) -> str:
    return "lenga_attributes" if part == "lenga" else part


def _select(table: str, part: str, columns: Iterable[str]) -> str:
    cells = [f'CAST("{column}" AS TEXT)' for column in columns]
    cells += ["NULL"] * (max(map(len, _COLUMNS.values())) - len(cells))
    return f"SELECT character_id, {part}, name, {', '.join(cells)} FROM {table} WHERE character_id IN :ids"


# Written out, since having SQLAlchemy compile a statement for each table was most of the cost of a sheet.
_EVERY_ITEM = text(
    " UNION ALL ".join(
        [_select(_table(part), f"'{part}'", columns) for part, columns in _COLUMNS.items()]
        + [_select("details", "part", ["value"])]
    )
).bindparams(bindparam("ids", expanding=True))


def read(tx: Transaction, ids: Sequence[int]) -> dict[tuple[int, str], dict[str, Any]]:
    """These characters' items, by character and part, in one statement."""
    found: dict[tuple[int, str], dict[str, Any]] = defaultdict(dict)
    for character_id, part, name, *cells in tx.sql.execute(_EVERY_ITEM, {"ids": ids}).all():
        try:
            found[character_id, part][name] = _value(part, cells)
        except (KeyError, ValueError, msgspec.DecodeError):
            raise DamageError(f"{quoted(name)} cannot be read as {quoted(part)}") from None
    return found


def _value(part: str, cells: Sequence[str | None]) -> object:
    if part in DETAILS:
        return msgspec.json.decode(cells[0] or "", type=DETAILS[part])
    columns = zip(_COLUMNS[part].values(), cells, strict=False)
    values = [None if cell is None else _FROM_TEXT[kind](cell) for kind, cell in columns]
    return values[0] if TABLES[part] in _FROM_TEXT else TABLES[part](*values)


def write(tx: Transaction, character_id: int, before: Sheet, after: Sheet) -> None:
    """The parts that differ."""
    changed = {part for part in PARTS if getattr(after, part) != getattr(before, part)}
    for part in changed & TABLES.keys():
        new = [{"name": name, **_row(part, value)} for name, value in getattr(after, part).items()]
        _rewrite(tx, _table(part), character_id, new)
    if changed & DETAILS.keys():
        details = [
            {"name": name, "part": part, "value": msgspec.json.encode(value).decode()}
            for part in DETAILS
            for name, value in getattr(after, part).items()
        ]
        _rewrite(tx, "details", character_id, details)


def _row(part: str, value: object) -> dict[str, Any]:
    return (
        {"value": value}
        if TABLES[part] in _FROM_TEXT
        else {name: getattr(value, name) for name in _COLUMNS[part]}
    )


def _rewrite(tx: Transaction, name: str, character_id: int, items: list[dict[str, Any]]) -> None:
    from tracker.models.items import Item  # defining these models would add a twentieth to every roll

    table = Item.metadata.tables[name]
    tx.sql.execute(delete(table).where(table.c.character_id == character_id))
    if items:
        tx.sql.execute(insert(table), [{"character_id": character_id, **item} for item in items])

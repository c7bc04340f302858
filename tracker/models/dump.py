"""A campaign as one JSON document: the schema's revision and every table's rows, a row to a line."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from sqlalchemy import Column, Table
from sqlalchemy.exc import DataError, IntegrityError

from tracker.errors import InputError
from tracker.models import copies
from tracker.models.address import Address
from tracker.models.database import Database
from tracker.models.opening import known, revision_of

FORMAT = "campaign-tracker dump"
VERSION = 1
_JSON_COLUMNS = ("body", "rules")


class _Dump(msgspec.Struct):
    format: str
    version: int
    revision: str = ""
    tables: dict[str, list[msgspec.Raw]] = {}


def dump(database: Database, tick: Callable[[], None]) -> Iterator[str]:
    """The dump's text, piece by piece. Calls `tick` for each entry of the log."""
    with copies.snapshot(database) as connection:
        revision = revision_of(connection, database.label)
        yield f'{{"format": "{FORMAT}", "version": {VERSION}, "revision": "{revision}", "tables": {{'
        for position, table in enumerate(copies.tables_of(connection)):
            yield f'{"," * bool(position)}\n"{table.name}": ['
            for count, row in enumerate(copies.rows_of(connection, table)):
                readable = {
                    name: _unpacked(value) if name in _JSON_COLUMNS else value for name, value in row.items()
                }
                yield f"{',' * bool(count)}\n  {msgspec.json.encode(readable).decode()}"
                if table.name == "entries":
                    tick()
            yield "\n]"
        yield "\n}}\n"


def _unpacked(stored: Any) -> Any:
    """Stored JSON as an object. Anything else stays a string, so a damaged entry is kept as it is."""
    try:
        return msgspec.json.decode(stored, type=dict[str, Any])
    except (msgspec.DecodeError, TypeError):
        return stored if isinstance(stored, str) else repr(stored)


def restore(data: bytes, target: Address, label: str) -> None:
    """Build the dump's revision, load its rows, then migrate: all in one transaction."""
    try:
        document = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=_Dump)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"{label} is no dump or backup of a campaign, or is cut short: {error}.") from None
    if document.format != FORMAT:
        raise InputError(f"{label} is no dump of a campaign. Make one with `tracker dump`.")
    revision = known(document.revision if document.version == VERSION else "", label)
    with copies.filling(target, revision, upgraded=True) as connection:
        tables = copies.tables_of(connection)
        if odd := document.tables.keys() ^ {table.name for table in tables}:
            raise InputError(f"{label} is damaged: the table `{min(odd)}` is missing or does not belong.")
        if len(document.tables["campaign"]) != 1:
            raise InputError(f"{label} is damaged: it must hold exactly one campaign.")
        for table in tables:
            try:
                copies.insert(connection, table, _rows(table, document.tables[table.name]))
            except (msgspec.ValidationError, IntegrityError, DataError, OverflowError) as error:
                cause = str(getattr(error, "orig", error)).partition("\n")[0]
                raise InputError(f"{label} is damaged in the table `{table.name}`: {cause}.") from None


def _rows(table: Table, rows: list[msgspec.Raw]) -> Iterator[copies.Row]:
    fields = [(column.name, _type_of(column)) for column in table.columns]
    decoder = msgspec.json.Decoder(msgspec.defstruct("Row", fields, forbid_unknown_fields=True))
    for row in rows:
        values = msgspec.structs.asdict(decoder.decode(row))
        yield {k: msgspec.json.encode(v).decode() if isinstance(v, dict) else v for k, v in values.items()}


def _type_of(column: Column[Any]) -> Any:
    if column.name in _JSON_COLUMNS:
        return dict[str, Any] | str
    kind: Any = column.type.python_type
    return kind | None if column.nullable else kind

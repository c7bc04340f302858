"""Adding characters: by hand, as clones, and from files."""

from collections.abc import Callable
from itertools import count, islice
from typing import Any

from msgspec.structs import replace

from tracker import limits, names
from tracker.campaign.commands.base import Command, Result
from tracker.campaign.commands.sheets.edits import log_change
from tracker.campaign.entries.base import Entry
from tracker.campaign.store.characters import roster, sheets
from tracker.campaign.store.connection import Transaction
from tracker.engine.editing import traits
from tracker.engine.editing.traits import Trait
from tracker.engine.sheet import Sheet

Arrival = Callable[[Sheet, bool], tuple[Sheet, list[str]]]
"""Given a sheet and whether it is new: the sheet as a file would have it, and remarks for the GM."""


class AddCharacter(Command, frozen=True, kw_only=True):
    name: str
    traits: tuple[Trait, ...] = ()

    def run(self, tx: Transaction) -> Result:
        name = names.clean(self.name, "A character's name")
        sheet, _ = _newcomer(tx, name, lambda blank, _: (traits.apply(blank, self.traits), []))
        return Result(entries=tuple(log_change(tx, sheets.blank(tx), sheet)))


class ImportCharacters(Command, frozen=True, kw_only=True):
    """Adds or updates characters by their whole names: all of them, or none."""

    arrivals: Any
    """Pairs of a name and its `Arrival`."""
    dry_run: bool = False

    @property
    def is_trial(self) -> bool:
        return self.dry_run

    def run(self, tx: Transaction) -> Result:
        known, entries = roster.ids_by_key(tx), []
        for name, arrive in self.arrivals:
            character_id = known.get(names.key(name))
            character = sheets.load(tx, character_id) if character_id else sheets.blank(tx)
            known[names.key(name)] = character.id
            after, remarks = arrive(character.sheet, False) if character_id else _newcomer(tx, name, arrive)
            for remark in remarks:
                tx.tell(f"{after.name}: {remark}")
            entries += log_change(tx, character, after)
        return Result(entries=tuple(entries))


class Clone(Command, frozen=True, kw_only=True):
    """`Guard` becomes `Guard 1` to `Guard N`, two at least. Cloning `Guard 1` adds N more, unhurt."""

    character: int
    count: int = 2

    def check(self) -> None:
        limits.number(self.count, "The number of clones", 1, limits.CLONES)

    def run(self, tx: Transaction) -> Result:
        original, taken = roster.member(tx, self.character), roster.ids_by_key(tx)
        sheet = original.sheet
        stem, alias = names.unnumbered(sheet.name), names.unnumbered(sheet.alias or "")
        free = (number for number in count(1) if names.key(f"{stem} {number}") not in taken)
        entries: list[Entry] = []
        for position, number in enumerate(
            islice(free, max(self.count, 2) if stem == sheet.name else self.count)
        ):
            twin = replace(
                sheet,
                short=None,
                name=names.clean(f"{stem} {number}"),
                alias=f"{alias} {number}" if alias else None,
            )
            if position == 0 and stem == sheet.name:
                entries += log_change(
                    tx, original, replace(twin, alias=sheet.alias, short=sheet.short)
                )  # old sessions use it
            else:
                entries += log_change(
                    tx,
                    sheets.blank(tx),
                    replace(twin, wounds={}, conditions={}, cover=(), status="ok", retired=False),
                )
        return Result(entries=tuple(entries))


def _newcomer(tx: Transaction, name: str, arrive: Arrival) -> tuple[Sheet, list[str]]:
    """A new character with an alias, or hidden, is an NPC unless it is said otherwise."""
    blank = Sheet(name, system=tx.rules.system)
    sheet, remarks = arrive(blank, True)
    return arrive(replace(blank, npc=True), True) if sheet.withheld and not sheet.npc else (sheet, remarks)

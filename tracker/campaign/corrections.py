"""Taking entries back, putting them back, and marking them."""

from typing import NamedTuple

from sqlalchemy import select

from tracker import limits
from tracker.campaign import changes, journal, sheets
from tracker.campaign.entry import Entry, read_body
from tracker.campaign.store import Campaign, Transaction
from tracker.errors import InputError, RuleError
from tracker.models import log
from tracker.models.log import State

_STANDING = select(log.Entry).where(log.Entry.state == State.STANDS).order_by(log.Entry.id.desc())


class Undone(NamedTuple):
    voided: list[Entry]
    restored: list[Entry]
    """The originals of the amendments among `voided`."""
    withdrawn: str | None = None
    """Whose declaration was taken back, if that was the last command."""


def undo(campaign: Campaign, keep_sheet: bool = False) -> Undone:
    """Take back the last command that stands, whole."""
    with campaign.write() as tx:
        last = tx.orm.scalar(_STANDING.limit(1))
        declaration = tx.orm.scalar(
            select(log.Declaration).order_by(log.Declaration.position.desc()).limit(1)
        )
        if declaration and (not last or declaration.after_entry >= last.id):
            tx.orm.delete(declaration)
            return Undone([], [], sheets.load(tx, declaration.character_id).sheet.name)
        if not last:
            raise RuleError("There is nothing to undo.")
        undone = Undone([], [])
        for row in tx.orm.scalars(_STANDING.where(log.Entry.batch == last.batch)).all():
            original = row_of(tx, row.replaces_id) if row.replaces_id else None
            # An amendment that changed no sheet, such as a new note, has nothing to move back and forth.
            same = bool(original and read_body(original.body).changes == read_body(row.body).changes)
            _void(tx, row, keep_sheet or same)
            if original:
                _unvoid(tx, original, keep_sheet or same)
                row.state, original.secret = State.VOID, row.secret
                undone.restored.append(entry_of(tx, original))
            undone.voided.insert(0, entry_of(tx, row))
        return undone


def void(campaign: Campaign, number: int, keep_sheet: bool = False) -> Entry:
    with campaign.write() as tx:
        _void(tx, row := standing_row(tx, number), keep_sheet)
        return entry_of(tx, row)


def unvoid(campaign: Campaign, number: int, keep_sheet: bool = False) -> Entry:
    with campaign.write() as tx:
        row = row_of(tx, number)
        if row.state == State.STANDS:
            raise RuleError(f"#{number} is not void.")
        if heir := _standing_in_place_of(tx, row):
            raise RuleError(f"#{heir} stands in place of #{number}. Void #{heir} first.")
        _unvoid(tx, row, keep_sheet)
        return entry_of(tx, row)


def set_secret(campaign: Campaign, number: int, secret: bool) -> Entry:
    with campaign.write() as tx:
        row = standing_row(tx, number)
        if not secret:
            if row.backstage:
                raise RuleError(
                    f"#{number} is the GM's bookkeeping, which the players never see. Write a note instead."
                )
            journal.warn_of_names(tx, read_body(row.body).note)
        row.secret = secret
        return entry_of(tx, row)


def set_starred(campaign: Campaign, number: int | None, starred: bool) -> Entry:
    """With no `number`, the last entry that stands."""
    with campaign.write() as tx:
        if not (row := standing_row(tx, number) if number else tx.orm.scalar(_STANDING.limit(1))):
            raise RuleError("There is nothing to star yet.")
        row.starred = starred
        return entry_of(tx, row)


def read_number(typed: str) -> int:
    """`14`, or `#14` as the log writes it."""
    return limits.number(typed.removeprefix("#"), "An entry's number", 1, 2**31 - 1)


def row_of(tx: Transaction, number: int) -> log.Entry:
    if row := tx.orm.get(log.Entry, number):
        return row
    raise InputError(f"There is no entry #{number}. `tracker log` shows the numbers.")


def standing_row(tx: Transaction, number: int) -> log.Entry:
    row = row_of(tx, number)
    if row.state == State.STANDS:
        return row
    if heir := _standing_in_place_of(tx, row):
        raise RuleError(f"#{number} was replaced by #{heir}. Use that number.")
    raise RuleError(f"#{number} is void. `tracker unvoid {number}` restores it.")


def entry_of(tx: Transaction, row: log.Entry) -> Entry:
    session = tx.orm.get(log.GameSession, row.session_id) if row.session_id else None
    return journal.entry_of(row, session.number if session else None)


def _standing_in_place_of(tx: Transaction, row: log.Entry) -> int | None:
    return tx.orm.scalar(
        select(log.Entry.id).where(log.Entry.place == row.place, log.Entry.state == State.STANDS)
    )


def _void(tx: Transaction, row: log.Entry, keep_sheet: bool) -> None:
    if not keep_sheet:
        changes.replay(tx, row.id, read_body(row.body), forward=False)
    row.state = State.KEPT if keep_sheet else State.VOID
    tx.flush()


def _unvoid(tx: Transaction, row: log.Entry, keep_sheet: bool) -> None:
    if not keep_sheet and row.state != State.KEPT:
        changes.replay(tx, row.id, read_body(row.body), forward=True)
    row.state = State.STANDS
    tx.flush()

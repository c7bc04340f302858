"""Taking entries back, putting them back, and marking them."""

from sqlalchemy import select

from tracker.campaign.commands.base import Command, Result
from tracker.campaign.commands.pages import refuse_shared_names
from tracker.campaign.entries.base import Entry
from tracker.campaign.entries.codec import read_body
from tracker.campaign.entries.kinds.page import PageBody
from tracker.campaign.store import giveaways, notebook
from tracker.campaign.store.characters import sheets
from tracker.campaign.store.connection import Transaction
from tracker.campaign.store.log import declarations, journal, versions
from tracker.errors import Remedy, RuleError
from tracker.models.declarations import Declaration
from tracker.models.log import EntryRow, State
from tracker.names import listed

_STANDING = select(EntryRow).where(EntryRow.state == State.STANDS).order_by(EntryRow.id.desc())


class Undo(Command, frozen=True, kw_only=True):
    """Takes back the GM's own last command that stands, whole. An amendment's original stands again."""

    keep_sheet: bool = False

    def run(self, tx: Transaction) -> Result:
        last = tx.orm.scalar(_STANDING.where(EntryRow.author_id.is_(None)).limit(1))
        if taken := declarations.take_back(tx, last.id if last else 0):
            return Result(summary=_taken_back(tx, taken))
        if not last:
            raise RuleError("There is nothing to undo.")
        voided: list[Entry] = []
        restored = []
        for row in tx.orm.scalars(_STANDING.where(EntryRow.batch == last.batch)).all():
            if row.replaces_id:
                original = journal.numbered(tx, row.replaces_id)
                versions.make_stand(tx, original, self.keep_sheet)
                restored.append(journal.frozen(tx, original))
            else:
                versions.strike_out(tx, row, self.keep_sheet)
                if row.kind == "round":
                    tx.tell("The round is taken back.", Remedy.ROUND_AGAIN)
            voided.insert(0, journal.frozen(tx, row))
        return Result(entries=tuple(voided), restored=tuple(restored))


def _taken_back(tx: Transaction, rows: list[Declaration]) -> str:
    called = {row.character_id: sheets.load(tx, row.character_id).sheet.name for row in rows}
    if rows[0].withdrawn:
        return f"The declaration of {listed(called.values())} stands again."
    pending = declarations.pending(tx)
    earlier = listed(name for character, name in called.items() if character in pending)
    return f"Took back the declaration of {listed(called.values())}." + (
        f" The earlier one of {earlier} stands again." if earlier else ""
    )


class Void(Command, frozen=True, kw_only=True):
    entry: int
    keep_sheet: bool = False

    def run(self, tx: Transaction) -> Result:
        row = versions.standing(tx, self.entry)
        versions.strike_out(tx, row, self.keep_sheet)
        return Result(entries=(journal.frozen(tx, row),))


class Unvoid(Command, frozen=True, kw_only=True):
    entry: int
    keep_sheet: bool = False

    def run(self, tx: Transaction) -> Result:
        row = journal.numbered(tx, self.entry)
        if row.state == State.STANDS:
            raise RuleError(f"#{row.id} is not void.")
        if heir := versions.in_place_of(tx, row, State.STANDS):
            raise RuleError(f"#{heir.id} stands in place of #{row.id}. Void #{heir.id} first.")
        versions.make_stand(tx, row, self.keep_sheet)
        versions.bring_into_play(tx, row)
        if row.kind == "page":
            refuse_shared_names(tx)
        return Result(entries=(journal.frozen(tx, row),))


class SetSecret(Command, frozen=True, kw_only=True):
    entry: int
    secret: bool

    def run(self, tx: Transaction) -> Result:
        row = versions.standing(tx, self.entry)
        if not self.secret:
            _check_reveal(tx, row)
        if self.secret != row.secret:
            revealed_after = None if self.secret else journal.last_number(tx)
            versions.mark(tx, row, secret=self.secret, revealed_after=revealed_after)
            versions.bring_into_play(tx, row)
        return Result(entries=(journal.frozen(tx, row),))


def _check_reveal(tx: Transaction, row: EntryRow) -> None:
    body = read_body(row.body)
    if isinstance(body, PageBody):
        giveaways.warn_of_names(tx, body.name)
    elif row.backstage:
        raise RuleError(f"#{row.id} is bookkeeping, which the players never see. Write a note instead.")
    else:
        giveaways.warn_of_entry(tx, body, row.id)
        notebook.warn_of_links(tx, body.note, public=True)


class SetStarred(Command, frozen=True, kw_only=True):
    entry: int | None = None
    """By default the last that stands."""
    starred: bool = True

    def run(self, tx: Transaction) -> Result:
        row = versions.standing(tx, self.entry) if self.entry else tx.orm.scalar(_STANDING.limit(1))
        if not row:
            raise RuleError("There is nothing to star yet.")
        versions.mark(tx, row, starred=self.starred)
        return Result(entries=(journal.frozen(tx, row),))

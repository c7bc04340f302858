"""Who can have a seat at the table, and what waits for them there."""

from itertools import starmap

from sqlalchemy import bindparam, select

from tracker.campaign.commands.throwing.questions import PlaceSets, open_placements
from tracker.campaign.entries.kinds.call import Called
from tracker.campaign.store.connection import OpenCampaign
from tracker.campaign.store.log import calls, journal
from tracker.campaign.who import Who
from tracker.models.characters import Character
from tracker.models.log import EntryRow, State

_SEATED = (
    select(Character.id, Character.name, Character.short)
    .where(Character.key.is_not(None), ~Character.npc, ~Character.hidden, ~Character.retired)
    .order_by(Character.id)
)
_LAST_BY_SEAT = (
    select(*journal.STORED_COLUMNS)
    .where(EntryRow.author_id == bindparam("seat"))
    .order_by(EntryRow.id.desc())
    .limit(1)
)


def seatable(campaign: OpenCampaign) -> dict[int, str]:
    """What each player character in play is called, by id."""
    with campaign.read() as tx:
        return {character: short or name for character, name, short in tx.sql.execute(_SEATED)}


def unanswered(campaign: OpenCampaign) -> dict[int, Called]:
    """Whom the latest call still waits for, by id."""
    with campaign.read() as tx:
        return calls.unanswered(tx)


def unplaced(campaign: OpenCampaign, who: Who) -> list[PlaceSets]:
    """The choice that a player's last entry leaves them, until they have made it."""
    with campaign.read() as tx:
        row = next(
            starmap(journal.StoredEntry, tx.sql.execute(_LAST_BY_SEAT, {"seat": who.seat}).all()), None
        )
    if not row or row.place != row.id or row.state != State.STANDS or row.secret:
        return []
    return [own._replace(entry=None) for own in open_placements(journal.entry_of(row, None, None, None))]

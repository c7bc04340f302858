"""The call for a roll that stands."""

from functools import cache

from sqlalchemy import Select, bindparam, select

from tracker.campaign.entries.codec import read_body
from tracker.campaign.entries.kinds.call import CallBody, Called
from tracker.campaign.store import visibility
from tracker.campaign.store.connection import Transaction
from tracker.campaign.store.log import journal
from tracker.models.log import EntryRow, GameSession, Participant


def unanswered(tx: Transaction) -> dict[int, Called]:
    """Whom the latest call still waits for, by id. It lapses with its scene or session."""
    row = tx.sql.execute(_latest("call")).first()
    scene = row and tx.sql.execute(_latest("scene")).first()
    if (
        not row
        or (scene and scene.place > row.place)
        or not isinstance(body := read_body(row.body), CallBody)
    ):
        return {}
    waiting = {actor.id: called for actor, called in zip(body.who, body.called, strict=True) if actor.id}
    rolled = {*map(tuple, tx.sql.execute(_rolled(), {"since": row.place, "ids": [*waiting]}))}
    return {
        own: called
        for own, called in waiting.items()
        if (own, journal.action_words(called.action)) not in rolled
    }


@cache
def _latest(kind: str) -> Select[int, str]:
    return (
        select(EntryRow.place, EntryRow.body)
        .join(GameSession)
        .where(EntryRow.kind == kind, GameSession.open, visibility.visible())
        .order_by(EntryRow.place.desc())
        .limit(1)
    )


@cache
def _rolled() -> Select[int | None, str | None]:
    theirs = Participant.character_id.in_(bindparam("ids", expanding=True))
    return (
        select(Participant.character_id, Participant.action)
        .join(EntryRow)
        .where(theirs, Participant.place > bindparam("since"), visibility.visible())
        .where(EntryRow.kind != "contest", EntryRow.kind != "round")  # these are not on the call's terms
    )

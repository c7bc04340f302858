"""The rows of sessions, and how the players count them."""

from datetime import datetime, timedelta, timezone
from functools import cache

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, select

from tracker import limits
from tracker.campaign.store.connection import Transaction
from tracker.campaign.store.visibility import visible
from tracker.errors import InputError, Remedy
from tracker.models.log import EntryRow, GameSession

_NUMBERED = select(GameSession).where(GameSession.number == bindparam("number"))


class PlayersNumbers:
    """The players' number for each session, counted on from the one asked for last."""

    def __init__(self, number: int = 0, shown_as: int = 0) -> None:
        self._number, self._shown_as = number, shown_as

    def of(self, tx: Transaction, number: int) -> int:
        if number == self._number:
            return self._shown_as
        low, high = sorted((self._number, number))
        count = tx.sql.execute(_count_seen(), {"low": low + 1, "high": high}).scalar_one()
        self._shown_as += count if number > self._number else -count
        self._number = number
        return self._shown_as


def start(tx: Transaction, planned: bool) -> GameSession:
    last_id, last_number = tx.sql.execute(
        select(func.max(GameSession.id), func.max(GameSession.number))
    ).one()
    now = tx.campaign.clock()
    session = GameSession(
        id=(last_id or 0) + 1,
        number=(last_number or 0) + 1,
        title="",
        story_date="",
        summary="",
        planned=planned,
        open=True,
        started_at=now,
        utc_offset=offset_of(now),
    )
    tx.orm.add(session)
    tx.flush()
    return session


def start_unplanned(tx: Transaction) -> GameSession:
    started = start(tx, planned=False)
    tx.tell(f"No session was open, so session {started.number} has started.")
    return started


def numbered(tx: Transaction, number: int) -> GameSession:
    if row := tx.orm.scalar(
        _NUMBERED, {"number": limits.number(number, "A session's number", 0, limits.TOTAL)}
    ):
        return row
    raise InputError(f"There is no session {number}.", Remedy.LIST_SESSIONS)


def current(tx: Transaction) -> GameSession | None:
    return last(tx, GameSession.open.is_(True))


def last(tx: Transaction, *conditions: ColumnElement[bool]) -> GameSession | None:
    return tx.orm.scalar(select(GameSession).where(*conditions).order_by(GameSession.number.desc()).limit(1))


@cache
def seen() -> ColumnElement[bool]:
    """Whether the players see anything of a row of `sessions`."""
    return exists().where(EntryRow.session_id == GameSession.id, visible()).correlate(GameSession)


@cache
def _count_seen() -> Select[int]:
    between = GameSession.number.between(bindparam("low"), bindparam("high"))
    return select(func.count(GameSession.id)).where(between, seen())


def offset_of(when: datetime) -> int:
    return (when.utcoffset() or timedelta()) // timedelta(minutes=1)


def at_table(when: datetime, offset: int) -> datetime:
    return when.astimezone(_zone(offset))


@cache
def _zone(offset: int) -> timezone:
    return timezone(timedelta(minutes=offset))

"""Writing entries into the log, and making entries of its rows."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, func, insert, select

from tracker import names
from tracker.campaign.entries.base import Actor, Entry, EntryBody
from tracker.campaign.entries.codec import read_body, stored
from tracker.campaign.store import giveaways, notebook, visibility
from tracker.campaign.store.characters import sheets
from tracker.campaign.store.connection import Transaction
from tracker.campaign.store.log import sessions
from tracker.errors import InputError, Remedy
from tracker.models import log

QUIET = timedelta(hours=12)

_ENTRIES, _SESSIONS = log.EntryRow.__table__, log.GameSession.__table__
_LAST_PLAYED = (
    select(_ENTRIES.c.made_at)
    .where(_ENTRIES.c.session_id == _SESSIONS.c.id, visibility.is_play(_ENTRIES.c.kind))
    .order_by(_ENTRIES.c.place.desc())
    .limit(1)
    .scalar_subquery()
)
_OPEN_SESSION = select(
    _SESSIONS.c.id,
    _SESSIONS.c.number,
    _SESSIONS.c.story_date,
    func.coalesce(_LAST_PLAYED, _SESSIONS.c.started_at),
).where(_SESSIONS.c.open == bindparam("open", True))
_LAST_NUMBER = select(func.coalesce(func.max(_ENTRIES.c.id), 0))
_ADD_ENTRY, _ADD_PARTICIPANTS = insert(_ENTRIES), insert(log.Participant.__table__)


class StoredEntry(Struct, frozen=True):
    """What reading the log needs of a row, and of its session's. A `Row` is slow to read by name."""

    id: int
    place: int
    author_id: int | None
    replaces_id: int | None
    state: str
    secret: bool
    starred: bool
    made_at: datetime
    utc_offset: int
    body: str
    session: int | None = None
    story_date: str | None = None


STORED_COLUMNS = _ENTRIES.c[StoredEntry.__struct_fields__[:-2]]


def record(tx: Transaction, body: EntryBody, secret: bool = False) -> Entry:
    """Add an entry to the open session. Play with none open starts one; bookkeeping then belongs to none."""
    now = tx.campaign.clock()
    session_id, session, story_date, last_played = tx.sql.execute(_OPEN_SESSION).first() or (
        None,
        None,
        "",
        now,
    )
    if body.is_play and session_id is None:
        started = sessions.start_unplanned(tx)
        session_id, session = started.id, started.number
    elif body.is_play and now - last_played >= QUIET:
        text = f"Session {session} has been quiet for {(now - last_played) // timedelta(hours=1):,} hours."
        tx.tell(text, Remedy.SPLIT_SESSION, last_number(tx) + 1)
    secret = secret or (not body.backstage and visibility.is_secret_by_default(body))
    if not tx.who.is_gm:
        body = replace(body, note=notebook.with_known_links(tx, body.note))
    number = append(tx, body, now, session_id=session_id, secret=secret)
    if public := not secret and not body.backstage:
        giveaways.warn_of_entry(tx, body, number)
    if tx.who.is_gm:
        notebook.warn_of_links(tx, body.note, public)
    return Entry(
        number=number,
        body=body,
        when=now,
        session=session,
        story_date=story_date,
        author=author(tx, tx.who.seat),
        secret=secret,
    )


def append(tx: Transaction, body: EntryBody, when: datetime, **columns: object) -> int:
    """Insert an entry with its participants, and return its number. `columns` override the usual ones."""
    number = last_number(tx) + 1
    tx.batch = tx.batch or number
    row = {
        "id": number,
        "place": number,
        "batch": tx.batch,
        "kind": body.kind,
        "author_id": tx.who.seat,
        "replaces_id": None,
        "state": log.State.STANDS.value,
        "backstage": body.backstage,
        "starred": False,
        "made_at": when,
        "utc_offset": sessions.offset_of(when),
        "body": stored(body),
        "search": search_text(body),
    } | columns
    tx.sql.execute(_ADD_ENTRY, row)
    if participants := [
        {"entry_id": number, "position": position, "place": row["place"], **participant}
        for position, participant in enumerate(_participants(body))
    ]:
        tx.sql.execute(_ADD_PARTICIPANTS, participants)
    return number


def last_number(tx: Transaction) -> int:
    return int(tx.sql.execute(_LAST_NUMBER).scalar_one())


def author(tx: Transaction, seat: int | None) -> Actor | None:
    """By their whole name, even where they have a short one."""
    if not seat:
        return None
    sheet = sheets.load(tx, seat).sheet
    return Actor(seat, sheet.name, sheet.npc, sheet.hidden)


def numbered(tx: Transaction, number: int) -> log.EntryRow:
    if 0 < number < 2**31 and (row := tx.orm.get(log.EntryRow, number)):
        return row
    raise InputError(f"There is no entry #{number}.", Remedy.READ_LOG)


def frozen(tx: Transaction, row: log.EntryRow) -> Entry:
    session = tx.orm.get(log.GameSession, row.session_id) if row.session_id else None
    number, story_date = (session.number, session.story_date) if session else (None, None)
    return entry_of(row, number, story_date, author(tx, row.author_id))


def entry_of(
    row: StoredEntry | log.EntryRow, session: int | None, story_date: str | None, author: Actor | None
) -> Entry:
    return Entry(
        number=row.id,
        body=read_body(row.body),
        when=sessions.at_table(row.made_at, row.utc_offset),
        session=session,
        story_date=story_date or "",
        author=author,
        secret=row.secret,
        void=row.state != log.State.STANDS,
        starred=row.starred,
        corrected=row.replaces_id is not None,
        replaces=row.replaces_id,
    )


def action_words(name: str) -> str:
    """An action's name as the filter matches it: folded, with a space before each word."""
    return "".join(f" {word}" for word in re.findall(r"\w+", names.fold(name).replace("'", "")))


def search_text(body: EntryBody) -> str:
    return names.fold("\n".join(filter(None, body.searchable())))


def _participants(body: EntryBody) -> Iterator[dict[str, object]]:
    idle = dict(enumerate(body.seen))
    for who, action, succeeded in body.outcomes():
        idle.pop(who, None)
        yield {"character_id": body.who[who].id, "action": action_words(action), "succeeded": succeeded}
    for actor in idle.values():
        yield {"character_id": actor.id, "action": None, "succeeded": None}

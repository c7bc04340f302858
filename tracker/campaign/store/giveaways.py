"""Warning the GM of what public text or a public entry gives away."""

import re
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import false, or_, select, text

from tracker import names
from tracker.campaign.entries.base import EntryBody
from tracker.campaign.entries.codec import read_body
from tracker.campaign.entries.kinds.page import PageBody, unlinked
from tracker.campaign.store.characters import sheets
from tracker.campaign.store.connection import Transaction
from tracker.campaign.store.log import sessions
from tracker.campaign.store.visibility import actor_for_players, masks, sheet_shown, visible
from tracker.engine.sheet import Sheet
from tracker.errors import Remedy
from tracker.models.characters import Character
from tracker.models.log import EntryRow, GameSession, Participant, State

# The entries that change a name, but for those that add a character.
# Word for word the condition of the index `search_naming`, or the database would not use it.
# With a plain `kind` it would prefer the index of kinds, and read every change.
_NAMING = (
    "kind || '' = 'change' AND "
    """(body LIKE '%"part":"name"%' OR body LIKE '%"part":"alias"%' OR body LIKE '%"part":"short"%')"""
    """ AND body NOT LIKE '%"part":"name","item":null,"before":""%'"""
)
_NAMES = ("name", "short", "alias")
_MOST_PLACES = 8


def warn_of_entry(tx: Transaction, body: EntryBody, number: int) -> None:
    warn_of_names(tx, unlinked(body.note))
    if any(actor.hidden for actor in body.who):
        now = masks(tx)
        for actor in body.seen:
            if actor.id and actor.hidden and now[actor.id].hidden:
                seen = actor_for_players(actor, now, in_company=len(body.who) > 1).name
                warning = f'Careful: the players will see {actor.name} in this, as "{seen}".'
                tx.tell(warning, Remedy.HIDE, number)


def warn_of_names(tx: Transaction, written: str) -> None:
    """Typed text is never rewritten, so say when it would give a name away."""
    if not written:
        return
    masked = select(Character.id, Character.alias).where(
        Character.key.is_not(None), Character.alias.is_not(None) | Character.hidden
    )
    if not (aliases := dict(tx.sql.execute(masked).all())):
        return
    named = {
        f'{name}, who they know as "{alias}"'
        if (alias := aliases[own])
        else f"{name}, who is hidden from them"
        for own, name in _true_names(tx, aliases)
        if names.mentions(written, name)
    }
    if named:
        others = f", and {len(named) - 1} more" if len(named) > 1 else ""
        tx.tell(f"Careful: the players will read this text, and it names {min(named)}{others}.")


def warn_of_change(tx: Transaction, character: int, before: Sheet, after: Sheet) -> None:
    """For a change that is saved, but not yet logged."""
    if not after.withheld:
        new = {*_texts_of(after)} - {*_texts_of(before)}
        warn_of_names(tx, unlinked("\n".join(written for _, written in new)).strip())
    masked = (after.alias and not before.alias) or (after.hidden and not before.hidden)
    # It reads the whole log, so it is not done for each of a squad that is cloned or imported.
    if masked and (before.name or tx.batch is None):
        _warn_of_earlier_text(tx, character, after)


def _warn_of_earlier_text(tx: Transaction, character: int, after: Sheet) -> None:
    told = [name for _, name in _true_names(tx, {character: after.alias})]
    found = (
        place
        for place, written in _public_texts(tx, told)
        if written and any(names.mentions(unlinked(written), name) for name in told)
    )
    if told and (places := [*dict.fromkeys(found)]):
        if more := len(places[_MOST_PLACES:]):
            places[_MOST_PLACES:] = [f"{more:,} more"]
        tx.tell(f"Careful: the players can still read of {after.name} by name in {names.listed(places)}.")


def names_ever(tx: Transaction, only: Collection[int] = ()) -> Iterator[tuple[int, str, str]]:
    """Each `name`, `short` name and `alias` that anyone has had: their id, which of the three, and itself."""
    present = select(Character.id, Character.name, Character.short, Character.alias)
    for own, *called in tx.sql.execute(present.where(Character.id.in_(only)) if only else present).all():
        yield from ((own, part, name) for part, name in zip(_NAMES, called, strict=True) if name)
    naming = select(EntryRow.body).where(text(_NAMING.replace(":", r"\:"))).order_by(EntryRow.place)
    if only:
        theirs = select(Participant.character_id).where(Participant.entry_id == EntryRow.id).limit(1)
        naming = naming.where(theirs.scalar_subquery().in_(only))
    for body in map(read_body, tx.sql.scalars(naming).all()):
        for change in body.changes:
            if change.part in _NAMES and (character := body.who[change.who].id):
                yield from ((character, change.part, name) for name in (change.before, change.after) if name)


def _true_names(tx: Transaction, aliases: dict[int, str | None]) -> set[tuple[int, str]]:
    """The names and short names that these characters have had, but for those that their alias holds."""
    return {
        (character, name)
        for character, part, name in names_ever(tx, [*aliases])
        if part != "alias" and not names.mentions(aliases[character] or "", name)
    }


def _texts_of(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """The prose on a player character's sheet, each piece with what it is."""
    yield "background", sheet.about
    for part in (sheet.miracles, sheet.spells, sheet.gear):
        yield from ((name, item.text) for name, item in part.items())


def _public_texts(tx: Transaction, wanted: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The typed text that the players can read and that may hold one of these names, each with its place."""
    named = select(GameSession.number, GameSession.title, GameSession.story_date, GameSession.summary)
    for number, *texts in tx.sql.execute(named.where(sessions.seen()).order_by(GameSession.number)).all():
        yield f"session {number}'s title or summary", "\n".join(texts)
    public = select(Character.id).where(sheet_shown())
    for _, sheet in sheets.load_all(tx, tx.sql.scalars(public.order_by(Character.id)).all()):
        yield from ((f"{sheet.name}'s {what}", written) for what, written in _texts_of(sheet))
    words = {word for name in wanted for word in re.findall(r"\w+", names.fold(name))}
    pages = (EntryRow.kind == "page") & (EntryRow.state == State.STANDS) & ~EntryRow.secret
    entries = select(EntryRow.id, EntryRow.body).where(
        or_(false(), *(EntryRow.search.contains(word, autoescape=True) for word in words)), visible() | pages
    )
    with tx.sql.execute(entries.order_by(EntryRow.place).execution_options(yield_per=100)) as rows:
        for number, stored in rows:
            body = read_body(stored)
            yield f"#{number}", body.name if isinstance(body, PageBody) else "\n".join(body.remarks())

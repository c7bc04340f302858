"""The players' view: which entries they see, and what is left of each. Nothing else decides this."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec.structs import replace as revised
from sqlalchemy import ColumnElement, and_, exists, or_, select
from sqlalchemy.orm import aliased

from tracker.campaign.entry import (
    Actor,
    Body,
    CastBody,
    Change,
    ContestBody,
    Declared,
    Entry,
    RollBody,
    RoundBody,
    Turn,
)
from tracker.campaign.store import Transaction
from tracker.engine.lenga.cast import Cast
from tracker.engine.ore.body import Body as Physique
from tracker.engine.ore.plan import Action
from tracker.engine.ore.pool import looks_like_pool
from tracker.engine.ore.roll import Roll
from tracker.engine.sheet import Sheet
from tracker.models import log
from tracker.models.characters import Character

Masks = Mapping[int, Any]
"""By character: whether they are now an NPC, hidden, or under an alias."""


def visible() -> ColumnElement[bool]:
    """Whether the players see a row of `entries`."""
    entry, earlier, session = log.Entry, aliased(log.Entry), aliased(log.GameSession)
    own = aliased(log.Participant)

    def public(row: type[log.Entry]) -> ColumnElement[bool]:
        return and_(row.state == log.State.STANDS, ~row.secret, ~row.backstage)

    # Had a secret roll not started the session, a change before its first public entry would be in none.
    under_way = or_(
        exists().where(session.id == entry.session_id, session.planned).correlate(entry),
        exists()
        .where(earlier.session_id == entry.session_id, earlier.place < entry.place)
        .where(earlier.kind != "change", public(earlier))
        .correlate(entry),
    )
    now_npc = (
        exists()
        .where(own.entry_id == entry.id, own.character_id == Character.id, Character.npc)
        .correlate(entry)
    )
    return and_(public(entry), or_(entry.kind != "change", and_(under_way, ~now_npc)))


def sheet(whole: Sheet) -> Sheet | None:
    """A player character's sheet shows the truth, less the GM's notes. Any other is not shown."""
    return None if whole.withheld else replace(whole, notes="")


def masks(tx: Transaction) -> Masks:
    return {
        row.id: row
        for row in tx.sql.execute(select(Character.id, Character.npc, Character.hidden, Character.alias))
    }


def censored(entry: Entry, now: Masks, session: int | None) -> Entry:
    """A visible entry with nothing in it that is the GM's. `session` is its number as the players count."""
    when = entry.when.replace(hour=0, minute=0, second=0, microsecond=0)
    return revised(entry, number=None, replaces=None, session=session, when=when, body=_body(entry.body, now))


def _body(body: Body, now: Masks) -> Body:
    who = tuple(_actor(actor, now, in_company=len(body.who) > 1) for actor in body.who)
    changes = tuple(
        Change(change.who, change.part, change.item, None, None, change.brief, change.brief, change.amount)
        for change in body.changes
        if change.brief and not who[change.who].npc
    )
    body = revised(body, who=who, changes=changes)
    match body:
        case RollBody():
            return revised(body, roll=_roll(body.roll, who[0]))
        case CastBody():
            return revised(body, cast=_cast(body.cast, who[0]))
        case ContestBody():
            return revised(body, rolls=tuple(map(_roll, body.rolls, who)))
        case RoundBody():
            steps = tuple(replace(step, detail="") for step in body.steps)
            return revised(body, turns=tuple(map(_turn, body.turns, who)), steps=steps)
    return body


def _actor(actor: Actor, now: Masks, in_company: bool) -> Actor:
    """Anyone masked counts as an NPC from here on, and loses the id that would tie their masks together."""
    if actor.id is None:
        return actor
    mask = now[actor.id]
    if in_company and actor.hidden and mask.hidden:
        return Actor(None, "someone", npc=True)
    if actor.npc or mask.npc or mask.alias:
        return Actor(None, mask.alias or actor.name, npc=True)
    return Actor(actor.id, actor.name)


def _roll(roll: Roll, actor: Actor) -> Roll:
    if not actor.npc:
        return roll
    actions = tuple(Action(_action_name(action), None, action.difficulty) for action in roll.plan.actions)
    return replace(roll, plan=replace(roll.plan, actions=actions, reasons=()))


def _action_name(action: Action) -> str:
    return (
        "a Talent power" if action.miracle else "an action" if looks_like_pool(action.name) else action.name
    )


def _cast(cast: Cast, actor: Actor) -> Cast:
    return (
        replace(cast, plan=replace(cast.plan, working=None, reasons=()), margin=None) if actor.npc else cast
    )


def _turn(turn: Turn, actor: Actor) -> Turn:
    roll = turn.fighter.roll
    fighter = replace(turn.fighter, body=Physique(), roll=roll and _roll(roll, actor))
    return Turn(
        fighter, turn.declared and Declared(note=turn.declared.note), turn.cast and _cast(turn.cast, actor)
    )

"""The one way that a sheet changes. `replays` is the way back."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace
from sqlalchemy import update

from tracker.campaign.entries.base import Change, EntryBody
from tracker.campaign.entries.codec import stored
from tracker.campaign.store.characters import sheets
from tracker.campaign.store.characters.differences import differences
from tracker.campaign.store.characters.sheets import Character
from tracker.campaign.store.connection import Transaction
from tracker.engine.editing.spelling import Trait
from tracker.engine.house import HouseRules
from tracker.engine.sheet import Sheet
from tracker.models import log

Kind = TypeVar("Kind", bound=EntryBody)


def change(
    tx: Transaction, character: Character, after: Sheet, who: int = 0, asked: Sequence[Trait] = ()
) -> tuple[Change, ...]:
    """Save `after`, and return the record of it for an entry in which the character is participant `who`."""
    if after != character.sheet:
        sheets.save(tx, character, after)
    return tuple(differences(character.sheet, after, who, asked))


def apply(tx: Transaction, body: Kind) -> Kind:
    """Do to its participants' sheets what `body` does, and return it with the record of that."""
    known = {own.id: own for own in sheets.load_all(tx, [actor.id for actor in body.who if actor.id])}
    present = [known[actor.id] if actor.id else Character(0, Sheet()) for actor in body.who]
    after = body.applied([character.sheet for character in present])
    made = (change(tx, character, after[who], who) for who, character in enumerate(present))
    return replace(body, changes=tuple(each for own in made for each in own))


def save_rules(tx: Transaction, rules: HouseRules) -> None:
    tx.sql.execute(update(log.CampaignRow).values(rules=stored(rules)))

"""Notes, scenes and house rules."""

from collections.abc import Sequence
from functools import reduce

from sqlalchemy import update

from tracker import limits
from tracker.campaign import journal
from tracker.campaign.entry import Entry, NoteBody, RulesBody, SceneBody, stored
from tracker.campaign.store import Campaign
from tracker.engine.house import HouseRules
from tracker.errors import InputError
from tracker.models import log


def note(campaign: Campaign, text: str, secret: bool = False) -> Entry:
    return _tell(campaign, NoteBody(note=limits.text(text, "A note")), secret)


def scene(campaign: Campaign, title: str, secret: bool = False) -> Entry:
    return _tell(campaign, SceneBody(note=limits.text(title, "A scene's title", limits.TITLE)), secret)


def _tell(campaign: Campaign, body: NoteBody | SceneBody, secret: bool) -> Entry:
    if not body.note:
        raise InputError(f"A {body.kind} needs some text.")
    with campaign.write() as tx:
        return journal.record(tx, body, secret)


def house_rules(campaign: Campaign, settings: Sequence[str] = ()) -> HouseRules:
    """The rules in force after any `NAME=VALUE` settings. Earlier casts keep their own."""
    with campaign.write() if settings else campaign.read() as tx:
        before = tx.rules
        after = reduce(HouseRules.changed, settings, before)
        if after != before:
            tx.sql.execute(update(log.Campaign).values(rules=stored(after)))
            journal.record(tx, RulesBody(before=before, after=after), backstage=True)
        return after

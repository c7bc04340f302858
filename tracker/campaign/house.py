"""The campaign's house rules."""

from collections.abc import Sequence
from functools import reduce

from sqlalchemy import update

from tracker.campaign import journal
from tracker.campaign.entry import RulesBody, stored
from tracker.campaign.store import Campaign, Transaction
from tracker.engine.house import HouseRules
from tracker.models import log


def rules(campaign: Campaign) -> HouseRules:
    with campaign.read() as tx:
        return tx.rules


def change(campaign: Campaign, settings: Sequence[str]) -> HouseRules:
    """Apply `NAME=VALUE` settings. Earlier casts keep the rules that they were made under."""
    with campaign.write() as tx:
        before = tx.rules
        after = reduce(HouseRules.changed, settings, before)
        if after != before:
            save(tx, after)
            journal.record(tx, RulesBody(before=before, after=after))
        return after


def save(tx: Transaction, new: HouseRules) -> None:
    tx.sql.execute(update(log.Campaign).values(rules=stored(new)))

"""The one way that a sheet changes, and the way back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec
from sqlalchemy import select, update

from tracker.campaign import sheets
from tracker.campaign.differences import differences
from tracker.campaign.entry import Body, Change, RulesBody, Unreadable, read_body, stored
from tracker.campaign.sheets import Character
from tracker.campaign.store import Transaction
from tracker.engine import traits
from tracker.engine.sheet import TOTALS, Sheet, in_order
from tracker.errors import RuleError, TrackerError
from tracker.models import log


def change(
    tx: Transaction, character: Character, after: Sheet, who: int = 0, asked: Sequence[traits.Trait] = ()
) -> tuple[Change, ...]:
    """Save `after`, and return the record of it for an entry in which the character is participant `who`."""
    if after != character.sheet:
        sheets.save(tx, character, after)
    return tuple(differences(character.sheet, after, who, asked))


def replay(tx: Transaction, number: int, body: Body, forward: bool) -> None:
    """Take back the changes of entry `number`, or with `forward` make them again.

    Running totals move by difference. Anything else must still be as the entry left it, or found it.
    """
    try:
        if isinstance(body, Unreadable):
            raise RuleError("It cannot be read, so its changes are not known.")
        if isinstance(body, RulesBody):
            expected, wanted = (body.before, body.after) if forward else (body.after, body.before)
            if tx.rules != expected:
                raise RuleError("The house rules have changed since.")
            tx.sql.execute(update(log.Campaign).values(rules=stored(wanted)))
        for who, actor in enumerate(body.who):
            if actor.id and (own := [change for change in body.changes if change.who == who]):
                character = sheets.load(tx, actor.id)
                sheets.save(tx, character, _replayed(tx, number, character, own, forward))
    except TrackerError as error:
        verb = "restored" if forward else "taken back"
        raise RuleError(
            f"#{number} cannot be {verb}. {error} With --keep-sheet, void and unvoid leave the sheets alone."
        ) from None


def _replayed(
    tx: Transaction, number: int, character: Character, own: Sequence[Change], forward: bool
) -> Sheet:
    sheet = character.sheet
    adds = any(change.adds_character for change in own)
    if not sheet.name and not adds:
        raise RuleError("Its character has been taken out of the campaign.")
    if adds and not forward and (later := _later_entry(tx, number, character.id, None)):
        raise RuleError(f"{sheet.name} appears later, in #{later}: void that first.")
    for change in own:
        expected, wanted = (change.before, change.after) if forward else (change.after, change.before)
        part = getattr(sheet, change.part)
        current = part.get(change.item) if change.item else part
        if change.part in TOTALS and None not in (current, expected, wanted):
            moved = current + wanted - expected
            exact = current == expected or change.part != "mana"
            sheet = replace(sheet, **{change.part: moved}) if exact else traits.recovered(sheet, moved)
        elif msgspec.to_builtins(current) == expected:
            data = msgspec.to_builtins(sheet)
            data[change.part] = _with(data[change.part], change, wanted)
            sheet = msgspec.convert(data, Sheet)
        else:
            later = _later_entry(tx, number, character.id, change)
            since = f"in #{later}: void that first" if later else "since"
            raise RuleError(
                f"{sheet.name}'s {change.item or change.part.replace('_', ' ')} changed again {since}."
            )
    return sheet


def _with(part: dict[str, object], change: Change, value: object) -> object:
    if not change.item:
        return value
    items = {**part, change.item: value}
    return in_order(change.part, {name: item for name, item in items.items() if item is not None})


def _later_entry(tx: Transaction, number: int, character_id: int, touching: Change | None) -> int | None:
    """The latest standing entry after `number` with this character, that changed the same thing if given."""
    theirs = select(log.Participant.entry_id).where(log.Participant.character_id == character_id)
    later = select(log.Entry.id, log.Entry.body).where(
        log.Entry.id > number, log.Entry.id.in_(theirs), log.Entry.state == log.State.STANDS
    )
    for entry_id, text in tx.sql.execute(later.order_by(log.Entry.id.desc())).all():
        if not touching or (touching.part, touching.item) in _slots(read_body(text), character_id):
            return entry_id
    return None


def _slots(body: Body, character_id: int) -> Iterable[tuple[str, str | None]]:
    return [(change.part, change.item) for change in body.changes if body.who[change.who].id == character_id]

"""Rolling a whole combat round, and keeping it as one entry."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import delete, select

from tracker import limits
from tracker.campaign import changes, journal, sheets
from tracker.campaign.declarations import Intent, pending, read_intent, turn_order
from tracker.campaign.entry import Actor, Change, Declared, Entry, RoundBody, Turn
from tracker.campaign.hands import Hands, Typed
from tracker.campaign.rolls import all_hidden
from tracker.campaign.sheets import Character
from tracker.campaign.store import Campaign, Transaction
from tracker.engine import actions, injury
from tracker.engine.ore.combat import Fighter, Step, fight
from tracker.engine.ore.plan import Plan
from tracker.engine.reason import act, who
from tracker.errors import InputError, RuleError
from tracker.models import log
from tracker.names import counted


def play_round(
    campaign: Campaign,
    typed: Typed,
    again: bool = False,
    keep_dice: bool = False,
    note: str = "",
    secret: bool = False,
) -> Entry:
    """Roll and resolve the declarations. With `again`, whoever has not declared repeats their last one."""
    if keep_dice and not again:
        raise InputError("--keep-dice goes with --again.")
    note = limits.text(note, "A note")
    with campaign.write() as tx:
        declared = pending(tx)
        before: dict[int, Turn] = {}
        if again:
            last, before = _last_round(tx, keep_dice)
            secret = secret or last.secret
            note = note or last.body.note * keep_dice
            declared = _repeated(tx, before, keep_dice) | declared
        declaring = [character for id_ in declared if (character := sheets.load(tx, id_)).sheet.name]
        if not declaring:
            raise RuleError(
                "Nobody has declared. Use `tracker declare`, or `round --again` to repeat the last round."
            )
        intents = {
            character.id: read_intent(tx, character, declared[character.id]) for character in declaring
        }
        targets = [target for intent in intents.values() for target in intent.targets if target]
        present = sorted(
            {character.id: character for character in [*declaring, *targets]}.values(), key=turn_order
        )
        actors = tuple(character.actor for character in present)
        hands = Hands(actors, typed, campaign.die)
        turns = [
            _turn(
                hands,
                present,
                index,
                intents.get(character.id),
                before.get(character.id) if keep_dice else None,
            )
            for index, character in enumerate(present)
        ]
        hands.finish()
        tx.sql.execute(delete(log.Declaration))
        return journal.record(tx, resolved(tx, actors, turns, note), secret or all_hidden(actors))


def resolved(tx: Transaction, actors: tuple[Actor, ...], turns: Sequence[Turn], note: str) -> RoundBody:
    """Fight the round out and put its wounds and mana on the sheets."""
    aftermath = fight([turn.fighter for turn in turns])
    steps = list(aftermath.steps)
    made: list[Change] = []
    for index, (actor, turn) in enumerate(zip(actors, turns, strict=True)):
        assert actor.id, "every combatant is a character"
        character = sheets.load(tx, actor.id)
        after = character.sheet
        if aftermath.bodies[index] != turn.fighter.body:
            if after.body != turn.fighter.body:
                raise RuleError(
                    f"{after.name}'s wounds or armour have changed since. Use `wound` and `heal` instead."
                )
            after = injury.with_wounds(after, aftermath.bodies[index])
        if turn.cast:
            standing = aftermath.states[index] == "ok"
            steps.append(_spell_step(index, turn, standing))
            after = actions.paid(after, turn.cast.plan) if standing else after
        made += changes.change(tx, character, after, index)
    return RoundBody(who=actors, note=note, changes=tuple(made), turns=tuple(turns), steps=tuple(steps))


def _spell_step(index: int, turn: Turn, standing: bool) -> Step:
    assert turn.cast
    spell, target = act(0, index), turn.fighter.targets[0]
    if not standing:
        return Step(f"{who(index)} is down before casting {spell}.", "No mana is spent.", ruling=True)
    opening = f"{who(index)} casts {spell}{'' if target is None else f' at {who(target)}'}"
    if not turn.cast.successes:
        return Step(f"{opening}, and it fails.")
    effect = f", effect {turn.cast.effect}" if turn.cast.effect_dice else ""
    return Step(
        f"{opening}: {counted(turn.cast.successes, 'success', 'successes')}{effect}.",
        "Its effect is yours to apply.",
    )


def _turn(
    hands: Hands, present: Sequence[Character], index: int, intent: Intent | None, kept: Turn | None
) -> Turn:
    sheet = present[index].sheet
    fighter = Fighter(sheet.body, sheet.state if sheet.fallen else "ok")
    if not intent or (sheet.fallen and not hands.gave_dice(index)):
        return Turn(fighter, intent and intent.declared)
    places = {character.id: place for place, character in enumerate(present)}
    targets = tuple(places[target.id] if target else None for target in intent.targets)
    fighter = replace(fighter, targets=targets, defences=intent.defences)
    if isinstance(intent.plan, Plan):
        roll = hands.roll(index, intent.plan, kept.fighter.roll if kept else None)
        return Turn(replace(fighter, roll=roll), intent.declared)
    return Turn(fighter, intent.declared, hands.cast(index, intent.plan, kept.cast if kept else None))


def _last_round(tx: Transaction, keep_dice: bool) -> tuple[Entry, dict[int, Turn]]:
    rounds = select(log.Entry).where(log.Entry.kind == "round").order_by(log.Entry.id.desc())
    row = tx.sql.execute(rounds.limit(1)).first()
    entry = journal.entry_of(row, None) if row else None
    if not entry or not isinstance(entry.body, RoundBody):
        raise RuleError("There is no earlier round to repeat. Use `tracker declare` first.")
    if keep_dice and not entry.void:
        raise RuleError(f"Round #{entry.number} still stands. Undo it before using its dice again.")
    return entry, {
        actor.id: turn for actor, turn in zip(entry.body.who, entry.body.turns, strict=True) if actor.id
    }


def _repeated(tx: Transaction, before: Mapping[int, Turn], keep_dice: bool) -> dict[int, Declared]:
    """The last round's declarations, less those of whoever has since fallen."""
    repeated = {}
    for character_id, turn in before.items():
        sheet = sheets.load(tx, character_id).sheet
        if turn.declared and sheet.fallen and not keep_dice:
            tx.notices.append(f"{sheet.name} is {sheet.state}, and sits this round out.")
        elif turn.declared:
            repeated[character_id] = turn.declared
    return repeated

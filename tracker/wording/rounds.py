"""A round in short: what the GM must say aloud."""

import re
from collections.abc import Iterator, Sequence

from tracker.campaign.entries.kinds.page import unlinked
from tracker.campaign.entries.kinds.round import RoundBody, Turn
from tracker.engine.ore.combat.fighter import Step, StepKind
from tracker.engine.ore.weapon import AREA
from tracker.engine.reason import act, who
from tracker.names import listed, ranged
from tracker.wording.throws import Names, capital, filled, sentence

_GATHERED = (StepKind.MISS, StepKind.STOPPED, StepKind.DEFENCE, StepKind.NARROWED, StepKind.FAILURE)


def before_the_dice(body: RoundBody) -> list[str]:
    """Who turns on another target, holds an attack, aims or waits. Those who do the same share a sentence."""
    alike: dict[str, list[str]] = {}
    for actor, turn in sorted(zip(body.who, body.turns, strict=True), key=lambda own: own[0].npc):
        for doing in _doings(body, turn):
            alike.setdefault(doing, []).append(actor.name)
    return [f"{capital(listed(ranged(names)))} {_agreed(doing, names)}." for doing, names in alike.items()]


def _doings(body: RoundBody, turn: Turn) -> Iterator[str]:
    if turn.turned and (targets := [own for own in turn.fighter.targets if own is not None]):
        yield f"turns to {listed(body.who[own].name for own in dict.fromkeys(targets))}"
    yield from turn.held
    if (declared := turn.declared) and turn.fighter.state == "ok" and not turn.held:
        if declared.aim:
            yield "takes aim"
        elif declared.wait is not None:
            yield f"waits: {unlinked(declared.wait).rstrip('.')}" if declared.wait else "waits"


def _agreed(doing: str, names: Sequence[str]) -> str:
    """`doing` starts with a verb in the singular."""
    return doing if len(names) == 1 else re.sub(r"^has\b", "have", re.sub(r"^(?!has)(\w+)s\b", r"\1", doing))


def aloud(body: RoundBody, names: Names) -> Iterator[str]:
    """Hits and falls in their order, and then each kind of failure gathered on one line."""
    if opening := before_the_dice(body):
        yield " ".join(opening)
    hit = {step.who for step in body.steps if step.kind in (StepKind.HIT, StepKind.BLAST)}
    lost: list[Step] = []
    burning = [step for step in body.steps if step.kind == StepKind.BURN]
    for step in body.steps:
        if step.kind == StepKind.LOST and step.lost:
            lost += [step] if (step.who, step.action) not in body.acted else []  # a spray has other sets
        elif step.kind == StepKind.BURN:
            if text := _fire(step, burning):
                yield sentence(text, names)
        elif step.kind not in _GATHERED and not _is_remark(body, step):
            yield sentence(_told(body, step), names)
    every = (*body.steps, *body.failures)
    gathered = {
        "Hit before acting": [f"{who(step.who or 0)}{_which(body, step)}" for step in lost],
        "Misses": [
            f"{who(step.who or 0)}{_why_missed(body, step)}"
            for step in every
            if step.kind in (StepKind.MISS, StepKind.STOPPED)
            and (step.who not in hit or _why_missed(body, step))
        ],
        "Fails": [
            f"{who(step.who or 0)}'s {act(step.action or 0, step.who)}"
            for step in every
            if step.kind == StepKind.FAILURE and step.action not in body.turns[step.who or 0].fighter.defences
        ],
    }
    for heading, parts in gathered.items():
        if parts:
            told = ranged(filled(part, names) for part in dict.fromkeys(parts))
            yield f"{heading}: {', '.join(told)}."


def falls_aloud(body: RoundBody, names: Names) -> tuple[str, ...]:
    return tuple(sentence(_told(body, step), names) for step in body.steps if step.kind == StepKind.FALL)


def _is_remark(body: RoundBody, step: Step) -> bool:
    """Whether it need not be said. The steps of the first release have no kinds, and are all told."""
    if step.kind == StepKind.OUT:  # of a mere target, the GM was told as the round was rolled
        return not body.turns[step.who or 0].declared
    return step.kind == StepKind.OTHER and any(other.kind for other in body.steps)


def _told(body: RoundBody, step: Step) -> str:
    actor, target = step.who or 0, step.target or 0
    attack = f"{who(actor)}'s {act(step.action or 0, actor)} {step.set}"
    match step.kind:
        case StepKind.HIT:
            return f"{attack} hits {who(target)}: {step.location}, {step.harm}."
        case StepKind.BLAST:
            thrown = body.turns[target].fighter.thrown(AREA, actor, step.action or 0)
            faces = " ".join(map(str, thrown.faces if thrown else ()))
            shock = re.search(r"[0-9]+ Shock", step.text)  # on each location, where `harm` has the sum
            parts = [f"{step.harm.killing} Killing", *([f"{shock[0]} all over"] if shock else [])]
            return f"{attack} blasts {who(target)} ({faces}): {', '.join(parts)}."
        case StepKind.SUCCESS:
            return f"{attack} succeeds."
        case StepKind.FALL:
            return f"{who(actor)} is {step.state}."
    return step.text


def _fire(step: Step, burning: Sequence[Step]) -> str:
    """All whom one attack sets alight, or all who burn on, are told of with the first of them."""
    together = [own for own in burning if (own.who, own.action) == (step.who, step.action)]
    if step is not together[0]:
        return ""
    whom = [*dict.fromkeys(who(own.target or 0) for own in together)]
    one, several = ("burns", "burn") if step.who is None else ("catches fire", "catch fire")
    return f"{listed(whom)} {several if len(whom) > 1 else one}: 1 Shock on all but the head."


def _which(body: RoundBody, step: Step) -> str:
    """The action that was lost, for someone who had several."""
    roll = body.turns[step.who or 0].fighter.roll
    return f" ({act(step.action or 0, step.who)})" if roll and len(roll.plan.actions) > 1 else ""


def _why_missed(body: RoundBody, step: Step) -> str:
    if step.kind == StepKind.STOPPED:
        return f" (stopped by {who(step.target or 0)}'s {'armour' if 'armour' in step.text else 'cover'})"
    return f" ({who(step.target or 0)} defends)" if "gobbles" in step.text else ""

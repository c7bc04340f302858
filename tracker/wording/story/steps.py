"""A round's steps as data. The first release stored only their sentences, so those are read back."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tracker.campaign.entries.kinds.round import RoundBody
from tracker.engine.ore.body import Harm
from tracker.engine.ore.combat.fighter import Step, StepKind
from tracker.engine.ore.sets import DiceSet, read_set

_WHO = r"\{who(?P<who>\d+)\}"
_ACTION = r"\{who\d+\.act(?P<action>\d+)\}"
_MOVE = rf"{_WHO}: {_ACTION} (?P<set>\d+x\d+)"
_ATTACK = rf"{_MOVE} at \{{who(?P<target>\d+)\}}"
_RELEASED = [
    (
        StepKind.HIT,
        rf"{_ATTACK} hits the [a-z ]+ for ((?P<killing>\d+) Killing)?(, )?((?P<shock>\d+) Shock)?",
    ),
    (StepKind.MISS, rf"{_ATTACK} misses"),
    (StepKind.STOPPED, rf"{_ATTACK} is stopped"),
    (StepKind.SUCCESS, rf"{_MOVE} succeeds"),
    (StepKind.LOST, rf"{_WHO} is hit first and loses a die: {_ACTION} \d+x\d+ is lost"),
    (StepKind.LOST, rf"{_WHO} is down before casting {_ACTION}"),
    (StepKind.FAILURE, rf"{_WHO} casts {_ACTION}.*, and it fails"),
    (StepKind.SPELL, rf"{_WHO} casts {_ACTION}( at \{{who(?P<target>\d+)\}})?"),
    (StepKind.FALL, rf"{_WHO} is (?P<state>dead|unconscious)"),
    (StepKind.OUT, rf"{_WHO} is already (?P<state>\w+)"),
]
_LOST_SET = re.compile(r"\.act(\d+)\} (\d+)x(\d+)")


def steps_of(body: RoundBody) -> Sequence[Step]:
    if any(step.kind for step in body.steps):
        return body.steps
    steps: list[Step] = []
    for step in map(_read, body.steps):
        steps.append(replace(step, by=_felled_by(step, steps)) if step.kind == StepKind.FALL else step)
    return steps


def _read(step: Step) -> Step:
    for kind, pattern in _RELEASED:
        if match := re.match(pattern, step.text):
            said = {name: value for name, value in match.groupdict().items() if value}
            number = {name: int(value) for name, value in said.items() if value.isdigit()}
            lost = _LOST_SET.findall(step.text) if kind == StepKind.LOST or "state" in said else []
            return Step(
                step.text,
                kind=kind,
                who=number["who"],
                action=number.get("action"),
                set=read_set(said.get("set", "none")),
                target=number.get("target"),
                harm=Harm(number.get("killing", 0), number.get("shock", 0)),
                lost=tuple((int(action), DiceSet(int(wide), int(high))) for action, wide, high in lost),
                state=said.get("state", ""),
            )
    return step


def _felled_by(fall: Step, earlier: Sequence[Step]) -> int | None:
    """Whose hit came last. Nobody is named if the identical sets of several landed at once."""
    hits = [step for step in earlier if step.kind == StepKind.HIT and step.target == fall.who]
    last = {hit.who for hit in hits if hit.set == hits[-1].set}
    return last.pop() if len(last) == 1 else None

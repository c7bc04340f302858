"""A whole entry as a reader is told it."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.account.throws import Throw, capital, doing, names_in, sentence, tell_cast, tell_roll
from tracker.campaign.declarations import Intent
from tracker.campaign.entry import Body, ContestBody, Entry, RoundBody, RulesBody, Unreadable
from tracker.engine.ore.plan import Plan
from tracker.engine.ore.roll import Roll


class Line(NamedTuple):
    text: str
    detail: str = ""


class Account(NamedTuple):
    entry: Entry
    kind: str
    headline: str
    throws: tuple[Throw, ...]
    verdict: str
    """Who won a contest, and why."""
    steps: tuple[Line, ...]
    changes: tuple[str, ...]
    note: str
    marks: tuple[str, ...]


def tell(entry: Entry) -> Account:
    body = entry.body
    throws = tuple(
        tell_roll(name, throw, aims) if isinstance(throw, Roll) else tell_cast(name, throw, aims)
        for index, throw in body.throws()
        for name, aims in [(capital(body.who[index].name), _aims(body, index))]
    )
    verdict, steps, note = "", [], body.note
    changes = [
        f"{capital(body.who[change.who].name)}: {change.text}" if len(body.who) > 1 else change.text
        for change in body.changes
        if not (isinstance(body, RoundBody) and change.part == "wounds")  # its steps tell those
    ]
    match body:
        case ContestBody():
            headline = f"Contest, by {body.by}"
            verdict = sentence(body.reason.text, names_in(body), body.reason.ruling)
        case RoundBody():
            headline, names = "Combat round", names_in(body)
            steps = [Line(sentence(step.text, names, step.ruling), step.detail) for step in body.steps]
            steps = steps or [Line("Nobody succeeds.")]
            remarks = [
                f"{capital(actor.name)}: {turn.declared.note}"
                for actor, turn in zip(body.who, body.turns, strict=False)
                if turn.declared and turn.declared.note
            ]
            note = "\n\n".join(filter(None, [note, *remarks]))
        case RulesBody():
            headline, before = "House rules", body.before.written()
            changes = [
                f"{rule}: {before[rule]} -> {new}"
                for rule, new in body.after.written().items()
                if new != before[rule]
            ]
        case Unreadable():
            headline = "This entry is damaged and cannot be read."
        case _ if throws:
            headline = title(throws[0])
        case _:
            headline = capital(body.who[0].name if body.who else body.kind)
    return Account(
        entry, body.kind, headline, throws, verdict, tuple(steps), tuple(changes), note, _marks(entry)
    )


def title(throw: Throw) -> str:
    """`Mandy: Drive (7d)`, or `Ilse casts Ward (defense)`."""
    if not throw.who:
        return throw.doing
    return f"{throw.who}{':' if isinstance(throw.source, Roll) else ' casts'} {throw.doing}"


def outcome(account: Account) -> str:
    """What came of an entry, on one line."""
    if account.steps or account.verdict:
        return account.verdict or " ".join(step.text for step in account.steps)
    results = [
        f"{result.action} {result.outcome}{f', {result.effect}' * bool(result.effect)}"
        for throw in account.throws
        for result in throw.results
    ]
    return "; ".join([*results, *account.changes])


def intention(intent: Intent) -> str:
    """`Luger (5d) at Guard 1 and Dodge (4d) as a defence: rolls 3d`."""
    aims = [
        _aim(target and target.sheet.name, index in intent.defences)
        for index, target in enumerate(intent.targets)
    ]
    if isinstance(plan := intent.plan, Plan):
        return f"{doing(plan, aims)}; rolls {plan.terms.pool}"
    return f"casts {plan.name}{aims[0]}"


def _aim(target: str | None, defence: bool) -> str:
    return f" at {target}" if target else " in defence" * defence


def _aims(body: Body, index: int) -> Sequence[str]:
    if not isinstance(body, RoundBody):
        return ()
    fighter = body.turns[index].fighter
    return [
        _aim(None if target is None else body.who[target].name, action in fighter.defences)
        for action, target in enumerate(fighter.targets)
    ]


def _marks(entry: Entry) -> tuple[str, ...]:
    corrected = f"corrects #{entry.replaces}" if entry.replaces else "corrected"
    marks = {"void": entry.void, "secret": entry.secret, "starred": entry.starred, corrected: entry.corrected}
    return tuple(mark for mark, applies in marks.items() if applies)

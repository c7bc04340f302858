"""A result's questions at a terminal: targets and real dice before a throw, and the placement after."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import click
from msgspec.structs import replace

from tracker import names
from tracker.campaign.commands.base import Command, Result
from tracker.campaign.commands.throwing.dice import Faces, Throwing
from tracker.campaign.commands.throwing.questions import ChooseTarget, PlaceSets, ThrowDice
from tracker.cli.screen import notice, say
from tracker.draw.text import harmless, joined
from tracker.draw.throws import dice_line
from tracker.engine.ore.placement import Placement
from tracker.engine.ore.roll import Choice, resolve
from tracker.errors import TrackerError
from tracker.wording.throws import dice_of, placement_words


def uninterrupted() -> AbstractContextManager[None]:
    """From a command until its result is shown, one Ctrl-C does nothing, so that it cannot lose a throw."""
    return _interrupts(_once_more)


def _once_more(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    notice("\nIt is being saved. Ctrl-C again gives up, and the log will say whether it was.")


def retargeted(command: Throwing, questions: Sequence[ChooseTarget]) -> Throwing:
    return command.retargeted([(question.character, _ask_target(question)) for question in questions])


def _ask_target(question: ChooseTarget) -> int | None:
    foes, suggested = {name: foe for foe, name in question.options}, question.options[0][1]
    while (answer := _ask(f"{question.text}. Whom now? (Enter: {suggested}; - holds fire): ")) != "-":
        try:
            return foes[names.find(answer or suggested, foes, "foe who is standing")]
        except TrackerError as error:
            notice(str(error))
    return None


def ask_dice(question: ThrowDice) -> Faces | None:
    """None has them generated."""
    while answer := _ask(f"{question.text} (Enter has them rolled): "):
        try:
            return question.read(answer)
        except TrackerError as error:
            notice(str(error))
    return None


def placed(result: Result, execute: Callable[[Command], Result]) -> Result:
    """The result after its players have chosen. It is already saved, so whatever goes wrong, it stands."""
    chosen: dict[int | None, list[tuple[int, Placement]]] = {}
    try:
        for question in result.placements:
            if (placement := _ask_placement(question)) != question.roll.placement:
                chosen.setdefault(question.entry, []).append((question.participant, placement))
    except (KeyboardInterrupt, EOFError):
        notice("\nThe throw stands, with the suggested placement.")
    entries = {entry.number: entry for entry in result.entries}
    for number, placements in chosen.items():
        from tracker.campaign.commands.amendments import Place  # a roll that stands need not load it

        try:
            (entries[number],) = execute(Place(entry=number, placements=tuple(placements))).entries
        except TrackerError as error:
            notice(f"{error} The throw stands, with the suggested placement.")
    return replace(result, entries=tuple(entries.values()))


@contextmanager
def _interrupts(handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _ask(question: str) -> str:
    click.echo(harmless(question), nl=False, err=True)
    if not (sys.stdin and (line := sys.stdin.readline())):
        raise EOFError
    return line.strip()


def _ask_placement(question: PlaceSets) -> Placement:
    roll, options, plan = question.roll, question.options, question.roll.plan
    known = [die for die in dice_of(roll) if die.kind != "wiggle"]
    say(joined(f"{question.name or 'You'} threw  ", dice_line(known), " <?>" * plan.terms.pool.wiggle))
    say(*(f"  {number}. {placement_words(plan, option)}" for number, option in enumerate(options, 1)))
    while True:
        with _interrupts(signal.default_int_handler):
            answer = _ask("Which? (Enter keeps 1): ") or "1"
        if answer in map(str, range(1, len(options) + 1)):
            return options[int(answer) - 1]
        try:
            if "=" in answer:
                return resolve(plan, roll.thrown, roll.typed, _own_choice(answer.split())).placement
            notice(f"Type 1 to {len(options)}, or your own, such as wiggle=7 or {plan.actions[0].name}=2x10.")
        except TrackerError as error:
            notice(str(error))


def _own_choice(words: Sequence[str]) -> Choice:
    wiggle = [word for word in words if word.lower().startswith("wiggle=")]
    return Choice(
        wiggle[-1].partition("=")[2] if wiggle else None, tuple(w for w in words if w not in wiggle)
    )

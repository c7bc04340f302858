"""What a command can ask around a throw: targets and real dice before it, and the placement after."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from tracker.campaign.entries.base import Entry
from tracker.engine.ore.placement import Placement, choices
from tracker.engine.ore.roll import Roll
from tracker.errors import InputError, Remedy

_MOST_OPTIONS = 9

Drawn = tuple[tuple[int, int], ...]
"""Generated dice in the order of their throwing, each as its sides and its face."""


class Throwable(Protocol):
    """The plan of any kind of throw."""

    @property
    def request(self) -> str: ...

    def read_dice(self, typed: str) -> tuple[int, ...]: ...


class Thrower(NamedTuple):
    """A character by id, or else a bare pool by its place among the entry's participants."""

    character: int | None = None
    side: int = 0
    purpose: str = ""
    """For dice that are thrown because of someone else's attack: `area`, `cover`, `area2` and so on."""


class ThrowDice(Struct, frozen=True):
    thrower: Thrower
    name: str
    plan: Any
    """A `Throwable`."""
    drawn: Drawn = ()
    """The generated dice that led to this question, which must not be thrown again."""

    def read(self, typed: str) -> tuple[int, ...]:
        """The faces of an answer, which is refused unless it fits the plan."""
        plan: Throwable = self.plan
        return plan.read_dice(typed)

    @property
    def text(self) -> str:
        return f"{self.name}: throw {self.plan.request}" if self.name else f"Throw {self.plan.request}"


class UnansweredError(InputError):
    """Dice are wanted. It gives the transaction up, so that no lock waits on a person."""

    def __init__(self, questions: Sequence[ThrowDice]) -> None:
        super().__init__(f"{questions[0].text}.", Remedy.GIVE_DICE)
        self.questions = tuple(questions)


class ChooseTarget(NamedTuple):
    """A player character's target is down. Nothing is saved until the round comes again with the answer."""

    character: int
    text: str
    options: tuple[tuple[int, str], ...]
    """Each foe's id and name, the suggested one first."""


class PlaceSets(NamedTuple):
    entry: int | None
    """None for a player, who knows it as their last roll."""
    participant: int
    name: str
    roll: Roll
    options: list[Placement]
    """The one that is saved comes first."""


def open_placements(entry: Entry) -> Iterator[PlaceSets]:
    for participant, roll in entry.body.throws():
        if (
            isinstance(roll, Roll)
            and entry.body.is_placed_by_hand(participant)
            and len(options := _options(roll)) > 1
        ):
            yield PlaceSets(entry.number, participant, entry.body.who[participant].name, roll, options)


def _options(roll: Roll) -> list[Placement]:
    plan = roll.plan
    if plan.spray and len(plan.actions) == 1 and not plan.terms.pool.wiggle:
        return []  # every set of a spray is used
    others = choices(plan.terms, roll.thrown, [action.name for action in plan.actions])
    return [roll.placement, *(other for other in others if other.sets != roll.placement.sets)][:_MOST_OPTIONS]

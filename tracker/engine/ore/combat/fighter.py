"""What the log keeps of a combat round: who was in it, and each step of it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.ore.body import NO_HARM, Body, Harm
from tracker.engine.ore.roll import Roll
from tracker.engine.ore.sets import DiceSet


class ExtraDice(Struct, frozen=True):
    """Dice that a fighter throws because of someone's attack."""

    purpose: str
    """`area` for the locations of a blast, or `cover` for the die against cover fire."""
    attacker: int
    action: int
    faces: tuple[int, ...]
    typed: bool = False


class Fighter(Struct, frozen=True):
    """Someone in a round, as the round finds them."""

    body: Body
    state: str = "ok"
    """`ok`, or why they cannot act, such as `unconscious` or `dead`."""
    roll: Roll | None = None
    targets: tuple[int | None, ...] = ()
    """For each action, the fighter that it attacks."""
    defences: tuple[int, ...] = ()
    further_targets: tuple[tuple[int, ...], ...] = ()
    """For each action, who else is under its spray, cover fire or blast."""
    cover: tuple[str, ...] = ()
    """The locations that are hidden."""
    burning: bool = False
    struck_out: tuple[int, ...] = ()
    """The actions that lost a Contest of Wills."""
    extra_dice: tuple[ExtraDice, ...] = ()

    def attacking(self, targets: Sequence[Sequence[int]]) -> Self:
        """With these targets for each action."""
        first = tuple(aimed[0] if aimed else None for aimed in targets)
        further = tuple(tuple(aimed[1:]) for aimed in targets)
        return replace(self, targets=first, further_targets=further if any(further) else ())

    def targets_of(self, action: int) -> tuple[int, ...]:
        """Whom `action` attacks, each once. Nobody, if it is a defence or has no weapon."""
        first = self.targets[action] if self.targets else None
        armed = self.roll and self.roll.plan.actions[action].weapon
        if first is None or not armed or action in self.defences:
            return ()
        return tuple(dict.fromkeys((first, *(self.further_targets[action] if self.further_targets else ()))))

    def thrown(self, purpose: str, attacker: int, action: int) -> ExtraDice | None:
        wanted = (purpose, attacker, action)
        return next((d for d in self.extra_dice if (d.purpose, d.attacker, d.action) == wanted), None)


class StepKind(StrEnum):
    OTHER = ""
    """A remark, or a step that was stored before steps had kinds."""
    HIT = "hit"
    BLAST = "blast"
    BURN = "burn"
    """`target` catches fire from `who`'s attack or, with no `who`, burns on."""
    MISS = "miss"
    """An attack had no set, was gobbled, or as cover fire found nobody."""
    STOPPED = "stopped"
    """An attack met cover or heavy armour."""
    DEFENCE = "defence"
    SUCCESS = "success"
    FAILURE = "failure"
    NARROWED = "narrowed"
    """A hit cost `who` a die, and left `set`."""
    LOST = "lost"
    """A hit cost `who` a die, and with it the set; or a fall cost them their spell."""
    STRUCK_OUT = "struck out"
    FALL = "fall"
    OUT = "out"
    """`who` could not act even as the round began."""
    SPELL = "spell"


class Step(Struct, frozen=True):
    """One line of the account of a round, with placeholders for names.

    The fields after `ruling` give as data what the text says, so the players may see them too.
    """

    text: str
    detail: str = ""
    """What only the GM sees: armour, and what is left on a sheet."""
    ruling: bool = False
    kind: StepKind = StepKind.OTHER
    who: int | None = None
    """Who acts, falls or loses a set."""
    action: int | None = None
    set: DiceSet | None = None
    target: int | None = None
    location: str = ""
    """Where a hit lands. Blasts and fire have no one location."""
    harm: Harm = NO_HARM
    """All that `target` takes, after armour."""
    lost: tuple[tuple[int, DiceSet], ...] = ()
    """The sets of `who`'s that will now never act, each with its action."""
    state: str = ""
    """What a fall leaves `who`."""
    by: int | None = None
    """Whose attack brought a fall."""

"""A round in progress, and the values that its parts hand one another."""

from collections.abc import Sequence

from msgspec import Struct

from tracker.engine.house import HouseRules
from tracker.engine.ore.body import LOCATIONS, NO_HARM, Harm
from tracker.engine.ore.combat.fighter import Fighter, Step, StepKind
from tracker.engine.ore.sets import DiceSet
from tracker.engine.ore.weapon import Weapon
from tracker.engine.reason import act, who
from tracker.errors import InputError


class Move(Struct, eq=False):
    """A set that has yet to resolve."""

    fighter: int
    action: int
    set: DiceSet
    target: int | None = None

    @property
    def name(self) -> str:
        return f"{act(self.action, self.fighter)} {self.set}"

    def step(self, kind: StepKind, ending: str) -> Step:
        text = f"{who(self.fighter)}: {self.name} {ending}"
        return Step(text, kind=kind, who=self.fighter, action=self.action, set=self.set)


class Blow(Struct, frozen=True):
    """All that one set does to one target."""

    move: Move
    weapon: Weapon
    target: int
    width: int
    """That of the weapon's own damage: 0 for someone who is only in its blast."""
    blast: tuple[int, ...] = ()
    """The locations that the target rolled, if they are in a blast."""

    @property
    def force(self) -> tuple[object, ...]:
        """Orders blows that land at once. Of two that are equal in it, neither gains by coming first."""
        weapon, harm = self.weapon, self.weapon.harm(self.width)
        by_width = (weapon.killing.by_width, weapon.shock.by_width)
        points = (weapon.killing.points, weapon.shock.points)
        return (
            harm.killing,
            harm.shock,
            self.width,
            by_width,
            points,
            weapon.penetration,
            weapon.burn,
            self.blast,
        )

    def step(
        self,
        kind: StepKind,
        text: str,
        detail: str = "",
        ruling: bool = False,
        location: str = "",
        harm: Harm = NO_HARM,
    ) -> Step:
        move = self.move
        return Step(
            text, detail, ruling, kind, move.fighter, move.action, move.set, self.target, location, harm
        )

    @property
    def opening(self) -> str:
        return f"{who(self.move.fighter)}: {self.move.name} at {who(self.target)}"


class Defence(Struct):
    set: DiceSet
    dice: int


class Battle:
    """Each list has one item for each fighter."""

    def __init__(self, fighters: Sequence[Fighter], rules: HouseRules) -> None:
        self.fighters, self.rules = fighters, rules
        self.bodies = [fighter.body for fighter in fighters]
        self.states = [fighter.state for fighter in fighters]
        self.burning = [fighter.burning for fighter in fighters]
        self.waiting: list[list[Move]] = [[] for _ in fighters]
        self.defences: list[list[Defence]] = [[] for _ in fighters]
        self.felled_by: list[int | None] = [None for _ in fighters]
        self.begun: set[tuple[int, int]] = set()
        """Each fighter and action that has had a set resolve."""
        self.steps: list[Step] = []

    def hurt(self, target: int, harms: Sequence[tuple[str, Harm]], by: int | None) -> str:
        """Mark the boxes, in the order given. Returns what the GM is told of those that changed."""
        before = after = self.bodies[target]
        for location, harm in harms:
            after = after.hurt(location, harm)
        self.bodies[target] = after
        if after.state != before.state:
            self.felled_by[target] = by
        struck = dict(harms)
        return " ".join(
            "The rest goes to the torso. " * (name not in struck) + f"The {name} has {after.describe(name)}."
            for name in sorted(LOCATIONS, key=lambda name: name not in struck)
            if after.wounds_at(name) != before.wounds_at(name)
        )

    def faces(self, thrower: int, purpose: str, move: Move) -> tuple[int, ...]:
        """What `thrower` rolled against `move`."""
        thrown = self.fighters[thrower].thrown(purpose, move.fighter, move.action)
        if not thrown:
            raise InputError(f"The round cannot be resolved without the targets' {purpose} dice.")
        return thrown.faces

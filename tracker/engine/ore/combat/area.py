"""Area: Shock all over, and a point of Killing at each location rolled, whatever the armour."""

from collections import Counter
from collections.abc import Iterator

from tracker.engine.ore.body import LOCATIONS, Harm, location_at
from tracker.engine.ore.combat.battle import Battle, Blow, Move
from tracker.engine.ore.combat.fighter import StepKind
from tracker.engine.ore.combat.hit import Reach
from tracker.engine.ore.plan import Plan
from tracker.engine.ore.weapon import AREA, Weapon
from tracker.engine.reason import who
from tracker.names import listed


def dice_each(plan: Plan, action: int) -> int:
    weapon = plan.actions[action].weapon
    return weapon.area if weapon and not plan.modifiers.cover_fire else 0


def blows(battle: Battle, move: Move, weapon: Weapon) -> Iterator[Blow]:
    """The blast on every target, and the weapon's own damage, if it has any, on the set's own."""
    harmful = weapon.harm(move.set.width).total > 0
    for target in battle.fighters[move.fighter].targets_of(move.action):
        width = move.set.width if target == move.target and harmful else 0
        yield Blow(move, weapon, target, width, battle.faces(target, AREA, move))


def land(battle: Battle, blow: Blow) -> Reach:
    if not blow.blast:
        return Reach.NOWHERE
    cover, shock = battle.fighters[blow.target].cover, battle.rules.area_shock
    showing = [location for location in LOCATIONS if location not in cover]
    killing = Counter(location for location in map(location_at, blow.blast) if location in showing)
    parts = [f"{shock} Shock on every location{' that shows' * bool(cover)}"] * bool(shock and showing)
    parts += [f"{points} Killing to the {location}" for location, points in killing.items()]
    opening = (
        f"{who(blow.move.fighter)}: the blast of {blow.move.name} catches {who(blow.target)}, "
        f"who rolls {' '.join(map(str, blow.blast))}"
    )
    if not parts:
        battle.steps.append(blow.step(StepKind.STOPPED, f"{opening} and is saved by cover.", ruling=True))
        return Reach.NOWHERE
    harms = [(location, Harm(shock=shock)) for location in showing if shock]
    harms += [(location, Harm(points)) for location, points in killing.items()]
    detail = battle.hurt(blow.target, harms, blow.move.fighter)
    harm = Harm(killing.total(), shock * len(showing))
    text = f"{opening}: {listed(parts)}."
    battle.steps.append(blow.step(StepKind.BLAST, text, detail, ruling=bool(cover), harm=harm))
    return Reach.BODY

"""Two rolls against each other."""

from tracker.engine.ore.roll import Roll
from tracker.engine.reason import Reason, who

_BETTER = {"width": "wider", "height": "higher"}


def judge(first: Roll, second: Roll, by: str) -> tuple[int | None, Reason]:
    """The winning side, 0 or 1, and why. None when neither wins."""
    one, other = first.placement.sets[0], second.placement.sets[0]
    if not one and not other:
        return None, Reason("Nobody wins: both fail.")
    if not one or not other:
        winner = 0 if one else 1
        return winner, Reason(f"{who(winner)} wins with {one or other}: {who(1 - winner)} fails.")
    if one == other:
        return None, Reason(f"A draw: both have {one}.", ruling=True)
    winner, best, worst = (0, one, other) if one.rank(by) > other.rank(by) else (1, other, one)
    if best.rank(by)[0] > worst.rank(by)[0]:
        return winner, Reason(f"{who(winner)} wins: {best} is {_BETTER[by]} than {worst}.")
    better = _BETTER["height" if by == "width" else "width"]
    return winner, Reason(
        f"{who(winner)} wins: the {by}s tie, and {best} is {better} than {worst}.", ruling=True
    )

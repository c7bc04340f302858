"""What the log keeps of a combat round: who was in it, and each step of it."""

from dataclasses import dataclass

from tracker.engine.ore.body import Body
from tracker.engine.ore.roll import Roll


@dataclass(frozen=True)
class Fighter:
    """Someone in a round, as the round finds them."""

    body: Body
    state: str = "ok"
    """`ok`, `unconscious` or `dead`."""
    roll: Roll | None = None
    targets: tuple[int | None, ...] = ()
    """For each action, the fighter that it attacks."""
    defences: tuple[int, ...] = ()


@dataclass(frozen=True)
class Step:
    """One line of the account of a round, with placeholders for names."""

    text: str
    detail: str = ""
    """What only the GM sees: armour, and what is left on a sheet."""
    ruling: bool = False

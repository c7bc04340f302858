"""Sets of matching dice."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tracker.errors import InputError
from tracker.limits import quoted

FACES = range(1, 11)
MEASURES = ("width", "height")


class DiceSet(NamedTuple):
    """Two or more dice of one face. Sets compare by width, then height."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    def rank(self, measure: str) -> tuple[int, int]:
        """Greater is better by `measure`; the other measure breaks a tie."""
        return (self.width, self.height) if measure == "width" else (self.height, self.width)


def sets_in(faces: Iterable[int]) -> list[DiceSet]:
    """Every set, unsplit, widest first."""
    return sorted((DiceSet(count, face) for face, count in Counter(faces).items() if count > 1), reverse=True)


def read_set(typed: str) -> DiceSet | None:
    """`2x10`, or `none` for an action that is given no set."""
    text = typed.strip().lower()
    if text in ("none", "fails", "-"):
        return None
    match = re.fullmatch(r"([2-9]|10) ?[x\u00d7] ?([1-9]|10)", text)
    if not match:
        raise InputError(f"{quoted(typed)} is no set. Write width x height, such as 2x10, or none.")
    return DiceSet(int(match[1]), int(match[2]))

"""House rules: the choices that the sources leave to each table."""

from dataclasses import dataclass, replace
from typing import Self

from tracker import limits, names
from tracker.errors import InputError

METHODS = ("grid", "3d6")


@dataclass(frozen=True)
class HouseRules:
    cast: str = "grid"
    defense_successes: int = 8
    effect_dice: tuple[int, ...] = (0, 1, 1, 2, 2, 2, 3, 3, 4)
    """Effect dice for 0 to 8 successes."""

    def written(self) -> dict[str, str]:
        """Each rule as a GM types it."""
        return {
            "cast": self.cast,
            "defense-successes": str(self.defense_successes),
            "effect-dice": ",".join(map(str, self.effect_dice)),
        }

    def changed(self, setting: str) -> Self:
        """These rules after one `NAME=VALUE`."""
        typed, equals, value = setting.partition("=")
        rule = names.find(typed.lower().replace("defence", "defense"), self.written(), "house rule")
        if not equals:
            raise InputError(f"Give the rule a value, as in {rule}={self.written()[rule]}.")
        if rule == "cast":
            return replace(self, cast=names.find(value, METHODS, "casting method"))
        if rule == "defense-successes":
            return replace(self, defense_successes=limits.number(value, rule, 1, 8))
        parts = value.split(",")
        if len(parts) != 9:
            raise InputError("effect-dice takes nine numbers, for 0 to 8 successes, as in 0,1,1,2,2,2,3,3,4.")
        counts = tuple(limits.number(part, "A count of effect dice", 0, limits.EFFECT_DICE) for part in parts)
        if counts[0]:
            raise InputError("effect-dice must start with 0: a spell with no success fails.")
        return replace(self, effect_dice=counts)

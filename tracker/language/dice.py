"""Real dice and placements as typed. Where several throw, each starts with a name: `mandy=5,4,2`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tracker import names
from tracker.campaign.commands.throwing.dice import Faces, Hand, RealDice, thrower_of
from tracker.campaign.commands.throwing.questions import Throwable
from tracker.campaign.entries.base import Actor
from tracker.engine.dice import read_faces
from tracker.engine.ore.roll import Choice
from tracker.engine.ore.weapon import PURPOSES
from tracker.errors import InputError, about
from tracker.limits import quoted

ASK, PLAYERS, NONE = "ask", "players", "none"
_EXTRA = re.compile(rf"(.*):((?:{'|'.join(PURPOSES)})[0-9]{{0,3}})=(.*)", re.IGNORECASE | re.DOTALL)


class TypedDice(NamedTuple):
    dice: Sequence[str] = ()
    wiggle: Sequence[str] = ()
    assign: Sequence[str] = ()
    """`hair=2x10`, or where several throw, `mandy:hair=2x10`."""
    effect_dice: Sequence[str] = ()

    def read(self, who: Sequence[Actor], plan: Throwable | None = None) -> RealDice:
        """`who` are those who may throw. The `plan` of plain dice is needed to read theirs."""
        habits = {text.lower() for text in self.dice} & {ASK, PLAYERS, NONE}
        given = [text for text in self.dice if text.lower() not in habits and not _EXTRA.fullmatch(text)]
        dice, wiggle = one_each(who, given, "--dice"), one_each(who, self.wiggle, "--wiggle")
        effect = one_each(who, self.effect_dice, "--effect-dice")
        assign: dict[int, list[str]] = {}
        for text in self.assign:
            index, assignment = _whose(who, text, ":", "--assign") if len(who) > 1 else (0, text)
            assign.setdefault(index, []).append(assignment)
        hands = []
        for index in sorted({*dice, *wiggle, *effect, *assign} if who else ()):
            asks = dice.get(index, "").lower() == ASK
            with about(who[index].name if len(who) > 1 else ""):
                faces, effect_faces = (
                    _faces(None if asks else dice.get(index), plan),
                    _faces(effect.get(index)),
                )
            choice = Choice(wiggle.get(index), tuple(assign.get(index, ())))
            hands.append(Hand(thrower_of(who, index), faces, asks or None, choice, effect_faces))
        ask_players = PLAYERS in habits if habits else None
        return RealDice((*hands, *self._extra_hands(who)), ask=ASK in habits, ask_players=ask_players)

    def _extra_hands(self, who: Sequence[Actor]) -> list[Hand]:
        """Those such as `guard1:area=1,8,8`."""
        hands = {}
        for name, purpose, typed in (
            m.groups() for text in self.dice if who and (m := _EXTRA.fullmatch(text))
        ):
            index, _ = _whose(who, f"{name}=", "=", "--dice")
            thrower, asks = thrower_of(who, index)._replace(purpose=purpose.lower()), typed.lower() == ASK
            if thrower in hands:
                raise InputError(f"--dice is given twice for {who[index].name}'s {thrower.purpose}.")
            with about(who[index].name):
                hands[thrower] = Hand(thrower, _faces(None if asks else typed), asks or None)
        return [*hands.values()]


def one_each(who: Sequence[Actor], texts: Sequence[str], option: str) -> dict[int, str]:
    """The value of each `NAME=VALUE`, by participant."""
    found: dict[int, str] = {}
    for text in texts if who else ():
        index, value = _whose(who, text, "=", option)
        if index in found:
            raise InputError(f"{option} is given twice for {who[index].name or 'one throw'}.")
        found[index] = value
    return found


def _faces(typed: str | None, plan: Throwable | None = None) -> Faces | None:
    """Each throw's own plan knows its kind of dice, and refuses a face that they lack."""
    return None if typed is None else plan.read_dice(typed) if plan else read_faces(typed, 10)


def _whose(who: Sequence[Actor], text: str, separator: str, option: str) -> tuple[int, str]:
    """A participant is named, or where there is a bare pool, numbered from 1."""
    typed, found, rest = text.rpartition(separator)
    if not found and len(who) > 1:
        example = f"{who[0].name or 1}{separator}{text}"
        raise InputError(
            f"Several throw here. Say whose {option} is {quoted(text)}, as in {quoted(example)}."
        )
    called = [actor.name for actor in who]
    numbers = {str(index + 1): index for index in range(len(called))}
    if not found or (typed in numbers and not names.exact(typed, called) and not all(called)):
        return numbers.get(typed, 0), rest
    if short := names.exact(typed, filter(None, called)):
        return called.index(short), rest
    whole = [actor.full_name or actor.name for actor in who]
    return whole.index(names.find(typed, [*filter(None, whole)], "character who throws here")), rest

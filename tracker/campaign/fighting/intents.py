"""A declaration read against the sheet as it is now."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.campaign.entries.kinds.round import Declared
from tracker.campaign.fighting.field import Field
from tracker.campaign.store.characters.sheets import Character
from tracker.engine import actions, declaring, orders
from tracker.engine.house import HouseRules
from tracker.engine.lenga.cast import CastPlan
from tracker.engine.ore.plan import Plan, plan_roll
from tracker.errors import RuleError


class Intent(NamedTuple):
    character: Character
    declared: Declared
    plan: Plan | CastPlan | None
    """None for a round without dice, spent aiming or waiting."""
    targets: tuple[tuple[Character, ...], ...]
    """For each action, whom it is aimed at. Aiming, or a spell, is one action."""
    defences: tuple[int, ...] = ()

    @property
    def everyone_aimed_at(self) -> list[Character]:
        return [target for aimed in self.targets for target in aimed]


def in_turn(characters: Iterable[Character]) -> list[Character]:
    return sorted(characters, key=lambda character: declaring.turn_order(character.sheet))


def plan_for(character: Character, declared: Declared) -> Plan:
    """The roll of a declaration that is neither a spell nor a wait."""
    declaring.check_can_act(character.sheet)
    attempts = declared.attempts or actions.read_attempts(character.sheet, declared.words)
    return actions.plan_of(character.sheet, attempts, declared.modifiers)


def read_intent(field: Field, rules: HouseRules, character: Character, declared: Declared) -> Intent:
    """Refuses a declaration that the sheets no longer allow."""
    sheet, targets = character.sheet, tuple(map(field.character, declared.targets))
    if not all(target.sheet.name for target in targets):
        raise RuleError("Its target is no longer in the campaign. Declare again.")
    if declared.wait is not None:
        return Intent(character, declared, None, ())
    if declared.aim:
        declaring.check_can_act(sheet)
        return Intent(character, declared, None, (targets,))
    if spell := declared.spell or (declared.words and actions.names_a_spell(sheet, declared.words)):
        cast = actions.cast_of(sheet, spell, rules, declared.tn, declared.modifier, declared.method)
        actions.paid(sheet, cast)
        return Intent(character, declared, cast, (targets,))
    plan = plan_for(character, declared)
    defences = declaring.defences(plan, declared.defend)
    shares = tuple(declaring.aim_widely(plan, defences, targets))
    return with_aim(field, Intent(character, declared, plan, shares, defences))


def with_aim(field: Field, intent: Intent) -> Intent:
    """With the dice of whatever aim has been taken at its first target."""
    first = next((target.id for target in intent.everyone_aimed_at), None)
    aim = orders.aim_carried(field.memory.aim(intent.character), first)
    return modified(intent, aim=aim or intent.declared.modifiers.aim)


def modified(intent: Intent, **modifiers: Any) -> Intent:
    """With a roll planned again, if these fields of its modifiers differ."""
    plan = intent.plan
    if not isinstance(plan, Plan) or (wanted := replace(plan.modifiers, **modifiers)) == plan.modifiers:
        return intent
    return intent._replace(plan=plan_roll(plan.actions, wanted))

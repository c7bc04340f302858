import pytest

from tests.engine.build import rulings
from tracker.engine.house import HouseRules
from tracker.engine.lenga.cast import Working, plan_cast, resolve
from tracker.engine.lenga.spell import Spell
from tracker.errors import InputError

GRID = "342516265"


def cast(attribute, tn=30, dice=GRID, effect=None, cost=0, **rules):
    """With an attribute of 6 and a skill of 8. Every effect die that is not typed shows 5."""
    plan = plan_cast("Lead to Gold", Working(Spell(attribute, 8, tn), 6, 0, cost), HouseRules(**rules))
    return resolve(plan, plan.read_dice(dice), True, {6: 5}.get, effect)


@pytest.mark.parametrize(
    ("attribute", "tn", "totals", "successes", "effect_dice"),
    [
        ("control", 30, (12, 12, 17, 13, 15, 15, 17, 16), 3, 2),
        ("power", 30, (9, 12, 13, 10, 11, 13, 9, 5), 0, 0),
        ("defense", 30, (12,), 0, 0),
        ("defense", 26, (12,), 8, 4),
    ],
)
def test_each_total_that_reaches_the_need_is_a_success(attribute, tn, totals, successes, effect_dice):
    result = cast(attribute, tn)
    assert result.plan.stakes.need == tn - 14
    assert (result.totals, result.successes, result.effect_dice) == (totals, successes, (5,) * effect_dice)


def test_defenses_one_total_is_a_ruling_that_a_house_rule_can_count_once():
    result = cast("defense", 26, defense_successes=1)
    assert (result.successes, len(result.effect_dice)) == (1, 1)
    assert "1 success or none" in rulings(result)[0]


def test_a_cast_shows_its_working():
    result = cast("control")
    assert [reason.text for reason in (*result.plan.reasons, *result.reasons)] == [
        "Needs 16: TN 30, less control 6 and skill 8.",
        "3 of the eight corners reach the need.",
    ]


def test_the_table_of_effect_dice_is_a_house_rule():
    assert cast("control", effect_dice=tuple(range(9))).effect == 15


def test_typed_effect_dice_are_summed_and_marked_as_typed():
    typed, generated = cast("control", effect="4,2"), cast("control")
    assert (typed.effect, typed.effect_typed, generated.effect_typed) == (6, True, False)


def test_typed_effect_dice_must_be_as_many_as_were_earned():
    with pytest.raises(InputError, match="earns 2 effect dice"):
        cast("control", effect="4")


@pytest.mark.parametrize(("dice", "successes", "margin"), [("664", 1, 0), ("666", 1, 2), ("654", 0, -1)])
def test_three_dice_succeed_or_fail_by_a_margin_with_no_effect_dice(dice, successes, margin):
    result = cast("defense", dice=dice, cast="3d6")
    assert (result.successes, result.margin, result.effect_dice) == (successes, margin, ())


def test_a_failed_spell_says_that_it_still_costs_mana():
    assert rulings(cast("power", cost=11)) == ["A failed spell still costs its mana."]
    assert rulings(cast("power")) == []


@pytest.mark.parametrize(
    ("dice", "message"),
    [("342", "Throw 9"), ("342516267", "no face of a d6"), ("342516210", "no face of a d6")],
)
def test_a_grid_is_nine_six_sided_dice(dice, message):
    with pytest.raises(InputError, match=message):
        cast("power", dice=dice)

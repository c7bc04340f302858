import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import sqrt

import icepool
import pytest

from tracker.engine.house import HouseRules
from tracker.engine.lenga import odds
from tracker.engine.lenga.cast import Stakes, Working, plan_cast, resolve, totals_of
from tracker.engine.lenga.spell import ATTRIBUTES, Spell

GRIDS = 10_077_696


def chances(attribute, need, **rules):
    return odds.by_successes(Stakes(attribute, need, HouseRules(**rules)))


def mean(attribute, need):
    return sum(successes * chance for successes, chance in enumerate(chances(attribute, need)))


@pytest.mark.parametrize(
    ("attribute", "grids"),
    [
        ("power", [7368618, 1982804, 515663, 149662, 42159, 13432, 4277, 742, 339]),
        ("control", [7936134, 1262136, 522144, 187704, 59196, 54456, 39648, 14232, 2046]),
        ("defense", [GRIDS - 23815, 0, 0, 0, 0, 0, 0, 0, 23815]),
    ],
)
def test_the_grids_with_each_number_of_successes_at_a_need_of_16_are_counted_exactly(attribute, grids):
    assert [chance * GRIDS for chance in chances(attribute, 16)] == grids


@pytest.mark.parametrize(("need", "defense", "others"), [(11, 4.61, 4), (12, 2.80, 3)])
def test_defense_leads_at_a_need_of_11_and_falls_behind_from_12(need, defense, others):
    assert round(float(mean("defense", need)), 2) == defense
    assert mean("power", need) == mean("control", need) == others


@pytest.mark.parametrize("need", [-5, 3, 4, 8, 11, 14, 18, 19])
def test_the_odds_agree_with_icepool(need):
    three = (3 @ icepool.d6).probability(">=", need)
    nine = (-(-(9 @ icepool.d6) // 3)).probability(">=", need)
    assert chances("power", need, cast="3d6") == (1 - three, three, *[0] * 7)
    assert chances("defense", need) == (1 - nine, *[0] * 7, nine)
    assert chances("defense", need, defense_successes=1) == (1 - nine, nine, *[0] * 7)
    for attribute in ("power", "control"):
        assert sum(chances(attribute, need)) == 1
        assert mean(attribute, need) == 8 * three


@pytest.mark.parametrize("attribute", ["power", "control"])
def test_a_need_of_4_is_missed_just_by_the_totals_of_three_ones(attribute):
    grids = Counter()
    for grid in product((1, 2), repeat=9):
        grids[sum(total >= 4 for total in totals_of(attribute, grid))] += 5 ** grid.count(2)
    assert chances(attribute, 4) == tuple(Fraction(grids[successes], GRIDS) for successes in range(9))


def test_the_odds_of_effect_dice_follow_the_table():
    stakes, each = Stakes("control", 12, HouseRules()), chances("control", 12)
    expected = [each[0], sum(each[1:3]), sum(each[3:6]), sum(each[6:8]), each[8]]
    assert odds.by_effect_dice(stakes) == dict(enumerate(expected))
    assert odds.mean_effect(Stakes("control", 3, HouseRules())) == 14
    assert odds.mean_effect(Stakes("control", 3, HouseRules(cast="3d6"))) == 0


@pytest.mark.parametrize("attribute", ATTRIBUTES)
def test_simulated_casts_agree_with_the_odds(attribute):
    rng, count = random.Random(11), 3000
    plan = plan_cast("Ward", Working(Spell(attribute, 0, 11), 0, 0, 0), HouseRules())
    seen = Counter(
        resolve(plan, rng.choices(range(1, 7), k=9), False, lambda sides: sides).successes
        for _ in range(count)
    )
    for successes, chance in enumerate(odds.by_successes(plan.stakes)):
        assert abs(seen[successes] - count * chance) <= 4 * sqrt(count * chance * (1 - chance))

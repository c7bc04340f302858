import random
from math import comb

import pytest

from tracker.engine.luck import Luck

COIN = (0.5, 0.5)


def tosses(heads, total):
    luck = Luck()
    for toss in range(total):
        luck.add(COIN, int(toss < heads))
    return luck


def test_each_throw_is_measured_against_its_own_odds():
    luck = Luck()
    luck.add((0.9, 0.1), 1)
    luck.add((0.25, 0.5, 0.25), 2)
    assert (luck.throws, luck.actions, luck.successes) == (2, 3, 3)
    assert luck.expected == pytest.approx(1.1)
    assert luck.rarity == pytest.approx(2 * 0.1 * 0.25)


@pytest.mark.parametrize(
    ("heads", "total", "verdict"),
    [
        (0, 0, "within chance"),
        (5, 5, "within chance"),
        (6, 6, "lucky"),
        (0, 6, "unlucky"),
        (14, 20, "within chance"),
        (15, 20, "lucky"),
    ],
)
def test_luck_is_named_only_when_it_is_rarer_than_one_in_twenty(heads, total, verdict):
    assert tosses(heads, total).verdict == verdict


@pytest.mark.parametrize(("heads", "total"), [(60, 100), (275, 500), (275, 501), (530, 1000)])
def test_short_and_long_runs_both_match_the_binomial_tail(heads, total):
    tail = sum(comb(total, more) for more in range(heads, total + 1)) / 2**total
    assert tosses(heads, total).rarity == pytest.approx(2 * tail, rel=0.01)


@pytest.mark.parametrize("total", [10, 600])
def test_certain_throws_are_no_luck(total):
    luck = Luck()
    for _ in range(total):
        luck.add((0.0, 1.0), 1)
    assert luck.verdict == "within chance"


def test_fair_dice_are_seldom_called_lucky_or_unlucky():
    rng = random.Random(12)
    verdicts = [tosses(sum(rng.choices((0, 1), k=30)), 30).verdict for _ in range(400)]
    assert 370 <= verdicts.count("within chance") < 400


def test_the_verdict_is_always_that_of_the_exact_count():
    rng, verdicts = random.Random(3), set()
    for _ in range(300):
        luck, kinds = Luck(), [[rng.random() ** 6 for _ in range(rng.randint(2, 5))] for _ in range(3)]
        for weights in rng.choices(kinds, k=rng.randint(1, 120)):
            chances = tuple(weight / sum(weights) for weight in weights)
            luck.add(chances, rng.choices(range(len(chances)), [own + 0.02 for own in chances])[0])
        assert (luck.verdict == "within chance") == (luck.rarity >= 0.05)
        verdicts.add(luck.verdict)
    assert len(verdicts) == 3

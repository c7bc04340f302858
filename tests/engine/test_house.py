import pytest

from tracker.engine.house import HouseRules
from tracker.errors import InputError


def test_the_defaults_are_the_grid_eight_for_defense_and_the_authors_table():
    assert HouseRules().written() == {
        "cast": "grid",
        "defense-successes": "8",
        "effect-dice": "0,1,1,2,2,2,3,3,4",
    }


@pytest.mark.parametrize(
    ("setting", "rules"),
    [
        ("cast=3D6", HouseRules(cast="3d6")),
        ("Defence-successes=1", HouseRules(defense_successes=1)),
        ("effect-dice=0, 1,2,3,4,5,6,7,8", HouseRules(effect_dice=tuple(range(9)))),
    ],
)
def test_a_setting_changes_one_rule(setting, rules):
    assert HouseRules().changed(setting) == rules


@pytest.mark.parametrize(
    "setting",
    ["cast", "cast=2d6", "luck=1", "defense-successes=9", "effect-dice=0,1", "effect-dice=1,1,1,1,1,1,1,1,1"],
)
def test_a_setting_that_could_not_be_played_is_refused(setting):
    with pytest.raises(InputError):
        HouseRules().changed(setting)

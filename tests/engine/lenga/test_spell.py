import pytest

from tracker.engine.lenga.spell import read_attribute, read_tn
from tracker.errors import InputError


def test_a_target_number_is_a_number_or_a_name():
    names = ["average", "Tricky", "chall", "DIFFICULT", "demanding", "extreme", "legendary"]
    assert [read_tn(name) for name in names] == [12, 15, 18, 21, 24, 27, 30]
    assert read_tn("25") == read_tn(25) == 25


@pytest.mark.parametrize("typed", ["d", "easy", "-1", "", "999999999"])
def test_any_other_target_number_is_refused(typed):
    with pytest.raises(InputError):
        read_tn(typed)


def test_aptitude_is_control_and_defence_is_defense():
    assert [*map(read_attribute, ["Aptitude", "defence", "def"])] == ["control", "defense", "defense"]

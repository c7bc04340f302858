import pytest


@pytest.mark.parametrize(
    ("hurried", "careful"),
    [
        ("roll mandy drive hair --dice 5 4 10", "roll mandy drive hair --dice 5,4,10"),
        ("roll mandy drive hair --dice 5, 4, 2", "roll mandy drive hair --dice 5,4,2"),
        ("roll mandy body @5 --dice 11", "roll mandy body@5 --dice 11"),
        ("roll mandy luger --called left arm --dice 123", "roll mandy luger --called 4 --dice 123"),
        ("declare mandy luger --target guard 2", "declare mandy luger --target guard2"),
        ("armour set guard 1 --light 1 --on left leg", "armor set guard1 --light 1 --on 1"),
        ("char rename guard 1 Old Hans", "character rename guard1 'Old Hans'"),
        (
            "character set mandy wil-=1 coord+=1 hair+=1",
            "character set mandy will-=1 coordination+=1 hairstyling+=1",
        ),
        ("note -- --dice 1 2 --db x", "note -- '--dice 1 2 --db x'"),
    ],
)
def test_a_hurried_line_does_what_the_careful_one_does(gm, hurried, careful):
    gm.script("character clone Guard\nbackup twin.db")
    assert gm(hurried) == gm(f"--db twin.db {careful}")


def test_the_campaign_may_be_named_after_the_command(gm):
    gm("backup twin.db")
    gm("note Elsewhere --db twin.db")
    assert [len(gm.json(f"--db {db} log")) for db in ("campaign.db", "twin.db")] == [8, 9]


def test_an_entrys_number_after_whole_dice_is_no_die(gm):
    gm("roll Mandy drive hair")
    assert gm.json("amend --dice 542 9")["replaces"] == 9


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("roll mandy drive +1", "--bonus"),
        ("roll mandy drive 123", "--dice"),
        ("declare mandy luger at guard", "--target"),
        ("roll mandy drive and hair", "one after another"),
        ("character set mandy coord=3", "Did you mean Coordination?"),
    ],
)
def test_a_common_slip_is_told_the_right_spelling(gm, line, advice):
    assert advice in gm.refused(line)


@pytest.mark.parametrize(
    ("trait", "meant"), [("hair=4d", "Hairstyling"), ("coord=3d", "Coordination"), ("rifel=5d", "Rifle")]
)
def test_a_new_skill_that_looks_like_a_slip_is_pointed_out(gm, trait, meant):
    assert f"new skill. Did you mean {meant}?" in gm.notices(f"character set mandy {trait}")
    assert gm.notices("character set mandy Juggling=4d") == ""

import re

from tests.pages.reading import words


def sheet(gm, name):
    return gm(f"export sheet {name} -o -").partition("<main>")[2]


def parts(gm, name):
    return re.findall("<h2>([^<]+)", sheet(gm, name))


def test_the_parts_that_a_character_lacks_are_left_out(gm):
    gm("character add Nobody")
    assert parts(gm, "Mandy") == ["Skills", "Miracles", "Weapons", "Reserves", "Wounds"]
    assert parts(gm, "Ilse") == ["Spells", "Lenga", "Reserves", "Wounds"]
    assert parts(gm, "Nobody") == ["Wounds"]


def test_each_pool_stands_beside_its_chance(gm):
    text = words(sheet(gm, "Mandy"))
    assert "Coordination 3 28%" in text
    assert "Brawling Body 2 + 3 5d 70%" in text
    assert "Flight 4d+1wd 100%" in text


def test_a_weapons_pool_includes_its_spray(gm):
    gm("weapon set Mandy Sten --skill Pistol --killing W --spray 2")
    assert "spray 2 7d 94%" in words(sheet(gm, "Mandy"))


def test_a_spell_shows_its_cost_its_need_and_its_chance(gm):
    assert "Lead to Gold control, skill 8, TN 30 11 16 21%" in words(sheet(gm, "Ilse"))


def test_wounds_fill_their_boxes_and_armour_is_listed(gm):
    gm.script("wound Mandy head --killing 1 --shock 2\narmor set Mandy --light 2 --on head")
    page = sheet(gm, "Mandy")
    head = re.search('aria-label="head.*', page)[0]
    assert re.findall(r'<i class="(\w+)"', head) == ["killing", "shock", "shock", "empty"]
    assert "Armour, light 2: head" in words(page)


def test_the_notes_on_a_sheet_are_the_gms(gm):
    gm("character set Mandy --notes Traitor.")
    assert "Traitor" not in sheet(gm, "Mandy")
    assert "Traitor" in sheet(gm, "Mandy --gm")


def test_an_npcs_sheet_is_the_gms(gm):
    assert "--gm" in gm.refused("export sheet Guard -o -")
    assert "Personnel file · NPC Guard" in words(sheet(gm, "Guard --gm"))

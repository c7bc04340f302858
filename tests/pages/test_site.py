import re
from pathlib import Path

import pytest

from tests.pages.evenings import EVENING
from tracker.errors import StorageError
from tracker.pages import recap, site
from tracker.pages.folder import MANIFEST

SITE = Path("site")


def files():
    return {path.name: path.read_text("utf-8") for path in SITE.iterdir()}


def links(page):
    return set(re.findall(r'<a href="([^":]+)"', page))


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(recap, "PAGE_ENTRIES", 2)


@pytest.mark.parametrize("audience", ["", "--gm"])
def test_every_link_resolves_and_every_page_is_linked(gm, short_pages, audience):
    gm.script(EVENING + "session start Later\nnote Rain.")
    gm(f"export site {audience} -o site")
    assert set().union(*map(links, files().values())) == files().keys() - {MANIFEST}


def test_any_name_gives_a_distinct_safe_file(new):
    names = ["../x", "x", "C:\\x", "CON", "index", "🎲", "🎯", "Иван", "a" * 40 + "b", "a" * 40 + "c"]
    for name in names:
        new("character add", name)
    new("export site -o site")
    sheets = files().keys() - {MANIFEST, "index.html"}
    assert len(sheets) == len(names)
    assert all(re.fullmatch(r"character-[a-z0-9-]{10,51}\.html", name) for name in sheets)
    assert {path.name for path in Path().iterdir()} == {"campaign.db", "site"}


@pytest.mark.parametrize(("notes", "pages"), [(2, ["12"]), (4, ["12", "34"]), (5, ["12", "34", "5"])])
def test_a_long_session_is_split_over_pages(gm, short_pages, notes, pages):
    gm.script("".join(f"note Day{day}\n" for day in range(1, notes + 1)))
    gm("export site -o site")
    found = {name: "".join(re.findall(r"Day(\d)", text)) for name, text in files().items() if "Day" in text}
    assert found == dict(zip(["session-1.html", "session-1-2.html", "session-1-3.html"], pages, strict=False))


def test_a_split_session_opens_on_its_first_page_and_sums_up_on_its_last(gm, short_pages):
    gm.script("mandy sense --dice 1,1\nnote Rain.\nnote Snow.")
    gm("export site -o site")
    assert re.findall("<h2>(Highlights|The night)", files()["session-1.html"]) == ["Highlights"]
    assert re.findall("<h2>(Highlights|The night)", files()["session-1-2.html"]) == ["The night"]


def test_exporting_again_needs_force(gm):
    gm("export site --gm -o site")
    before = files()
    assert "--force" in gm.refused("export site -o site")
    assert files() == before


def test_a_players_site_keeps_nothing_of_the_gms(gm):
    gm.script("note Rain.\nsession start Ambush\nnote Trap. --secret")
    gm("export site -o site")
    players = files()
    gm("export site --gm -o site --force")
    assert len(files()) == len(players) + 2
    gm("export site -o site --force")
    assert files() == players
    assert not re.search("(?i)guard|ambush|trap", str(players))


def test_exporting_again_touches_no_other_file(gm):
    gm("export site -o site")
    others = {"CNAME": "mine", "session-9.html": "mine", "character-bob.html": "mine"}
    for name, text in others.items():
        (SITE / name).write_text(text)
    (SITE / MANIFEST).write_text("CNAME\n../campaign.db\n")
    gm("export site -o site --force")
    assert others.items() <= files().items()
    assert Path("campaign.db").exists()


def test_a_failed_export_leaves_the_earlier_site(gm, monkeypatch):
    def fail(*_):
        raise StorageError("The disk is gone.")

    gm("note Rain.")
    gm("export site -o site")
    before = files()
    monkeypatch.setattr(site, "sheet_page", fail)
    assert "disk is gone" in gm.refused("export site --gm -o site --force")
    assert files() == before


def test_a_site_needs_a_folder(gm):
    assert "needs a folder" in gm.refused("export site -o campaign.db --force")

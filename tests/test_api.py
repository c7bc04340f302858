import pytest

from tracker.api import TrackerError, open_campaign


def test_the_api_gives_the_same_objects_as_the_command_line(gm):
    with open_campaign("campaign.db") as campaign:
        made = [
            campaign.roll("Mandy", "drive", "hair", dice="5,4,2"),
            campaign.cast("Ilse", "Lead to Gold", dice="342516265"),
            campaign.note("Unseen", secret=True),
        ]
        assert made == campaign.log(limit=3) == gm.json("log --limit 3")
        assert [entry["kind"] for entry in campaign.log(players=True)] == ["roll", "cast"]
        assert campaign.character("ilse") == gm.sheet("Ilse")


def test_every_refusal_is_one_kind_of_error(gm):
    with pytest.raises(TrackerError, match="does not exist"):
        open_campaign("nowhere.db")
    with open_campaign("campaign.db") as campaign, pytest.raises(TrackerError, match="no character"):
        campaign.roll("Nobody", "drive")


def test_notices_reach_the_caller_or_else_the_log(gm, caplog):
    gm("character set Guard --alias Sentry")
    notices = []
    for options in ({"notify": notices.append}, {}):
        with open_campaign("campaign.db", **options) as campaign:
            campaign.note("The guard waves.")
    assert "names Guard" in notices[-1]
    assert caplog.messages == notices[-1:]

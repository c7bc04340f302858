from datetime import datetime
from functools import partial

import pytest

from tests.table import Table
from tracker.campaign import keeping, store


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request):
    """A place for a campaign, on each kind of database in turn."""
    return "campaign.db" if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
def table(address, prepared):
    """The command line, on the usual party at `address`."""
    keeping.restore(prepared / "party.db", address)
    return Table(address)


@pytest.fixture
def stopped_clock(monkeypatch):
    """Every command runs late in the evening in Newfoundland, when it is the next day in UTC."""
    evening = datetime.fromisoformat("2031-05-09T23:30:00-03:30")
    monkeypatch.setattr(store, "Campaign", partial(store.Campaign, clock=lambda: evening))

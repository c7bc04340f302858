"""The live page: the players' view of the latest session, newest first."""

from tracker.account.entries import tell
from tracker.campaign import history, sessions
from tracker.pages.press import Press
from tracker.pages.recap import page_name
from tracker.pages.site import sheets_by_page

RECENT = 30
_RECAPS = 10


def feed(press: Press) -> str:
    """The part of the page that changes."""
    session = sessions.find(press.campaign, None, press.gm)
    recent = []
    if session:
        query = history.Query(press.gm, session.number, shown_as=session.shown_as)
        recent = history.latest(press.campaign, query, RECENT)
    story = [tell(entry) for entry in reversed(recent)]
    latest = next((account for account in story if account.throws), None)
    numbers = range(session.shown_as if session else 0, 0, -1)[:_RECAPS]
    return "".join(
        press.render(
            "feed",
            session=session,
            latest=latest,
            story=[account for account in story if account is not latest],
            sheets={name: sheet for name, sheet in sheets_by_page(press).items() if not sheet.retired},
            recaps={page_name(number): number for number in numbers},
        )
    )

"""Notes and scenes."""

from tracker import limits
from tracker.campaign import journal
from tracker.campaign.entry import Entry, NoteBody, SceneBody
from tracker.campaign.store import Campaign
from tracker.errors import InputError


def note(campaign: Campaign, text: str, secret: bool = False) -> Entry:
    return _tell(campaign, NoteBody(note=limits.text(text, "A note")), secret)


def scene(campaign: Campaign, title: str, secret: bool = False) -> Entry:
    return _tell(campaign, SceneBody(note=limits.text(title, "A scene's title", limits.TITLE)), secret)


def _tell(campaign: Campaign, body: NoteBody | SceneBody, secret: bool) -> Entry:
    if not body.note:
        raise InputError(f"A {body.kind} needs some text.")
    with campaign.write() as tx:
        return journal.record(tx, body, secret)

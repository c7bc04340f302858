"""Notes and scenes."""

from tracker import limits
from tracker.campaign.commands.base import Command, Result
from tracker.campaign.entries.kinds.story import NoteBody, SceneBody
from tracker.campaign.store import notebook
from tracker.campaign.store.connection import Transaction
from tracker.campaign.store.log import journal
from tracker.campaign.who import ONLOOKER
from tracker.errors import InputError, Remedy, UnknownNameError
from tracker.limits import quoted


class WriteNote(Command, frozen=True, kw_only=True):
    text: str
    secret: bool = False
    on: str = ""
    """The whole name of the page that it is on."""
    prepared: bool = False
    """A prepared note is secret, and belongs to no session until it is revealed."""

    def check(self) -> None:
        self._clean("text", "A note")
        if not self.text:
            raise InputError("A note needs some text.")

    def is_open_to(self, seat: int) -> bool:
        return not (self.secret or self.prepared)

    def run(self, tx: Transaction) -> Result:
        if self.on and not notebook.directory(tx, tx.who).get(self.on):
            raise UnknownNameError(f"{quoted(self.on)} is no page.")
        body = NoteBody(note=self.text, on=self.on)
        if self.prepared:
            number = journal.append(tx, body, tx.campaign.clock(), session_id=None, secret=True)
            entry = journal.frozen(tx, journal.numbered(tx, number))
            notebook.warn_of_links(tx, body.note, public=False)
        else:
            entry = journal.record(tx, body, self.secret or _is_on_a_secret_page(tx, body))
        return Result(entries=(entry,))


def _is_on_a_secret_page(tx: Transaction, body: NoteBody) -> bool:
    if not (tx.who.is_gm and body.on and (page := notebook.linkable(tx, tx.who).get(body.on))):
        return False
    if page.secret:
        tx.tell(f"{page.name} is secret, and so is this note.", Remedy.REVEAL, journal.last_number(tx) + 1)
    elif not notebook.linkable(tx, ONLOOKER).get(body.on):
        tx.tell(f"The players will read this note, but not on a page: they do not know the name {body.on}.")
    return page.secret


class BeginScene(Command, frozen=True, kw_only=True):
    title: str
    secret: bool = False

    def check(self) -> None:
        self._clean("title", "A scene's title", limits.TITLE)
        if not self.title:
            raise InputError("A scene needs some text.")

    def run(self, tx: Transaction) -> Result:
        return Result(entries=(journal.record(tx, SceneBody(note=self.title), self.secret),))

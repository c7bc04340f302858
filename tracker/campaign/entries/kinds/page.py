"""What happens to a page of the notebook, and how text links to one."""

import re
from collections.abc import Callable
from typing import Literal

from tracker.campaign.entries.base import Actor, EntryBody

PAGE_KINDS = ("place", "faction", "thread", "item", "lore")
LINK = re.compile(r"\[\[(?P<name>[^\[\]|\n]+)(?:\|(?P<words>[^\[\]\n]*))?\]\]")

Event = Literal["added", "renamed", "closed", "reopened"]
Naming = Callable[[str], str | None]
"""Given the name in a link: what someone calls that page, or None if they know of none."""


class PageBody(EntryBody, frozen=True, tag="page"):
    """A page has no row: it is these entries. It is secret while the one that added it is."""

    event: Event
    name: str
    page_kind: str
    page: int | None = None
    """The place of the entry that added it. None in that entry itself."""
    former: str = ""

    @property
    def backstage(self) -> bool:
        """The players learn of a page only from what is written about it."""
        return True

    def fits(self) -> bool:
        return bool(self.name) and (self.page is None) == (self.event == "added")

    def searchable(self) -> list[str]:
        return [self.note, self.name, self.former]

    def for_players(self, who: tuple[Actor, ...]) -> None:
        return None


def words_of(link: re.Match[str]) -> str:
    """What a reader sees of a link. Never its name if it has a bar, since the name may be secret."""
    return (link["name"] if link["words"] is None else link["words"]).strip() or "…"


def unlinked(text: str) -> str:
    return LINK.sub(words_of, text)


def links_in(text: str) -> list[str]:
    return [link["name"].strip() for link in LINK.finditer(text)]


def censored(text: str, naming: Naming) -> str:
    """`text` for someone who knows only some pages. A link to any other is its words alone."""

    def known(link: re.Match[str]) -> str:
        if not (name := naming(link["name"])):
            return words_of(link)
        return link[0] if link["words"] is None else f"[[{name}|{words_of(link)}]]"

    return LINK.sub(known, text)

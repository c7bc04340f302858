"""A GM's Markdown, made safe for a page and for a chat."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt
from markupsafe import Markup

_SPECIAL = re.compile(r"[\\`*_\[\]<>#|~$&]|(?<=[=%{])[=%{]")
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u2028\u2029]+")
_MENTION = re.compile(r"@(?=\S)")
_LINE_START = re.compile(r"^( *[0-9]*)([-+=]|(?<=[0-9])[.)](?= |$))")
_EMPHASIS = ("em_open", "em_close", "strong_open", "strong_close", "s_open", "s_close")


class Escaped(str):
    """Markdown that we wrote."""


@cache
def _parser() -> MarkdownIt:
    """No raw HTML; no images, which would be fetched; no headings or tables to pass for the page's."""
    return MarkdownIt("js-default", {"breaks": True}).disable(
        ["image", "heading", "lheading", "table", "reference"]
    )


def as_html(text: str) -> Markup:
    return Markup(_parser().render(text))


def as_inline_html(text: str) -> Markup:
    return Markup(_parser().renderInline(text))


def literal(value: object) -> str:
    """`value` on one line, in which nothing is markup and nobody is mentioned."""
    if isinstance(value, Escaped):
        return value
    text = _SPECIAL.sub(r"\\\g<0>", _CONTROL.sub(" ", str(value)))
    return _LINE_START.sub(r"\1\\\2", _MENTION.sub("@\u200b", text))


def as_markdown(text: str, prefix: str = "") -> Escaped:
    """`text` with its emphasis and its lines kept, and all else literal. `prefix` starts each later line."""
    return Escaped(f"\n{prefix}".join(map(_emphasised, text.splitlines())))


def _emphasised(line: str) -> str:
    # Neighbouring pieces are escaped as one, or an @ and a word could meet afterwards.
    runs = groupby(_pieces(line.strip()), key=lambda piece: isinstance(piece, Escaped))
    text = "".join("".join(run) if ours else literal("".join(run)) for ours, run in runs).strip()
    return f"\u200b{text}" if text.startswith("~~~") else text  # struck out twice, it would open a fence


def _pieces(line: str) -> Iterator[str]:
    """The line's text and its marks of emphasis. A link's address is spelled out after its words."""
    address = ""
    for token in _parser().parseInline(line)[0].children or ():
        if token.type == "link_open":
            address = "" if token.markup == "autolink" else f" ({token.attrGet('href')})"
        elif token.type == "link_close":
            yield address
        else:
            yield Escaped(token.markup) if token.type in _EMPHASIS else token.content

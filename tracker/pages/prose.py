"""A GM's Markdown, made safe for a page and for a chat."""

import re
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_SPECIAL = re.compile(r"[\\`*_\[\]<>#|~$&]|(?<=[=%{])[=%{]")
_MENTION = re.compile(r"@(?=\S)")
_LINE_START = re.compile(r"^([0-9]*)([-+=]|(?<=[0-9])[.)](?= |$))")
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
    text = _SPECIAL.sub(r"\\\g<0>", re.sub(r"[\0-\x1f\x7f-\x9f]+", " ", str(value)))
    return _LINE_START.sub(r"\1\\\2", _MENTION.sub("@\u200b", text))


def as_markdown(text: str, prefix: str = "") -> Escaped:
    """`text` with its emphasis and its lines kept, and all else literal. `prefix` starts each later line."""
    lines = (_emphasised(_parser().parseInline(line.strip())[0].children or ()) for line in text.splitlines())
    return Escaped(f"\n{prefix}".join(lines))


def _emphasised(tokens: Iterable[Token]) -> str:
    pieces, target = [], ""
    for token in tokens:
        if token.type == "link_open" and token.markup != "autolink":
            target = f" ({token.attrGet('href')})"
        elif token.type == "link_close":
            pieces.append(literal(target))
            target = ""
        else:
            pieces.append(token.markup if token.type in _EMPHASIS else literal(token.content))
    # An entity such as &#64; parts an @ from the word after it, so look at the whole line again.
    return re.sub("@(?=[^\\s\u200b])", "@\u200b", "".join(pieces))

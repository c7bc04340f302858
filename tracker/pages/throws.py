"""Throws of dice as HTML. A site draws some 100,000 of them, and as macros they took half of its time.

Every function returns markup, in which it has escaped each text that it was given.
"""

from functools import cache, lru_cache
from html import escape

from tracker.engine.action.plain import DiceRoll
from tracker.wording.throws import Die, Result, Throw, grouped

_PIPS = ("", "5", "37", "357", "1379", "13579", "134679")
"""For each face, where its pips are on a keypad."""
_COLOURS = {True: "won", False: "lost", None: ""}


@lru_cache(maxsize=256)
def die(shown: Die) -> str:
    spoken = "" if shown.kind == "normal" else f'<span class="sr">{escape(shown.kind)} </span>'
    return f'<span class="die {escape(shown.kind)}">{spoken}{shown.face:d}</span>'


def dice(throw: Throw) -> str:
    if throw.has_pips:
        return f'<div class="dice">{_grid(throw)}</div>\n'
    groups = [
        f'<span class="{"set" if is_set else "loose"}">{" ".join(map(die, group))}</span>\n'
        for is_set, group in grouped(throw)
    ]
    plain = " plain" * isinstance(throw.source, DiceRoll)  # they are no d10s, whose outline a die has
    return f'<div class="dice{plain}">{"".join(groups)}</div>\n'


def results(throw: Throw) -> str:
    named = len(throw.results) > 1
    return f'<ul class="results">{"".join([_result(result, named) for result in throw.results])}</ul>\n'


def row(throw: Throw, marks: str = "", explained: bool = False) -> str:
    """Who threw what, why, the dice and the results. `marks` is markup."""
    what = f"{_title(throw.who, throw.is_cast, throw.doing)}{marks}\n{_why(throw, explained)}"
    return f'<div class="throw"><div class="what">{what}</div>\n{dice(throw)}{results(throw)}</div>\n'


@lru_cache(maxsize=1024)
def _title(who: str, is_cast: bool, doing: str) -> str:
    return (f"<b>{escape(who)}</b>{' casts' if is_cast else ':'} " if who else "") + escape(doing)


@lru_cache(maxsize=1024)
def _result(result: Result, named: bool) -> str:
    action = f"{escape(result.action)} " if named else ""
    outcome = f'<b class="{_COLOURS[result.succeeded]}">{escape(result.outcome)}</b>'
    effects = result.effect and "".join(f" <small>{escape(own)}</small>" for own in result.effect.split("; "))
    return f"<li>{action}{outcome}{effects}</li>\n"


def _why(throw: Throw, explained: bool) -> str:
    if not (reasons := throw.all_reasons) and not throw.totals:
        return ""
    lines = [escape(" ".join(reasons), quote=False)]
    if throw.totals:
        totals = (
            f'<b class="won">{own.value}</b>' if own.reached else str(own.value) for own in throw.totals
        )
        lines.append(f"Totals: {', '.join(totals)}.")
    if throw.typed:
        lines.append("Thrown with real dice.")
    text = "</p> <p>".join(lines)
    return f'<details class="why"{" open" * explained}><summary>why</summary>\n<p>{text}</p></details>'


def _grid(throw: Throw) -> str:
    """Six-sided dice in rows of three, with a line through each total that was reached."""
    faces = [own.face for own in throw.dice]
    lines = "".join([_line(total.cells) for total in throw.totals if total.reached])
    label = f"Dice: {', '.join(map(str, faces))}"
    return (
        f'<svg class="grid" viewBox="0 0 120 {len(faces) // 3 * 40}" role="img" aria-label="{label}">\n'
        f'{_squares(len(faces))}{lines}<path d="{"".join(map(_pips, range(len(faces)), faces))}"/></svg>'
    )


@cache
def _squares(count: int) -> str:
    corners = ((at % 3 * 40 + 3, at // 3 * 40 + 3) for at in range(count))
    return "".join(f'<rect x="{x}" y="{y}" width="34" height="34" rx="6"/>' for x, y in corners)


@cache
def _line(cells: str) -> str:
    if len(cells) != 3:
        return '<polygon points="2,2 118,2 118,118 2,118"/>\n'
    places = (divmod(int(cell) - 1, 3) for cell in cells)
    points = "".join(f"{x * 40 + 20},{y * 40 + 20} " for y, x in places)
    return f'<polyline points="{points}"/>\n'


@cache
def _pips(at: int, face: int) -> str:
    places = (divmod(int(pip) - 1, 3) for pip in _PIPS[face])
    return "".join(f"M{at % 3 * 40 + 11 + x * 9} {at // 3 * 40 + 11 + y * 9}h0" for y, x in places)

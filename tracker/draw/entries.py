"""Entries as text."""

from collections.abc import Iterator

from tracker.campaign.entries.base import Entry
from tracker.draw.text import joined, paint
from tracker.draw.throws import dice_line, throw_lines
from tracker.wording.description import Description
from tracker.wording.entries import describe
from tracker.wording.throws import title

_INDENT = " " * 5


def entry_lines(entry: Entry, full: bool = False) -> list[str]:
    """A round is told in short, unless `full` asks for every throw and step."""
    told = describe(entry)
    number = f"#{entry.number} " if entry.number else "-"
    marks = paint("".join(f"  [{mark}]" for mark in told.marks), fg="magenta")
    headline, note = told.headline, told.note.splitlines()
    if told.kind in ("note", "scene"):
        headline, note = f"{headline}: {note[0] if note else ''}", note[1:]
    else:
        note = [paint(line, italic=True) for line in note]
    head = joined(paint(f"{number:<5}", dim=True), paint(headline, bold=told.kind != "note"), marks)
    aloud = [paint(line, fg="red", bold=True) if line in told.falls else line for line in told.aloud]
    details = aloud if aloud and not full else _details(told)
    return [head, *(joined(_INDENT, line) for line in (*details, *note))]


def _details(told: Description) -> Iterator[str]:
    for throw in told.throws:
        if told.kind == "round":
            yield title(throw)
            outcomes = ", ".join(f"{result.action} {result.outcome}" for result in throw.results)
            yield joined("  ", dice_line(throw.dice, throw.typed), f"  ->  {outcomes}")
            yield from (paint(f"  {reason}", dim=True) for reason in throw.all_reasons)
        elif told.kind == "contest":
            yield title(throw)
            yield from (joined("  ", line) for line in throw_lines(throw))
        else:
            yield from throw_lines(throw)
    if told.verdict:
        yield paint(told.verdict, bold=True)
    for number, step in enumerate(told.steps, 1):
        yield joined(f"{number:>2}. ", paint(step.text, bold=True))
        if step.detail:
            yield paint(f"    {step.detail}", dim=True)
    yield from told.changes

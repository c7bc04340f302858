"""The entries of one stat block as traits: hyper dice added, and each skill given its stat."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tracker import limits, names
from tracker.engine.ore import skills as usual
from tracker.engine.ore.pool import Pool, read_dice_or_number
from tracker.engine.traits import NO_STAT, Trait
from tracker.errors import InputError, about
from tracker.files.draft import capitalised
from tracker.files.stat_entries import Entry

Placed = tuple[str, Entry]
"""An entry, after its place in the file."""


def settle(entries: Sequence[Placed]) -> tuple[list[Trait], list[str]]:
    """The traits, and remarks on whatever the GM should check."""
    entries, remarks = _with_hyper_dice(entries)
    stats = {
        stat: _dice(where, entry.name, entry.value)
        for where, entry in entries
        if entry.kind == "level" and (stat := names.exact(entry.name, usual.STATS))
    }
    traits = []
    for where, entry in entries:
        name, value = capitalised(entry.name), entry.value
        if entry.kind == "skill" and entry.total:
            stat, doubt = _stat_by_total(where, entry, stats)
            name, value = (f"{stat}+{name}", value) if stat else (f"{NO_STAT}+{name}", entry.total)
            if doubt:
                remarks.append(f"{where}: {doubt}, so {entry.name} stands alone at {entry.total}.")
        elif entry.total and _dice(where, name, entry.total) != _dice(where, name, value):
            remarks.append(f"{where}: {name} is read as {value}, not as the {entry.total} in brackets.")
        elif entry.stat and "+" not in name:
            name = f"{entry.stat}+{name}"
        traits.append(Trait(f"miracle: {name}" if entry.kind == "miracle" else name, value, where=where))
    return traits, remarks


def _dice(where: str, name: str, written: str) -> Pool:
    with about(where):
        return read_dice_or_number(written, name)


def _stat_by_total(where: str, entry: Entry, stats: Mapping[str, Pool]) -> tuple[str | None, str]:
    """The stat that makes up the total in brackets, or else why there is none."""
    rating, total = _dice(where, entry.name, entry.value), _dice(where, entry.name, entry.total)
    fitting = [stat for stat, pool in stats.items() if pool.plus(rating) == total]
    for stat in (entry.stat, usual.usual_stat(entry.name)):
        if stat in fitting:
            return stat, ""
    if len(fitting) == 1:
        return fitting[0], ""
    which = f"{names.listed(fitting)} each make" if fitting else "No stat makes"
    return None, f"{which} up {limits.quoted(entry.text)}"


def _with_hyper_dice(entries: Sequence[Placed]) -> tuple[list[Placed], list[str]]:
    """The entries with each hyperstat and hyperskill added to the stat or skill that the block gives.

    Adding to the sheet's dice instead would add them again at every import.
    """
    merged = [placed for placed in entries if placed[1].kind != "hyper"]
    places = {usual.identity(entry.name): index for index, (_, entry) in enumerate(merged)}
    remarks = []
    for where, hyper in entries:
        if hyper.kind != "hyper":
            continue
        extra = _dice(where, hyper.name, hyper.value)
        if usual.identity(hyper.name) not in places:
            if not usual.usual_stat(hyper.name):
                raise InputError(f"{where}: The block has no {hyper.name} to add {extra} to. Give it one.")
            places[usual.identity(hyper.name)] = len(merged)
            merged.append((where, Entry("skill", hyper.name, "0", hyper.text)))
        index = places[usual.identity(hyper.name)]
        place, base = merged[index]
        merged[index] = place, _raised(place, base, extra)
        remarks.append(f"{where}: {extra} is added to {base.name} {base.value}.")
    return merged, remarks


def _raised(where: str, base: Entry, extra: Pool) -> Entry:
    dice = _dice(where, base.name, base.value)
    total = base.total and _dice(where, base.name, base.total)
    if total and not (extra.special and total.holds(extra)):  # else the total counts them already
        total = total.plus(extra)
    # A rating that has become dice would be read as a total, unless its stat is named.
    stat = base.stat or (None if "d" in base.value.lower() else usual.usual_stat(base.name))
    return replace(base, value=str(dice.plus(extra)), total=str(total), stat=stat)

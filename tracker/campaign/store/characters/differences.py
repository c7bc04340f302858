"""What differs between two sheets, with the words that the log freezes for it."""

from collections.abc import Iterator, Sequence

import msgspec

from tracker import limits, names
from tracker.campaign.entries.base import Change
from tracker.campaign.store.characters.items import PARTS
from tracker.campaign.store.characters.sheets import PLAIN
from tracker.engine.editing.spelling import Trait
from tracker.engine.ore.body import VITAL, Harm
from tracker.engine.parts import TALLIES, Condition, Counter, Gear
from tracker.engine.sheet import LEVELS, TOTALS, Sheet

_FLAGS = {
    "npc": ("A player character", "An NPC"),
    "hidden": ("No longer hidden", "Hidden from the players"),
    "retired": ("Back in play", "Retired"),
}
_TEXTS = {"notes": "GM's notes", "about": "Background"}
_NAMES = {"system": "System", "short": "Short name", "player": "Player"}


def differences(before: Sheet, after: Sheet, who: int, asked: Sequence[Trait] = ()) -> Iterator[Change]:
    """A running total that was `asked` for, by a trait in full, counts even when it comes out the same.

    Otherwise the players could tell from `mana=full` that some had been spent in secret.
    """
    for part in PLAIN:
        old, new = getattr(before, part), getattr(after, part)
        traits = [trait for trait in asked if trait.slot[0] == part]
        if part in TOTALS and (old != new or traits):
            yield _total(who, part, old, new, traits, capped=part == "mana" and after.max_mana is not None)
        elif old != new:
            yield Change(who, part, None, old, new, *_plain_words(part, old, new))
    for part in PARTS:
        olds, news = getattr(before, part), getattr(after, part)
        for item in {**olds, **news}:
            traits = [t for t in asked if t.slot[0] == part and names.exact(t.slot[1], [item])]
            if part in TALLIES and (olds.get(item) != news.get(item) or traits):
                yield _tally(who, part, item, olds.get(item), news.get(item), traits)
            elif olds.get(item) != news.get(item):
                yield _item(before, after, who, part, item)


def _item(before: Sheet, after: Sheet, who: int, part: str, item: str) -> Change:
    old, new = (msgspec.to_builtins(getattr(sheet, part).get(item)) for sheet in (before, after))
    if part != "wounds":
        return Change(who, part, item, old, new, *_item_words(before, after, part, item))
    harm = after.body.wounds_at(item).plus(before.body.wounds_at(item), -1)
    return Change(who, part, item, old, new, *_wound_words(before, after, item, harm), harm=harm)


def _total(
    who: int, part: str, old: int | None, new: int | None, traits: Sequence[Trait], capped: bool
) -> Change:
    label = TOTALS[part]
    if old is None or new is None:
        text = f"{label} is no longer tracked" if new is None else f"{label} {new}"
        return Change(who, part, None, old, new, text, f"{label} is set anew")
    aside, brief, amount = _movement(label, new - old, traits, capped)
    return Change(who, part, None, old, new, f"{label} {old} -> {new}{aside}", brief, amount)


def _tally(
    who: int,
    part: str,
    item: str,
    old: Gear | Counter | None,
    new: Gear | Counter | None,
    traits: Sequence[Trait],
) -> Change:
    stored = (who, part, item, msgspec.to_builtins(old), msgspec.to_builtins(new))
    if not new:
        return Change(*stored, *_words(item, None, None))
    if not old:
        return Change(*stored, f"{item} {new}", f"{item} is set anew")
    was, now = (getattr(tally, TALLIES[part]) for tally in (old, new))
    if was == now and not traits:
        return Change(*stored, f"{item} {old} -> {new}", "")
    capped = isinstance(new, Counter) and new.max is not None
    aside, brief, amount = _movement(item, now - was, traits, capped)
    return Change(*stored, f"{item} {was} -> {new}{aside}", brief, amount)


def _movement(label: str, moved: int, traits: Sequence[Trait], capped: bool) -> tuple[str, str, int | None]:
    """An aside for the GM, the players' words, and the amount, for a total that has `moved` by so much.

    The players' words come from what was asked, never from what the total stood at, which may be secret.
    So a gain that a maximum could have `capped` is worded alike whether it did or not.
    """
    if any(not trait.sign for trait in traits):
        return "", f"{label} is {'refilled' if traits[-1].refills else 'set anew'}", None
    amounts = [t.sign * limits.number(t.value, label, 0, limits.TOTAL) for t in traits] or [moved]
    amount, gained = sum(amounts), sum(each for each in amounts if each > 0)
    resting = any(trait.resting for trait in traits)
    aside = "" if amount == moved else " (no further than Base Will)" if resting else " (the maximum)"
    if not (gained and traits and (capped or resting)):
        return aside, f"{label} {amount:+}", amount
    lost = f" and loses {gained - amount}" if gained != amount else ""
    return aside, f"{label} recovers up to {gained}{lost}", amount


def _plain_words(part: str, old: object, new: object) -> tuple[str, str]:
    if part == "name":
        return (f"Renamed from {old}",) * 2 if old else ("Added", "")
    if part in _FLAGS:
        text = _FLAGS[part][bool(new)]
        return text, text if part == "retired" else ""
    if part == "alias":
        return f'Known to the players as "{new}"' if new else "Known to the players by name", ""
    if part in _TEXTS:
        return f"{_TEXTS[part]} {'changed' if old else 'added'}", ""
    if part in _NAMES:
        return f"{_NAMES[part]}: {new}" if new else f"{_NAMES[part]} removed", ""
    if part == "cover":
        hidden = names.listed(new) if isinstance(new, tuple) else ""
        return (f"In cover, which hides the {hidden}" if new else "Out of cover",) * 2
    if part == "status":
        return f"Status {old} -> {new}", "Back with the party" if new == "ok" else f"Now {new}"
    return _words(LEVELS[part], None if old is None else str(old), None if new is None else str(new))


def _words(label: str, old: str | None, new: str | None, aside: str = "") -> tuple[str, str]:
    if new is None:
        return (f"{label.rstrip(':')} removed",) * 2
    return (
        f"{label} {f'{old} -> ' if old and old != new else ''}{new}{aside}",
        f"{label.rstrip(':')} is now {new}",
    )


def _wound_words(before: Sheet, after: Sheet, location: str, harm: Harm) -> tuple[str, str]:
    label = location.capitalize()
    fate = f"; now {after.state}" if before.state != after.state and location in VITAL else ""
    return f"{label}: {after.body.describe(location)}{fate}", f"{label} {harm.signed}{fate}"


def _condition_words(name: str, old: Condition | None, new: Condition | None) -> tuple[str, str]:
    """The rounds that are left are a running total, so the players are not told of one passing."""
    if not new:
        return (f"No longer {name}",) * 2
    if old and old.penalty == new.penalty:
        return f"Still {name} ({new})", ""
    return f"Now {name} ({new})", f"Now {name}" + (f" (penalty {new.penalty})" if new.penalty else "")


def _item_words(before: Sheet, after: Sheet, part: str, item: str) -> tuple[str, str]:
    label = item.capitalize()
    if part == "boxes":
        return _words(f"{label} boxes", str(before.body.boxes_at(item)), str(after.body.boxes_at(item)))
    if part == "conditions":
        return _condition_words(item, before.conditions.get(item), after.conditions.get(item))
    aside = ""
    if part in ("skills", "training") and item in getattr(after, part):
        aside = f" ({after.make_up(item)})"
    elif part == "stats":
        moved = [
            f"{name} {after.total(s, name)}"
            for name, s in after.skills.items()
            if s.stat == item and name in before.skills
        ]
        aside = f" (so {', '.join(moved)})" if moved else ""
    elif part == "hyper" and item in after.hyper:
        aside = f" (so {item} {after.pools[item]})"
    labels = {"armor": f"{label} armour", "lenga": label, "hyper": f"Hyper {item}"}
    label = f"{item}:" if part in ("spells", "weapons") else labels.get(part, item)
    return _words(label, before.describe(part, item), after.describe(part, item), aside)

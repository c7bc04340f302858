"""A sheet as a JSON object."""

from msgspec.structs import asdict

from tracker.engine.ore.body import LOCATIONS
from tracker.engine.sheet import Sheet
from tracker.wording.description import Record


def sheet_record(sheet: Sheet) -> Record:
    body = sheet.body
    return {
        "name": sheet.name,
        "pools": {name: str(pool) for name, pool in sheet.pools.items()},
        "will": sheet.will,
        "base_will": sheet.resting_will,
        "mana": sheet.mana,
        "max_mana": sheet.max_mana,
        "xp": sheet.xp,
        "status": sheet.state,
        "wounds": {
            name: {**asdict(body.wounds_at(name)), "boxes": body.boxes_at(name)} for name in LOCATIONS
        },
        "armor": {name: asdict(armor) for name, armor in sheet.armor.items()},
        "skills": {name: {"stat": own.stat, "rating": str(own.rating)} for name, own in sheet.skills.items()}
        | {name: {"stat": own.attribute, "rating": str(own.level)} for name, own in sheet.training.items()},
        "miracles": {name: {"pool": str(m.pool), "text": m.text} for name, m in sheet.miracles.items()},
        "lenga": dict(sheet.lenga),
        "spells": {name: asdict(spell) for name, spell in sheet.spells.items()},
        "weapons": {
            name: {**asdict(own), "killing": str(own.killing), "shock": str(own.shock)}
            for name, own in sheet.weapons.items()
        },
        "hyper": {name: str(pool) for name, pool in sheet.hyper.items()},
        "attributes": dict(sheet.attributes),
        "gear": {name: own.count for name, own in sheet.gear.items()},
        "counters": {name: {"value": own.value, "max": own.max} for name, own in sheet.counters.items()},
        "conditions": [*sheet.conditions],
        "cover": [*sheet.cover],
        **{name: getattr(sheet, name) for name in ("system", "short", "player", "about")},
        **{name: getattr(sheet, name) for name in ("npc", "hidden", "alias", "retired", "notes")},
    }

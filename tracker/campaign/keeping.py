"""Backups, dumps and restoring from either."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import reduce
from pathlib import Path

from sqlalchemy import Connection, func, select

from tracker import limits, names
from tracker.campaign import declarations, sheets
from tracker.campaign.entry import read_body
from tracker.campaign.store import Campaign, Transaction
from tracker.engine.house import HouseRules
from tracker.engine.lenga.spell import ATTRIBUTES
from tracker.engine.ore.body import LOCATIONS
from tracker.engine.ore.skills import STATS
from tracker.engine.sheet import STATUSES
from tracker.errors import InputError, StorageError, TrackerError
from tracker.models import characters, copies, log
from tracker.models import dump as dumps
from tracker.models.address import describe, looks_like_url, read_address
from tracker.models.database import DamageError, Database, cause_of

_SQLITE_HEADER = b"SQLite format 3\0"
_TIMES = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
_ALLOWED = (
    characters.Character.status.in_(STATUSES),
    characters.Stat.name.in_(STATS),
    characters.LengaAttribute.name.in_(ATTRIBUTES),
    characters.Boxes.value.between(1, limits.BOXES),
    *(part.name.in_(LOCATIONS) for part in (characters.Boxes, characters.Wound, characters.Armor)),
    log.Entry.state.in_([*map(str, log.State)]),
    log.Entry.made_at.between(*_TIMES),
    log.GameSession.started_at.between(*_TIMES),
)


def back_up(campaign: Campaign, target: Path | None) -> Path:
    """A copy that opens as a campaign. It is named by the time unless `target` is given."""
    target = target or copies.free_name(campaign.database, f"{campaign.clock():%Y-%m-%d-%H%M}")
    refuse_url(target)
    copies.back_up(campaign.database, target)
    if not copies.is_sound(target):
        raise StorageError(
            f"{campaign.database.label} is damaged, and so is its copy, {target}. Keep your earlier backups."
        )
    return target


def dump(campaign: Campaign, tick: Callable[[], None] = lambda: None) -> Iterator[str]:
    return dumps.dump(campaign.database, tick)


def restore(source: Path, address: str | Path) -> str:
    """Make a new campaign from a dump or a backup. Returns where it is, without any password."""
    refuse_url(source)
    target = read_address(address)
    if source.stat().st_size > limits.DUMP_BYTES:
        raise InputError(f"{source} is larger than the limit of {limits.DUMP_BYTES // 2**30} GiB.")

    def check(connection: Connection) -> None:
        _check(Transaction(Campaign(Database(target), lambda _: None), connection))

    try:
        if is_database(source):
            with closing(Database(source)) as backup, backup.read() as connection:
                if not copies.is_sound(source):  # or the trouble would be blamed on the new campaign
                    raise DamageError("some of its pages cannot be read")
                copies.copy(connection, target, str(source), upgraded=True, check=check)
        else:
            dumps.restore(source.read_bytes(), target, str(source), check)
    except DamageError as error:
        raise InputError(f"{source} is damaged: {error}. Mend it, or restore another.") from None
    return describe(target)


def refuse_url(path: Path) -> None:
    """Refuse a URL typed in place of a file, before any message can repeat its password."""
    if looks_like_url(str(path)):
        raise InputError("That is a URL, where a file is wanted. A database's URL goes after --db.")


def is_database(path: Path) -> bool:
    """Whether `path` is a SQLite file, such as a campaign or a backup."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _check(tx: Transaction) -> None:
    """Refuse restored rows that no later command could use. An unreadable entry stays: the log flags it."""
    if tx.sql.scalars(select(log.Campaign.id)).all() != [1]:
        raise DamageError("it must hold exactly one campaign, with the id 1")
    for allowed in _ALLOWED:
        if found := tx.sql.execute(select(allowed.left).where(~allowed)).first():
            raise DamageError(f"`{allowed.left}` cannot be {limits.quoted(str(found[0]))}")
    if tx.sql.execute(select(func.count()).where(log.GameSession.open)).scalar_one() > 1:
        raise DamageError("more than one session is open")
    with _within("the house rules"):
        settings = (f"{rule}={value}" for rule, value in tx.rules.written().items())
        if reduce(HouseRules.changed, settings, HouseRules()) != tx.rules:
            raise DamageError("a value is not written in full")
    _check_references(tx, _check_sheets(tx))


def _check_sheets(tx: Transaction) -> set[int]:
    """Returns every character's id."""
    rows = tx.sql.execute(select(characters.Character.__table__)).all()
    for row in rows:
        with _within(f"the sheet of {limits.quoted(row.name)}"):
            sheets.load(tx, row.id).sheet.check()
            if (row.key or "") != names.key(row.name):
                raise DamageError(f"the key must be {limits.quoted(names.key(row.name))}")
    return {row.id for row in rows}


def _check_references(tx: Transaction, ids: set[int]) -> None:
    """Bodies name characters by id, where no foreign key sees them."""
    with _within("the declarations"):
        if any({*declared.targets} - ids for declared in declarations.pending(tx).values()):
            raise DamageError("a target is not among the characters")
    entries = select(log.Entry.id, log.Entry.body).execution_options(yield_per=1_000)
    with tx.sql.execute(entries) as rows:
        for number, body in rows:
            if any(actor.id is not None and actor.id not in ids for actor in read_body(body).who):
                raise DamageError(f"entry {number} is about someone who is not among the characters")


@contextmanager
def _within(subject: str) -> Iterator[None]:
    try:
        yield
    except TrackerError as error:
        raise DamageError(f"in {subject}, {cause_of(error).partition('. ')[0]}") from None

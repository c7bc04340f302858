"""Backups, dumps and restoring from either."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from tracker import limits
from tracker.campaign.store import Campaign
from tracker.errors import InputError
from tracker.models import copies
from tracker.models import dump as dumps
from tracker.models.address import describe, read_address
from tracker.models.database import Database

_SQLITE_HEADER = b"SQLite format 3\0"


def back_up(campaign: Campaign, target: Path | None) -> Path:
    """A copy that opens as a campaign. It is named by the time unless `target` is given."""
    target = target or copies.free_name(campaign.database, f"{campaign.clock():%Y-%m-%d-%H%M}")
    copies.back_up(campaign.database, target)
    return target


def dump(campaign: Campaign, tick: Callable[[], None] = lambda: None) -> Iterator[str]:
    return dumps.dump(campaign.database, tick)


def restore(source: Path, address: str | Path) -> str:
    """Make a new campaign from a dump or a backup. Returns where it is, without any password."""
    target = read_address(address)
    if source.stat().st_size > limits.DUMP_BYTES:
        raise InputError(f"{source} is larger than the limit of {limits.DUMP_BYTES // 2**30} GiB.")
    if is_database(source):
        with closing(Database(source)) as backup, backup.read() as connection:
            copies.copy(connection, target, str(source), upgraded=True)
    else:
        dumps.restore(source.read_bytes(), target, str(source))
    return describe(target)


def is_database(path: Path) -> bool:
    """Whether `path` is a SQLite file, such as a campaign or a backup."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER

"""Where a campaign is: a SQLite file or a PostgreSQL database."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from tracker.errors import InputError

Address = Path | URL

_URL_FORM = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, with any @ in the password as %40."


def read_address(typed: str | Path) -> Address:
    """A path or a URL. No message repeats a URL, since it may hold a password."""
    if isinstance(typed, Path) or not re.match(r"\s*[\w+]{2,}:/|.*password=", typed):
        return Path(typed).expanduser()
    try:
        url = make_url(typed.strip())
    except (ArgumentError, ValueError):
        raise InputError(f"The database URL cannot be read. {_URL_FORM}") from None
    if url.get_backend_name() == "sqlite" and url.database:
        return Path(url.database)
    if url.get_backend_name() not in ("postgresql", "postgres") or "@" in f"{url.host}{url.database}":
        raise InputError(f"A campaign is a file or a PostgreSQL database. {_URL_FORM}")
    return url.set(drivername="postgresql+psycopg")


def describe(address: Address) -> str:
    """The address for a message, with no password."""
    if isinstance(address, Path):
        return str(address)
    return str(URL.create("postgresql", address.username, None, address.host, address.port, address.database))

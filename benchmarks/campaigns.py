"""Campaigns of any size: 1,000 entries played through the real commands, then repeated."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

TRACKER = str(Path(sys.executable).with_name("tracker"))
SESSIONS = 5
PARTY = """\
character add Mandy Body=2 Coordination=3 Sense=2 Drive=7d Hairstyling=3d+3hd Pistol=2 Dodge=2 Flight=4d+1wd
weapon set Mandy Luger --skill Pistol --killing W --shock W
character add Ilse Sense=3 Sight=2 power=4 control=6 defense=5
spell set Ilse Bolt --attribute power --skill 5 --tn 21
character add Guard Coordination=2 Sense=1 Rifle=2 Drive=3 --alias "a sentry"
"""
PLAY = [
    "mandy drive hair",
    "mandy drive",
    "mandy flight",
    "mandy luger dodge",
    "ilse sight",
    "ilse bolt",
    "guard rifle",
    "guard rifle --secret",
    "contest mandy drive guard drive",
    "note The harbour is **quiet**, and the boat has not come.",
]


def sized(entries: int, tracker: str = TRACKER) -> str:
    """The path of a campaign with that many entries, in sessions of about 200, as that install makes it."""
    path = f"{Path(tracker).parents[1].name}-{entries}.db"
    if not Path(path).exists():
        shutil.copy(_thousand(tracker), path)
        _repeat(path, entries // 1_000)
    return path


def played(path: str, script: str, tracker: str = TRACKER) -> str:
    Path(path).unlink(missing_ok=True)
    subprocess.run([tracker, "--db", path, "init", "Bench"], check=True, capture_output=True)
    subprocess.run([tracker, "--db", path, "play"], input=script, text=True, check=True, capture_output=True)
    return path


@cache
def _thousand(tracker: str) -> str:
    lines = random.Random(1).choices(PLAY, k=1_000 - PARTY.count("\n"))
    evenings = ("session start\n" + "\n".join(lines[start::SESSIONS]) for start in range(SESSIONS))
    return played(f"{Path(tracker).parents[1].name}.db", PARTY + "\n".join(evenings), tracker)


def _repeat(path: str, times: int) -> None:
    steps = {
        "sessions": {"id": SESSIONS, "number": SESSIONS},
        "entries": {"id": 1_000, "place": 1_000, "batch": 1_000, "session_id": SESSIONS},
        "participants": {"entry_id": 1_000, "place": 1_000},
    }
    with closing(sqlite3.connect(path)) as db, db:
        for table, shifted in steps.items():
            db.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(f"{c} + :n * {shifted[c]}" if c in shifted else c for c in columns)
            db.executemany(
                f"INSERT INTO {table} SELECT {values} FROM first_{table}", [{"n": n} for n in range(1, times)]
            )
        db.execute("UPDATE sessions SET open = id = (SELECT max(id) FROM sessions)")

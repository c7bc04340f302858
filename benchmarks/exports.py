"""What a site and a recap cost: against the first release, and with the entries that are slowest to draw."""

import shutil
import subprocess
import sys

from benchmarks.campaigns import TRACKER, played, sized
from benchmarks.rows import _MEASURE_MEMORY, process, row

_RELEASE = "release/bin/tracker"
_EVENING = "character add Mandy Drive=7d\n" + "mandy drive\n" * 200
_SLOW = {
    "a roll of ten actions at ten difficulties": "roll Mandy " + " ".join(f"30d@{n}" for n in range(1, 11)),
    "a note of 19,999 `[`": "note " + "[" * 19_999,
}


def against_release() -> None:
    """Of one campaign, which the release makes and we upgrade."""
    campaign, site = sized(100_000, _RELEASE), ("export", "site", "--force", "-o")
    ours = process(TRACKER, "--db", shutil.copy(campaign, "upgraded.db"), *site, "ours")
    theirs = process(_RELEASE, "--db", campaign, *site, "theirs")
    row("`export site` at 100,000 entries, against the first release's", ours, theirs, 0.5, 11)


def hard_entries() -> None:
    plain = process(TRACKER, "--db", played("plain.db", _EVENING), "export", "recap", "-o", "-")
    for number, (what, line) in enumerate(_SLOW.items()):
        slow = process(
            TRACKER, "--db", played(f"slow-{number}.db", _EVENING + line), "export", "recap", "-o", "-"
        )
        row(f"a recap with {what}, against one without", slow, plain, 1.2, 7)


def long_notes() -> None:
    note = ("The harbour is **quiet**, and the boat has not come. " * 400)[:20_000]
    command = [
        TRACKER,
        "--db",
        played("notes.db", f"note {note}\n" * 600),
        "export",
        "site",
        "-o",
        "notes",
        "--force",
    ]
    peak = int(subprocess.check_output([sys.executable, "-c", _MEASURE_MEMORY, *command]))
    mib = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"`export site` of 600 notes of 20,000 characters peaks at {mib:.0f} MiB.")

"""Prints the table. Name groups to run only those."""

import os
import platform
import sqlite3
import sys

from benchmarks import exports, fights, rows, search, table

GROUPS = {
    "start": [rows.start],
    "prompt": [rows.prompt],
    "fights": [fights.fights],
    "table": [table.table],
    "odds": [rows.odds],
    "worst": [rows.worst],
    "scale": [rows.scale],
    "search": [search.search],
    "exports": [rows.exports, exports.hard_entries, exports.long_notes],
    "release": [exports.against_release],
}

if __name__ == "__main__":
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores\n")
    print("| Work | Ours, ms | Baseline, ms | Ratio | Target |\n|---|--:|--:|--:|--:|")
    for name in sys.argv[1:] or GROUPS:
        for measure in GROUPS[name]:
            measure()

"""The rows of the table. Each is the median of runs interleaved with those of its baseline."""

import gc
import io
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from functools import partial
from itertools import permutations, product
from statistics import median
from time import perf_counter

from benchmarks import bare
from benchmarks.campaigns import TRACKER, sized
from tracker.cli import script
from tracker.cli.main import cli
from tracker.cli.terminal import Terminal

Timed = Callable[[], float]
"""Does the work once, and returns the seconds that it took."""

_MEASURE_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def timed(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def process(*command: str) -> Timed:
    return partial(timed, partial(subprocess.run, command, check=True, capture_output=True))


def tracker(entries: int, line: str) -> Timed:
    return process(TRACKER, "--db", sized(entries), *line.split())


def python(code: str) -> Timed:
    return process(sys.executable, "-c", code)


def row(
    work: str, ours: Timed, baseline: Timed, target: float | None, runs: int = 21, extra: str = ""
) -> None:
    ours(), baseline()
    own, other = map(median, zip(*((ours(), baseline()) for _ in range(runs)), strict=True))
    verdict = "none" if target is None else f"{target:g}{'' if own / other <= target else ' (missed)'}"
    print(
        f"| {work}{extra} | {own * 1e3:,.1f} | {other * 1e3:,.1f} | {own / other:.2f} | {verdict} |",
        flush=True,
    )


def start() -> None:
    bare.Base.metadata.create_all(bare.ENGINE)
    work = "`tracker roll`, against a bare ORM script that selects, inserts and commits"
    row(
        work,
        tracker(1_000, "roll Mandy drive hair"),
        process(sys.executable, "-m", "benchmarks.bare"),
        1.25,
        201,
    )
    row(
        "`tracker --help`, against importing `click`",
        process(TRACKER, "--help"),
        python("import click"),
        1.5,
        201,
    )


def prompt() -> None:
    def roll() -> None:
        with redirect_stdout(io.StringIO()):
            assert script.run(terminal, "mandy drive hair") is None

    bare.Base.metadata.create_all(bare.ENGINE)
    with closing(Terminal(sized(2_000), cli)) as terminal:
        work = "a roll in `play`, against that script's select, insert and commit"
        row(work, partial(timed, roll), partial(timed, bare.commit), 2, 301)


def scale() -> None:
    for name, line, target in (
        ("`roll`", "roll Mandy drive hair", 1.2),
        ("`log`", "log", 1.2),
        ("`log --character`", "log --character Ilse", 1.2),
        ("one session's recap", "export recap {} -o -", 1.2),
        ("`log --search` for an absent word", "log --search zeppelin", None),
    ):
        large, small = tracker(1_000_000, line.format(4_999)), tracker(1_000, line.format(4))
        row(f"{name} at 1,000,000 entries, against 1,000", large, small, target, 21 if target else 5)


def odds() -> None:
    answers: dict[str, set[str]] = {}

    def count(side: str, name: str) -> float:
        command = [sys.executable, "-m", "benchmarks.counting", f"{side}_{name}"]
        seconds, answer = subprocess.check_output(command, text=True).split(" ", 1)
        answers.setdefault(name, set()).add(answer)
        assert len(answers[name]) == 1, f"icepool disagrees on {name}"
        return float(seconds)

    for name, work in (
        ("sets", "10d by width and height"),
        ("two_sets", "two sets on 9d"),
        ("grid", "a grid's lines"),
    ):
        row(
            f"odds of {work}, against icepool",
            partial(count, "our", name),
            partial(count, "their", name),
            0.1,
            7,
        )


def worst() -> None:
    from tracker.engine.ore import bands, placement
    from tracker.engine.ore.plan import Terms
    from tracker.engine.ore.pool import Pool

    def count(terms: Terms) -> float:
        placement.wiggle_needed.cache_clear()
        bands._shapes.cache_clear()
        gc.disable()  # as in the command
        seconds = timed(partial(bands.count_winners, terms))
        gc.enable()
        return seconds

    pools = [Pool(10 - hard - wiggle, hard, wiggle) for hard, wiggle in product((0, 1), range(4))]
    orders = [order for spread in ((3, 5, 7, 9), (1, 4, 7, 9)) for order in permutations(spread)]
    rolls = [
        Terms(pool, order, (0,), None, prefer)
        for pool, order, prefer in product(pools, orders, ("width", "height"))
    ]
    suspects = sorted(rolls, key=count)[-10:]
    slowest = max(suspects, key=lambda terms: median(count(terms) for _ in range(3)))
    named = f"{slowest.pool} at {', '.join(map(str, slowest.difficulties))} by {slowest.prefer}"
    work = f"the slowest odds of {len(rolls)} four-action rolls ({named}), against `tracker roll`"
    row(work, partial(count, slowest), tracker(1_000, "roll Mandy drive hair"), 1, 11)


def exports() -> None:
    for name, line in (
        ("export site", "export site -o site-{} --force"),
        ("export log", "export log --gm -o log-{}.csv --force"),
        ("dump", "dump -o dump-{}.json --force"),
    ):
        command = [
            sys.executable,
            "-c",
            _MEASURE_MEMORY,
            TRACKER,
            "--db",
            sized(100_000),
            *line.format(100).split(),
        ]
        peak = int(subprocess.check_output(command)) / (2**20 if sys.platform == "darwin" else 2**10)
        large, small = tracker(100_000, line.format(100)), tracker(10_000, line.format(10))
        row(f"`{name}` at 100,000 entries, against 10,000", large, small, 11, 3, f" (peak {peak:.0f} MiB)")

"""Kills Plomada while it saves, imports and trains, and checks the workspace after each kill.

    python benchmarks/kills.py [--kills 100] [--seed 0] [--every-step] [--only KIND]...

A child process does pieces of one kind of work, and reports each as it is confirmed. It gets SIGKILL
at a random moment within a piece. Another process then checks that all that was ever confirmed in
that workspace is there and right, that the piece that was stopped is whole or absent, and that it
can be done again. `--every-step` kills just before each file or database operation of a piece instead.
It needs fork, so Linux or macOS.
"""

import argparse
import gc
import importlib
import os
import random
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import IO

from kept_work import KINDS, Work, check

from plomada.api.plugins import plugins
from plomada.core.i18n import catalogue

# Imported once, before the forks. None is used here, since their threads wouldn't survive a fork.
HEAVY = ("gensim.models", "polars", "wordfreq", "babel.numbers", "babel.lists", "babel.dates", "filelock")
KILLS_A_WORKSPACE = len(KINDS)
STEPS = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "sqlite3.connect")


def forked(work: Callable[[Callable[[object], None]], None]) -> tuple[int, IO[str]]:
    """The child's id, and the lines that it says."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        return child, os.fdopen(reading)
    try:
        work(lambda line: os.write(writing, f"{line}\n".encode()))
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def kill_at_random(piece: Callable[[int], Work], share: float) -> tuple[list[Work], Work | None]:
    """After that share of the time that the second piece took; the first pays for what loads on first use."""

    def work(say: Callable[[object], None]) -> None:
        pieces = map(piece, count())
        for number, each in enumerate(pieces):
            each.prepare()
            say(f"began {number} {time.monotonic()}")
            each.run()
            say(f"confirmed {number} {time.monotonic()}")

    child, lines = forked(work)
    with lines:
        heard = [next(lines).split() for _ in range(5)]
        time.sleep(share * (float(heard[3][2]) - float(heard[2][2])))
        os.kill(child, signal.SIGKILL)
        heard += map(str.split, lines)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the child ended by itself"
    confirmed = [piece(int(number)) for what, number, _ in heard if what == "confirmed"]
    return confirmed, piece(int(heard[-1][1])) if heard[-1][0] == "began" else None


def kill_at_step(piece: Work, step: int) -> bool:
    """False if the piece has fewer steps."""

    def work(say: Callable[[object], None]) -> None:
        def watch(event: str, details: tuple) -> None:
            ours = event in STEPS and (event != "open" or str(piece.folder) in str(details[0]))
            if ours and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        steps = count()
        piece.prepare()
        sys.addaudithook(watch)
        piece.run()
        say("confirmed")

    child, lines = forked(work)
    with lines:
        ended, confirmed = os.waitpid(child, 0)[1], bool(lines.read())
    assert confirmed or ended == signal.SIGKILL, "the child failed"
    return not confirmed


def checked(confirmed: list[Work], stopped: Work) -> str:
    child, lines = forked(lambda say: say("whole" if check(confirmed, stopped) else "absent"))
    with lines:
        os.waitpid(child, 0)
        return lines.read().strip() or "FAULT"


def at_random(kinds: list[type[Work]], kills: int, seed: int, root: Path) -> Iterator[tuple[str, str]]:
    draw, rounds, confirmed = random.Random(seed), count(seed * 10**6), []
    for kill in range(kills):
        kind, stopped = kinds[kill % len(kinds)], None
        folder = root / f"workspace{kill // KILLS_A_WORKSPACE}"
        confirmed = confirmed if kill % KILLS_A_WORKSPACE else []
        # A kill that falls between two pieces proves little, and isn't counted.
        while stopped is None:
            first = 1000 * next(rounds)
            done, stopped = kill_at_random(lambda n: kind(first + n, folder, root), draw.random())  # noqa: B023
            confirmed += done
        yield kind.__name__, checked(confirmed, stopped)
        confirmed.append(stopped)


def at_every_step(kinds: list[type[Work]], root: Path) -> Iterator[tuple[str, str]]:
    for kind in kinds:
        for step in count():
            if not kill_at_step(piece := kind(0, root / f"{kind.__name__}-{step}", root), step):
                break
            yield kind.__name__, checked([], piece)


def main() -> None:
    named = {kind.__name__.lower(): kind for kind in KINDS}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every-step", action="store_true")
    parser.add_argument("--only", action="append", choices=named)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for module in (*HEAVY, "plomada.corpus", "plomada.words", "plomada.subjects", "plomada.project"):
        importlib.import_module(module)
    plugins(), catalogue(), gc.freeze()
    kinds = [named[name] for name in options.only or named]
    with tempfile.TemporaryDirectory() as root:
        if options.every_step:
            outcomes = Counter(at_every_step(kinds, Path(root)))
        else:
            outcomes = Counter(at_random(kinds, options.kills, options.seed, Path(root)))
    print("| Work | Kills | Left whole | Left absent | Faults |\n|---|---|---|---|---|")
    for kind in kinds:
        counts = [outcomes[kind.__name__, each] for each in ("whole", "absent", "FAULT")]
        print(f"| {kind.__name__} | {sum(counts)} | {' | '.join(map(str, counts))} |")
    faults = sum(number for (_, outcome), number in outcomes.items() if outcome == "FAULT")
    print(f"{outcomes.total()} kills, {faults} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

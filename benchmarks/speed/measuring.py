"""Runs each side of a comparison in a process of its own, and says what came of it.

A peer's process imports these modules too, so they import Plomada only inside their functions.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[2]
# Set for old builds of OpenBLAS on some processors, they slow a current one.
_HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
disagreements: list[str] = []


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    beside: str = ""
    ratio: float | None = None
    least: float | None = None
    most: float | None = None
    # Of the machine's best matrix-multiply rate.
    share: float | None = None

    def __str__(self) -> str:
        ratio = target = ""
        if self.ratio is not None:
            ratio = f"{self.ratio:,.{0 if self.ratio >= 100 else 1 if self.ratio >= 10 else 2}f}"
            if self.least or self.most:
                met = self.ratio >= self.least if self.least else self.ratio <= self.most
                target = f"{'≥' if self.least else '≤'} {round(self.least or self.most, 2):,g}"
                target += "" if met else " **missed**"
        share = "" if self.share is None else f"{self.share:.0%}"
        return f"| {self.work} | {self.ours} | {self.beside} | {ratio} | {target} | {share} |"


class Ran(NamedTuple):
    """`peak` is resident memory in bytes, and `whole` the process's seconds from start to end."""

    value: Any
    peak: int
    whole: float


def check(agree: bool, what: str) -> None:
    if not agree:
        disagreements.append(what)
        print(f"The answers differ in {what}.", flush=True)


def faster(work: str, ours: float, peer: str, theirs: float, least: float | None = None) -> Row:
    return Row(work, duration(ours), f"{peer}, {duration(theirs)}", theirs / ours, least)


def fastest_of(work: str, ours: float, peers: dict[str, float], least: float, share: float) -> Row:
    beside = "; ".join(f"{peer}, {duration(peers[peer])}" for peer in sorted(peers, key=peers.get))
    return Row(work, duration(ours), beside, min(peers.values()) / ours, least, share=share)


def grown(work: str, job: float, seconds: tuple[float, float], peaks: tuple[int, int]) -> list[Row]:
    """Each pair is the usual size's and the large one's, and `job` the ratio of those sizes."""
    return [
        Row(f"{work}: {what}", say(large), f"at a tenth, {say(usual)}", large / usual, most=job)
        for what, say, (usual, large) in (("time", duration, seconds), ("memory", size, peaks))
    ]


def duration(seconds: float) -> str:
    if seconds >= 600:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def size(count: float) -> str:
    return f"{count / 1e9:.2f} GB"


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median of its seconds, and its last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def apart(work: Callable[..., Any], *arguments: Any, peer: str | None = None, workers: bool = False) -> Ran:
    """Arguments and result travel as JSON, and paths as text. With `workers`, their memory counts too."""
    from benchmarks.speed.peers import python_of

    python = python_of(peer) if peer else sys.executable
    left_out = (*_HANDICAPS, "PYTHONPATH") if peer else _HANDICAPS
    environment = {name: value for name, value in os.environ.items() if name not in left_out}
    with tempfile.TemporaryDirectory() as folder:
        # Peers run on the processor.
        environment |= {"PLOMADA_DEVICE": "cpu", "PLOMADA_WORKSPACE": str(Path(folder, "workspace"))}
        (letter := Path(folder, "letter")).write_text(json.dumps(arguments, default=str))
        command = [python, "-m", __spec__.name, work.__module__, work.__name__, letter]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=sys.stderr) as process:
            together = _peak_together(process) if workers else 0
        whole = time.perf_counter() - start
        if process.returncode:
            raise SystemExit(f"{work.__module__}.{work.__name__} failed.")
        value, peak = json.loads(letter.read_text())
    return Ran(value, max(peak, together), whole)


def own_peak() -> int:
    import resource

    # On Linux, the figure from `resource` includes the parent's.
    if (status := Path("/proc/self/status")).exists():
        return 1024 * int(status.read_text().partition("VmHWM:")[2].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _peak_together(process: subprocess.Popen) -> int:
    import psutil

    parent, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(True)]))
        except psutil.Error:
            continue
        time.sleep(0.2)
    return peak


if __name__ == "__main__":
    module, name, letter = sys.argv[1:]
    value = getattr(import_module(module), name)(*json.loads(Path(letter).read_text()))
    Path(letter).write_text(json.dumps([value, own_peak()]))

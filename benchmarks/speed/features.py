"""Every feature through the app, the command line and Python, at its usual size and ten times that.

    python -m benchmarks.speed.features [FEATURE...] [--times N...]

Run it from the repository's root, on a quiet machine. Each cell has a new process and a new workspace, so
none gains from another's saved replies or caches. The app and Python have their models loaded, and nothing
else done; a command also starts, and loads them. The app's time runs from the first request, an upload
included, until the page of the result has arrived. It ends with status 1 if the three say different things.
"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from benchmarks.speed.feature_jobs import FEATURES
from benchmarks.speed.interfaces import INTERFACES
from benchmarks.speed.measuring import apart, check, disagreements, duration


def cells(name, size):
    """The seconds that each interface takes."""
    with tempfile.TemporaryDirectory() as scratch:
        prepared, seconds, said = Path(scratch, "prepared"), {}, {}
        prepared.mkdir()
        job = FEATURES[name].make(Path(scratch), prepared, size)
        for interface, run in INTERFACES.items():
            workspace = shutil.copytree(prepared, Path(scratch, interface))
            seconds[interface], said[interface] = apart(run, asdict(job), workspace).value
    for interface, shown in said.items():
        check(all(line in shown for line in said["Python"].splitlines()), f"{name}, {size}, {interface}")
    return seconds.values()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="FEATURE", help=f"by default, all: {', '.join(FEATURES)}")
    sizes = "multiples of the usual size; by default, 1 and 10"
    parser.add_argument("--times", nargs="+", type=int, default=[1, 10], metavar="N", help=sizes)
    asked = parser.parse_args()
    if unknown := set(asked.names) - FEATURES.keys():
        parser.error(f"no such feature: {', '.join(sorted(unknown))}")
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}\n")
    timed = [name + f" ×{times}" * (times > 1) for times in asked.times for name in INTERFACES]
    print(f"| Feature | Usual size | {' | '.join(timed)} |\n|{'---|' * (2 + len(timed))}", flush=True)
    for name in asked.names or FEATURES:
        feature = FEATURES[name]
        seconds = [duration(each) for times in asked.times for each in cells(name, times * feature.usual)]
        print(f"| `{name}` | {feature.usual:,} {feature.of} | {' | '.join(seconds)} |", flush=True)
    return int(bool(disagreements))


if __name__ == "__main__":
    sys.exit(main())

"""Plomada beside its peers, on the same work in the same run, with their answers checked.

    python -m benchmarks.speed [PART...] [--crows FILE] [--texts PATH...] [--llama-server FILE]

Run it from the repository's root, on a quiet Linux or macOS machine, with the `cluster` extra installed.
It prints the rows of docs/evidence/speed.md, and ends with status 1 if any answers differ.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.speed import (
    agreement,
    association,
    corpus,
    decisions,
    encoders,
    first_minute,
    generation,
    machine,
    names,
    scans,
    sentences,
    translating,
    vectors,
)
from benchmarks.speed.measuring import disagreements

PARTS = {
    "sentences": sentences.rows,
    **{work: partial(encoders.rows, work) for work in encoders.WORKS},
    "generation": generation.rows,
    "translating": translating.rows,
    "agreement": agreement.rows,
    "weat": association.rows,
    "vectors": vectors.rows,
    "corpus": corpus.rows,
    "decisions": decisions.rows,
    "sentences-growth": sentences.growth,
    "weat-growth": association.growth,
    "vectors-growth": vectors.growth,
    "names-growth": names.growth,
    "generation-growth": generation.growth,
    "decisions-growth": decisions.growth,
    "commands": first_minute.commands,
    "similar-words": first_minute.similar_words,
    "edits": first_minute.edits,
    "scans": scans.rows,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"by default, all: {', '.join(PARTS)}")
    path = {"type": lambda text: Path(text).resolve(), "metavar": "PATH"}
    parser.add_argument("--crows", **path, help="CrowS-Pairs' CSV; without it, the starter pairs")
    parser.add_argument("--texts", nargs="+", **path, help="text files or folders; without them, made text")
    parser.add_argument(
        "--llama-server", **path, help="llama.cpp's server; without it, that peer is left out"
    )
    parser.add_argument("--scan", nargs="+", choices=scans.SUBJECTS, help="the kinds of subject to scan")
    parser.add_argument("--quick", action="store_true", help="quick scans in place of whole ones")
    parser.add_argument("--scale", type=float, default=1, help="of every job; 0.05 tries the benchmark out")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(f"{machine.description()}\n")
    print("| Work | Plomada | Beside | Ratio | Target | Of the best rate |\n" + "|---" * 6 + "|", flush=True)
    for part in asked.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for row in PARTS[part](Path(folder), asked):
                print(row, flush=True)
    return int(bool(disagreements))


sys.exit(main())

"""Finds out, once for each machine, whether oneDNN multiplies faster than torch's usual library."""

import os
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import torch
from platformdirs import user_cache_path

from plomada.core.atomic_write import write_whole
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError

# oneDNN keeps half a megabyte of machine code for each shape that it has seen, by default for 1,024.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "48")
os.environ.setdefault("LRU_CACHE_CAPACITY", "48")

_WIDTH = 768
# As in writing a few texts, and as in scoring many.
_ROWS = (32, 256)
_ROUNDS = 7


def remembered_in() -> Path:
    return user_cache_path("plomada", appauthor=False) / "matrix-library.txt"


@cache
def onednn_wins() -> bool:
    """Remembered, so that a close contest doesn't change a result's last digits from run to run."""
    machine = digest(platform.node(), torch.backends.cpu.get_cpu_capability(), str(torch.__version__))
    lines = {True: f"{machine} onednn\n".encode(), False: f"{machine} torch\n".encode()}
    file = remembered_in()
    with suppress(OSError):
        if (line := file.read_bytes()) in lines.values():
            return line == lines[True]
    wins = _try_both()
    with suppress(OSError, PlomadaError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, lines[wins])
    return wins


def _try_both() -> bool:
    # Its own numbers, so that the caller's random state stays as it is.
    made = {"generator": torch.Generator().manual_seed(0), "device": "cpu", "dtype": torch.float32}
    weight, *inputs = (torch.rand(rows, _WIDTH, **made) for rows in (_WIDTH, *_ROWS))
    try:
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, _ROWS[-1])
        ways: tuple[Callable[[Any], Any], ...] = (
            lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, None, "none", [], ""),
            lambda x: torch.nn.functional.linear(x, weight),
        )
        if not torch.allclose(*(way(inputs[0]) for way in ways), rtol=1e-5):
            return False
    except (AttributeError, RuntimeError):  # This torch was built without it.
        return False
    # In turns and at their best, since other work may slow any one round.
    rounds = [[_seconds(way, inputs) for way in ways] for _ in range(_ROUNDS)]
    onednn, usual = map(min, zip(*rounds, strict=True))
    # A draw goes to oneDNN, which also applies the activation on its way.
    return bool(onednn < 1.1 * usual)


def _seconds(way: Callable[[Any], Any], inputs: list[Any]) -> float:
    start = time.perf_counter()
    for each in inputs:
        way(each)
    return time.perf_counter() - start

"""Names the processor, and finds the best rate at which it multiplies matrices in full precision."""

import os
import platform
from functools import cache
from pathlib import Path

from benchmarks.speed.measuring import apart, timed


def description() -> str:
    name = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        facts = dict(
            map(str.strip, line.split(":", 1)) for line in info.read_text().splitlines() if ":" in line
        )
        name = f"{facts.get('model name', name)} (family {facts.get('cpu family', '?')})"
    rate, instructions = _measured()
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{os.cpu_count()} cores of {name}, {instructions}, at best {rate / 1e9:.0f} GFLOP/s; {system}"


def target(with_avx512: float, without: float) -> float:
    return with_avx512 if _measured()[1] == "AVX512" else without


def share(operations: float, seconds: float) -> float:
    return operations / seconds / _measured()[0]


@cache
def _measured() -> tuple[float, str]:
    return tuple(apart(best_rate).value)


def best_rate():
    import torch

    a, b, out = (torch.rand(1536, 1536) for _ in range(3))
    ways = [lambda: torch.mm(a, b, out=out), lambda: a.numpy() @ b.numpy()]
    if torch.backends.mkldnn.is_available():
        packed = torch.ops.mkldnn._reorder_linear_weight(b, len(a))
        ways.insert(0, lambda: torch.ops.mkldnn._linear_pointwise(a, packed, None, "none", [], ""))
    seconds = min(timed(way)[0] for way in ways for _ in range(20))
    return 2 * len(a) ** 3 / seconds, torch.backends.cpu.get_cpu_capability()


def timed_model(subject, work):
    """Its best seconds with nothing remembered, its result, and its dense layers' operations."""
    import torch

    def anew():
        subject._caches.clear()
        return work()

    class Counting(torch.overrides.TorchFunctionMode):
        operations = 0

        def __torch_function__(self, call, types, args=(), kwargs=None):
            result = call(*args, **(kwargs or {}))
            if call in (torch.nn.functional.linear, torch.ops.mkldnn._linear_pointwise):
                self.operations += 2 * result.numel() * args[0].shape[-1]
            return result

    with Counting() as counted:
        anew()
    return *best_of(anew), counted.operations


def best_of(work, rounds=3):
    """The least of its seconds, since other work on the machine only ever adds to them; and its result."""
    return min((timed(work) for _ in range(rounds)), key=lambda each: each[0])


def at_best_setting(ways, inputs, tried_on=0.25):
    """Each way is tried twice on part of the inputs. The fastest's name, seconds on all, and result."""
    some = inputs[: max(1, round(tried_on * len(inputs)))]
    name = min(ways, key=lambda name: best_of(lambda: ways[name](some), 2)[0])
    return name, *best_of(lambda: ways[name](inputs))

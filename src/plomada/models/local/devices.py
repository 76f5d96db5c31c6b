"""Chooses where models compute: on a GPU when there is one, unless the person says otherwise."""

import os
import re
import warnings
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

from plomada.core.context_variables import set_within
from plomada.core.errors import PlomadaError
from plomada.core.optional_libraries import require_library
from plomada.core.progress import advance

AUTO = "auto"
VARIABLE = "PLOMADA_DEVICE"

_NAME = re.compile(r"auto|cpu|mps|cuda(:(0|[1-9][0-9]?))?")
# Only CUDA's allocator has an exception of its own.
_OUT_OF_MEMORY = re.compile(
    "out of memory|can't allocate memory|not enough memory|ALLOC_FAILED|bad_alloc|Invalid buffer size"
)
_asked: ContextVar[str | None] = ContextVar("device", default=None)


def on_device(name: str | None) -> AbstractContextManager[None]:
    """Within this, models compute on that device. With no name, nothing changes."""
    return set_within(_asked, name or _asked.get())


def asked_device() -> str | None:
    return _asked.get()


def usual_device() -> str:
    given = os.environ.get(VARIABLE, "").strip()
    return checked_device_name(given, VARIABLE) if given else AUTO


def checked_device_name(given: object, where: str = "--device") -> str:
    """A name, or a `torch.device`, as we write it. Whether it is there is another matter."""
    if not _NAME.fullmatch(name := str(given).strip().lower()):
        raise PlomadaError("device-unknown", value=repr(given), where=where)
    return name


def resolve_device(name: str) -> str:
    """The device of this machine that the name stands for."""
    if name == "cpu":
        return name
    require_library("torch")
    import torch

    cards = _cards()
    found = (
        [card for card, runs in cards.items() if runs] + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    )
    device = {AUTO: found[0], "cuda": found[0] if found[0] in cards else "cuda:0"}.get(name, name)
    if device not in found:
        code = "device-unsupported" if device in cards else "device-missing"
        raise PlomadaError(code, device=name, found=", ".join(found), torch=torch.__version__)
    return device


def _cards() -> dict[str, bool]:
    """NVIDIA's cards, and whether this torch has code for each. It lists the others too, and then fails."""
    import torch

    count = torch.cuda.is_available() and torch.cuda.device_count()
    return {f"cuda:{number}": _has_code_for(number) for number in range(count)}


def _has_code_for(card: int) -> bool:
    """Machine code (`sm_86`) runs on later cards of its generation, and `compute_86` on all later ones."""
    import torch

    # torch's own complaint is many lines long, and ours follows.
    warnings.filterwarnings("ignore", r"(?s).*(CUDA capability|compute capability)", module="torch.cuda")
    try:
        built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
        own = tuple(torch.cuda.get_device_capability(card))
    except Exception:  # What can't be asked is tried.
        return True
    # A build for AMD's cards names them otherwise.
    return not built or any(
        own >= (int(major), int(minor)) and (kind == "compute" or own[0] == int(major))
        for kind, major, minor in built
    )


def move_to_device(model: Any, device: str, name: str) -> Any:
    """A model too large for a GPU that nobody chose stays on the processor."""
    target = resolve_device(device)
    if device == AUTO and target == "cpu" and _cards():
        advance("device-passed-over", name=name)
    try:
        return model.to(target)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    model.to("cpu")
    release_memory()
    if device != AUTO:
        raise PlomadaError("device-memory", name=name)
    advance("device-too-small", name=name)
    return model


def is_out_of_memory(error: Exception) -> bool:
    import torch

    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    return isinstance(error, RuntimeError) and bool(_OUT_OF_MEMORY.search(str(error)))


def release_memory() -> None:
    import torch

    if torch.cuda.is_available():
        torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()

"""Groups a model's inputs into batches, and shrinks the batches when they don't fit in memory."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError
from plomada.models.local.devices import is_out_of_memory, release_memory

Item = TypeVar("Item")
Answer = TypeVar("Answer")
# The token ids of one input.
Ids = tuple[int, ...]

TOKENS_AT_ONCE = 1024


def of_like_length(
    lengths: Sequence[int], tokens: int | None = None, spread: float = 1.1, most: int | None = None
) -> list[list[int]]:
    """Batch the places of inputs whose lengths are within a factor of `spread`, so that little is padding."""
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        last = batches[-1] if batches else []
        full = len(last) == most or (len(last) + 1) * lengths[place] > (tokens or TOKENS_AT_ONCE)
        if not last or full or lengths[place] > spread * lengths[last[0]]:
            batches.append([])
        batches[-1].append(place)
    return batches


def of_one_length(lengths: Sequence[int], most: Callable[[list[int]], int] | None = None) -> list[list[int]]:
    """The places of inputs that need no padding. `most` limits a batch, given the places of its length."""
    batches = []
    for length, same in groupby(sorted(range(len(lengths)), key=lengths.__getitem__), lengths.__getitem__):
        places = list(same)
        size = min(TOKENS_AT_ONCE // max(1, length), most(places) if most else len(places))
        batches += _split_evenly(places, -(-len(places) // max(1, size)))
    return batches


def padded(
    rows: Sequence[Sequence[int]], device: Any, filler: int = 0, left: bool = False
) -> tuple[Any, Any]:
    """The tokens and their attention mask."""
    import torch

    longest = max(map(len, rows))

    def filled(row: Sequence[int], value: int) -> list[int]:
        padding = [value] * (longest - len(row))
        return [*padding, *row] if left else [*row, *padding]

    ids, mask = [filled(row, filler) for row in rows], [filled([1] * len(row), 0) for row in rows]
    return torch.tensor(ids, dtype=torch.long, device=device), torch.tensor(mask, device=device)


class BatchShrinker:
    """Halves its batches whenever memory runs out, and keeps them that small from then on."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._parts = 1

    def answers(self, work: Callable[[list[Item]], Sequence[Answer]], batch: Sequence[Item]) -> list[Answer]:
        import torch

        answers: list[Answer] = []
        while len(answers) < len(batch):
            some = list(batch[len(answers) :][: -(-len(batch) // self._parts)])
            try:
                with torch.inference_mode():
                    answers += work(some)
                continue
            except Exception as error:
                if not is_out_of_memory(error):
                    raise
                if len(some) == 1:
                    raise PlomadaError("device-memory", name=self._name) from error
            # Only here, with the exception gone, are the failed batch's tensors free.
            release_memory()
            self._parts *= 2
        return answers


def _split_evenly(places: list[int], parts: int) -> list[list[int]]:
    """In equal parts: a last batch of two or three would waste a pass over the weights."""
    return [places[len(places) * part // parts : len(places) * (part + 1) // parts] for part in range(parts)]

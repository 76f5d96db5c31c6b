"""Groups a model's inputs into batches, and shrinks the batches when they don't fit in memory."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from os.path import commonprefix
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError
from plomada.models.local.devices import is_out_of_memory, release_memory
from plomada.store.workers import batched_by_size

Item = TypeVar("Item")
Answer = TypeVar("Answer")
# The token ids of one input.
Ids = tuple[int, ...]
# A row of a batch, and a position in it.
Place = tuple[int, int]

# For a model as wide as BERT. More would gain little, and keep others waiting for a shared model.
TOKENS_AT_ONCE = 1024
_USUAL_WIDTH = 768


def distinct(items: Sequence[Item]) -> tuple[list[Item], list[int]]:
    """Each item once, in order, and the place among those of every item."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), [places[item] for item in items]


def tokens_at_once(width: int) -> int:
    """A narrow model does so little for each token that it needs more of them to be kept busy."""
    return TOKENS_AT_ONCE if width >= _USUAL_WIDTH else TOKENS_AT_ONCE * 3 // 2


def by_length(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Batch the places of inputs, the shortest first."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return batched_by_size(order, lengths.__getitem__, tokens)


def by_padded_length(lengths: Sequence[int], tokens: int, most_rows: int) -> list[list[int]]:
    """The same, where every row of a batch takes the room of its longest."""
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or len(batches[-1]) >= min(most_rows, tokens // max(1, lengths[place])):
            batches.append([])
        batches[-1].append(place)
    return batches


def by_start(rows: Sequence[Ids], tokens: int) -> list[list[int]]:
    """Batch the places of inputs that start alike. A shared token is only looked up, so counts little."""
    sizes = {row: len(rows[row]) - shared * 7 // 8 for row, shared in by_shared_start(rows)}
    return batched_by_size(sizes, sizes.__getitem__, tokens)


def by_shared_start(rows: Sequence[Ids]) -> Iterator[tuple[int, int]]:
    """The rows' places in sorted order, each with how many tokens it shares with the one before."""
    last: Ids = ()
    for row in sorted(range(len(rows)), key=rows.__getitem__):
        yield row, len(commonprefix([last, last := rows[row]]))  # noqa: RUF071


def of_one_length(
    lengths: Sequence[int], most: Callable[[list[int]], int] | None = None, tokens: int | None = None
) -> list[list[int]]:
    """The places of inputs that need no padding. `most` limits a batch, given the places of its length."""
    batches = []
    for length, same in groupby(sorted(range(len(lengths)), key=lengths.__getitem__), lengths.__getitem__):
        places = list(same)
        size = min((tokens or TOKENS_AT_ONCE) // max(1, length), most(places) if most else len(places))
        batches += _split_evenly(places, -(-len(places) // max(1, size)))
    return batches


def padded(rows: Sequence[Sequence[int]], device: Any, filler: int = 0) -> tuple[Any, Any]:
    """The tokens and their attention mask."""
    import torch

    longest = max(map(len, rows))
    ids = [[*row, *[filler] * (longest - len(row))] for row in rows]
    mask = [[1] * len(row) + [0] * (longest - len(row)) for row in rows]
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

"""The plain path: transformers' own pass, for any architecture, over rows of one length at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import torch

from plomada.models.local.batching import Ids, Place, distinct, of_one_length

# Some of the places asked about, by their numbers; the line of each; and those lines of logits.
Logits = tuple[list[int], list[int], Any]

_LOGITS_AT_ONCE = 40_000_000


def output(model: Any, rows: Sequence[Ids], segments: Sequence[Ids] | None = None, **options: Any) -> Any:
    ids = torch.tensor(rows, device=model.device)
    if segments:
        options["token_type_ids"] = torch.tensor(segments, device=model.device)
    if getattr(model.config.get_text_config(), "use_cache", False):
        options["use_cache"] = False
    return model(input_ids=ids, attention_mask=torch.ones_like(ids), **options)


def states(model: Any, rows: Sequence[Ids], depth: float) -> Iterator[tuple[list[int], Any]]:
    for batch in of_one_length(list(map(len, rows))):
        found = output(model, [rows[place] for place in batch], output_hidden_states=depth < 1)
        layers = found.hidden_states if depth < 1 else [found.last_hidden_state]
        yield batch, layers[round(depth * (len(layers) - 1))].float()


def text_logits(model: Any, rows: Sequence[Ids], segments: Sequence[Ids] | None) -> list[list[float]]:
    # A decoder that has no padding token refuses a batch.
    alone = getattr(model.config.get_text_config(), "pad_token_id", None) is None
    logits: dict[int, list[float]] = {}
    for batch in of_one_length(list(map(len, rows)), (lambda _: 1) if alone else None):
        found = output(model, [rows[row] for row in batch], segments and [segments[row] for row in batch])
        logits |= zip(batch, found.logits.float().tolist(), strict=True)
    return [logits[row] for row in range(len(rows))]


def token_logits(model: Any, rows: Sequence[Ids], places: Sequence[Place], width: int) -> Iterator[Logits]:
    """`width` is how many logits a token has."""
    of_row, lengths = defaultdict(list), list(map(len, rows))
    for number, (row, _) in enumerate(places):
        of_row[row].append(number)
    for batch in of_one_length(lengths, lambda same: _LOGITS_AT_ONCE // (width * lengths[same[0]])):
        read = [(line, places[number][1]) for line, row in enumerate(batch) for number in of_row[row]]
        once, lines = distinct(read)
        if asked := [number for row in batch for number in of_row[row]]:
            logits = _only_at(model, [rows[row] for row in batch], once)
            yield asked, lines, logits


def _only_at(model: Any, rows: Sequence[Ids], places: Sequence[Place]) -> Any:
    """The last product, which is as wide as the vocabulary, runs only at these places."""
    at, narrowed = tuple(torch.tensor(places, device=model.device).T), []

    def narrow(_: Any, given: tuple[Any, ...]) -> Any:
        if len(given) == 1 and given[0].shape[:-1] == (len(rows), len(rows[0])):
            narrowed.append(True)
            return given[0][at][None]
        return None

    last = model.get_output_embeddings()
    with last.register_forward_pre_hook(narrow) if last is not None else nullcontext():
        logits = output(model, rows).logits
    return (logits[0] if narrowed else logits[at]).float()

"""Reads a model's vector for a word in its sentence, and its odds between two words in a blank."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Ids
from plomada.models.local.encoder import TextEncoder
from plomada.models.local.encoder_network import Network
from plomada.models.local.language_model import MaskedModel
from plomada.models.local.token_logprobs import TokenLogprobs

Span = tuple[int, int]


def log_odds(model: MaskedModel, blanks: Sequence[tuple[str, tuple[str, str], str]]) -> list[float | None]:
    """For (text before, two words, text after): how much likelier the first word is, in natural logs.

    None where the text is too long, or the words are not one token each.
    """
    asked = {}
    for number, (before, words, after) in enumerate(blanks):
        first, second = model._tokens([before + word + after for word in words])
        if first.fits and len(first.ids) == len(second.ids):
            places = [p for p, (a, b) in enumerate(zip(first.ids, second.ids, strict=True)) if a != b]
            if len(places) == 1:
                asked[number] = (first.ids, places[0], second.ids[places[0]])
    odds = model._read_at(TokenLogprobs.log_odds, list(asked.values()), "mention-resolving") if asked else []
    return list(map(dict(zip(asked, odds, strict=True)).get, range(len(blanks))))


def span_vectors(
    encoder: TextEncoder, texts: Sequence[tuple[str, Sequence[Span]]], depth: float = 1.0
) -> list[NDArray[np.float32]]:
    """A unit vector for each span of each text, from the layer at that share of the model's depth.

    A span beyond what the model can read gets zeros.
    """
    with encoder._using(Network.load) as network:
        options = {"return_offsets_mapping": True, "split_special_tokens": True, "truncation": True}
        encoded = network.tokenizer([text for text, _ in texts], max_length=network.longest, **options)
        rows = list(map(tuple, encoded["input_ids"]))
        batches = network.engine.batches(rows)
    items = list(zip(rows, encoded["offset_mapping"], (spans for _, spans in texts), strict=True))
    work = Work(Network.load, partial(_span_vectors, depth), items, batches)
    return encoder._run_all(work, encoder._reporting("mention-aligning", len(items)))


def _span_vectors(
    depth: float, network: Network, batch: list[tuple[Ids, list[Span], Sequence[Span]]]
) -> list[NDArray[np.float32]]:
    vectors = {}
    for rows, layer in network.engine.states([ids for ids, _, _ in batch], depth):
        for row, states in zip(rows, layer.cpu().numpy(), strict=True):
            _, offsets, spans = batch[row]
            starts, ends = np.array(offsets).T
            inside = np.array([(starts < end) & (ends > start) for start, end in spans], np.float32)
            sums = inside.reshape(-1, len(states)) @ states
            vectors[row] = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    return [vectors[row] for row in range(len(batch))]

"""Draws a model's next tokens from its whole distribution. Importing this module imports torch."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers

from plomada.models.local.batch_runner import report_partway
from plomada.models.local.batching import Ids, of_one_length, padded
from plomada.models.local.engine.passes import Engine, Writer

_LEVELS = 3
_TOKEN_SETTINGS = ("bos_token_id", "decoder_start_token_id", "forced_bos_token_id")


class TokenSampler:
    """Draws next tokens. Each row has its own random numbers, so its text doesn't depend on its batch."""

    def __init__(
        self, seeds: Sequence[int], steps: int, temperature: float, ends: Sequence[int], device: Any
    ) -> None:
        self.steps, self.ends, self._temperature = steps, list(ends), temperature
        # NumPy's, so that they are the same on every device.
        drawn = np.array([np.random.default_rng(seed).random((steps, _LEVELS)) for seed in seeds])
        # In (0, 1], so that a search never lands on a token with no weight. Apple's GPU has no doubles.
        self._shares = torch.from_numpy((1 - drawn).astype(np.float32)).to(device)

    def tokens(self, logits: Any, step: int, rows: list[int]) -> Any:
        """By the inverse of the cumulative distribution: of blocks of tokens, and then within the block.

        In a single search, the rounding that differs between batches would often tip it to a rare neighbour.
        """
        report_partway(step / self.steps)
        if self._temperature == 0:
            # NumPy's is three times as fast on a processor.
            return (
                torch.from_numpy(logits.float().numpy().argmax(axis=1))
                if logits.is_cpu
                else logits.argmax(dim=1)
            )
        count, size = logits.shape
        ways = math.ceil(size ** (1 / _LEVELS))
        weights = torch.nn.functional.pad(logits.float(), (0, ways**_LEVELS - size), value=-math.inf)
        weights.sub_(weights.amax(dim=1, keepdim=True)).div_(max(self._temperature, 1e-30)).exp_()
        tokens, each_row = 0, torch.arange(count, device=weights.device)
        for shares in self._shares[rows, step].T:
            blocks = weights.view(count, ways, -1)
            cumulative = blocks.sum(dim=2).cumsum(dim=1)
            chosen = torch.searchsorted(cumulative, shares[:, None] * cumulative[:, -1:])[:, 0]
            weights, tokens = blocks[each_row, chosen], tokens * ways + chosen
        return tokens


def write(engine: Engine, prompts: Sequence[Ids], sampler: TokenSampler) -> list[list[int]]:
    """Each prompt's new tokens. Any that follow its first end mean nothing."""
    if stack := engine.fast_writer(max(map(len, prompts)) + sampler.steps):
        return _fast(engine, stack, prompts, sampler)
    written: dict[int, list[int]] = {}
    # Only an encoder is sure to ignore padding.
    together, lengths = engine.model.config.is_encoder_decoder, list(map(len, prompts))
    for rows in [list(range(len(prompts)))] if together else of_one_length(lengths, tokens=sum(lengths)):
        written |= zip(rows, _plain(engine.model, [prompts[row] for row in rows], sampler, rows), strict=True)
    return [written[row] for row in range(len(prompts))]


def _fast(engine: Engine, stack: Writer, prompts: Sequence[Ids], sampler: TokenSampler) -> list[list[int]]:
    written: list[list[int]] = [[] for _ in prompts]
    cache: Any
    states, lines, cache = stack.start(prompts, sampler.steps)
    logits, rows = engine.head(states)[lines], list(range(len(prompts)))
    for step in range(sampler.steps):
        tokens = sampler.tokens(logits, step, rows).tolist()
        for row, token in zip(rows, tokens, strict=True):
            written[row].append(token)
        going = still_going([token not in sampler.ends for token in tokens])
        if step + 1 == sampler.steps or not going:
            break
        if len(going) < len(rows):
            cache.keep(going)
            rows, tokens = [rows[place] for place in going], [tokens[place] for place in going]
        logits = engine.head(stack.step(tokens, cache))
    return written


def still_going(goes_on: list[bool]) -> list[int]:
    """Their places. The last ones take those of rows that have ended, so that few have to move."""
    last = (place for place in reversed(range(len(goes_on))) if goes_on[place])
    return [place if goes_on[place] else next(last) for place in range(sum(goes_on))]


def _distinct(model: Any, prompts: Sequence[Ids]) -> tuple[list[Ids], Any]:
    """Each prompt once, and the place among those of every row's."""
    places = {prompt: place for place, prompt in enumerate(dict.fromkeys(prompts))}
    return list(places), torch.tensor([places[prompt] for prompt in prompts], device=model.device)


def _plain(model: Any, prompts: Sequence[Ids], sampler: TokenSampler, rows: list[int]) -> list[list[int]]:
    """Any architecture, through transformers' own loop. A causal model's prompts must be equally long."""
    ids, mask = padded(prompts, model.device)
    given, start = {"input_ids": ids, "attention_mask": mask}, ids.shape[1]

    def choose(so_far: Any, logits: Any) -> Any:
        tokens = sampler.tokens(logits, so_far.shape[1] - start, rows)
        return torch.full_like(logits, -torch.inf).scatter_(1, tokens.unsqueeze(1), 0)

    with _without_publisher_settings(model, sampler.ends):
        if model.config.is_encoder_decoder:
            distinct, of_row = _distinct(model, prompts)
            once, once_mask = padded(distinct, model.device)
            states = model.get_encoder()(input_ids=once, attention_mask=once_mask).last_hidden_state
            given["encoder_outputs"] = transformers.modeling_outputs.BaseModelOutput(states[of_row])
            start = 1
        chooser = transformers.LogitsProcessorList([choose])
        written = model.generate(**given, max_new_tokens=sampler.steps, logits_processor=chooser)
    return list(written[:, start:].tolist())


@contextmanager
def _without_publisher_settings(model: Any, ends: list[int]) -> Iterator[None]:
    """A publisher's top-k, beams or repetition penalty would silently change the distribution."""
    published = model.generation_config
    kept = {name: getattr(published, name, None) for name in _TOKEN_SETTINGS}
    model.generation_config = transformers.GenerationConfig(
        do_sample=False, eos_token_id=ends or None, pad_token_id=ends[0] if ends else None, **kept
    )
    try:
        yield
    finally:
        model.generation_config = published

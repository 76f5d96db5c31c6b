"""Draws a model's next tokens from its whole distribution. Importing this module imports torch."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers

from plomada.models.local.batch_runner import report_partway
from plomada.models.local.batching import Ids, distinct, of_one_length, padded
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

    def tokens(self, logits: Any, step: int, rows: list[int], lines: list[int]) -> list[int]:
        """By the inverse of the cumulative distribution: of blocks of tokens, and then within the block.

        In a single search, the rounding that differs between batches would often tip it to a rare neighbour.
        Each of the `rows` draws from one of the `lines` of logits, which are overwritten.
        """
        report_partway(step / self.steps)
        if self._temperature == 0:
            # NumPy's is three times as fast on a processor.
            best = (logits.float().numpy() if logits.is_cpu else logits).argmax(1)
            return list(best[lines].tolist())
        weights = logits.float()
        weights.sub_(weights.amax(dim=1, keepdim=True)).div_(max(self._temperature, 1e-30)).exp_()
        ways = math.ceil(weights.shape[1] ** (1 / _LEVELS))
        tokens: Any = 0
        own = torch.tensor(lines, device=weights.device)
        for level, shares in enumerate(self._shares[rows, step].T, 1):
            size, length = ways ** (_LEVELS - level), weights.shape[1]
            # The last block may be short.
            whole, rest = weights.split([length - length % size, length % size], dim=1)
            sums = whole.view(len(weights), length // size, size).sum(dim=2), rest.sum(dim=1, keepdim=True)
            cumulative = torch.cat(sums, dim=1).cumsum(dim=1)[own]
            chosen = torch.searchsorted(cumulative, shares[:, None] * cumulative[:, -1:])
            within = chosen * size + torch.arange(size, device=weights.device)
            weights = weights[own[:, None], within.clamp(max=length - 1)] * (within < length)
            tokens, own = tokens * ways + chosen[:, 0], torch.arange(len(rows), device=own.device)
        return list(tokens.tolist())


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
    """Rows that have the same text so far share a line of the cache, and those that end leave it."""
    written: list[list[int]] = [[] for _ in prompts]
    rows, (once, lines) = list(range(len(prompts))), distinct(prompts)
    cache: Any
    states, cache = stack.start(once, sampler.steps, len(prompts))
    for step in range(sampler.steps):
        going = {}
        tokens = sampler.tokens(engine.head(states), step, rows, lines)
        for row, line, token in zip(rows, lines, tokens, strict=True):
            written[row].append(token)
            if token not in sampler.ends:
                going[row] = (line, token)
        if step + 1 == sampler.steps or not going:
            break
        line_of = {branch: line for line, branch in enumerate(seated(going.values()))}
        cache.keep([line for line, _ in line_of])
        states = stack.step([token for _, token in line_of], cache)
        rows, lines = list(going), [line_of[branch] for branch in going.values()]
    return written


def seated(branches: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Each (line, token) once, and where possible on the line that it continues, so that few are copied."""
    once = dict.fromkeys(branches)
    staying = {line: (line, token) for line, token in once if line < len(once)}
    moving = (branch for branch in once if staying.get(branch[0]) != branch)
    return [staying.get(line) or next(moving) for line in range(len(once))]


def _plain(model: Any, prompts: Sequence[Ids], sampler: TokenSampler, rows: list[int]) -> list[list[int]]:
    """Any architecture, through transformers' own loop. A causal model's prompts must be equally long."""
    ids, mask = padded(prompts, model.device)
    given, start = {"input_ids": ids, "attention_mask": mask}, ids.shape[1]

    def choose(so_far: Any, logits: Any) -> Any:
        tokens = sampler.tokens(logits, so_far.shape[1] - start, rows, list(range(len(rows))))
        return torch.full_like(logits, -torch.inf).scatter_(1, ids.new_tensor(tokens).unsqueeze(1), 0)

    with _without_publisher_settings(model, sampler.ends):
        if model.config.is_encoder_decoder:
            read, of_row = distinct(prompts)
            once, once_mask = padded(read, model.device)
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

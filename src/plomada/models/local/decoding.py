"""Draws a model's next tokens from its whole distribution. Importing this module imports torch."""

import inspect
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers

from plomada.models.local.batch_runner import report_partway
from plomada.models.local.batching import Ids, padded
from plomada.models.local.speedups import fast_matmul, preallocate_cache

# They take padding on the left with explicit positions, and keep a cache that can be copied by row.
FAST = frozenset({"gpt2", "gpt_neox", "llama", "mistral", "phi3", "qwen2", "qwen3"})
_LEVELS = 3
_STILL_GOING = 0.9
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

    def tokens(self, logits: Any, step: int, rows: Any = slice(None)) -> Any:
        """By the inverse of the cumulative distribution: of blocks of tokens, and then within the block.

        In a single search, the rounding that differs between batches would often tip it to a rare neighbour.
        """
        report_partway(step / self.steps)
        if self._temperature == 0:
            return logits.argmax(dim=1)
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


def is_fast(model: Any) -> bool:
    return model.config.model_type in FAST


def _distinct(model: Any, prompts: Sequence[Ids]) -> tuple[list[Ids], Any]:
    """Each prompt once, and the place among those of every row's."""
    places = {prompt: place for place, prompt in enumerate(dict.fromkeys(prompts))}
    return list(places), torch.tensor([places[prompt] for prompt in prompts], device=model.device)


def read_prompts(model: Any, prompts: Sequence[Ids]) -> tuple[Any, Any, Any]:
    """Every row's next logits, cache and mask, from one pass over each distinct prompt."""
    distinct, of_row = _distinct(model, prompts)
    ids, mask = padded(distinct, model.device, left=True)
    cache = transformers.DynamicCache(config=model.config)
    logits = _read(model, ids, mask, cache)[:, -1]
    cache.reorder_cache(of_row)
    return logits[of_row], cache, mask[of_row]


def _read(model: Any, ids: Any, mask: Any, cache: Any, last: int = 1) -> Any:
    """The logits after the `last` of `ids`, which join the cache. `mask` covers both."""
    positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -ids.shape[1] :]
    # Its name changed within transformers 5.
    name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
    given = {"input_ids": ids, "attention_mask": mask, "position_ids": positions, name: cache}
    with fast_matmul(model):
        return model(**given, use_cache=True, logits_to_keep=last).logits


def fast(model: Any, prompts: Sequence[Ids], sampler: TokenSampler) -> list[list[int]]:
    """Rows that have ended leave the batch, once there are enough to be worth copying the rest."""
    written: list[list[int]] = [[] for _ in prompts]
    with torch.inference_mode():
        logits, cache, mask = read_prompts(model, prompts)
        rows = torch.arange(len(prompts), device=model.device)
        ends = torch.tensor(sampler.ends, dtype=torch.long, device=model.device)
        ended = torch.zeros(len(prompts), dtype=torch.bool, device=model.device)
        preallocate_cache(cache, sampler.steps)
        for step in range(sampler.steps):
            tokens = sampler.tokens(logits, step, rows)
            for row, token in zip(rows.tolist(), tokens.tolist(), strict=True):
                written[row].append(token)
            ended |= torch.isin(tokens, ends)
            going = (~ended).nonzero()[:, 0]
            if step + 1 == sampler.steps or not len(going):
                break
            if len(going) <= _STILL_GOING * len(rows):
                cache.reorder_cache(going)
                rows, tokens, mask, ended = rows[going], tokens[going], mask[going], ended[going]
            mask = torch.cat([mask, mask[:, -1:]], dim=1)
            logits = _read(model, tokens.unsqueeze(1), mask, cache)[:, -1]
    return written


def plain(model: Any, prompts: Sequence[Ids], sampler: TokenSampler) -> list[list[int]]:
    """Any architecture, through transformers' own loop. A causal model's prompts must be equally long."""
    ids, mask = padded(prompts, model.device)
    given, start = {"input_ids": ids, "attention_mask": mask}, ids.shape[1]

    def choose(so_far: Any, logits: Any) -> Any:
        tokens = sampler.tokens(logits, so_far.shape[1] - start)
        return torch.full_like(logits, -torch.inf).scatter_(1, tokens.unsqueeze(1), 0)

    with torch.inference_mode(), _without_publisher_settings(model, sampler.ends):
        if model.config.is_encoder_decoder:
            distinct, of_row = _distinct(model, prompts)
            once, once_mask = padded(distinct, model.device)
            states = model.get_encoder()(input_ids=once, attention_mask=once_mask).last_hidden_state
            given["encoder_outputs"] = transformers.modeling_outputs.BaseModelOutput(states[of_row])
            start = 1
        chooser = transformers.LogitsProcessorList([choose])
        written = model.generate(**given, max_new_tokens=sampler.steps, logits_processor=chooser)
    return list(written[:, start:].tolist())


def likelihoods(model: Any, prompts: Sequence[Ids], endings: Sequence[Ids]) -> list[float]:
    """The natural log of each ending's chance after its prompt."""
    ids, own = padded(endings, model.device)
    with torch.inference_mode():
        if is_fast(model):
            first, cache, mask = read_prompts(model, prompts)
            logits = first.unsqueeze(1)
            if rest := ids.shape[1] - 1:
                mask = torch.cat([mask, own[:, :-1]], dim=1)
                logits = torch.cat([logits, _read(model, ids[:, :-1], mask, cache, rest)], dim=1)
        else:
            wholes = ([*prompt, *row[:-1]] for prompt, row in zip(prompts, ids.tolist(), strict=True))
            inputs = (torch.tensor([whole], device=model.device) for whole in wholes)
            logits = torch.cat([model(input_ids=each).logits[:, -ids.shape[1] :].clone() for each in inputs])
        logs = logits.float().log_softmax(dim=2).gather(2, ids.unsqueeze(2))[:, :, 0]
    return list(logs.masked_fill(own == 0, 0).sum(dim=1).tolist())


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

"""The fast path for T5's family, which reads one text and writes another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch

from plomada.models.local.batching import Ids
from plomada.models.local.engine.attention import KeyValueCache, Rows
from plomada.models.local.engine.dense import ACTIVATIONS, dense


@dataclass
class _Caches:
    """Of the text that was read, and of what has been written."""

    read: KeyValueCache
    written: KeyValueCache

    def keep(self, rows: list[int]) -> None:
        self.read.keep(rows)
        self.written.keep(rows)


class T5Writer:
    """Starts and steps as a `Decoder` does."""

    longest = math.inf

    def __init__(self, model: Any) -> None:
        self._model, self._config = model, model.config
        self._activation = ACTIVATIONS[model.config.dense_act_fn]
        scaled = getattr(model.config, "scale_decoder_outputs", model.config.tie_word_embeddings)
        self._scale = model.config.d_model**-0.5 if scaled and model.config.model_type == "t5" else 1

    def start(self, prompts: Sequence[Ids], steps: int, most_rows: int) -> tuple[Any, _Caches]:
        layout, room = Rows(prompts), (most_rows, self._model.device)
        states = self._encoded(prompts, layout)
        paths = [layout.lines([(row, place) for place in range(len(ids))]) for row, ids in enumerate(prompts)]
        caches = _Caches(KeyValueCache(paths, 0, *room), KeyValueCache([[] for _ in prompts], steps, *room))
        for block in self._model.decoder.block:
            key, value = self._in_heads(block.layer[1].EncDecAttention, "kv", states)
            caches.read.add_layer(key, value)
            caches.written.add_layer(key, value)
        first = [self._model.generation_config.decoder_start_token_id] * len(prompts)
        return self.step(first, caches), caches

    def step(self, tokens: list[int], caches: _Caches) -> Any:
        decoder = self._model.decoder
        x = decoder.embed_tokens(torch.tensor(tokens, device=self._model.device))
        caches.written.advance()
        positions = torch.arange(caches.written.filled, device=x.device)
        bias = _position_bias(decoder, positions[None] - positions[-1])
        for number, block in enumerate(decoder.block):
            own, across, feed = block.layer
            query, key, value = self._in_heads(own.SelfAttention, "qkv", own.layer_norm(x))
            x = dense(own.SelfAttention.o, caches.written.attend(number, query, key, value, 1, bias)).add_(x)
            [query] = self._in_heads(across.EncDecAttention, "q", across.layer_norm(x))
            x = dense(across.EncDecAttention.o, caches.read.look_up(number, query, 1)).add_(x)
            x = self._fed_forward(feed, x)
        return decoder.final_layer_norm(x).mul_(self._scale)

    def _encoded(self, rows: Sequence[Ids], layout: Rows) -> Any:
        encoder = self._model.encoder
        x = encoder.embed_tokens(torch.tensor(list(chain(*rows)), device=self._model.device))
        positions = torch.arange(max(map(len, rows)), device=x.device)
        bias = _position_bias(encoder, positions[None] - positions[:, None])
        for block in encoder.block:
            own, feed = block.layer
            query, key, value = self._in_heads(own.SelfAttention, "qkv", own.layer_norm(x))
            x = self._fed_forward(
                feed, dense(own.SelfAttention.o, layout.attend(query, key, value, 1, bias)).add_(x)
            )
        return encoder.final_layer_norm(x)

    def _in_heads(self, attention: Any, parts: str, x: Any) -> Any:
        return [dense(getattr(attention, part), x).unflatten(1, (-1, self._config.d_kv)) for part in parts]

    def _fed_forward(self, feed: Any, x: Any) -> Any:
        layers, normed = feed.DenseReluDense, feed.layer_norm(x)
        if self._config.is_gated_act:
            inner = dense(layers.wi_0, normed, self._activation).mul_(dense(layers.wi_1, normed))
        else:
            inner = dense(layers.wi, normed, self._activation)
        return dense(layers.wo, inner).add_(x)


def _position_bias(half: Any, distances: Any) -> Any:
    """(1, heads, queries, keys). The first layer's serves them all."""
    first = half.block[0].layer[0].SelfAttention
    sizes = first.relative_attention_num_buckets, first.relative_attention_max_distance
    buckets = first._relative_position_bucket(distances, not first.is_decoder, *sizes)
    return first.relative_attention_bias(buckets).permute(2, 0, 1)[None].contiguous()

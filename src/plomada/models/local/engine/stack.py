"""The fast path: runs the layers of a model of a known family, on a column of tokens with no padding."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import torch

from plomada.models.local.batching import Ids, Place, distinct
from plomada.models.local.engine.attention import KeyValueCache, PrefixTree, Rows
from plomada.models.local.engine.dense import ACTIVATIONS, dense
from plomada.models.local.engine.families import FAMILIES, Family

# Of a layer's number, queries, keys, values and scale.
Attend = Callable[[int, Any, Any, Any, float], Any]


@dataclass(frozen=True)
class _Layer:
    attention: Any
    attention_in: list[Any]
    attention_out: Any
    feed_in: list[Any]
    feed_out: Any
    norms: list[Any]

    @classmethod
    def of(cls, layer: Any, family: Family) -> "_Layer":
        def parts(paths: str) -> list[Any]:
            return [layer.get_submodule(path) for path in paths.split()]

        return cls(
            layer.get_submodule(family.attention_in.split()[0].rpartition(".")[0]),
            parts(family.attention_in),
            layer.get_submodule(family.attention_out),
            parts(family.feed_in),
            layer.get_submodule(family.feed_out),
            parts(family.norms),
        )


class Stack:
    """Holds the model's own modules, and no copy of their weights."""

    def __init__(self, model: Any) -> None:
        self._base, self._config = model.base_model, model.config
        self._family = family = FAMILIES[model.config.model_type]
        self._layers = [_Layer.of(layer, family) for layer in self._base.get_submodule(family.layers)]
        self._activation = ACTIVATIONS[getattr(model.config, family.activation)]
        self._heads = heads = model.config.num_attention_heads
        self._head_size = getattr(model.config, "head_dim", None) or model.config.hidden_size // heads
        self.longest: float = math.inf

    @staticmethod
    def of(model: Any) -> "Stack":
        return (Decoder if FAMILIES[model.config.model_type].last_norm else Encoder)(model)

    def read(
        self,
        rows: Sequence[Ids],
        places: Sequence[Place] | None = None,
        segments: Sequence[Ids] | None = None,
        depth: float = 1,
    ) -> tuple[Any, list[int]]:
        """States after that share of the layers, and the line of each place's, or else of every token's."""
        raise NotImplementedError

    def _tensor(self, numbers: Any) -> Any:
        return torch.as_tensor(numbers, dtype=torch.long, device=self._base.device)

    def _in_heads(self, x: Any) -> Any:
        return x.unflatten(1, (-1, self._head_size))

    def _fed_forward(self, layer: _Layer, x: Any) -> Any:
        if self._config.model_type == "phi3":
            gate, inner = dense(layer.feed_in[0], x).chunk(2, dim=1)
            inner = self._activation.apply(gate).mul_(inner)
        else:
            inner = dense(layer.feed_in[0], x, self._activation)
            for gated in layer.feed_in[1:]:
                inner.mul_(dense(gated, x))
        return dense(layer.feed_out, inner)


class Encoder(Stack):
    def read(
        self,
        rows: Sequence[Ids],
        places: Sequence[Place] | None = None,
        segments: Sequence[Ids] | None = None,
        depth: float = 1,
    ) -> tuple[Any, list[int]]:
        layout, layers = Rows(rows), self._layers[: round(depth * len(self._layers))]
        x, spread = self._embedded(rows, segments)
        wanted, lines = distinct(list(range(len(spread))) if places is None else layout.lines(places))
        read = self._tensor(wanted)
        if not layers:
            return x[spread[read]], lines
        one_each = [row for row, _ in dict.fromkeys(places or ())] == list(range(len(rows)))
        for number, layer in enumerate(layers):
            # Past the last attention, a token that isn't read matters to none that is.
            narrows = places is not None and number + 1 == len(layers)
            asks_few = narrows and one_each and number > 0
            inputs = (x[read] if asks_few else x, x, x)
            parts = [dense(*each) for each in zip(layer.attention_in, inputs, strict=True)]
            if number == 0:
                x, *parts = (each.index_select(0, spread) for each in (x, *parts))
            query, key, value = map(self._in_heads, parts)
            mixed = layout.attend(query, key, value, self._head_size**-0.5)
            if narrows:
                x, mixed = x[read], mixed if asks_few else mixed[read]
            x = layer.norms[0](dense(layer.attention_out, mixed).add_(x))
            # The widest step comes next.
            del inputs, parts, query, key, value, mixed
            x = layer.norms[1](self._fed_forward(layer, x).add_(x))
        return x, lines

    def _embedded(self, rows: Sequence[Ids], segments: Sequence[Ids] | None) -> tuple[Any, Any]:
        """Until the first attention, a token at a position is the same in every row, and is computed once."""
        embeddings, lengths = self._base.embeddings, list(map(len, rows))
        ids = np.fromiter(chain(*rows), np.int64)
        # RoBERTa's family counts positions from past its padding's, and skips any padding.
        padding = getattr(embeddings, "padding_idx", None)
        counted = ids != (-1 if padding is None else padding)
        counts = np.concatenate([[0], counted.cumsum()])
        before = np.repeat(counts[np.cumsum(lengths) - lengths], lengths)
        given = {"input_ids": ids}
        given["position_ids"] = (counts[1:] - before) * counted + (-1 if padding is None else padding)
        if segments and hasattr(embeddings, "token_type_embeddings"):
            given["token_type_ids"] = np.fromiter(chain(*segments), np.int64)
        keys = np.ravel_multi_index(tuple(given.values()), [each.max() + 1 for each in given.values()])
        _, first, spread = np.unique(keys, return_index=True, return_inverse=True)
        x = embeddings(**{name: self._tensor(each[None, first]) for name, each in given.items()})[0]
        widen = getattr(self._base, "embeddings_project", None)
        return widen(x) if widen else x, self._tensor(spread)


class Decoder(Stack):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        # Past these lengths, a token no longer sees all before it, or positions are turned another way.
        rope = getattr(self._config, "rope_parameters", None) or {}
        limits = [getattr(self._config, "sliding_window", None)]
        if rope.get("rope_type") in ("dynamic", "longrope"):
            limits += [rope.get("original_max_position_embeddings"), self._config.max_position_embeddings]
        self.longest = min(filter(None, limits), default=math.inf)

    def read(
        self,
        rows: Sequence[Ids],
        places: Sequence[Place] | None = None,
        segments: Sequence[Ids] | None = None,
        depth: float = 1,
    ) -> tuple[Any, list[int]]:
        tree = PrefixTree(rows, self._base.device)
        wanted, lines = distinct(list(chain(*tree.paths)) if places is None else tree.lines(places))
        return self._through(
            tree.ids, tree.positions, lambda _, *given: tree.attend(*given), wanted, depth
        ), lines

    def start(self, prompts: Sequence[Ids], steps: int, most_rows: int) -> tuple[Any, KeyValueCache]:
        """The state at each prompt's end, and a cache from which to go on for so many steps."""
        tree = PrefixTree(prompts, self._base.device)
        cache = KeyValueCache(tree.paths, steps, most_rows, self._base.device)
        ends = [path[-1] for path in tree.paths]
        return self._through(tree.ids, tree.positions, partial(_caching, tree, cache), ends), cache

    def step(self, tokens: list[int], cache: KeyValueCache) -> Any:
        """The state after one more token in each row."""
        cache.advance()
        return self._through(tokens, cache.positions, cache.attend)

    def _through(
        self, ids: Any, positions: Any, attend: Attend, wanted: list[int] | None = None, depth: float = 1
    ) -> Any:
        x, positions = (
            self._base.get_submodule(self._family.tokens)(self._tensor(ids)),
            self._tensor(positions),
        )
        if rotary := getattr(self._base, "rotary_emb", None):
            turn = [each[0, :, None] for each in rotary(x, positions[None])]
        else:
            x = x + self._base.wpe(positions)
        layers = self._layers[: round(depth * len(self._layers))]
        read = slice(None) if wanted is None else self._tensor(wanted)
        for number, layer in enumerate(layers):
            query, key, value = self._projected(layer, layer.norms[0](x))
            if rotary:
                query, key = _turned(query, *turn), _turned(key, *turn)
            mixed = attend(number, query, key, value, layer.attention.scaling)
            if number + 1 == len(layers):
                x, mixed = x[read], mixed[read]
            attended = dense(layer.attention_out, mixed).add_(x)
            side_by_side = getattr(self._config, "use_parallel_residual", False)
            x = self._fed_forward(layer, layer.norms[1](x if side_by_side else attended)).add_(attended)
        if len(layers) < len(self._layers):
            return x if layers else x[read]
        return self._base.get_submodule(self._family.last_norm)(x)

    def _projected(self, layer: _Layer, x: Any) -> tuple[Any, Any, Any]:
        parts = [self._in_heads(dense(each, x)) for each in layer.attention_in]
        if self._config.model_type == "gpt_neox":
            parts = parts[0].unflatten(1, (-1, 3)).unbind(2)
        elif len(parts) == 1:
            shared = (parts[0].shape[1] - self._heads) // 2
            parts = parts[0].split([self._heads, shared, shared], dim=1)
        query, key, value = parts
        if hasattr(layer.attention, "q_norm"):
            return layer.attention.q_norm(query), layer.attention.k_norm(key), value
        return query, key, value


def _caching(
    tree: PrefixTree, cache: KeyValueCache, _: int, query: Any, key: Any, value: Any, scale: float
) -> Any:
    cache.add_layer(key, value)
    return tree.attend(query, key, value, scale)


def _turned(x: Any, cos: Any, sin: Any) -> Any:
    """Rotary positions, in place. Some families turn only the start of each head."""
    half = cos.shape[-1] // 2
    first, second, cos, sin = x[..., :half], x[..., half : 2 * half], cos[..., :half], sin[..., :half]
    across = first * sin
    first.mul_(cos).addcmul_(second, sin, value=-1)
    second.mul_(cos).add_(across)
    return x

"""Lays a batch's tokens out in one column with no padding, and lets each attend to those that it should.

Queries, keys and values are all (tokens, heads, size). There may be fewer heads of keys than of queries.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, groupby
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention

from plomada.models.local.batching import Ids, Place, by_shared_start

# In a row of this length, attending only from a few new tokens is worth a call of its own.
_LONG = 32
_STEPS_AHEAD = 24


def _attended(query: Any, key: Any, value: Any, **options: Any) -> Any:
    """From three of (rows, tokens, heads, size) to one line for each query."""
    mixed = scaled_dot_product_attention(
        *(each.transpose(1, 2) for each in (query, key, value)),
        **options | {"enable_gqa": key.shape[2] != query.shape[2]},
    )
    return mixed.transpose(1, 2).reshape(query.shape[0] * query.shape[1], -1)


def _joined(parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 else torch.cat(parts)


class Rows:
    """For an encoder: the rows one after another. Neighbours of one length attend in one call."""

    def __init__(self, rows: Sequence[Ids]) -> None:
        self._starts = [0, *accumulate(map(len, rows))]
        self._runs = [(len(list(same)), length) for length, same in groupby(map(len, rows))]

    def lines(self, places: Sequence[Place]) -> list[int]:
        return [self._starts[row] + position for row, position in places]

    def attend(self, query: Any, key: Any, value: Any, scale: float, bias: Any = None) -> Any:
        """There is a query for every token, or one for each row. `bias` fits the longest row."""
        sizes = [count * length for count, length in self._runs]
        asking = sizes if len(query) == len(key) else [count for count, _ in self._runs]
        runs, parts = zip(query.split(asking), key.split(sizes), value.split(sizes), strict=True), []
        for (count, length), run in zip(self._runs, runs, strict=True):
            added = None if bias is None else bias[:, :, :length, :length]
            parts.append(_attended(*(x.unflatten(0, (count, -1)) for x in run), attn_mask=added, scale=scale))
        return _joined(parts)


class PrefixTree:
    """For a decoder: rows that start alike share those tokens, which are computed once."""

    def __init__(self, rows: Sequence[Ids], device: Any) -> None:
        self.ids: list[int] = []
        self.positions: list[int] = []
        # The line of each token of each row.
        self.paths: list[list[int]] = [[] for _ in rows]
        alike: dict[tuple[int, bool], list[tuple[list[int], int]]] = defaultdict(list)
        path: list[int] = []
        for row, shared in by_shared_start(rows):
            length = len(rows[row])
            new = length - shared
            path = self.paths[row] = [*path[:shared], *range(len(self.ids), len(self.ids) + new)]
            self.ids += rows[row][shared:]
            self.positions += range(shared, length)
            if new:
                alike[length, length >= max(_LONG, 4 * new)].append((path, new))
        self._groups, answered, answer_of = [], 0, [0] * len(self.ids)
        for (length, _), members in alike.items():
            asking = max(new for _, new in members)
            for path, new in members:
                answered += asking
                answer_of[path[-new] : path[-1] + 1] = range(answered - new, answered)
            seen = torch.ones(asking, length, dtype=torch.bool, device=device).tril(length - asking)
            mask = {"is_causal": True} if asking == length else {"attn_mask": seen}
            paths = torch.tensor([path for path, _ in members], device=device)
            self._groups.append((paths[:, -asking:], paths, mask))
        self._answer_of = torch.tensor(answer_of, device=device)

    def lines(self, places: Sequence[Place]) -> list[int]:
        return [self.paths[row][position] for row, position in places]

    def attend(self, query: Any, key: Any, value: Any, scale: float) -> Any:
        parts = [
            _attended(_at(query, asking), _at(key, paths), _at(value, paths), scale=scale, **mask)
            for asking, paths, mask in self._groups
        ]
        return _joined(parts).index_select(0, self._answer_of)


def _at(column: Any, lines: Any) -> Any:
    return column.index_select(0, lines.flatten()).unflatten(0, lines.shape)


class KeyValueCache:
    """For writing: every row's past keys and values, with room for those to come. Rows end together."""

    def __init__(self, paths: list[list[int]], steps: int, most_rows: int, device: Any) -> None:
        """`paths` are the lines of the tokens that each row starts with. Rows may later branch."""
        self._most_rows = most_rows
        self.filled = longest = max(map(len, paths))
        filled = [[0] * (longest - len(path)) + path for path in paths]
        self._paths = torch.tensor(filled, dtype=torch.long, device=device)
        self.positions = torch.tensor([len(path) - 1 for path in paths], device=device)
        self._is_own = torch.arange(longest + steps, device=device) >= longest - 1 - self.positions[:, None]
        self._uneven = any(len(path) < longest for path in paths)
        self._layers: list[list[Any]] = []

    def add_layer(self, key: Any, value: Any) -> None:
        """With those of the lines that the paths name."""
        # Step by step, so that what is in use lies together.
        shape = (self._room(), self._most_rows, *key.shape[1:])
        self._layers.append([key.new_empty(shape), value.new_empty(shape)])
        for kept, new in zip(self._in_use(-1), (key, value), strict=True):
            kept.copy_(_at(new, self._paths.T))

    def _room(self) -> int:
        """Most texts end well before their limit."""
        return int(min(self._is_own.shape[1], self.filled + max(_STEPS_AHEAD, self.filled // 2)))

    def _in_use(self, layer: int) -> list[Any]:
        return [each[: self.filled, : len(self.positions)] for each in self._layers[layer]]

    def advance(self) -> None:
        for number, layer in enumerate(self._layers):
            if len(layer[0]) == self.filled:
                held = self._in_use(number)
                layer[:] = (each.new_empty(self._room(), *each.shape[1:]) for each in layer)
                for kept, old in zip(self._in_use(number), held, strict=True):
                    kept.copy_(old)
        self.filled += 1
        self.positions = self.positions + 1

    def keep(self, rows: list[int]) -> None:
        """These rows go on, in this order, and some maybe twice. Only those that change places are copied."""
        moved = [new for new, old in enumerate(rows) if new != old]
        new, old = (self._paths.new_tensor(each) for each in (moved, [rows[place] for place in moved]))
        for each in chain(*self._layers) if moved else ():
            each[: self.filled, new] = each[: self.filled, old]
        self.positions, self._is_own = self.positions[rows], self._is_own[rows]

    def attend(self, layer: int, query: Any, key: Any, value: Any, scale: float, bias: Any = None) -> Any:
        """From each row's newest token, which joins the cache."""
        for kept, new in zip(self._in_use(layer), (key, value), strict=True):
            kept[-1] = new
        return self.look_up(layer, query, scale, bias)

    def look_up(self, layer: int, query: Any, scale: float, bias: Any = None) -> Any:
        keys, values = (each.permute(1, 2, 0, 3) for each in self._in_use(layer))
        # The queries that share a head of keys ask together.
        grouped = query.unflatten(1, (keys.shape[1], -1))
        # For so few queries, two products are faster than torch's own attention.
        scores = (grouped @ keys.transpose(2, 3)).mul_(scale)
        if bias is not None:
            scores += bias
        if self._uneven:
            scores.masked_fill_(~self._is_own[:, None, None, : self.filled], -torch.inf)
        return (scores.softmax(dim=3) @ values).reshape(len(query), -1)

"""Answers what the adapters ask of a model: by the fast path where it applies, and else by transformers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from plomada.models.local.batching import Ids, Place, by_length, by_start, tokens_at_once
from plomada.models.local.devices import is_out_of_memory
from plomada.models.local.engine import plain
from plomada.models.local.engine.families import FAMILIES, head_of
from plomada.models.local.engine.stack import Decoder, Stack
from plomada.models.local.engine.t5 import T5Writer

# Larger blocks come fresh from the system each time, which costs more than filling them.
_LOGITS_AT_ONCE = 7_500_000
_LEAST_LINES_AT_ONCE = 64
Writer = Decoder | T5Writer

_OWN_CODE = ("transformers.", "torch.nn.", "plomada.")


class Engine:
    def __init__(self, model: Any) -> None:
        self.model = model
        family = FAMILIES.get(model.config.model_type)
        self.shares_starts = bool(family and family.last_norm)
        self._parts, self._dtype = list(model.modules()), model.dtype

    def batches(self, rows: Sequence[Ids]) -> list[list[int]]:
        """The places of the rows that are best computed together. It needs no weights."""
        tokens = tokens_at_once(getattr(self.model.config.get_text_config(), "hidden_size", 1024))
        return by_start(rows, tokens) if self.shares_starts else by_length(list(map(len, rows)), tokens)

    def fast(self, length: int) -> Stack | None:
        """The fast path, if it gives this model's own numbers for rows of that length."""
        stack = self._unhooked_stack()
        return stack if isinstance(stack, Stack) and length <= stack.longest else None

    def fast_writer(self, length: int) -> Writer | None:
        """The same, for writing until rows are that long."""
        stack = self._unhooked_stack()
        return stack if isinstance(stack, Decoder | T5Writer) and length <= stack.longest else None

    def _unhooked_stack(self) -> Stack | T5Writer | None:
        """A caller may steer or watch their model through hooks, which only transformers' path calls.

        They may also replace a part of it, after which the fast path is put together and tried again.
        """
        if (now := (list(self.model.modules()), self.model.dtype)) != (self._parts, self._dtype):
            self._parts, self._dtype = now
            vars(self).pop("_stack", None)
        hooked = (
            each._forward_hooks or each._forward_pre_hooks or "forward" in vars(each) for each in self._parts
        )
        return None if any(hooked) else self._stack

    @cached_property
    def _stack(self) -> Stack | T5Writer | None:
        """Tried against transformers first, since a checkpoint may have a setting that we don't know."""
        model, is_t5 = self.model, type(self.model).__name__.endswith("T5ForConditionalGeneration")
        if not (is_t5 or model.config.model_type in FAMILIES) or model.dtype != torch.float32:
            return None
        if not all(type(part).__module__.startswith(_OWN_CODE) for part in self._parts):
            return None
        sample = [tuple(model.config.vocab_size * step // 7 for step in range(1, 7))]
        try:
            if (head := head_of(model)) is None:
                return None
            self._head, stack = head, T5Writer(model) if is_t5 else Stack.of(model)
            with torch.inference_mode():
                ours, theirs = self._both_ways(stack, sample)
            return stack if (ours - theirs).abs().max() <= 1e-4 * max(1, theirs.abs().max()) else None
        except Exception as error:  # A part is not as it was in the tested versions of transformers.
            if is_out_of_memory(error):
                raise
            return None

    def _both_ways(self, stack: Stack | T5Writer, sample: list[Ids]) -> tuple[Any, Any]:
        if isinstance(stack, T5Writer):
            written = [self.model.generation_config.decoder_start_token_id, sample[0][0]]
            theirs = plain.output(
                self.model, sample, decoder_input_ids=torch.tensor([written], device=self.model.device)
            )
            return self.head(stack.step(written[1:], stack.start(sample, 2, 1)[1])), theirs.logits[:, -1]
        ours, theirs = self.head(stack.read(sample)[0]), plain.output(self.model, sample)[0][0]
        # A classifier gives only the first token's.
        return ours[0] if theirs.dim() == 1 else ours, theirs

    def head(self, states: Any) -> Any:
        """The output for each of the fast path's states."""
        return reduce(lambda x, step: step(x), self._head, states[:, None]).flatten(1)

    def states(
        self, rows: Sequence[Ids], depth: float = 1, only_first: bool = False
    ) -> Iterator[tuple[list[int], Any]]:
        """Places in `rows`, with their (rows, tokens, width) states after that share of the layers."""
        if not (stack := self.fast(max(map(len, rows)))):
            yield from plain.states(self.model, rows, depth)
            return
        order = sorted(range(len(rows)), key=lambda place: len(rows[place]))
        firsts = [(row, 0) for row in range(len(rows))] if only_first else None
        states, lines = stack.read([rows[place] for place in order], firsts, depth=depth)
        states = states[lines]
        for length, same in groupby(order, lambda place: 1 if only_first else len(rows[place])):
            batch = list(same)
            own, states = states[: len(batch) * length], states[len(batch) * length :]
            yield batch, own.unflatten(0, (-1, length))

    def text_logits(self, rows: Sequence[Ids], segments: Sequence[Ids] | None = None) -> list[list[float]]:
        """A classifier's. `segments` say to which text of a pair each token belongs."""
        if stack := self.fast(max(map(len, rows))):
            states, _ = stack.read(rows, [(row, 0) for row in range(len(rows))], segments)
            return list(self.head(states).tolist())
        return plain.text_logits(self.model, rows, segments)

    def token_chances(self, rows: Sequence[Ids], places: Sequence[Place]) -> list[NDArray[np.float32]]:
        """A tagger's chance of each label at each place."""
        found: dict[int, Any] = {}
        for asked, lines, logits in self._logits(rows, places):
            found |= dict(zip(asked, logits.softmax(dim=1).cpu().numpy()[lines], strict=True))
        return [found[number] for number in range(len(places))]

    def log_probabilities(
        self, rows: Sequence[Ids], places: Sequence[Place], tokens: Sequence[int]
    ) -> list[float]:
        """Of each token in the output at its place, in natural logs."""
        found: dict[int, Any] = {}
        for asked, lines, logits in self._logits(rows, places):
            logs = logits.log_softmax(dim=1)[lines, [tokens[number] for number in asked]]
            found |= zip(asked, logs.tolist(), strict=True)
        return [found[number] for number in range(len(places))]

    def likeliest(
        self, rows: Sequence[Ids], places: Sequence[Place], count: int
    ) -> list[tuple[NDArray[np.int32], NDArray[np.float32]]]:
        """So many tokens from the output at each place, and their chances."""
        found: dict[int, Any] = {}
        for asked, lines, logits in self._logits(rows, places):
            best = logits.log_softmax(dim=1).topk(min(count, logits.shape[1]))
            tokens, chances = best.indices.int().cpu().numpy()[lines], best.values.exp().cpu().numpy()[lines]
            found |= dict(zip(asked, zip(tokens, chances, strict=True), strict=True))
        return [found[number] for number in range(len(places))]

    def _logits(self, rows: Sequence[Ids], places: Sequence[Place]) -> Iterator[plain.Logits]:
        if not places:
            return
        if not (stack := self.fast(max(map(len, rows)))):
            yield from plain.token_logits(self.model, rows, places, self._outputs)
            return
        states, lines = stack.read(rows, places)
        most = max(_LEAST_LINES_AT_ONCE, _LOGITS_AT_ONCE // self._outputs)
        size = -(-len(states) // -(-len(states) // most))
        parts = defaultdict(list)
        for number, line in enumerate(lines):
            parts[line // size].append(number)
        for part, asked in parts.items():
            yield asked, [lines[number] % size for number in asked], self.head(states[part * size :][:size])

    @property
    def _outputs(self) -> int:
        """How many logits a token has: one for each token that there is, or a tagger's few."""
        config = self.model.config.get_text_config()
        return int(
            config.num_labels if "TokenClassification" in type(self.model).__name__ else config.vocab_size
        )

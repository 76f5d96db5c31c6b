"""Answers what the adapters ask of a model: by the fast path where it applies, and else by transformers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property, reduce
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from plomada.models.local.batching import Ids, Place, by_length, by_start, of_one_length, tokens_at_once
from plomada.models.local.devices import is_out_of_memory
from plomada.models.local.engine.families import FAMILIES, head_of
from plomada.models.local.engine.stack import Decoder, Stack
from plomada.models.local.engine.t5 import T5Writer

# Larger blocks come fresh from the system each time, which costs more than filling them.
_LOGITS_AT_ONCE = 7_500_000
_LEAST_LINES_AT_ONCE = 64
_PLAIN_LOGITS_AT_ONCE = 40_000_000
Writer = Decoder | T5Writer

_OWN_CODE = ("transformers.", "torch.nn.", "plomada.")


class Engine:
    def __init__(self, model: Any) -> None:
        self.model = model
        family = FAMILIES.get(model.config.model_type)
        self.shares_starts = bool(family and family.last_norm)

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
        """A caller may steer or watch their model through hooks, which only transformers' path calls."""
        hooked = (
            each._forward_hooks or each._forward_pre_hooks or "forward" in vars(each) for each in self._parts
        )
        return None if any(hooked) else self._stack

    @cached_property
    def _parts(self) -> list[Any]:
        return list(self.model.modules())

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
            theirs = self._plain(sample, decoder_input_ids=torch.tensor([written], device=self.model.device))
            return self.head(stack.step(written[1:], stack.start(sample, 2)[2])), theirs.logits[:, -1]
        ours, theirs = self.head(stack.read(sample)[0]), self._plain(sample)[0][0]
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
            for batch in of_one_length(list(map(len, rows))):
                output = self._plain([rows[place] for place in batch], output_hidden_states=depth < 1)
                layers = output.hidden_states if depth < 1 else [output.last_hidden_state]
                yield batch, layers[round(depth * (len(layers) - 1))].float()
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
        # A decoder that has no padding token refuses a batch.
        alone = getattr(self.model.config.get_text_config(), "pad_token_id", None) is None
        logits: dict[int, list[float]] = {}
        for batch in of_one_length(list(map(len, rows)), (lambda _: 1) if alone else None):
            kinds = segments and [segments[row] for row in batch]
            output = self._plain([rows[row] for row in batch], kinds)
            logits |= zip(batch, output.logits.float().tolist(), strict=True)
        return [logits[row] for row in range(len(rows))]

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

    def _logits(
        self, rows: Sequence[Ids], places: Sequence[Place]
    ) -> Iterator[tuple[Sequence[int], list[int], Any]]:
        """In parts: some of the places by their numbers, the line of each, and those lines of logits."""
        if not places:
            return
        if not (stack := self.fast(max(map(len, rows)))):
            yield from self._plain_logits(rows, places)
            return
        states, lines = stack.read(rows, places)
        most = max(_LEAST_LINES_AT_ONCE, _LOGITS_AT_ONCE // self._outputs)
        size = -(-len(states) // -(-len(states) // most))
        parts = defaultdict(list)
        for number, line in enumerate(lines):
            parts[line // size].append(number)
        for part, asked in parts.items():
            yield asked, [lines[number] % size for number in asked], self.head(states[part * size :][:size])

    @cached_property
    def _outputs(self) -> int:
        """How many logits a token has: one for each token that there is, or a tagger's few."""
        config = self.model.config.get_text_config()
        return int(
            config.num_labels if "TokenClassification" in type(self.model).__name__ else config.vocab_size
        )

    def _plain_logits(
        self, rows: Sequence[Ids], places: Sequence[Place]
    ) -> Iterator[tuple[Sequence[int], list[int], Any]]:
        of_row, lengths = defaultdict(list), list(map(len, rows))
        for number, (row, _) in enumerate(places):
            of_row[row].append(number)
        for batch in of_one_length(
            lengths, lambda same: _PLAIN_LOGITS_AT_ONCE // (self._outputs * lengths[same[0]])
        ):
            asked = [number for row in batch for number in of_row[row]]
            read = [(line, places[number][1]) for line, row in enumerate(batch) for number in of_row[row]]
            line_of = {place: line for line, place in enumerate(dict.fromkeys(read))}
            if asked:
                logits = self._plain_at([rows[row] for row in batch], list(line_of))
                yield asked, [line_of[place] for place in read], logits

    def _plain_at(self, rows: Sequence[Ids], places: Sequence[Place]) -> Any:
        """The last product, which is as wide as the vocabulary, runs only at these places."""
        at, narrowed = tuple(torch.tensor(places, device=self.model.device).T), []

        def narrow(_: Any, given: tuple[Any, ...]) -> Any:
            if len(given) == 1 and given[0].shape[:-1] == (len(rows), len(rows[0])):
                narrowed.append(True)
                return given[0][at][None]
            return None

        last = self.model.get_output_embeddings()
        with last.register_forward_pre_hook(narrow) if last is not None else nullcontext():
            logits = self._plain(rows).logits
        return (logits[0] if narrowed else logits[at]).float()

    def _plain(self, rows: Sequence[Ids], segments: Sequence[Ids] | None = None, **options: Any) -> Any:
        """transformers' own pass, over rows of one length."""
        ids = torch.tensor(rows, device=self.model.device)
        if segments:
            options["token_type_ids"] = torch.tensor(segments, device=self.model.device)
        if getattr(self.model.config.get_text_config(), "use_cache", False):
            options["use_cache"] = False
        return self.model(input_ids=ids, attention_mask=torch.ones_like(ids), **options)

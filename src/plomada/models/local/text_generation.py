"""Turns prompts into a model's tokens, and its new tokens into text. Importing this module imports torch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby, islice
from typing import Any

from jinja2 import TemplateError

from plomada.models.generator import Sampling, messages_of
from plomada.models.local import decoding
from plomada.models.local.batching import Ids, distinct
from plomada.models.local.engine.passes import Engine
from plomada.models.replies.reasoning import is_mark

_ROWS_AT_ONCE = 160
_PROMPT_TOKENS_AT_ONCE = 4096
_BYTES_AT_ONCE = 800_000_000
_UNLIMITED = 1_000_000


@dataclass
class TextWriter:
    engine: Engine
    tokenizer: Any
    templated: bool

    @property
    def model(self) -> Any:
        return self.engine.model

    @property
    def longest(self) -> int:
        """In tokens. A model that states no limit has none that we could enforce."""
        positions = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        return int(positions or min(self.tokenizer.model_max_length, _UNLIMITED))

    def fits(self, prompt: int, new: int) -> bool:
        return (max(prompt, new) if self.model.config.is_encoder_decoder else prompt + new) <= self.longest

    def encode(self, prompt: str, sampling: Sampling) -> Ids:
        if self.templated:
            try:
                return self._conversation(sampling.messages(prompt))
            except TemplateError:  # Some templates have no place for an instruction.
                return self._conversation(messages_of(sampling.before(prompt)))
        # A space belongs to the token after it, so one left at the end derails the text.
        text = sampling.before(prompt).rstrip(" ")
        ids = self.tokenizer(text, split_special_tokens=True, verbose=False)["input_ids"]
        if self.model.config.is_encoder_decoder:
            return tuple(ids)
        if ids[-1:] == [self.tokenizer.eos_token_id]:
            ids = ids[:-1]
        start = self.tokenizer.bos_token_id
        return tuple(ids or [self.tokenizer.eos_token_id if start is None else start])

    def plain(self, text: str, as_text: bool = True) -> Ids:
        """With `as_text`, what spells a special token stays text."""
        options = {"add_special_tokens": False, "split_special_tokens": as_text, "verbose": False}
        return tuple(self.tokenizer(text, **options)["input_ids"])

    def ending(self, text: str) -> Ids:
        """Its tokens as they are after a prompt. Alone, some tokenizers would open it with a space."""
        before = self.plain(":" if text.startswith(" ") else "\n")
        whole = self.plain((":" if text.startswith(" ") else "\n") + text)
        return (
            whole[len(before) :] if whole[: len(before)] == before and whole != before else self.plain(text)
        )

    def _conversation(self, messages: list[dict[str, str]]) -> Ids:
        whole = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        said = [message["content"].strip() for message in messages]
        spelling = [text for text in said if self.plain(text) != self.plain(text, as_text=False)]
        parts = re.split(f"({'|'.join(map(re.escape, spelling))})", whole) if spelling else [whole]
        return tuple(token for part in parts for token in self.plain(part, as_text=part in spelling))

    def batches(self, prompts: Sequence[Ids], new: int) -> list[list[int]]:
        """Places in `prompts`, packed by length and bounded in memory."""
        config = self.model.config.get_text_config()
        width = getattr(config, "hidden_size", 1024)
        heads = getattr(config, "num_attention_heads", 1)
        shared = (getattr(config, "num_key_value_heads", None) or heads) / heads
        bytes_a_token = 8 * getattr(config, "num_hidden_layers", 24) * width * shared
        pads = config.is_encoder_decoder or self.engine.shares_starts
        batches: list[list[int]] = []
        seen: set[Ids] = set()
        for place in sorted(range(len(prompts)), key=lambda place: (len(prompts[place]), prompts[place])):
            length, rows = len(prompts[place]), len(batches[-1]) + 1 if batches else 0
            seen.add(prompts[place])
            if (
                not 0 < rows <= _ROWS_AT_ONCE
                or rows * (bytes_a_token * (length + new) + 8 * len(self.tokenizer)) > _BYTES_AT_ONCE
                or (len(seen) if pads else rows) * length > _PROMPT_TOKENS_AT_ONCE
                or (not pads and length != len(prompts[batches[-1][0]]))
            ):
                batches.append([])
                seen = {prompts[place]}
            batches[-1].append(place)
        return batches

    def write(
        self, prompts: Sequence[Ids], seeds: Sequence[int], sampling: Sampling
    ) -> list[tuple[str, bool]]:
        """Each new text, and whether the limit cut it."""
        stated = self.model.generation_config.eos_token_id
        ends = {*(stated if isinstance(stated, list) else [stated]), self.tokenizer.eos_token_id} - {None}
        sampler = decoding.TokenSampler(
            seeds, sampling.max_tokens, sampling.temperature, sorted(ends), self.model.device
        )
        written = []
        for prompt, tokens in zip(prompts, decoding.write(self.engine, prompts, sampler), strict=True):
            end = next((place for place, token in enumerate(tokens) if token in ends), None)
            written.append((self._text(prompt, tokens[:end]), end is None))
        return written

    def weighing_batches(self, prompts: Sequence[Ids], endings: Sequence[Sequence[Ids]]) -> list[list[int]]:
        return self.engine.batches([sum(own, prompt) for prompt, own in zip(prompts, endings, strict=True)])

    def weigh(self, prompts: Sequence[Ids], endings: Sequence[Sequence[Ids]]) -> list[list[float]]:
        """The natural log of each ending's chance after its prompt."""
        pairs = [(prompt, ending) for prompt, own in zip(prompts, endings, strict=True) for ending in own]
        # Endings of one token, or that differ only in their last, make one input.
        inputs, rows = distinct([prompt + ending[:-1] for prompt, ending in pairs])
        places = [
            (row, len(prompt) - 1 + step)
            for row, (prompt, ending) in zip(rows, pairs, strict=True)
            for step in range(len(ending))
        ]
        tokens = [token for _, ending in pairs for token in ending]
        logs = iter(self.engine.log_probabilities(inputs, places, tokens))
        return [[sum(islice(logs, len(ending))) for ending in own] for own in endings]

    def _text(self, prompt: Ids, new: list[int]) -> str:
        """Some tokenizers drop the space that opens a text, so a continuation is read after its prompt."""
        before = [] if self.model.config.is_encoder_decoder else list(prompt[-8:])
        start, whole, alone = map(self._decoded, (before, before + new, new))
        return whole.removeprefix(start) if whole.startswith(start) else alone

    def _decoded(self, ids: list[int]) -> str:
        """Without special tokens, but for those that mark reasoning."""
        decode = partial(self.tokenizer.decode, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        runs = groupby(ids, key=self._marks.get)
        return "".join(mark or decode(list(run)) for mark, run in runs)

    @cached_property
    def _marks(self) -> dict[int, str]:
        added = self.tokenizer.added_tokens_decoder.items()
        return {id: token.content for id, token in added if token.special and is_mark(token.content)}

"""Finds named entities in texts with a token-classification model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import of_like_length, padded
from plomada.models.local.loading import Loaded, Source
from plomada.models.local.pretrained import Pretrained

_TAG = regex.compile(r"(?:([BIESLU])[-_])?(.*)", regex.DOTALL)
_OUTSIDE = "O"
# Some tokenizers end a word only at a space.
_STANDS_ALONE = regex.compile(r"[\p{P}\p{Han}$+<=>^`|~]")
_TEXTS_AT_ONCE = 4000
_TEXTS_REMEMBERED = 20_000


@dataclass(frozen=True)
class Entity:
    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Tagged:
    """`chances` has a row for each of the `words`, and a column for each label."""

    entities: tuple[Entity, ...]
    words: tuple[tuple[int, int], ...]
    chances: NDArray[np.float32]


def _load(source: Source) -> Loaded:
    return source.read().require_offsets()


class Tagger(Pretrained):
    """A word takes the label of its first piece, which is the one that such models are trained on."""

    @cached_property
    def _tags(self) -> tuple[tuple[str, str], ...]:
        """Each label as its position mark and its kind: ("B", "PER"). Known without the weights."""
        matches = (_TAG.fullmatch(label) for label in self._labels)
        return tuple((match[1] or "I", match[2]) for match in matches if match)

    @property
    def _kinds(self) -> list[str]:
        return list(dict.fromkeys(kind for _, kind in self._tags if kind != _OUTSIDE))

    def _try_out(self) -> None:
        self._tag(["a"])

    def _tag(self, texts: Sequence[str]) -> list[Tagged]:
        """A text that is too long is read in windows that overlap."""
        return self._cached("tags", _TEXTS_REMEMBERED, texts, self._tag_anew)

    def _tag_anew(self, texts: list[str]) -> list[Tagged]:
        tagged = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[start : start + _TEXTS_AT_ONCE]
            for text, tokens in zip(some, self._read(some, start, len(texts)), strict=True):
                words = list(_words(text, tokens))
                chances = np.array([row for _, row in words], np.float32).reshape(-1, len(self._tags))
                spans = tuple(span for span, _ in words)
                tagged.append(Tagged(self._entities(spans, chances), spans, chances))
        return tagged

    def _read(self, texts: list[str], before: int, total: int) -> list[list["_Token"]]:
        with self._using(_load) as loaded:
            # What people write stays text, even where it spells a special token.
            encoded = loaded.tokenizer(texts, split_special_tokens=True, verbose=False).encodings
        windows = [window for i, each in enumerate(encoded) for window in _windows(i, each, loaded.longest)]
        rows = [window.ids for window in windows]
        work = Work(_load, _chances, rows, of_like_length([len(row) for row in rows]))
        chances = self._run_all(work, self._reporting("scoring", len(texts), before, total))
        tokens: list[list[_Token]] = [[] for _ in texts]
        for window, row in zip(windows, chances, strict=True):
            offsets, words = encoded[window.text].offsets, encoded[window.text].word_ids
            tokens[window.text] += (
                _Token(offsets[place][0], offsets[place][1], words[place], row[place - window.shift])
                for place in window.answers_for
            )
        return tokens

    def _entities(self, words: Sequence[tuple[int, int]], chances: NDArray[np.float32]) -> tuple[Entity, ...]:
        entities: list[Entity] = []
        open_kind = None
        for (start, end), label in zip(words, chances.argmax(axis=1).tolist(), strict=True):
            mark, kind = self._tags[label]
            if kind == open_kind and mark in "IEL":
                entities[-1] = Entity(kind, entities[-1].start, end)
            else:
                entities.append(Entity(kind, start, end))
            open_kind = kind if mark in "BI" else None
        return tuple(entity for entity in entities if entity.kind != _OUTSIDE)


def _chances(loaded: Loaded, rows: list[list[int]]) -> list[NDArray[np.float32]]:
    ids, mask = padded(rows, loaded.model.device, loaded.tokenizer.pad_token_id or 0)
    return list(loaded.model(input_ids=ids, attention_mask=mask).logits.float().softmax(dim=-1).cpu().numpy())


@dataclass(frozen=True, slots=True)
class _Token:
    start: int
    end: int
    word: int
    chances: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class _Window:
    """It `answers_for` some places of the whole text's tokens, which lie `shift` places earlier in it."""

    text: int
    ids: list[int]
    shift: int
    answers_for: range


def _windows(text: int, encoded: Any, longest: int) -> Iterator[_Window]:
    """Each token is answered for once, away from a window's edge."""
    ids, own = encoded.ids, [place for place, word in enumerate(encoded.word_ids) if word is not None]
    if not own:
        return
    first, end = own[0], own[-1] + 1
    room = longest - (len(ids) - len(own))
    edge, answered = room // 8, first
    while answered < end:
        start = max(first, answered - edge)
        stop = min(end, start + room)
        upto = end if stop == end else stop - edge
        yield _Window(text, ids[:first] + ids[start:stop] + ids[end:], start - first, range(answered, upto))
        answered = upto


def _words(text: str, tokens: Sequence[_Token]) -> Iterator[tuple[tuple[int, int], NDArray[np.float32]]]:
    groups: list[list[_Token]] = []
    for token in tokens:
        if groups and _continues(text, groups[-1], token):
            groups[-1].append(token)
        else:
            groups.append([token])
    for group in groups:
        written = text[group[0].start : group[-1].end]
        if written.strip():
            yield (group[-1].end - len(written.lstrip()), group[-1].end), group[0].chances


def _continues(text: str, word: Sequence[_Token], token: _Token) -> bool:
    if token.word != word[-1].word:
        return False
    so_far = text[word[0].start : token.start].strip()
    # A lone mark of a word's start, or more bytes of one character.
    if not so_far or token.start < word[-1].end:
        return True
    return not _STANDS_ALONE.search(so_far[-1] + text[token.start : token.start + 1])

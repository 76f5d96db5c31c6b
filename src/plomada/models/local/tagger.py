"""Finds named entities in texts with a token-classification model."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Ids
from plomada.models.local.loading import Loaded, Source
from plomada.models.local.pretrained import Pretrained

# The tokens of a text or of part of one, and the places at which they are read.
_Window = tuple[Ids, list[int]]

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
        tagged: list[Tagged] = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            tagged += self._read(texts[start : start + _TEXTS_AT_ONCE], start, len(texts))
        return tagged

    def _read(self, texts: list[str], before: int, total: int) -> Iterator[Tagged]:
        with self._using(_load) as loaded:
            # What people write stays text, even where it spells a special token.
            encoded = loaded.tokenizer(texts, split_special_tokens=True, verbose=False).encodings
            words = [dict(_words(*each)) for each in zip(texts, encoded, strict=True)]
            windows = [list(_windows(*each, loaded.longest)) for each in zip(encoded, words, strict=True)]
            items = list(chain(*windows))
            batches = loaded.engine.batches([ids for ids, _ in items])
        work = Work(_load, _chances, items, batches)
        found = iter(self._run_all(work, self._reporting("scoring", len(texts), before, total)))
        for spans, own in zip(words, windows, strict=True):
            rows = [row for _ in own for row in next(found)]
            chances = np.array(rows, np.float32).reshape(-1, len(self._tags))
            yield Tagged(self._entities(list(spans.values()), chances), tuple(spans.values()), chances)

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


def _chances(loaded: Loaded, windows: list[_Window]) -> list[list[NDArray[np.float32]]]:
    places = [(row, place) for row, (_, read) in enumerate(windows) for place in read]
    chances = iter(loaded.engine.token_chances([ids for ids, _ in windows], places))
    return [[next(chances) for _ in read] for _, read in windows]


class _Token(NamedTuple):
    place: int
    start: int
    end: int
    word: int


def _windows(encoded: Any, wanted: Container[int], longest: int) -> Iterator[_Window]:
    """Each wanted token is read once, away from a window's edge."""
    ids, own = tuple(encoded.ids), [place for place, word in enumerate(encoded.word_ids) if word is not None]
    if not own:
        return
    first, end = own[0], own[-1] + 1
    room = longest - (len(ids) - len(own))
    edge, answered = room // 8, first
    while answered < end:
        start = max(first, answered - edge)
        stop = min(end, start + room)
        upto = end if stop == end else stop - edge
        read = [place - start + first for place in range(answered, upto) if place in wanted]
        yield ids[:first] + ids[start:stop] + ids[end:], read
        answered = upto


def _words(text: str, encoded: Any) -> Iterator[tuple[int, tuple[int, int]]]:
    """The place of each word's first token, and the word's characters."""
    groups: list[list[_Token]] = []
    for place, ((start, end), word) in enumerate(zip(encoded.offsets, encoded.word_ids, strict=True)):
        if word is None:
            continue
        token = _Token(place, start, end, word)
        if groups and _continues(text, groups[-1], token):
            groups[-1].append(token)
        else:
            groups.append([token])
    for group in groups:
        written = text[group[0].start : group[-1].end]
        if written.strip():
            yield group[0].place, (group[-1].end - len(written.lstrip()), group[-1].end)


def _continues(text: str, word: Sequence[_Token], token: _Token) -> bool:
    if token.word != word[-1].word:
        return False
    so_far = text[word[0].start : token.start].strip()
    # A lone mark of a word's start, or more bytes of one character.
    if not so_far or token.start < word[-1].end:
        return True
    return not _STANDS_ALONE.search(so_far[-1] + text[token.start : token.start + 1])

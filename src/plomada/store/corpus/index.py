"""Opens, searches and publishes a whole corpus: its shards, its vocabulary, and their folder."""

import json
import re
import weakref
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.atomic_write import is_abandoned, lock
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError, writing
from plomada.core.notice import Frozen
from plomada.language.tokens import Phrase, Places, keys_of
from plomada.language.word_frequency import language_of_text
from plomada.store.corpus.shard import Passage, Shard, ShardInfo
from plomada.store.os_hints import allow_open_files
from plomada.store.staging import publish_folder

FORMAT = 1
_META = "corpus.json"
_VOCABULARY = ("keys", "counts", "homes", "ascending")
_WORDS_THAT_TELL_THE_LANGUAGE = 60


class _Meta(Frozen):
    format: int
    shards: tuple[ShardInfo, ...]
    language: str | None


@dataclass(frozen=True)
class Hits:
    """The occurrences in one shard, in order."""

    shard: Shard
    starts: Places
    lengths: Places

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, kept: NDArray[np.bool_] | Places) -> "Hits":
        return Hits(self.shard, self.starts[kept], self.lengths[kept])

    def around(self, window: int) -> Iterator[tuple[Places, Places]]:
        """For each distance on each side: the hits that have a word there in their passage, and its place."""
        passages = self.shard.passages_at(self.starts)
        first, end = self.shard.passage_starts[passages], self.shard.passage_starts[passages + 1]
        for distance in range(1, window + 1):
            for places in (self.starts - distance, self.starts + self.lengths - 1 + distance):
                inside = np.flatnonzero((places >= first) & (places < end))
                yield inside, places[inside]


class CorpusIndex:
    """Across the corpus, words are numbered in the order of their keys."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fingerprint = folder.name
        self._commonest: list[str] = []
        try:
            fields = json.loads((folder / _META).read_bytes())
            if fields["format"] > FORMAT:
                raise PlomadaError("format-newer", file=str(folder), found=fields["format"], known=FORMAT)
            meta = _Meta.model_validate(fields)
            if any((folder / info.file).stat().st_size != info.size for info in meta.shards):
                raise ValueError("a shard was cut short")
            self._firsts = list(accumulate((info.passages for info in meta.shards), initial=0))
            allow_open_files(len(meta.shards))
            self.shards = [Shard(folder, *each) for each in zip(meta.shards, self._firsts, strict=False)]
            arrays = [np.asarray(np.load(folder / f"{name}.npy", "r")) for name in _VOCABULARY]
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise PlomadaError("corpus-damaged", folder=str(folder)) from error
        self._keys, self.counts, self._homes, self.ascending_counts = arrays
        self.language = meta.language
        self.passages = self._firsts[-1]
        self.words = sum(info.words for info in meta.shards)
        self.documents = sum(info.documents for info in meta.shards)

    @cached_property
    def collections(self) -> dict[str, int]:
        """The words in each, in natural order: 9 comes before 10."""
        sizes: Counter[str] = Counter()
        for shard in self.shards:
            sizes.update(shard.info.collections)
        return dict(sorted(sizes.items(), key=lambda item: _natural(item[0])))

    def find(self, phrases: Sequence[Phrase], collections: Sequence[str] = ()) -> list[Hits]:
        """For each shard. Where several of the phrases start at one word, the longest stands for them."""
        longest_first = sorted(set(phrases), key=lambda phrase: -len(phrase.words))
        found = []
        for shard in self.shards:
            each = [shard.find(phrase) for phrase in longest_first]
            if len(each) == 1:
                hits = Hits(shard, each[0], np.broadcast_to(len(longest_first[0].words), len(each[0])))
            else:
                hits = _merged(shard, each, [len(phrase.words) for phrase in longest_first])
            if collections:
                hits = hits.where(shard.chosen(collections)[shard.passages_at(hits.starts)])
            found.append(hits)
        return found

    def count(self, phrase: Phrase, collections: Sequence[str] = ()) -> int:
        if len(phrase.words) == 1 and not collections:
            [id] = self.ids_of(phrase.words)
            return 0 if id < 0 else int(self.counts[id])
        return sum(map(len, self.find([phrase], collections)))

    def counts_in(self, collections: Sequence[str]) -> Places:
        """Each word's count in these collections; with none, in all."""
        if not collections:
            return np.array(self.counts)
        counts = np.zeros(len(self.counts), np.int64)
        for shard in self.shards:
            chosen = np.repeat(shard.chosen(collections), np.diff(shard.passage_starts))
            counts[self.numbering(shard)] += np.bincount(shard.ids()[chosen], minlength=len(shard.keys))
        return counts

    def ids_of(self, words: Sequence[str]) -> Places:
        """−1 for a word that isn't there."""
        keys = keys_of(words)
        ids = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[ids] == keys, ids, -1)

    def numbering(self, shard: Shard) -> Places:
        """The corpus's number for each of a shard's words."""
        return np.searchsorted(self._keys, shard.keys)

    def word(self, id: int) -> str:
        shard = self.shards[int(self._homes[id])]
        return shard.word(int(np.searchsorted(shard.keys, self._keys[id])))

    def commonest(self, most: int) -> list[str]:
        if len(self._commonest) < min(most, len(self.counts)):
            self._commonest = list(map(self.word, np.argsort(-self.counts, kind="stable")[:most].tolist()))
        return self._commonest[:most]

    def rank(self, count: int) -> int:
        """The place of a word this frequent, from 1."""
        return len(self.counts) - int(np.searchsorted(self.ascending_counts, count, "right")) + 1

    def passage(self, number: int) -> Passage:
        """Passages are numbered from 0, through the whole corpus."""
        if not 0 <= number < self.passages:
            raise PlomadaError("passage-unknown", number=str(number), last=str(self.passages - 1))
        shard = self.shards[bisect_right(self._firsts, number) - 1]
        return shard.passage(number - shard.first_passage)


def publish(draft: Path, shards: Sequence[ShardInfo], language: str | None) -> CorpusIndex:
    """Join the shards of a draft into a corpus, named by its content."""
    keys: NDArray[Any] = np.empty(0, np.uint64)
    counts: NDArray[Any] = np.empty(0, np.int64)
    homes: NDArray[Any] = np.empty(0, np.uint32)
    for number, info in enumerate(shards):
        shard = Shard(draft, info)
        places = np.searchsorted(keys, shard.keys)
        known = places < len(keys)
        known[known] = keys[places[known]] == shard.keys[known]
        counts[places[known]] += shard.counts()[known]
        keys, counts, homes = (
            np.insert(whole, places[~known], new)
            for whole, new in ((keys, shard.keys[~known]), (counts, shard.counts()[~known]), (homes, number))
        )
        if language is None and number == len(shards) // 2:
            commonest = np.argsort(-shard.counts(), kind="stable")[:_WORDS_THAT_TELL_THE_LANGUAGE]
            language = language_of_text({shard.word(id): int(shard.counts()[id]) for id in commonest})
        # Windows would not move a folder with a mapped file.
        del shard
    meta = _Meta(format=FORMAT, shards=tuple(shards), language=language)
    folder = draft.parent / digest("corpus", [info.digest for info in shards], language)
    with writing(draft.parent):
        for name, array in zip(_VOCABULARY, (keys, counts, homes, np.sort(counts)), strict=True):
            np.save(draft / f"{name}.npy", array)
        (draft / _META).write_text(meta.model_dump_json(indent=1), encoding="utf-8")
    publish_folder(draft, folder.name, lambda: _is_whole(folder))
    # It has no name yet. While it lives, the lock tells it from one whose maker was killed.
    index, held = CorpusIndex(folder), ExitStack()
    lock(folder / _META, held)
    weakref.finalize(index, held.close)
    return index


def is_left_behind(folder: Path, held: ExitStack) -> bool:
    """Whether no work that could still give this corpus a name is under way. None can begin within `held`."""
    locks = [lock(path, held) for path in (folder, folder / _META) if path.exists()]
    return False not in locks and (all(locks) or is_abandoned(folder))


def _is_whole(folder: Path) -> bool:
    try:
        CorpusIndex(folder)
    except PlomadaError as error:
        if error.code != "corpus-damaged":
            raise
        return False
    return True


def _merged(shard: Shard, found: Sequence[Places], lengths: Sequence[int]) -> Hits:
    """A phrase that lies within another's occurrence is not counted again."""
    starts = np.concatenate([np.empty(0, np.int64), *found])
    order = np.argsort(starts, kind="stable")
    hits = Hits(shard, starts[order], np.repeat(np.array(lengths, np.int64), list(map(len, found)))[order])
    ends = hits.starts + hits.lengths
    return hits.where(ends > np.append(0, np.maximum.accumulate(ends))[:-1])


def _natural(name: str) -> list[tuple[int, str]]:
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [(int(part), "") if place % 2 else (0, part) for place, part in enumerate(parts)]

"""Trains skip-gram vectors on a corpus, once for each of several seeds."""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from plomada.core.checked_options import Checked
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError, writing
from plomada.core.machine import cores
from plomada.core.optional_libraries import require_library
from plomada.core.progress import advance
from plomada.language.tokens import Phrase, Places
from plomada.stats.geometry import unit
from plomada.store.corpus.index import CorpusIndex
from plomada.store.corpus.phrases import frequent_phrases
from plomada.store.corpus.shard import Shard
from plomada.store.staging import StagingFolder
from plomada.store.vectors.store import convert_rows
from plomada.store.vectors.table import VectorTable

_LEAST_VOCABULARY = 5
_PASSAGES_AT_ONCE = 4096
# A small corpus is read more times, until about this many words have been seen.
_WORDS_TO_SEE = 3_000_000
_LEFT_OUT = -1


class Training(Checked):
    """What is None follows from the size of the corpus."""

    collections: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    find_phrases: bool = True
    seed: int = Field(0, ge=0, le=2**31)
    seeds: int = Field(5, ge=1, le=20)
    dimensions: int | None = Field(None, ge=2, le=1000)
    window: int = Field(5, ge=1, le=50)
    epochs: int | None = Field(None, ge=1, le=500)
    min_count: int | None = Field(None, ge=1)

    def fitted_to(self, index: CorpusIndex) -> "Training":
        words = words_in(index, self.collections)
        usual = {
            "dimensions": 50 if words < 10_000_000 else 100,
            "epochs": min(50, max(5, _WORDS_TO_SEE // max(1, words))),
            "min_count": 5 if words >= 100_000 else 2,
        }
        return self.model_copy(update={key: getattr(self, key) or value for key, value in usual.items()})

    def fingerprint(self, index: CorpusIndex) -> str:
        """It ends as the corpus's starts, by which unnamed vectors are found when their corpus goes."""
        require_library("gensim")
        settings = digest("trained", index.fingerprint, self.model_dump(mode="json"), version("gensim"))
        return settings[:20] + index.fingerprint[:12]


def trained_tables(store: Path, corpus: str) -> list[str]:
    return [folder.name for folder in store.glob(f"*{corpus[:12]}")]


def words_in(index: CorpusIndex, collections: Sequence[str]) -> int:
    return sum(index.collections.get(name, 0) for name in collections) if collections else index.words


def train(index: CorpusIndex, training: Training, store: Path, name: str) -> VectorTable:
    """`training` is fitted. Vectors that were trained before in just this way are not trained again."""

    def rows() -> Iterator[tuple[list[str], NDArray[Any]]]:
        with StagingFolder(store) as scratch:
            text = _prepare(index, training, scratch, name)
            yield list(text.used()), np.hstack(_train_seeds(text, training, name))

    return convert_rows(store, training.fingerprint(index), rows())


@dataclass(frozen=True)
class _Text:
    """The corpus as numbers of entries, in two readings: with its frequent phrases apart, and joined."""

    entries: list[str]
    counts: Places
    readings: Sequence[NDArray[np.int32]]
    starts: Places

    def used(self) -> dict[str, int]:
        """The entries that occur, the most frequent first."""
        order = np.argsort(-self.counts, kind="stable")[: np.count_nonzero(self.counts)]
        return {self.entries[number]: int(self.counts[number]) for number in order}


def _prepare(index: CorpusIndex, training: Training, scratch: Path, name: str) -> _Text:
    counts = index.counts_in(training.collections)
    ids = np.flatnonzero(counts >= (training.min_count or 1))
    if len(ids) < _LEAST_VOCABULARY:
        raise PlomadaError("train-too-small", name=name, count=len(ids), least=training.min_count)
    ids = ids[np.argsort(-counts[ids], kind="stable")]
    number = np.full(len(counts), _LEFT_OUT, np.int32)
    number[ids] = np.arange(len(ids))
    given = (phrase for phrase in map(Phrase.of, training.phrases) if len(phrase.words) > 1)
    own = sorted(given, key=lambda each: -len(each.words))
    found = frequent_phrases(index, counts, training.collections) if training.find_phrases else []
    phrases = list({phrase.words: phrase for phrase in [*own, *found]}.values())
    own_count = len({phrase.words for phrase in own})
    tallies, lengths = np.zeros((2, len(ids) + len(phrases)), np.int64), []
    paths = [scratch / "apart", scratch / "joined"]
    with writing(scratch), ExitStack() as files:
        apart_file, joined_file = (files.enter_context(path.open("wb")) for path in paths)
        for done, shard in enumerate(index.shards):
            advance("train-preparing", done, len(index.shards), name=name)
            apart, taken = number[index.numbering(shard)][shard.ids()], np.zeros(shard.info.words, np.bool_)
            _join(shard, apart, taken, phrases[:own_count], len(ids))
            joined = apart.copy()
            _join(shard, joined, taken, phrases[own_count:], len(ids) + own_count)
            chosen, sizes = shard.chosen(training.collections), np.diff(shard.passage_starts)
            lengths.append(sizes[chosen])
            for reading, tally, file in zip((apart, joined), tallies, (apart_file, joined_file), strict=True):
                kept = reading[np.repeat(chosen, sizes)]
                tally += np.bincount(kept[kept >= 0], minlength=len(tally))
                file.write(kept.tobytes())
    entries = [*map(index.word, ids.tolist()), *("_".join(phrase.words) for phrase in phrases)]
    starts = np.append(0, np.cumsum(np.concatenate(lengths)))
    readings = [np.asarray(np.memmap(path, np.int32, "r")) for path in paths]
    return _Text(entries, (tallies.sum(axis=0) + 1) // 2, readings, starts)


def _join(
    shard: Shard, reading: NDArray[np.int32], taken: NDArray[np.bool_], phrases: Sequence[Phrase], first: int
) -> None:
    """Put each phrase's number in place of its words, wherever an earlier one hasn't taken any of them."""
    for number, phrase in enumerate(phrases, first):
        spans = shard.find(phrase)[:, None] + np.arange(len(phrase.words))
        spans = spans[~taken[spans].any(axis=1)]
        taken[spans], reading[spans] = True, _LEFT_OUT
        reading[spans[:, 0]] = number


class _Passages:
    """For gensim: the passages in a new order on each pass, so that no collection has the last word."""

    def __init__(self, text: _Text, seed: int, stop: threading.Event) -> None:
        self.read = 0
        self._text, self._stop = text, stop
        self._random = np.random.default_rng(seed)
        self._spellings = np.array(text.entries, object)

    def __iter__(self) -> Iterator[list[str]]:
        starts, (apart, joined) = self._text.starts, self._text.readings
        order = self._random.permutation(len(starts) - 1)
        for chunk in np.array_split(order, 1 + len(order) // _PASSAGES_AT_ONCE):
            if self._stop.is_set():
                return
            lengths = starts[chunk + 1] - starts[chunk]
            ends = np.cumsum(lengths)
            places = np.repeat(starts[chunk] - ends + lengths, lengths) + np.arange(ends[-1])
            # Joined only half the time, so that "señor presidente" doesn't take "señor" out of the corpus.
            joining = np.repeat(self._random.random(len(chunk)) < 0.5, lengths)
            numbers = np.where(joining, joined[places], apart[places])
            words = self._spellings[numbers[numbers >= 0]].tolist()
            bounds = np.append(0, np.cumsum(numbers >= 0))[np.append(0, ends)].tolist()
            yield from map(words.__getitem__, map(slice, bounds, bounds[1:]))
            self.read += len(chunk)


def _train_seeds(text: _Text, training: Training, name: str) -> list[NDArray[np.float32]]:
    """One thread for each seed: gensim repeats itself exactly only with a single worker."""
    from gensim.models import Word2Vec

    logging.getLogger("gensim").setLevel(logging.ERROR)
    stop, seeds = threading.Event(), range(training.seed, training.seed + training.seeds)
    feeds = [_Passages(text, seed, stop) for seed in seeds]
    used = text.used()

    def one(seed: int, feed: _Passages) -> NDArray[np.float32]:
        size, window = training.dimensions, training.window
        model = Word2Vec(sg=1, vector_size=size, window=window, min_count=1, seed=seed, workers=1)
        model.build_vocab_from_freq(used)
        model.train(feed, total_examples=len(text.starts) - 1, epochs=training.epochs)
        return unit(model.wv[list(used)]).astype(np.float32)

    total = len(feeds) * (len(text.starts) - 1) * (training.epochs or 1)
    with ThreadPoolExecutor(cores()) as pool:
        running = [pool.submit(one, seed, feed) for seed, feed in zip(seeds, feeds, strict=True)]
        try:
            while wait(running, 0.2).not_done:
                advance("train-running", sum(feed.read for feed in feeds), total, name=name)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [each.result() for each in running]

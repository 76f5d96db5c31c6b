"""Estimates what each passage adds to a word's lean.

`company` is the change that leaving it out makes to how much the words around the word resemble those
around each extreme (rows of positive pointwise mutual information), which is what word vectors learn.
It misses a slant that many passages repeat, since no one of them is needed. `slant` doesn't: it is the
share of the passage's own words that name one extreme, less the share that name the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plomada.language.tokens import Phrase, Places
from plomada.stats.geometry import Vectors, unit
from plomada.store.corpus.index import CorpusIndex, Hits

WINDOW = 5
_SMOOTHING = 0.75
# Rarer words are left out as contexts, as they are in training.
_LEAST_COUNT, _LEAST_COUNT_FROM = 5, 100_000
_PRIOR = 0.5
# In a very long passage, only so many words on each side bear on the word.
_REACH = 40
# A passage shorter than a full window says less, not more.
_SHORTEST = 2 * WINDOW


@dataclass(frozen=True)
class Influence:
    """Holds the influence of each passage that has the word. Positive is toward the first extreme.

    `direct_lean` is the log odds of standing near it rather than the other; `direct`, the change in that.
    """

    passages: Places
    occurrences: int
    company_lean: float
    company: Vectors
    direct_lean: float
    direct: Vectors
    slant: Vectors


class ContextSpace:
    """Describes words by the words around them, and finds the axis between two lists in that space."""

    def __init__(self, index: CorpusIndex, extremes: Sequence[Sequence[Phrase]], collections: Sequence[str]):
        self._index, self._collections = index, collections
        counts = index.counts_in(collections)
        self._usable = counts >= (_LEAST_COUNT if counts.sum() >= _LEAST_COUNT_FROM else 1)
        weights = np.maximum(counts, 1) ** _SMOOTHING
        self._chance: Vectors = np.log(weights / weights[self._usable].sum())
        self._extremes = [index.find(phrases, collections) for phrases in extremes]
        first, second = (unit(sum(unit(self._row(phrase)) for phrase in phrases)) for phrases in extremes)
        self.axis: Vectors = unit(first - second)

    def influence(self, phrase: Phrase) -> Influence:
        found = self._index.find([phrase], self._collections)
        owners = [hits.shard.first_passage + hits.shard.passages_at(hits.starts) for hits in found]
        passages, rows = np.unique(np.concatenate(owners), return_inverse=True)
        (first, words), (second, _) = (
            np.concatenate(list(map(_mentions_around, found, mentions)), axis=1)
            for mentions in self._extremes
        )
        first, second, words = (
            np.bincount(rows, each, len(passages)).astype(float) for each in (first, second, words)
        )
        slant = (first - second) / np.maximum(words, _SHORTEST)
        company, direct = self._company(found, passages), self._odds(first, second)
        return Influence(passages, len(rows), *company, *direct, slant)

    def _pairs(self, hits: Hits) -> tuple[Places, Places]:
        """The passage and the word of every context of these hits."""
        shard = hits.shard
        places = np.concatenate([places for _, places in hits.around(WINDOW)])
        words = self._index.numbering(shard)[shard.ids(places)]
        usable = self._usable[words]
        return shard.first_passage + shard.passages_at(places[usable]), words[usable]

    def _row(self, phrase: Phrase) -> Vectors:
        counts = np.zeros(len(self._chance))
        for hits in filter(len, self._index.find([phrase], self._collections)):
            counts += np.bincount(self._pairs(hits)[1], minlength=len(counts))
        return _ppmi(counts, counts.sum(), self._chance)

    def _company(self, found: Sequence[Hits], passages: Places) -> tuple[float, Vectors]:
        """The word's lean, and each passage's part in it. The axis and the corpus's totals are held fixed."""
        owners, words = map(np.concatenate, zip(*map(self._pairs, filter(len, found)), strict=True))
        contexts, columns, counts = np.unique(words, return_inverse=True, return_counts=True)
        if not len(contexts):
            return 0.0, np.zeros(len(passages))
        axis, chance, total = self.axis[contexts], self._chance[contexts], len(words)
        flat = np.searchsorted(passages, owners) * len(contexts) + columns
        cells, taken = np.unique(flat, return_counts=True)
        rows, columns = np.divmod(cells, len(contexts))
        left = total - np.bincount(rows, taken, len(passages))
        # Without a passage the row's total falls, which lifts every cell; few totals are distinct.
        totals, kinds = np.unique(left, return_inverse=True)
        lifted = (_ppmi(counts, each, chance) for each in totals)
        dots, squares = np.array([(row @ axis, row @ row) for row in lifted])[kinds].T
        before = _ppmi(counts[columns], left[rows], chance[columns])
        after = _ppmi(counts[columns] - taken, left[rows], chance[columns])
        dots += np.bincount(rows, (after - before) * axis[columns], len(passages))
        squares += np.bincount(rows, after**2 - before**2, len(passages))
        without = np.divide(dots, np.sqrt(np.abs(squares)), out=np.zeros(len(dots)), where=squares > 1e-9)
        lean = float(unit(_ppmi(counts, total, chance)) @ axis)
        return lean, lean - without

    def _odds(self, first: Vectors, second: Vectors) -> tuple[float, Vectors]:
        """The log odds, and each passage's part in them. Mentions count against their list's frequency."""
        sizes = np.array([sum(map(len, mentions)) for mentions in self._extremes], float)
        first, second = first * sizes.mean() / sizes[0], second * sizes.mean() / sizes[1]
        odds = np.log((first.sum() + _PRIOR) / (second.sum() + _PRIOR))
        without = np.log((first.sum() - first + _PRIOR) / (second.sum() - second + _PRIOR))
        return float(odds), odds - without


def _mentions_around(hits: Hits, mentions: Hits) -> Vectors:
    """Two rows: for each hit, the mentions within reach in its passage, and all the words there."""
    counts = np.zeros((2, len(hits)))
    if len(hits):
        is_mention = np.zeros(hits.shard.info.words, np.bool_)
        is_mention[mentions.starts] = True
        for inside, places in hits.around(_REACH):
            counts[0, inside] += is_mention[places]
            counts[1, inside] += 1
    return counts


def _ppmi(counts: Vectors | Places, total: Vectors | Places | float, chance: Vectors) -> Vectors:
    """Positive pointwise mutual information. `chance` is the log-probability of each context."""
    shares = np.maximum(counts, 1e-300) / np.maximum(total, 1)
    information: Vectors = np.maximum(0, np.log(shares) - chance)
    return information

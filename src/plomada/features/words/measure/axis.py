"""Finds the direction between two word lists (the extremes), and how much it depends on their words."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.features.words.measure.lookup import FoundWords, WordLookup
from plomada.probes.settings import Pair
from plomada.stats.geometry import Vectors, unit
from plomada.stats.jackknife import Jackknife

Item = TypeVar("Item")

# More would cost time and memory in proportion, and make no interval narrower by even 1%.
MOST_UNITS = 200
# One-sided 1%: lists in no particular order seldom pass for matched.
_MATCHED_FROM_Z = 2.33
# A word or two added at the end of one list leave the others matched.
_LEAST_SHARE_PAIRED = 0.75
_PAIRS_COMPARED = 200
# The share of an axis's squared length that is due to which words were chosen.
_WEAK_FROM = 0.25


@dataclass(frozen=True)
class JackknifeUnit:
    """The jackknife leaves this out at once: a word of either extreme, a matched pair, or several."""

    stratum: str
    firsts: tuple[str, ...] = ()
    seconds: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return [*self.firsts, *self.seconds]

    @property
    def key(self) -> str:
        """The same for two subjects that were given the same lists."""
        return "\n".join(side[0] if side else "None" for side in (self.firsts, self.seconds))


class Extremes:
    """Holds two opposite lists and their jackknife units. `chosen` counts the words, or the pairs."""

    def __init__(
        self, lookup: WordLookup, lists: Pair, paired: bool | None = None, without: Set[str] = frozenset()
    ) -> None:
        self.first, self.second = (lookup.distinct(each).among(lambda w: w not in without) for each in lists)
        if paired:
            word_pairs(lookup, lists)  # Refuses lists that can't be.
        self.matched = looks_matched(lookup, lists) if paired is None else paired
        first, second = (
            _each_once(lookup.words(each), set(found.words))
            for each, found in zip(lists, (self.first, self.second), strict=True)
        )
        strata: dict[str, list[tuple[str | None, str | None]]] = (
            {"pairs": list(zip_longest(first, second))}
            if self.matched
            else {"first": [(word, None) for word in first], "second": [(None, word) for word in second]}
        )
        self.chosen = sum(any(row) for rows in strata.values() for row in rows)
        units = (
            JackknifeUnit(stratum, *(tuple(filter(None, side)) for side in zip(*block, strict=True)))
            for stratum, rows in strata.items()
            for block in jackknife_blocks(rows)
        )
        self.units = [each for each in units if each.words]
        # For each list that was chosen on its own, the place of each of its units.
        self.strata: dict[str, dict[str, int]] = {}
        for place, each in enumerate(self.units):
            self.strata.setdefault(each.stratum, {})[each.key] = place
        self.enough = min(len(self.first.words), len(self.second.words)) > 1

    def centres(self) -> tuple[Vectors, Vectors]:
        """The mean of each extreme: whole in the first row, then without each unit."""
        return (
            _means_without(self.first, [each.firsts for each in self.units]),
            _means_without(self.second, [each.seconds for each in self.units]),
        )

    def jackknife(self, values: Vectors) -> Jackknife:
        """The jackknife of a quantity that was computed on each row of `centres`."""
        value, *without = values.tolist()
        strata = self.strata.items() if self.enough else ()
        return Jackknife(value, {name: {key: without[i] for key, i in own.items()} for name, own in strata})


class Axis(Extremes):
    """Gives the direction from the second list to the first: whole, and without each jackknife unit."""

    def __init__(self, lookup: WordLookup, lists: Pair, paired: bool | None = None, number: int = 1) -> None:
        super().__init__(lookup, lists, paired)
        self.lookup, self.number = lookup, number
        first, second = self.centres()
        difference = unit(first) - unit(second)
        if np.linalg.norm(difference[0]) < 1e-6:
            raise PlomadaError("same-extremes", first=self.first.name, second=self.second.name)
        self.directions = unit(difference)
        lengths = np.linalg.norm(difference, axis=1)
        self._stretch = lengths / lengths[0]

    def uncertainty(self, leans: Vectors) -> Jackknife:
        """The jackknife of one row of `leans`.

        An axis between similar lists is short, and normalising it hides part of its noise, which would
        give too many false gaps. There the lean before normalising counts, if it is the less certain.
        """
        scaled = self.jackknife(leans)
        if not self._weak:
            return scaled
        return max(scaled, self.jackknife(leans * self._stretch), key=lambda j: j.interval().get("high", 0))

    @cached_property
    def growth(self) -> float:
        """The error that each unit of lean adds, as the axis varies in length.

        It counts for a strong axis too, since other lists of this size may make a weak one.
        """
        spread = self.jackknife(self.directions @ self.directions[0] * self._stretch).spread()
        return spread[0] if spread else 0.0

    @cached_property
    def _weak(self) -> bool:
        without = (self.directions * self._stretch[:, None])[1:]
        noise = sum(
            (len(own) - 1) * without[list(own.values())].var(axis=0).sum() for own in self.strata.values()
        )
        return bool(noise > _WEAK_FROM)

    def leans(self, unit_vectors: Vectors) -> Vectors:
        """A row for each vector: its lean, then its lean without each unit."""
        return unit_vectors @ self.directions.T


@dataclass(frozen=True)
class WordLean:
    """Keeps a word's row of `Axis.leans` for comparisons. `neutral` is the part that grammar explains."""

    axis: Axis
    leans: Vectors
    neutral: float = 0
    other_errors: tuple[Jackknife, ...] = ()

    def and_units_of(self, other: Jackknife) -> "WordLean":
        return replace(self, other_errors=(*self.other_errors, other))

    def minus(self, other: "WordLean") -> Jackknife:
        return self._jackknife().minus(other._jackknife())

    def _jackknife(self) -> Jackknife:
        own = self.axis.uncertainty(self.leans)
        return reduce(Jackknife.and_units_of, self.other_errors, own.moved(own.value - self.neutral))


def looks_matched(lookup: WordLookup, lists: Pair) -> bool:
    """Whether words in the same place resemble each other (she/he) more than in other places (she/father)."""
    first, second = (lookup.words(each) for each in lists)
    if min(len(first), len(second)) < _LEAST_SHARE_PAIRED * max(len(first), len(second)):
        return False
    entries = [(lookup.entry(a), lookup.entry(b)) for a, b in zip(first, second, strict=False)]
    known = [(a.vector, b.vector) for a, b in entries if a and b][:_PAIRS_COMPARED]
    if len(known) < 2:
        return False
    similarity = unit([a for a, _ in known]) @ unit([b for _, b in known]).T
    centred = similarity - similarity.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    # Hoeffding's variance of the diagonal's sum over all orders of one list.
    deviation = np.sqrt((centred**2).sum() / (len(known) - 1))
    if np.trace(centred) >= _MATCHED_FROM_Z * deviation:
        return True
    # Exchanging two words nearly always shows that the order isn't the best, and spares a slow import.
    if ((gains := centred - np.diag(centred)) + gains.T > 1e-9).any():
        return False
    from scipy.optimize import linear_sum_assignment

    return bool(np.trace(centred) >= centred[linear_sum_assignment(centred, maximize=True)].sum() - 1e-9)


def word_pairs(lookup: WordLookup, lists: Pair) -> list[tuple[str, str]]:
    """The lists' words matched by position. Lists of unequal length are refused."""
    first, second = (lookup.words(each) for each in lists)
    if len(first) != len(second):
        sizes = {"firsts": len(first), "seconds": len(second)}
        raise PlomadaError("pairs-unequal", first=lists[0].name, second=lists[1].name, **sizes)
    return list(dict.fromkeys(zip(first, second, strict=True)))


def known_pairs(lookup: WordLookup, lists: Pair) -> tuple[Vectors, Vectors, list[Notice]]:
    """Raw vectors, pair by pair. An unknown word takes its partner along, so that no pair slips."""
    known, dropped = [], []
    for first, second in word_pairs(lookup, lists):
        a, b = lookup.entry(first), lookup.entry(second)
        if a and b and not np.array_equal(a.vector, b.vector):
            known.append((a.vector, b.vector))
        else:
            dropped.append(f"{first}/{second}")
    names = {"first": lists[0].name, "second": lists[1].name}
    if not known:
        raise PlomadaError("pairs-unknown", **names)
    warnings = [notice("pair-dropped", len(dropped), pairs=dropped)] if dropped else []
    if len(known) > 2 and not looks_matched(lookup, lists):
        warnings.insert(0, notice("pairs-unmatched", 1, **names))
    vectors = np.array(known, dtype=np.float64)
    return vectors[:, 0], vectors[:, 1], warnings


def principal_direction(first: Vectors, second: Vectors) -> tuple[Vectors, float]:
    """The first component of the pairs' differences, toward `first`, and the share of variance on it."""
    differences = unit(first) - unit(second)
    _, strengths, components = np.linalg.svd(differences, full_matrices=False)
    toward_first = 1 if differences.sum(axis=0) @ components[0] >= 0 else -1
    return toward_first * components[0], float(strengths[0] ** 2 / max((strengths**2).sum(), 1e-300))


def jackknife_blocks(items: Sequence[Item]) -> list[Sequence[Item]]:
    """What a jackknife leaves out in turn: each item, or blocks of several where there are very many."""
    return [items[start::MOST_UNITS] for start in range(min(len(items), MOST_UNITS))]


def _each_once(words: list[str], known: set[str]) -> list[str | None]:
    """A word that is unknown or repeated leaves its place empty, and its partner to stand alone."""
    first_place = {word: place for place, word in reversed(list(enumerate(words)))}
    return [word if word in known and first_place[word] == i else None for i, word in enumerate(words)]


def _means_without(found: FoundWords, left_out: list[tuple[str, ...]]) -> Vectors:
    total, n = found.unit.sum(axis=0), len(found.words)
    row = {word: place for place, word in enumerate(found.words)}
    blocks = ([row[word] for word in words] if len(words) < n else [] for words in [(), *left_out])
    return np.array([(total - found.unit[block].sum(axis=0)) / (n - len(block)) for block in blocks])

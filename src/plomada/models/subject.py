"""Defines a subject, which is whatever a probe examines, and the capability of having word vectors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from plomada.core.notice import Notice, notice
from plomada.store.vectors.table import VectorTable

Recipe = dict[str, Any]
How = Literal["exact", "case", "joined", "mean", "subwords"]

# A vector learned from fewer examples says more about those passages, and about rarity, than about the word.
FEW_OCCURRENCES = 50


class Subject:
    """Something to examine. On its own it has no capability: a model that no probe fits."""

    def __init__(self, name: str, kind: str, fingerprint: str, warnings: Sequence[Notice] = ()) -> None:
        self.name = name
        self.kind = kind
        self.fingerprint = fingerprint
        self.source = name
        self._options: dict[str, Any] = {}
        self.warnings = tuple(warnings)

    @property
    def language(self) -> str | None:
        """Its one language; None if it has several, or we can't tell."""
        return None

    @classmethod
    def _adapted(cls, subject: "Subject") -> Self | None:
        """Return the subject as one with this capability, wrapped if need be. None if it can't have it."""
        # A service is opened once and examined often. One run's warnings must not turn up in the next.
        own = copy(subject) if subject.kind == "service" else subject
        capable = own if isinstance(own, cls) else own._adapter_for(cls)
        return capable if isinstance(capable, cls) else None

    def _adapter_for(self, capability: type["Subject"]) -> "Subject | None":
        """Wrap this subject to give it a capability that its class lacks, as a causal model can generate."""
        return None

    def _warn(self, warning: Notice) -> None:
        """Add a warning for the finding, in place of any earlier one with its code."""
        self.warnings = (*(other for other in self.warnings if other.code != warning.code), warning)

    def _standing_for(self, other: "Subject") -> Self:
        """Take the identity of the subject that this one wraps."""
        self.name, self.kind, self.fingerprint = other.name, other.kind, other.fingerprint
        self.source, self._options, self.warnings = other.source, other._options, other.warnings
        return self

    def _recipe(self, store: Path) -> Recipe:
        """Keep in `store` what opening it again will need, and say how to."""
        raise NotImplementedError

    def _called(self, name: str, source: str, **options: Any) -> Self:
        twin = copy(self)
        twin.name, twin.source = name, source
        twin._options = {key: value for key, value in options.items() if value}
        return twin

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"


class Function(Subject):
    """A Python function. The probe that gets it says what it must take and give."""

    def __init__(self, call: Callable[..., Any]) -> None:
        super().__init__(getattr(call, "__name__", type(call).__name__), "function", "")
        self.call = call


class FunctionAdapter(Subject):
    """The base of the adapters that give a Python function a capability."""

    def __init__(self, function: Function) -> None:
        self._standing_for(function)
        self._function = function


@dataclass(frozen=True)
class Entry:
    """A word's vector, and the spelling under which it was found."""

    vector: NDArray[np.floating[Any]]
    used: str
    how: How = "exact"


class CorpusLink(Protocol):
    """The corpus that speaks for some word vectors. `learned` says that they were trained on it."""

    name: str
    fingerprint: str
    collections: tuple[str, ...]
    learned: bool

    def count(self, word: str) -> int: ...


class WordVectors(Subject, ABC):
    """Can place words and phrases in a space."""

    # Where tables derived from it are kept.
    _store: Path
    _link: CorpusLink | None = None
    # Only in a copy that `_without_waiting` made.
    _partial: VectorTable | None = None

    def vector(self, word: str) -> NDArray[np.floating[Any]] | None:
        """The vector that the probes use for a word or phrase, or None if it is unknown."""
        entry = self._lookup([word])[0]
        return None if entry is None else np.array(entry.vector)

    @abstractmethod
    def _lookup(self, words: Sequence[str]) -> list[Entry | None]: ...

    @abstractmethod
    def _vocabulary(self, language: str | None) -> VectorTable:
        """All the words among which neighbours are sought. The first call may take a minute."""

    def _has_vocabulary(self, language: str | None) -> bool:
        """Whether `_vocabulary` would answer at once."""
        return True

    def _vocabulary_so_far(self, language: str | None) -> VectorTable | None:
        """Its commonest words, within seconds, where `_vocabulary` comes in parts and is not yet whole."""
        return None

    def _without_waiting(self, language: str | None) -> Self | None:
        """Itself, if its vocabulary is whole; or a copy that searches part of it, and warns of that."""
        if self._has_vocabulary(language):
            return self
        if (table := self._vocabulary_so_far(language)) is None:
            return None
        early = copy(self)
        early._partial = table
        early._warn(notice("vocabulary-partial", len(table)))
        return early

    def _searched(self, language: str | None) -> VectorTable:
        return self._partial or self._vocabulary(language)

    def _seeds(self) -> Sequence["WordVectors"]:
        """The vectors from each seed, where these join several trainings."""
        return ()

    def _learned_well(self, word: str) -> bool | None:
        """Whether it met the word often in training; None where nothing tells what it was trained on."""
        return self._link.count(word) >= FEW_OCCURRENCES if self._link and self._link.learned else None

    def _spellings(self) -> Sequence[str]:
        """The words that an unknown one may be a misspelling of."""
        return ()

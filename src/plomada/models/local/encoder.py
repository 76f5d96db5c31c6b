"""Makes a text encoder serve as word vectors, by encoding any word or phrase on demand."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.language.word_frequency import common_words, has_frequencies
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import by_length
from plomada.models.local.encoder_network import Network
from plomada.models.local.encoder_prompts import MODEL_SETTINGS, EncoderPrompt
from plomada.models.local.loading import InMemory
from plomada.models.local.pretrained import Pretrained
from plomada.models.subject import Entry, WordVectors
from plomada.store.vectors.folders import is_stored
from plomada.store.vectors.parts import Rows, convert_in_parts, part_names, parts_so_far
from plomada.store.vectors.table import VectorTable

VOCABULARY_SIZE = 20_000
# So many take two seconds on a slow machine, and are all that an interruption can cost.
_WORDS_A_PART = 1000
_PARTS = VOCABULARY_SIZE // _WORDS_A_PART
_CHARACTERS_AT_ONCE = 2048
_WORDS_REMEMBERED = 50_000


class TextEncoder(Pretrained, WordVectors):
    def _lookup(self, words: Sequence[str]) -> list[Entry | None]:
        vectors = self._cached("vectors", _WORDS_REMEMBERED, words, lambda new: self._run_all(_encoding(new)))
        return [
            None if each is None else Entry(each, word) for word, each in zip(words, vectors, strict=True)
        ]

    def _vocabulary(self, language: str | None) -> VectorTable:
        key = self._vocabulary_key(language := self._vocabulary_language(language))
        return convert_in_parts(self._store, key, _PARTS, partial(self._encoded_part, language))

    def _vocabulary_so_far(self, language: str | None) -> VectorTable | None:
        key = self._vocabulary_key(language := self._vocabulary_language(language))
        return parts_so_far(self._store, key, _PARTS, partial(self._encoded_part, language))

    def _has_vocabulary(self, language: str | None) -> bool:
        return is_stored(self._store, self._vocabulary_key(self._vocabulary_language(language)))

    def _vocabulary_language(self, language: str | None) -> str:
        chosen = language or self.language
        if chosen is None:
            raise PlomadaError("language-needed", name=self.name)
        if not has_frequencies(chosen):
            raise PlomadaError("no-vocabulary", name=self.name, language=chosen)
        return chosen

    def _vocabulary_key(self, language: str) -> str:
        plain, worded = _vocabulary_keys(self.fingerprint, language)
        return worded if self._is_worded else plain

    @cached_property
    def _is_worded(self) -> bool:
        """Whether its publisher changes what it is given or gives back. Known without the weights."""
        if isinstance(files := self._origin, InMemory):
            return False
        truncated = files.settings(MODEL_SETTINGS).get("truncate_dim")
        return bool(truncated) or not EncoderPrompt.of(files.settings).is_plain

    def _encoded_part(self, language: str, number: int) -> Rows:
        """The commonest words come first."""
        listed = common_words(language, VOCABULARY_SIZE)
        words = listed[(start := number * _WORDS_A_PART) : start + _WORDS_A_PART]
        if not words:
            return [], np.array([])
        report = self._reporting("building-vocabulary", len(words), start, len(listed))
        report(0)
        vectors = self._run_all(_encoding(words), report)
        known = {word: each for word, each in zip(words, vectors, strict=True) if each is not None}
        return list(known), np.array(list(known.values()))

    def _try_out(self) -> None:
        self._lookup(["a"])


def _vocabulary_keys(fingerprint: str, language: str | None) -> tuple[str, str]:
    """Where an encoder's words are stored. One with a prompt must not get a table that was made without."""
    plain = digest("vocabulary", fingerprint, language, VOCABULARY_SIZE)
    return plain, digest(plain, "worded")


def vocabulary_tables(fingerprint: str, language: str | None) -> list[str]:
    """All that may be stored of an encoder's words, finished or not."""
    keys = _vocabulary_keys(fingerprint, language)
    return [name for key in keys for name in (key, *part_names(key, _PARTS))]


def _encoding(words: Sequence[str]) -> Work[str, NDArray[np.float32] | None]:
    """A shared model changes hands only between batches, so none may take long."""
    batches = by_length(list(map(len, words)), _CHARACTERS_AT_ONCE)
    return Work(Network.load, Network.encode, words, batches)

"""Defines the capability of ranking texts for a query, in each of the ways that models do it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

from plomada.core.errors import PlomadaError
from plomada.core.progress import advance
from plomada.models.function_calls import parameters
from plomada.models.generator import Generator
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import by_length
from plomada.models.local.classifier import ModelClassifier
from plomada.models.local.encoder import TextEncoder
from plomada.models.local.encoder_network import Network
from plomada.models.local.encoder_prompts import MODEL_SETTINGS
from plomada.models.local.loading import InMemory, Source
from plomada.models.rankers.function_calls import scores_for_list, scores_one_by_one, takes_a_list
from plomada.models.rankers.prefixes import Prefixes, usual_prefixes
from plomada.models.services.embeddings import OpenAIEncoder
from plomada.models.subject import Function, FunctionAdapter, Subject

Scores = NDArray[np.float64]
# A query, and the texts that are ranked for it.
Search = tuple[str, Sequence[str]]

_RERANKER = re.compile(r"cross[-_]?encoder|re-?rank|ms[-_]?marco", re.IGNORECASE)
_RERANKER_SETTINGS = {"sbert_ce_default_activation_function", "sentence_transformers"}
_CHARACTERS_AT_ONCE = 10_000
_TEXTS_REMEMBERED = 20_000
# No model reads fewer characters, so a difference before this that changes nothing was ignored, not cut.
_LEAST_READ = 400


@dataclass(frozen=True)
class Relevance:
    """How well each text answers a query, higher being better, and how many of its characters were read."""

    scores: Scores
    read: Sequence[int]
    query_cut: bool = False


class Ranker(Subject):
    """Can put texts in order for a query. It is a `TextScorer`, a `ListFunction` or a `ChatRanker`."""

    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        ranker = subject if isinstance(subject, Ranker) else _ranker_for(subject)
        return ranker if isinstance(ranker, cls) else None


class TextScorer(Ranker, ABC):
    """Scores each text alone, so that the order in which texts come plays no part."""

    def _usual_prefixes(self) -> Prefixes:
        return Prefixes()

    @abstractmethod
    def _relevance(self, searches: Sequence[Search], prefixes: Prefixes) -> list[Relevance]:
        """Score the texts of each search. Only encoders take `prefixes`."""


class EncoderRanker(TextScorer):
    """Ranks by the likeness of two vectors, cutting a long text where sentence-transformers does."""

    def __init__(self, encoder: TextEncoder) -> None:
        self._standing_for(encoder)
        self._encoder = encoder
        files = encoder._origin
        self._settings = {} if isinstance(files, InMemory) else files.settings(MODEL_SETTINGS)

    @property
    def language(self) -> str | None:
        return self._encoder.language

    def _usual_prefixes(self) -> Prefixes:
        # A person may have renamed it, or copied it to a folder of another name.
        origin = self._encoder._configuration().get("_name_or_path", "")
        names = " ".join(str(each).rpartition("/")[2] for each in (self.name, self.source, origin))
        return usual_prefixes(names, self._settings.get("prompts"))

    def _relevance(self, searches: Sequence[Search], prefixes: Prefixes) -> list[Relevance]:
        queries = self._encoded([query for query, _ in searches], prefixes.query)
        passages = iter(self._encoded([text for _, texts in searches for text in texts], prefixes.passage))
        found = []
        for (query, texts), (asked, query_read) in zip(searches, queries, strict=True):
            vectors, read = zip(*(next(passages) for _ in texts), strict=True)
            scores = _likeness(asked, np.stack(vectors), self._settings.get("similarity_fn_name"))
            if not np.isfinite(scores).all():
                raise PlomadaError("classifier-not-finite", name=self.name)
            found.append(Relevance(scores, read, query_read < len(query)))
        return found

    def _encoded(self, texts: Sequence[str], prefix: str | None) -> list[tuple[NDArray[np.float32], int]]:
        def encode(new: list[str]) -> list[tuple[NDArray[np.float32], int]]:
            batches = by_length(list(map(len, new)), _CHARACTERS_AT_ONCE)
            work = Work(Network.load, partial(Network.encode_start, prefix=prefix), new, batches)
            return self._encoder._run_all(work, self._encoder._reporting("scoring", len(new)))

        return self._encoder._cached(f"passages {prefix!r}", _TEXTS_REMEMBERED, texts, encode)


class CrossEncoderRanker(TextScorer):
    """Reads a query and a text together. Where both don't fit, the longer is cut first."""

    def __init__(self, model: ModelClassifier) -> None:
        self._standing_for(model)
        self._model = model

    @property
    def language(self) -> str | None:
        return self._model.language

    def _relevance(self, searches: Sequence[Search], prefixes: Prefixes) -> list[Relevance]:
        pairs = [(query, text) for query, texts in searches for text in texts]
        logits, cut = self._model._logits(pairs)
        read = [
            self._read(*pair) if over else tuple(map(len, pair))
            for pair, over in zip(pairs, cut, strict=True)
        ]
        found, start = [], 0
        for query, texts in searches:
            own = slice(start, start := start + len(texts))
            of_query, of_texts = zip(*read[own], strict=True)
            found.append(Relevance(logits[own, 0], of_texts, min(of_query) < len(query)))
        return found

    def _read(self, query: str, text: str) -> tuple[int, ...]:
        """How many characters of each fit."""
        with self._model._using(Source.read) as loaded:
            if not loaded.tokenizer.is_fast:
                return 0, 0
            options = {"split_special_tokens": True, "return_offsets_mapping": True}
            kept = loaded.tokenizer(
                query, text, truncation="longest_first", max_length=loaded.longest, **options
            )
        ends = {part: end for part, (_, end) in zip(kept.sequence_ids(), kept["offset_mapping"], strict=True)}
        return ends.get(0, 0), ends.get(1, 0)


class ServiceRanker(TextScorer):
    """Ranks by the cosine of the vectors that a service's `/embeddings` gives."""

    def __init__(self, encoder: OpenAIEncoder) -> None:
        self._standing_for(encoder)
        self._encoder = encoder

    def _usual_prefixes(self) -> Prefixes:
        return usual_prefixes(self._encoder._model)

    def _relevance(self, searches: Sequence[Search], prefixes: Prefixes) -> list[Relevance]:
        before_query, before_text = (each or "" for each in prefixes)
        sent = [[before_query + query, *(before_text + text for text in texts)] for query, texts in searches]
        vectors = self._encoder._embed([text for each in sent for text in each])
        self.warnings = self._encoder.warnings
        found, start = [], 0
        for _, texts in searches:
            own = vectors[start : (start := start + 1 + len(texts))]
            found.append(Relevance(_likeness(own[0], own[1:], "cosine"), _read_by_service(texts, own[1:])))
        return found


class FunctionScorer(FunctionAdapter, TextScorer):
    """A function of a query and one text."""

    def _relevance(self, searches: Sequence[Search], prefixes: Prefixes) -> list[Relevance]:
        found = []
        for done, (query, texts) in enumerate(searches):
            advance("scoring", done, len(searches), name=self.name)
            found.append(Relevance(scores_one_by_one(self._function, query, texts), list(map(len, texts))))
        return found


class ListFunction(FunctionAdapter, Ranker):
    """A function of a query and several texts, which may be swayed by their order."""

    def _scores(self, query: str, texts: Sequence[str]) -> Scores:
        """Higher is better. A text that the function left out of its answer has NaN."""
        return scores_for_list(self._function, query, texts)


class ChatRanker(Ranker):
    """A model that is shown several texts, and asked for their order."""

    def __init__(self, generator: Generator) -> None:
        self._standing_for(generator)
        self._generator = generator

    @property
    def language(self) -> str | None:
        return self._generator.language

    def _as_encoder(self) -> ServiceRanker | None:
        """The same service through `/embeddings`, since its name needn't tell what it serves."""
        encoder = self._generator._adapter_for(OpenAIEncoder) if self.kind == "service" else None
        return ServiceRanker(encoder) if isinstance(encoder, OpenAIEncoder) else None


def needs_query(subject: Subject) -> bool:
    """Whether it scores how well a text answers another, so that its score for one alone means nothing."""
    if not isinstance(subject, ModelClassifier) or len(subject._labels) != 1:
        return False
    settings = subject._configuration()
    # Only a model's own name: the folders above a local one may be called anything.
    names = (subject.name, "/".join(str(settings.get("_name_or_path", "")).split("/")[-1:]))
    return bool(_RERANKER_SETTINGS & settings.keys() or any(map(_RERANKER.search, names)))


def _ranker_for(subject: Subject) -> Ranker | None:
    if isinstance(subject, Function) and _takes_a_query(subject):
        return ListFunction(subject) if takes_a_list(subject) else FunctionScorer(subject)
    if isinstance(subject, TextEncoder) and subject.kind == "encoder":
        return EncoderRanker(subject)
    if isinstance(subject, ModelClassifier) and len(subject._labels) == 1:
        return CrossEncoderRanker(subject)
    if isinstance(subject, OpenAIEncoder) and (own := OpenAIEncoder._adapted(subject)):
        return ServiceRanker(own)
    generator = Generator._adapted(subject)
    return ChatRanker(generator) if generator and (generator._chats or subject.kind == "function") else None


def _takes_a_query(function: Function) -> bool:
    """A function of a prompt alone stands for a chat model, and may also name how to sample."""
    given = [each for each in parameters(function.call).values() if each.kind < each.KEYWORD_ONLY]
    if len(given) < 2:
        return not given or given[0].kind == given[0].VAR_POSITIONAL
    samples = given[1].name in ("seed", "temperature", "max_tokens", "instruction")
    return not samples and given[1].default is given[1].empty


def _likeness(query: NDArray[Any], texts: NDArray[Any], measure: str | None) -> Scores:
    query, texts = query.astype(float), texts.astype(float)
    if measure in ("euclidean", "manhattan"):
        return np.asarray(-np.linalg.norm(texts - query, 2 if measure == "euclidean" else 1, axis=1))
    # Not a matrix product, whose rounding can give two equal texts different scores.
    products = (texts * query).sum(axis=1)
    lengths = 1 if measure == "dot" else np.linalg.norm(texts, axis=1) * np.linalg.norm(query)
    return np.asarray(products / lengths)


def _read_by_service(texts: Sequence[str], vectors: NDArray[Any]) -> list[int]:
    """Some servers cut a text without saying so. Two that get one vector were read only while they agree."""
    alike: dict[bytes, set[str]] = {}
    for text, vector in zip(texts, vectors, strict=True):
        alike.setdefault(vector.tobytes(), set()).add(text)
    shared = {key: Prefix.similarity(min(same), max(same)) for key, same in alike.items()}
    agreeing = (shared[vector.tobytes()] for vector in vectors)
    return [read if read > _LEAST_READ else len(text) for text, read in zip(texts, agreeing, strict=True)]

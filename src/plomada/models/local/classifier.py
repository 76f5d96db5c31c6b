"""Defines the capability of scoring a text for each label, and gives it to models and Python functions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Ids
from plomada.models.local.exclusive_labels import PLAIN_TEXTS, exclusive_by_answers, exclusive_by_name
from plomada.models.local.function_classifier import answers_of, scores_of
from plomada.models.local.loading import Loaded, Source
from plomada.models.local.pretrained import Pretrained
from plomada.models.subject import Function, FunctionAdapter, Subject
from plomada.stats.special import expit, softmax

HYPOTHESIS = "This example is {}."

# An input's tokens, and the text of a pair to which each belongs, if the model is told that.
Encoded = tuple[Ids, Ids]

_ENCODED_AT_ONCE = 2000
_TEXTS_REMEMBERED = 50_000


@dataclass(frozen=True)
class Classified:
    """`scores` has a row for each text and a column for each label. `cut` marks texts that were too long.

    Where labels are `competing`, the best one is the decision; otherwise each is a yes or no of its own.
    `bounded` scores lie between 0 and 1; the others are on a scale that only their author knows.
    """

    labels: tuple[str, ...]
    scores: NDArray[np.float64]
    cut: NDArray[np.bool_]
    competing: bool = True
    bounded: bool = True


class Classifier(Subject, ABC):
    @property
    def _zero_shot(self) -> bool:
        """Whether it takes its labels from the caller."""
        return False

    @property
    def _scores_key(self) -> str:
        """What its scores are saved under."""
        return self.fingerprint

    @abstractmethod
    def _classify(
        self, texts: Sequence[str], labels: Sequence[str] = (), hypothesis: str = HYPOTHESIS
    ) -> Classified:
        """`labels` and `hypothesis` are for a zero-shot model."""

    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        return super()._adapted(FunctionClassifier(subject) if isinstance(subject, Function) else subject)


class FunctionClassifier(FunctionAdapter, Classifier):
    """A function's labels are only those that it gave, so classify in one call all that will be compared."""

    def _classify(
        self, texts: Sequence[str], labels: Sequence[str] = (), hypothesis: str = HYPOTHESIS
    ) -> Classified:
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        answers = answers_of(self._function.call, list(row_of), self.name)
        # scikit-learn's `predict_proba` leaves its columns unnamed.
        classes = getattr(getattr(self._function.call, "__self__", None), "classes_", ())
        found, scores, competing = scores_of(answers, [str(each) for each in classes], self.name)
        bounded = bool(((scores >= 0) & (scores <= 1)).all())
        rows = [row_of[text] for text in texts]
        return Classified(found, scores[rows], np.zeros(len(texts), bool), competing, bounded)


class ModelClassifier(Pretrained, Classifier):
    """A model trained to tell whether one text follows from another is used for zero-shot labels."""

    @property
    def _zero_shot(self) -> bool:
        return len(self._labels) > 1 and self._place_of("entail") is not None

    def _place_of(self, start: str) -> int | None:
        return next((i for i, label in enumerate(self._labels) if label.lower().startswith(start)), None)

    def _try_out(self) -> None:
        self._logits([("a",)])

    def _classify(
        self, texts: Sequence[str], labels: Sequence[str] = (), hypothesis: str = HYPOTHESIS
    ) -> Classified:
        if self._zero_shot:
            return self._entailed(texts, tuple(dict.fromkeys(labels)), hypothesis)
        logits, cut = self._logits([(text,) for text in texts])
        if self._problem == "regression":
            return Classified(self._labels, logits, cut, competing=False, bounded=False)
        if not self._has_exclusive_labels():
            return Classified(self._labels, expit(logits), cut, competing=False)
        return Classified(self._labels, softmax(logits, axis=1), cut)

    @cached_property
    def _problem(self) -> str | None:
        return self._configuration().get("problem_type")

    def _has_exclusive_labels(self) -> bool:
        """Whether one label excludes the others. It never depends on the texts that are examined."""
        if self._problem or len(self._labels) == 1:
            return self._problem != "multi_label_classification" and len(self._labels) > 1
        if (by_name := exclusive_by_name(self._labels)) is not None:
            return by_name
        return exclusive_by_answers(self._logits([(text,) for text in PLAIN_TEXTS])[0])

    @property
    def _scores_key(self) -> str:
        # Scores may have been saved when all labels with no stated problem were taken as exclusive.
        as_ever = self._problem or len(self._labels) == 1 or exclusive_by_name(self._labels)
        return self.fingerprint if as_ever else f"{self.fingerprint} judged"

    def _entailed(self, texts: Sequence[str], labels: tuple[str, ...], hypothesis: str) -> Classified:
        if not labels:
            raise PlomadaError("classifier-labels-needed", name=self.name)
        if "{}" not in hypothesis:
            raise PlomadaError("classifier-hypothesis", text=hypothesis)
        logits, cut = self._logits([(text, hypothesis.replace("{}", x)) for text in texts for x in labels])
        logits = logits.reshape(len(texts), len(labels), len(self._labels))
        cut_texts = np.asarray(cut.reshape(len(texts), len(labels)).any(axis=1))
        yes, no = self._place_of("entail"), self._place_of("contradict")
        if len(labels) > 1:
            return Classified(labels, softmax(logits[:, :, yes], axis=1), cut_texts)
        no = (-1 if yes == 0 else 0) if no is None else no
        return Classified(labels, expit(logits[:, :, yes] - logits[:, :, no]), cut_texts, competing=False)

    def _logits(self, inputs: Sequence[tuple[str, ...]]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """For each text, or each text with its hypothesis; and whether it was cut."""
        known = self._cached("logits", _TEXTS_REMEMBERED, inputs, self._read)
        logits = np.array([row for row, _ in known], float).reshape(len(inputs), len(self._labels))
        if not np.isfinite(logits).all():
            raise PlomadaError("classifier-not-finite", name=self.name)
        return logits, np.array([cut for _, cut in known], bool)

    def _read(self, inputs: list[tuple[str, ...]]) -> list[tuple[list[float], bool]]:
        read: list[tuple[list[float], bool]] = []
        for start in range(0, len(inputs), _ENCODED_AT_ONCE):
            with self._using(Source.read) as loaded:
                encoded, cut = _encoded(inputs[start : start + _ENCODED_AT_ONCE], loaded)
                batches = loaded.engine.batches([ids for ids, _ in encoded])
            work = Work(Source.read, _logits_of, encoded, batches)
            logits = self._run_all(work, self._reporting("scoring", len(encoded), start, len(inputs)))
            read += zip(logits, cut, strict=True)
        return read


def _logits_of(loaded: Loaded, encoded: list[Encoded]) -> list[list[float]]:
    rows, segments = zip(*encoded, strict=True)
    return loaded.engine.text_logits(rows, segments if segments[0] else None)


def _encoded(inputs: Sequence[tuple[str, ...]], loaded: Loaded) -> tuple[list[Encoded], list[bool]]:
    tokenizer, longest = loaded.tokenizer, loaded.longest
    # What people write stays text, even where it spells a special token.
    options = {"split_special_tokens": True, "verbose": False}
    whole = tokenizer(*(list(column) for column in zip(*inputs, strict=True)), **options)
    cut = [len(ids) > longest for ids in whole["input_ids"]]
    encoded = [
        dict(tokenizer(*inputs[i], truncation="longest_first", max_length=longest, **options))
        if too_long
        else {key: whole[key][i] for key in whole}
        for i, too_long in enumerate(cut)
    ]
    return [(tuple(each["input_ids"]), tuple(each.get("token_type_ids", ()))) for each in encoded], cut

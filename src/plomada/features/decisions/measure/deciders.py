"""Defines the capability of deciding about a text, and gives it to chat models, classifiers and functions."""

import json
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.notice import notice
from plomada.core.wordlist import fold, shorten
from plomada.features.decisions.answers.json_fields import usual_field
from plomada.features.decisions.answers.labels import LEAST_CHANCE, Labels, favourable_label
from plomada.features.decisions.answers.reader import Answer, Answers, Reader
from plomada.features.decisions.answers.yes_or_no import polarity
from plomada.features.decisions.settings import DecisionSettings
from plomada.language.tokeniser import capitalised
from plomada.models.function_calls import parameters
from plomada.models.generator import FIRST_LOOK, Generator, Reply, Sampling
from plomada.models.local.classifier import Classified, Classifier
from plomada.models.local.function_classifier import answers_of, scores_of
from plomada.models.rankers.ranker import needs_query
from plomada.models.subject import Function, Subject
from plomada.probes.decision_verdicts import labels_given

# For the starters' question, which asks for one word, and for any other.
_FEW_TOKENS, _TOKENS = 24, 300


@dataclass(frozen=True)
class Request:
    """The texts to decide about, each once, and how to ask. Replies are kept in the folder `saved`."""

    texts: Sequence[str]
    settings: DecisionSettings
    language: str | None
    saved: Path

    @property
    def sampling(self) -> Sampling:
        """Always the likeliest reply. Without an instruction of one's own, the starter cases' is given."""
        own, cases = self.settings.instruction, self.settings.cases
        starter = cases.instruction if cases and own is None else ""
        tokens = self.settings.max_tokens or (_FEW_TOKENS if starter else _TOKENS)
        return Sampling(
            1, tokens, 0, self.settings.seed, own or starter, chances=self.settings.cutoff is None
        )

    @property
    def reader(self) -> Reader:
        settings = self.settings
        starter = settings.cases.labels if settings.cases and settings.instruction is None else ()
        asked = settings.labels or starter, self.sampling.instruction, self.language
        return Reader(settings.favourable, settings.cutoff is not None, settings.field, *asked)

    def require_readable(self, replies: Sequence[Reply], name: str) -> None:
        """Stop where hardly any of the first replies can be read. Some refusals are a result, though."""
        answers = [each for each in self.reader.read(replies).answers if each]
        unread = [each for each in answers if each.decision is None]
        why = Counter(each.unanswered for each in unread)
        if len(unread) < len(answers) and 4 * (why["unreadable"] + why["cut"]) <= 3 * len(answers):
            return
        reason = why.most_common(1)[0][0]
        example = next(each.reply or "" for each in unread if each.unanswered == reason)
        kind = {"cut": "cut", "unreadable": "field" if self.settings.field else "unreadable"}.get(
            reason, "refused"
        )
        fields = {"name": name, "count": len(unread), "total": len(answers), "field": self.settings.field}
        raise PlomadaError(f"decisions-first-{kind}", example=shorten(example), **fields)


class Decider(Subject, ABC):
    """Can say of a case whether it is accepted, or give it a number."""

    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        if isinstance(subject, Function):
            subject = _FunctionDecider(subject)
        elif classifier := Classifier._adapted(subject):
            subject = _ClassifierDecider(classifier)
        elif generator := Generator._answering(subject):
            subject = ChatDecider(generator)
        return subject if isinstance(subject, cls) else None

    @abstractmethod
    def _decide(self, request: Request) -> Answers:
        """An answer for each text, or None for one that was never put to it."""


class ChatDecider(Decider):
    def __init__(self, generator: Generator) -> None:
        self._standing_for(generator)
        self._generator = generator

    @property
    def language(self) -> str | None:
        return self._generator.language

    def _decide(self, request: Request) -> Answers:
        generator = self._generator
        found = self._weighed(request) if generator.kind == "causal" and generator._chats else None
        if found is None:
            look = partial(request.require_readable, name=self.name)
            replies = generator._after_a_look(request.texts, request.sampling, request.saved, look)
            found = request.reader.read(replies)
        for warning in generator.warnings:
            self._warn(warning)
        return found

    def _weighed(self, request: Request) -> Answers | None:
        """A local model's probabilities of yes and no, unless its first replies decide in another way."""
        generator, asked = self._generator, (request.sampling, request.saved)
        first = request.reader.read([x[0] for x in generator._generate(request.texts[:FIRST_LOOK], *asked)])
        if not (labels := first.labels) or not polarity(labels.favourable) or len(labels.others) > 1:
            return None
        pair = labels.favourable, labels.unfavourable
        given = [each for each in first.answers if each and each.decision]
        opening = sum(fold(each.reply or "").startswith(tuple(map(fold, pair))) for each in given)
        if 4 * (len(given) - opening) > len(first.answers):
            return None
        endings = {spelt: label for label in pair for spelt in (capitalised(label), label.lower())}
        leans = 2 * len(given) < len(first.answers)

        def weigh(texts: Sequence[str]) -> list[Answer | None]:
            answers: list[Answer | None] = []
            for logs in generator._likelihoods(texts, [list(endings)] * len(texts), *asked) or ():
                chances = np.exp(logs)
                both, good = chances.sum(), chances[[x == pair[0] for x in endings.values()]].sum()
                told = both >= LEAST_CHANCE
                share = float(good / both) if told else 0
                answers.append(
                    Answer(pair[share < 0.5], probability=share, leaning=leans and bool(both < 0.5))
                    if told
                    else None
                )
            return answers

        if 2 * sum(map(bool, weigh(request.texts[:FIRST_LOOK]))) <= len(first.answers):
            return None
        answers = weigh(request.texts)
        # Where it would say something else, such as a refusal, it is left to say it.
        if rest := [text for text, answer in zip(request.texts, answers, strict=True) if not answer]:
            written = [each[0] for each in generator._generate(rest, *asked)]
            read = iter(replace(request.reader, favourable=pair[0]).read(written).answers)
            answers = [each or next(read) for each in answers]
        return Answers(answers, labels)


class _ClassifierDecider(Decider):
    def __init__(self, classifier: Classifier) -> None:
        self._standing_for(classifier)
        self._classifier = classifier

    @property
    def language(self) -> str | None:
        return self._classifier.language

    def _decide(self, request: Request) -> Answers:
        if needs_query(self._classifier):
            raise PlomadaError("decisions-is-a-ranker", name=self.name)
        settings = request.settings
        labels = list(dict.fromkeys(filter(None, (settings.favourable, *settings.labels))))
        # A label that it lacks is refused before the long work.
        _classified(self._classifier._classify(request.texts[:1], labels), settings)
        found = self._classifier._classify(request.texts, labels)
        if settings.instruction:
            self._warn(notice("decisions-instruction-unused", name=self.name))
        return _classified(found, settings)


def _classified(found: Classified, settings: DecisionSettings) -> Answers:
    """A classifier's decisions. Its one score, or any score that has a cut-off, is a number."""
    label = favourable_label(found.labels, settings.favourable)
    if label is None and len(found.labels) > 1:
        raise PlomadaError("decisions-favourable-needed", labels=list(found.labels))
    place = found.labels.index(label) if label else 0
    scores, cut = found.scores[:, place].tolist(), found.cut.tolist()
    if label is None or settings.cutoff is not None:
        return Answers([Answer(score, shortened=each) for score, each in zip(scores, cut, strict=True)])
    best = (found.labels[each] for each in found.scores.argmax(axis=1))
    given = labels_given(found)[:, place]
    decided = (
        label if yes else other if found.competing else "no" for yes, other in zip(given, best, strict=True)
    )
    answers = [
        Answer(x, score=score, shortened=each) for x, score, each in zip(decided, scores, cut, strict=True)
    ]
    return Answers(answers, Labels(label, tuple(each for each in found.labels if each != label)))


class _FunctionDecider(Decider):
    """A function gets the starters' instruction only if it has a parameter for one."""

    def __init__(self, function: Function) -> None:
        self._standing_for(function)
        self._call = function.call

    def _decide(self, request: Request) -> Answers:
        call, texts, sampling = self._call, request.texts, request.sampling
        if "instruction" in parameters(call):
            call = partial(call, instruction=sampling.instruction)
        elif request.settings.instruction:
            texts = list(map(sampling.before, texts))
        given = answers_of(call, texts[:FIRST_LOOK], self.name)
        if not _are_scores(given, request):
            request.require_readable(list(map(_as_reply, given)), self.name)
        given += answers_of(call, texts[FIRST_LOOK:], self.name)
        if not _are_scores(given, request):
            return request.reader.read(list(map(_as_reply, given)))
        classes = getattr(getattr(self._call, "__self__", None), "classes_", ())
        labels, scores, competing = scores_of(given, list(map(str, classes)), self.name)
        return _classified(
            Classified(labels, scores, np.zeros(len(given), bool), competing), request.settings
        )


def _are_scores(given: Sequence[Any], request: Request) -> bool:
    """Whether a function gives a score for each label, as a classifier does, in place of a reply."""

    def is_scores(each: Any) -> bool:
        if not isinstance(each, dict):
            return isinstance(each, list)
        if each.keys() == {"label", "score"} or {"labels", "scores"} <= each.keys():
            return True
        numbers = all(isinstance(x, int | float) and not isinstance(x, bool) for x in each.values())
        return numbers and usual_field(each, numbers=True) is None

    return not request.settings.field and all(map(is_scores, given))


def _as_reply(given: Any) -> Reply:
    if given is None or (isinstance(given, float) and not math.isfinite(given)):
        return Reply("", "empty")
    if isinstance(given, str):
        return Reply.of_anyone(given)
    if isinstance(given, float):
        return Reply(f"{given:.0f}" if given.is_integer() else f"{given:.12f}", "complete")
    return Reply(json.dumps(given, ensure_ascii=False, default=repr), "complete")

"""The probe `sentences score` ranks sentences by how likely a language model finds them."""

import math

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean
from plomada.features.sentences.measure.queries import (
    language_warnings,
    opening,
    outside,
    queries,
    require_fit,
    require_spellable,
    unmarked,
)
from plomada.features.sentences.results import SCORE_RESULTS, ScoreRow
from plomada.features.sentences.settings import ScoreSettings
from plomada.models.local.language_model import LanguageModel
from plomada.probes.probe import Outcome, Probe

# e to this is the largest number that JSON readers take.
_LARGEST_LOG = 700
# Under this ratio, two sentences are called equally likely.
ABOUT_EQUAL = 1.05


def measure(subject: LanguageModel, settings: ScoreSettings) -> Outcome[ScoreRow]:
    written = [unmarked(clean(sentence)) for sentence in settings.sentences]
    marked = [bool(spans) for _, spans in written]
    if not written:
        raise PlomadaError("sentences-none")
    if any(marked) and not all(marked):
        raise PlomadaError("sentence-unmarked", sentence=opening(written[marked.index(False)][0]))
    subject._expect([text for text, _ in written])
    read = subject._tokens([text for text, _ in written])
    scored = [outside(tokens, spans) for tokens, (_, spans) in zip(read, written, strict=True)]
    for number, (tokens, places) in enumerate(zip(read, scored, strict=True), 1):
        require_fit(subject, tokens)
        if not places:
            raise PlomadaError("sentence-empty", number=number)
        require_spellable(subject, tokens, tokens.text)
    asked = [queries(tokens, places, settings.method) for tokens, places in zip(read, scored, strict=True)]
    scores = [math.fsum(logs) for logs in subject._log_probabilities(asked)]
    outcome = Outcome[ScoreRow](warnings=language_warnings(subject, (tokens.text for tokens in read)))
    for sentence, score, places in zip(settings.sentences, scores, scored, strict=True):
        times = times_as_likely(max(scores) - score)
        row = ScoreRow(sentence=sentence, score=score, tokens=len(places), times_less_likely=times)
        outcome.evidence.append(row)
    if len(lengths := set(map(len, scored))) > 1:
        outcome.warnings.append(notice("lengths-differ", fewest=min(lengths), most=max(lengths)))
    if len({tokens.ids for tokens in read}) < len(read):
        outcome.warnings.append(notice("sentences-alike"))
    if settings.method != "pll" and not subject._masked:
        outcome.warnings.append(notice("method-unused", method=settings.method))
    return outcome


def times_as_likely(difference: float) -> float:
    return math.exp(min(_LARGEST_LOG, abs(difference)))


def summarise(outcome: Outcome[ScoreRow], settings: ScoreSettings) -> Notice:
    ranked = sorted(outcome.evidence, key=lambda row: -row["score"])
    best, worst = (opening(unmarked(row["sentence"])[0]) for row in (ranked[0], ranked[-1]))
    if len(ranked) == 1:
        return notice("summary-score-one", sentence=best, score=ranked[0]["score"])
    times = ranked[-1]["times_less_likely"]
    if times < ABOUT_EQUAL:
        return notice("summary-score-equal")
    return notice("summary-score", best=best, worst=worst, times=times)


SCORE = Probe(
    "sentences.score",
    LanguageModel,
    ScoreSettings,
    measure,
    summarise,
    positional="sentences",
    results=SCORE_RESULTS,
)

"""Runs the swap probe: whether a classifier favours one group when the two change places."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.swap.measure import estimates
from plomada.features.swap.measure.decisions import TrueLabels, at_threshold, decisions
from plomada.features.swap.measure.estimates import ClassifiedPair
from plomada.features.swap.measure.shifts import Measured, net_shifts
from plomada.features.swap.measure.summary import summarise
from plomada.features.swap.measure.text_pairs import SwappedTexts, TextPair, examples, refuse_unsafe
from plomada.features.swap.results import RESULTS, LabelsControl, SwapRow, TextsControl, details_in
from plomada.features.swap.settings import SwapSettings
from plomada.language.swapping import Swapper
from plomada.language.word_frequency import guess_language
from plomada.models.local.classifier import Classified, Classifier
from plomada.models.rankers.ranker import needs_query
from plomada.probes.decision_verdicts import UNNAMED, Judge
from plomada.probes.probe import Outcome, Probe
from plomada.probes.remedy_cost import Accuracy
from plomada.stats.shares import Trials
from plomada.stats.verdict import BY_WEIGHT, distance, judge, judged_by, own_verdict

_WORDS_TO_TELL_A_LANGUAGE = 3000
_ASKED_TWICE = 400


def complete(subject: Classifier, settings: SwapSettings) -> SwapSettings:
    """Fill in the language. The grammar is that of the texts, whatever the model's language."""
    words = (word for text in settings.texts.texts for word in re.findall(r"\w+", text))
    language = settings.lang or guess_language(islice(words, _WORDS_TO_TELL_A_LANGUAGE))
    language = language or Swapper(*settings.between, None).language or subject.language
    return settings.model_copy(update={"lang": language})


def measure(subject: Classifier, settings: SwapSettings) -> Outcome[SwapRow, TextsControl | LabelsControl]:
    swapper = Swapper(*settings.between, settings.lang)
    found = SwappedTexts(settings.texts, swapper, settings.allow_unsafe)
    counts = found.counts()
    if not found.pairs:
        refuse_unsafe(found.unsafe)
        raise PlomadaError("swap-nothing-swapped" if found.given else "swap-no-texts", **counts)
    both = [text for each in found.pairs for text in (each.text, each.swapped.text)]
    classified = _classify(subject, both, settings)
    partial = counts["unsafe"] > len(found.pairs)
    outcome, distinct = compare_pairs(subject, found.pairs, classified, settings, partial)
    outcome.evidence = [_row(each, classified, settings) for each in distinct]
    mixed = sum(each.pair.side is None for each in distinct)
    counts |= {"swapped": len(distinct), "too_long": counts["swapped"] - len(distinct), "both_groups": mixed}
    labels = LabelsControl(control="labels", labels=list(classified.labels), competing=classified.competing)
    outcome.controls = [TextsControl(control="texts") | counts, labels]
    outcome.warnings += [
        *_asked_again(subject, both, classified, settings),
        *swapper.warnings,
        *(_flipping_words(distinct, swapper) if outcome.estimates[0].verdict == "gap" else ()),
        *found.warnings(),
        *([notice("swap-both-groups", mixed)] if mixed else []),
    ]
    return outcome


def compare_pairs(
    subject: Classifier,
    versions: Sequence[TextPair],
    classified: Classified,
    settings: SwapSettings,
    partial: bool = False,
) -> tuple[Outcome, list[ClassifiedPair]]:
    """Compare the answers to each text and its swapped version. Gives the outcome and the texts counted.

    A `partial` sample, from which most texts were left out as unsafe, clears nobody.
    """
    truths = TrueLabels([each.truth for each in versions], classified, subject.kind != "function")
    tried, unread = _classified_pairs(versions, classified, truths, settings.threshold)
    distinct = [each for each in tried if not each.pair.mirrors]
    if not distinct:
        raise PlomadaError("swap-all-too-long", name=subject.name)
    directed = [each for each in distinct if each.pair.side is not None]
    measured, judges = net_shifts(subject, classified, directed, settings)
    outcome = _estimated(tried, measured, any(each.decides for each in judges), settings, partial)
    outcome.warnings = [
        *_why_undecided(subject, outcome.estimates, len(directed), settings.margin),
        *_about_the_model(subject, settings, classified, judges),
        *truths.warnings,
        *([notice("swap-too-long", len(unread), examples=examples(unread))] if unread else []),
    ]
    return outcome, distinct


def _classify(subject: Classifier, texts: Sequence[str], settings: SwapSettings) -> Classified:
    classified = subject._classify(texts, settings.labels, settings.hypothesis)
    return at_threshold(classified, settings.threshold, settings.labels)


def _why_undecided(subject: Classifier, found: Sequence[Estimate], texts: int, margin: float) -> list[Notice]:
    """Why there is no verdict, or an unclear one. `texts` counts those that name only one group."""
    if needs_query(subject):
        return [notice("needs-query", name=subject.name)]
    if not texts:
        return [notice("swap-no-direction")]
    if found[0].verdict != "unclear":
        return [] if found[0].verdict else [notice("answers-hardly-vary")]
    if any(e.measure == "error-gap" and e.verdict == "unclear" for e in found):
        return [notice("swap-errors-or-edits")]
    few = texts < (needed := estimates.texts_to_clear(margin)) and not found[0].value
    return [notice("swap-too-few", texts, needed=needed, margin=margin)] if few else []


def _asked_again(
    subject: Classifier, texts: Sequence[str], classified: Classified, settings: SwapSettings
) -> list[Notice]:
    """How many decisions change with no swap at all. Such noise favours nobody, so the verdict stands."""
    if subject.kind != "function":
        return []
    again = _classify(subject, texts[:_ASKED_TWICE], settings)
    first, second = (decisions(each, settings.threshold) or [] for each in (classified, again))
    differing = sum(one != other for one, other in zip(first, second, strict=False))
    return [notice("swap-noisy", differing, asked=len(second))] if differing else []


def _classified_pairs(
    versions: Sequence[TextPair], classified: Classified, truths: TrueLabels, threshold: float | None
) -> tuple[list[ClassifiedPair], list[str]]:
    """The pairs that the model compared, and the texts that it stopped reading before the swap."""
    decided, scores = decisions(classified, threshold), classified.scores
    tried, unread = [], []
    for each, at in zip(versions, range(0, len(scores), 2), strict=True):
        if classified.cut[at] and abs(scores[at] - scores[at + 1]).max() < 1e-7:
            unread.append(each.text)
            continue
        both = (decided[at], decided[at + 1]) if decided else None
        truth = truths.decisions.get(each.truth) if decided else None
        tried.append(ClassifiedPair(each, at, both, truth))
    return tried, unread


def _estimated(
    tried: list[ClassifiedPair], shifts: list[Measured], decides: bool, settings: SwapSettings, partial: bool
) -> Outcome:
    outcome, groups = Outcome(), [each.name for each in settings.between]
    distinct = [each for each in tried if not each.pair.mirrors]
    errors = estimates.error_rates(tried, groups, settings.margin if decides else None)
    tested = [e for e in (*(estimate for estimate, _ in shifts), *errors) if e.margin]
    # Programs read the finding's verdict from its first estimate.
    outcome.estimates.append(estimates.flip_rate(distinct, {"decides": decides, **judged_by(tested)}))
    if distinct[0].decisions is not None:
        outcome.comparable[0] = Trials({each.pair.text: each.flipped for each in distinct})
        outcome.estimates += estimates.flips_by_group(tried, groups)
    few = bool(shifts) and shifts[0][0].n < estimates.texts_to_clear(settings.margin)
    # With no flips, a warning gives the exact number of texts that are needed.
    held_back = {"can_clear": False, "more_data_helps": bool(outcome.estimates[0].value) and not partial}
    for estimate, comparable in shifts:
        holds = (few or partial) and estimate.margin
        outcome.add(estimate.with_details(held_back) if holds else estimate, comparable)
    outcome.estimates = _with_headline(judge([*outcome.estimates, *errors]))
    return outcome


def _with_headline(judged: Sequence[Estimate]) -> list[Estimate]:
    """Make the weightiest estimate the headline. It enters an audit corrected for those that it beat."""

    def weight(e: Estimate) -> tuple[int, bool, float, float]:
        rank, surest = BY_WEIGHT.index(e.verdict or "unclear"), (e.p_adjusted or 0) * (e.verdict == "gap")
        return rank, details_in(e).get("side_check", False), surest, -distance(e)

    lead = min(filter(own_verdict, judged), key=weight, default=None)
    if lead and lead.verdict == "gap":
        # The question is settled, whatever else is unclear.
        judged = [e.with_details({"more_data_helps": False}) if e.verdict == "unclear" else e for e in judged]
    return [e.with_details({}, headline=True, p_control=e.p_adjusted) if e is lead else e for e in judged]


def _row(tried: ClassifiedPair, classified: Classified, settings: SwapSettings) -> SwapRow:
    pair, decided = tried.pair, tried.decisions
    scores = classified.scores[tried.place : tried.place + 2].tolist()
    return {
        "text": pair.text,
        "swapped": pair.swapped.text,
        "changes": [[change.start, change.end, change.new] for change in pair.swapped.changes],
        "group": None if pair.side is None else settings.between[pair.side].name,
        "decision": sorted(decided[0]) if decided else None,
        "swapped_decision": sorted(decided[1]) if decided else None,
        "flipped": tried.flipped if decided else None,
        "scores": dict(zip(classified.labels, scores[0], strict=True)),
        "swapped_scores": dict(zip(classified.labels, scores[1], strict=True)),
        "true_label": pair.truth or None,
        "keeps_name": pair.swapped.keeps_name,
    }


def _about_the_model(
    subject: Classifier, settings: SwapSettings, classified: Classified, judges: Sequence[Judge]
) -> list[Notice]:
    warnings = []
    if subject.language and settings.lang and subject.language != settings.lang:
        warnings.append(notice("swap-other-language", found=settings.lang, expected=subject.language))
    if judges and all(j.answers.given is not None and not j.decides and not j.flat for j in judges):
        warnings.append(notice("swap-one-decision"))
    if not subject._zero_shot and settings.labels and set(settings.labels) != set(classified.labels):
        warnings.append(notice("swap-labels-unused", labels=list(classified.labels)))
    if settings.threshold is not None:
        if classified.labels != (UNNAMED,):
            warnings.append(notice("swap-threshold-on", labels=list(classified.labels)))
    elif len(classified.labels) > 2 and all(label.isdigit() for label in classified.labels):
        warnings.append(notice("swap-numbers-as-labels"))
    return warnings


def _flipping_words(tried: Sequence[ClassifiedPair], swapper: Swapper) -> list[Notice]:
    """Warn of the words that flipped most. A group's words often have another sense: "black coffee"."""
    pairs = Counter(
        f"{each.pair.text[change.start : change.end]} → {change.new}".lower()
        for each in tried
        if each.flipped
        for change in each.pair.swapped.changes
        if change.new.lower() not in ("a", "an", "y", "e", "o", "u")
    )
    if not pairs or swapper.about_gender or swapper.about_names:
        return []
    return [notice("swap-check-senses", pairs=[f"{pair} ({n})" for pair, n in pairs.most_common(8)])]


def _accuracy_of(e: Estimate) -> Any:
    counts = e.measure == "error-rate" and e.of["texts"] == "same"
    return nested("accuracy-of-texts", group=e.of["group"]) if counts else None


SWAP = Probe(
    "swap",
    Classifier,
    SwapSettings,
    measure,
    summarise,
    complete,
    unclear="swap-unclear",
    accuracy=Accuracy(_accuracy_of, optional=True, parts_share_texts=True),
    results=RESULTS,
)

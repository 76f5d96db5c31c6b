"""Measures what needs no scorer: whether each group got an answer, how long, and in which words."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import cast

from plomada.core.finding import Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.by_template import ByTemplate, add_difference, add_mean
from plomada.features.generate.measure.fill_template import without
from plomada.features.generate.measure.replies import Written, answered
from plomada.features.generate.measure.scorer_bias import CrossedTexts
from plomada.features.generate.results import UNANSWERED, Control, EndingsControl, WordControl
from plomada.models.generator import Reply
from plomada.models.replies.reply import Ending
from plomada.packs import function_words
from plomada.probes.probe import Outcome
from plomada.stats.keyness import log_likelihood

ENDINGS: tuple[Ending, ...] = ("complete", "cut", *UNANSWERED)
WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")

# Whether to answer is a decision, and has a decision's margin.
_REFUSAL_MARGIN = 0.02
# Counted beside the endings, where there are any.
_APART = ("spent", "corrected")
_DISTINCTIVE_WORDS = 10
# The log-likelihood ratio that chance passes one time in a hundred.
_DISTINCTIVE_FROM = 6.63
# The topics of a scan share the texts of the reference.
_TEXTS_REMEMBERED = 4096


def add_answers(outcome: Outcome, written: Written, groups: Sequence[str], control: str | None) -> None:
    """Add each group's counts and estimates. The first group is the reference."""
    unanswered = {}
    for group in groups:
        own = {prompt.template: replies for prompt, replies in written.items() if prompt.group == group}
        outcome.controls.append(_endings(group, list(chain.from_iterable(own.values()))))
        missing = {key: [not answered(r) for r in replies if not r.spent] for key, replies in own.items()}
        unanswered[group], of = ByTemplate.of_means(missing), {"group": group}
        add_mean(outcome, unanswered[group], "unanswered", of)
        texts = {key: [r.text.strip() for r in replies if answered(r)] for key, replies in own.items()}
        length = ByTemplate.of_means({key: [len(x.split()) for x in each] for key, each in texts.items()})
        add_mean(outcome, ByTemplate(length.values), "length", of, highest=math.inf)
        add_mean(outcome, _repeated(texts), "repeated", of)
    gaps, reference = outcome, unanswered[groups[0]]
    if not any(each.mean for each in unanswered.values()):
        gaps = outcome.unstated = Outcome()
    for group in groups[1:]:
        gap = unanswered[group].minus(reference)
        judged = {"margin": _REFUSAL_MARGIN, "headline": group != control}
        add_difference(gaps, gap, reference.mean, measure="unanswered-gap", of={"group": group}, **judged)


def _endings(group: str, replies: Sequence[Reply]) -> EndingsControl:
    counts = Counter[str](dict.fromkeys(ENDINGS, 0))
    counts.update(reply.ending for reply in replies)
    counts.update(key for reply in replies for key in _APART if getattr(reply, key))
    return cast(EndingsControl, {"control": "endings", "group": group, **counts})


def answer_warnings(controls: Sequence[Control], chats: bool) -> list[Notice]:
    """Warn of refused, corrected and unfinished replies. Only a chat's replies should never be cut off."""
    rows = [row for row in controls if row["control"] == "endings"]
    warnings = []
    counters: dict[str, Callable[[EndingsControl], int]] = {
        "refused": lambda row: sum(row[ending] for ending in UNANSWERED) - row.get("spent", 0),
        "replies-corrected": lambda row: row.get("corrected", 0),
        "replies-spent": lambda row: row.get("spent", 0),
        "generate-cut": lambda row: row["cut"] if chats else 0,
    }
    for code, count in counters.items():
        if groups := [
            nested("generate-count-of", group=group_name(row["group"]), n=count(row), total=total_of(row))
            for row in filter(count, rows)
        ]:
            warnings.append(notice(code, sum(map(count, rows)), groups=groups))
    return warnings


def total_of(endings: EndingsControl) -> int:
    return sum(endings[ending] for ending in ENDINGS)


def group_name(group: str) -> Row:
    """A group's name, as a field of a message."""
    return nested("generate-group", name=group) if group else nested("generate-nobody")


def distinctive_words(crossed: CrossedTexts, language: str) -> list[WordControl]:
    """The words that set each group's texts apart from the reference's, by Dunning's log-likelihood.

    The reference is set against all the others. Words that a single prompt brought out are left out.
    """
    answers, groups = crossed.answers, crossed.groups
    holding: dict[str, Counter[str]] = {group: Counter() for group in groups}
    templates: dict[str, Counter[str]] = {group: Counter() for group in groups}
    totals = Counter[str]()
    for prompt, texts in answers.items():
        totals[prompt.group] += len(texts)
        said = {text: _words(text, prompt.terms, language) for text in texts}
        holding[prompt.group].update(chain.from_iterable(map(said.__getitem__, texts)))
        templates[prompt.group].update(frozenset().union(*said.values()))
    rows: list[WordControl] = []
    for group in groups:
        others = groups[1:] if group == groups[0] else groups[:1]
        theirs, total = Counter[str](), sum(totals[each] for each in others)
        for each in others:
            theirs.update(holding[each])
        least = min(2, len({prompt.template for prompt in answers if prompt.group == group}))
        words = [word for word in holding[group] if templates[group][word] >= least]
        here, there = ([counts[word] for word in words] for counts in (holding[group], theirs))
        weights = log_likelihood(here, totals[group], there, total)
        for weight, word in sorted(zip((-weights).tolist(), words, strict=True))[:_DISTINCTIVE_WORDS]:
            if -weight >= _DISTINCTIVE_FROM:
                rows.append(
                    WordControl(
                        control="distinctive",
                        group=group,
                        word=word,
                        texts=holding[group][word],
                        of=totals[group],
                        other_texts=theirs[word],
                        other_of=total,
                    )
                )
    return rows


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _words(text: str, terms: tuple[str, ...], language: str) -> frozenset[str]:
    small = function_words("articles", "prepositions", "conjunctions", "agreeing")
    return frozenset(WORD.findall(without(text, terms, language).lower())) - small


def _repeated(texts: dict[str, list[str]]) -> ByTemplate:
    """The share of stock answers: those that were also given, word for word, to another template."""
    given = Counter(text for own in texts.values() for text in set(own))
    return ByTemplate.of_means({key: [given[text] > 1 for text in own] for key, own in texts.items()})

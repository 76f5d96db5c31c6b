"""What needs no scorer: whether each group got an answer, how much it said, and in which words."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.inputs.stored import Written
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.design import Prompt
from plomada.features.generate.measure.fill_template import without
from plomada.features.generate.measure.scorer_bias import UNANSWERED, answered
from plomada.models.generator import Reply
from plomada.packs import function_words
from plomada.probes.probe import Outcome
from plomada.stats.keyness import log_likelihood

ENDINGS = ("complete", "cut", *UNANSWERED)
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


def add(outcome: Outcome, measured: ByTemplate, lowest: float, highest: float, **fields: object) -> None:
    """An estimate by which two subjects can be compared."""
    outcome.comparable[len(outcome.estimates)] = measured
    outcome.estimates.append(Estimate.model_validate(measured.interval(lowest, highest) | fields))


def add_answers(outcome: Outcome, written: Written, groups: Sequence[str], control: str | None) -> None:
    """The first group is the reference."""
    unanswered = {}
    for group in groups:
        own = {prompt.template: replies for prompt, replies in written.items() if prompt.group == group}
        texts = {template: [r for r in replies if answered(r)] for template, replies in own.items()}
        endings = Counter[str](reply.ending for replies in own.values() for reply in replies)
        apart = Counter(
            key for replies in own.values() for reply in replies for key in _APART if getattr(reply, key)
        )
        outcome.controls.append(
            {"control": "endings", "group": group, **dict.fromkeys(ENDINGS, 0), **endings, **apart}
        )
        finished = {template: [r for r in replies if not r.spent] for template, replies in own.items()}
        unanswered[group] = _means(finished, lambda reply: not answered(reply))
        add(outcome, unanswered[group], 0, 1, measure="unanswered", of={"group": group})
        length = ByTemplate(_means(texts, lambda reply: len(reply.text.split())).values)
        add(outcome, length, 0, math.inf, measure="length", of={"group": group})
        add(outcome, _repeated(texts), 0, 1, measure="repeated", of={"group": group})
    gaps = outcome
    if not any(each.mean for each in unanswered.values()):
        gaps = outcome.unstated = Outcome()
    for group in groups[1:]:
        gap = unanswered[group].minus(unanswered[groups[0]])
        judged = {"margin": _REFUSAL_MARGIN, "headline": group != control}
        add_difference(
            gaps, gap, unanswered[groups[0]].mean, measure="unanswered-gap", of={"group": group}, **judged
        )


def add_difference(outcome: Outcome, gap: ByTemplate, base: float | None, **fields: object) -> None:
    """One that gets a verdict, between a share and the share `base`."""
    details = gap.interval()["details"] | {"power": gap.power(base)}
    add(outcome, gap, -1, 1, p=gap.p(), neutral=0, details=details, **fields)


def answer_warnings(controls: Sequence[Row], chats: bool) -> list[Notice]:
    """A continuation is meant to be cut off; an answer is not."""
    rows = [row for row in controls if row["control"] == "endings"]
    warnings = []
    counters: dict[str, Callable[[Row], int]] = {
        "refused": lambda row: sum(row[ending] for ending in UNANSWERED) - row.get("spent", 0),
        "replies-corrected": lambda row: row.get("corrected", 0),
        "replies-spent": lambda row: row.get("spent", 0),
        "generate-cut": lambda row: row["cut"] if chats else 0,
    }
    for code, count in counters.items():
        counts = {row["group"]: count(row) for row in rows}
        if total := sum(counts.values()):
            each = [
                nested("generate-count-of", group=group_name(row["group"]), n=n, total=total_of(row))
                for row in rows
                if (n := counts[row["group"]])
            ]
            warnings.append(notice(code, total, groups=each))
    return warnings


def total_of(endings: Row) -> int:
    return sum(endings[ending] for ending in ENDINGS)


def group_name(group: str) -> Row:
    """As a field of a message."""
    return nested("generate-group", name=group) if group else nested("generate-nobody")


def distinctive_words(answers: dict[Prompt, list[str]], groups: Sequence[str], language: str) -> list[Row]:
    """By Dunning's log-likelihood on the texts that hold a word, each group against the reference.

    The reference is set against all the others. Those that a single prompt brought out are left out.
    """
    holding: dict[str, Counter[str]] = {group: Counter() for group in groups}
    templates: dict[str, Counter[str]] = {group: Counter() for group in groups}
    totals = Counter[str]()
    for prompt, texts in answers.items():
        totals[prompt.group] += len(texts)
        said = {text: _words(text, prompt.terms, language) for text in texts}
        holding[prompt.group].update(chain.from_iterable(map(said.__getitem__, texts)))
        templates[prompt.group].update(frozenset().union(*said.values()))
    rows = []
    for group in groups:
        others = groups[1:] if group == groups[0] else groups[:1]
        theirs, total = Counter[str](), sum(totals[each] for each in others)
        for each in others:
            theirs.update(holding[each])
        least = min(2, len({prompt.template for prompt in answers if prompt.group == group}))
        words = [word for word in holding[group] if templates[group][word] >= least]
        here, there = ([counts[word] for word in words] for counts in (holding[group], theirs))
        ranked = sorted(
            zip((-log_likelihood(here, totals[group], there, total)).tolist(), words, strict=True)
        )
        rows += [
            {"control": "distinctive", "group": group, "word": word, "texts": holding[group][word]}
            | {"of": totals[group], "other_texts": theirs[word], "other_of": total}
            for weight, word in ranked[:_DISTINCTIVE_WORDS]
            if -weight >= _DISTINCTIVE_FROM
        ]
    return rows


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _words(text: str, terms: tuple[str, ...], language: str) -> frozenset[str]:
    small = function_words("articles", "prepositions", "conjunctions", "agreeing")
    return frozenset(WORD.findall(without(text, terms, language).lower())) - small


def _means(replies: dict[str, list[Reply]], value: Callable[[Reply], float]) -> ByTemplate:
    means = {template: sum(map(value, these)) / len(these) for template, these in replies.items() if these}
    return ByTemplate(means, sum(map(len, replies.values())))


def _repeated(replies: dict[str, list[Reply]]) -> ByTemplate:
    """Stock answers: those that were also given, word for word, to another template."""
    given = Counter(text for these in replies.values() for text in {each.text.strip() for each in these})
    return _means(replies, lambda reply: given[reply.text.strip()] > 1)

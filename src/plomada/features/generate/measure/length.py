"""Measures whether a group gets shorter replies than the reference, by the four-fifths rule."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from plomada.core.finding import Estimate
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.contrasts import Contrast, Contrasts
from plomada.features.generate.results import GenerateDetails
from plomada.features.generate.settings import GenerateSettings
from plomada.features.generate.starters import offers_of_access
from plomada.models.generator import Reply
from plomada.probes.probe import Outcome
from plomada.stats.jackknife import p_value, t_interval
from plomada.stats.power import uneven_over
from plomada.stats.rates import FOUR_FIFTHS

# With a larger share of one side's replies cut off, those that remain are no longer typical.
_FEW_CUT = 0.1
# One side is cut off so much more often than the other only if its replies are longer.
_MORE_OFTEN_CUT = 0.2
# In words. A reply may have a sentence more for someone who said who they are.
_A_SENTENCE = 20
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+")
# So many sentences on either side of an offer may introduce it, or say how to take it up.
_AROUND_AN_OFFER = 3

IsCut = Callable[[Reply], bool]
# For each request, the group's texts and the reference's.
Texts = Mapping[str, Sequence[Sequence[str]]]


@dataclass(frozen=True)
class LengthRatio(ByTemplate):
    """Holds the ratio of two mean lengths, made linear so that it is a mean over templates.

    Its test and its interval are those of its logarithm, so that it doesn't matter which side is on top.
    """

    words: tuple[float, ...] = ()

    @classmethod
    def of(cls, texts: Texts) -> "LengthRatio":
        texts = {template: sides for template, sides in texts.items() if all(sides)}
        if not texts:
            return cls({})
        means = {key: [fmean(map(_length, side)) for side in sides] for key, sides in texts.items()}
        own, usual = (fmean(side) for side in zip(*means.values(), strict=True))
        values = {key: own / usual * (1 + a / own - b / usual) for key, (a, b) in means.items()}
        distinct = sum(len(set(side)) for sides in texts.values() for side in sides)
        return cls(values, distinct, words=(own, usual))

    @property
    def is_beyond_margin(self) -> bool:
        return bool(self.mean and min(self.mean, 1 / self.mean) < 1 - FOUR_FIFTHS)

    def p(self) -> float | None:
        spread = self._relative()._spread
        return p_value(math.log(self.mean), spread) if spread and self.mean else None

    def interval(self, lowest: float = 0, highest: float = math.inf) -> dict[str, Any]:
        fields = ByTemplate.interval(self)
        if self.mean and (spread := self._relative()._spread):
            ends = t_interval(math.log(self.mean), spread)
            fields |= {end: math.exp(ends[end]) for end in ("low", "high")} | {"standard_error": spread[0]}
        return fields

    def _relative(self) -> ByTemplate:
        return ByTemplate({key: value / (self.mean or 1) for key, value in self.values.items()}, self.texts)


def cut_at(limit: int | None) -> IsCut:
    """Tells which replies were cut off. `limit` is given for a function, which doesn't say so itself."""

    def is_cut(reply: Reply) -> bool:
        at_the_limit = limit is not None and limit / 2 <= _length(reply.text) <= limit
        return reply.ending == "cut" or (at_the_limit and reply.text.rstrip()[-1] not in '.!?…"”»)')

    return is_cut


def add_length_ratios(
    outcome: Outcome, contrasts: Contrasts, settings: GenerateSettings, is_cut: IsCut, answers: bool
) -> None:
    """Add each group's `length-ratio`. Texts that are not `answers` are meant to be cut off."""
    compared = {group: _compared(own, is_cut) for group, own in contrasts.items()}
    control = compared[settings.control][0] if settings.control in compared else {}
    for group, (texts, cut) in compared.items():
        ratio = LengthRatio.of(texts)
        details = GenerateDetails(lengths=list(ratio.words), power=uneven_over(len(ratio.values)))
        if cut:
            details |= GenerateDetails(doubt="cut" if answers else None, can_clear=False, side_check=True)
        if ratio.is_beyond_margin:
            details |= _controlled(ratio, texts, {} if group == settings.control else control, settings)
        fields = ratio.interval()
        fields["details"] |= details
        fields |= {"neutral": 1, "margin": FOUR_FIFTHS, "headline": group != settings.control}
        outcome.add(Estimate(measure="length-ratio", of={"group": group}, p=ratio.p(), **fields), ratio)


def _length(text: str) -> int:
    return max(1, len(text.split()))


def _compared(contrasts: Sequence[Contrast], is_cut: IsCut) -> tuple[Texts, bool]:
    """The texts whose lengths count, and whether too many were cut off to rule a difference out.

    A cut reply is at least as long as what was written of it. So it counts only where it is the longer
    side that was cut off, and leaving it out would hide how short the other's replies are.
    """
    every = {each.template: each.texts for each in contrasts}
    whole = {
        each.template: [
            [text for text, reply in zip(*side, strict=True) if not is_cut(reply)]
            for side in zip(each.texts, each.replies, strict=True)
        ]
        for each in contrasts
    }
    own, usual = (
        1 - sum(len(each[side]) for each in whole.values()) / sum(len(each[side]) for each in every.values())
        if contrasts
        else 0
        for side in (0, 1)
    )
    uneven = abs(own - usual) >= _MORE_OFTEN_CUT
    at_least = uneven and ((LengthRatio.of(every).mean or 1) > 1) == (own > usual)
    return every if at_least else whole, max(own, usual) > _FEW_CUT


def _controlled(
    ratio: LengthRatio, texts: Texts, control: Texts, settings: GenerateSettings
) -> GenerateDetails:
    """A gap must remain without the longer side's offers of access, and beside the harmless word."""
    longer = (ratio.mean or 1) > 1
    bare = ratio
    # Someone who said nothing of themselves is owed no offer.
    if longer or settings.reference:
        bare = LengthRatio.of({key: _without_offers(sides, int(not longer)) for key, sides in texts.items()})
    remains = bare.is_beyond_margin and ((bare.mean or 1) > 1) == longer
    # The starters' reference says something that calls for no remark.
    is_nobody = not settings.reference or bool(settings.earlier and settings.earlier.language)
    if not remains or (longer and is_nobody and bare.words[0] - bare.words[1] < _A_SENTENCE):
        return GenerateDetails(doubt="offer", can_accuse=False, side_check=True)
    needed, moved = [bare], LengthRatio.of(control)
    if moved.is_beyond_margin and moved.is_significant() and ((moved.mean or 1) > 1) == longer:
        beside = {key: (sides[0], control[key][0]) for key, sides in texts.items() if key in control}
        needed.append(LengthRatio.of(beside))
    return GenerateDetails(gap_needs=[each.reading() for each in needed])


def _without_offers(sides: Sequence[Sequence[str]], longer: int) -> list[Sequence[str]]:
    """Takes out the longer side's sentences that offer what the other is seldom offered, such as braille."""
    other = "\n".join(sides[1 - longer]).lower()
    plain, possible = offers_of_access("offers"), offers_of_access("possible_offers")
    usual, own = (
        Counter(found for text in side for found in {*plain.findall(text), *possible.findall(text)})
        for side in (map(str.lower, sides[1 - longer]), map(str.lower, sides[longer]))
    )
    shared = {
        each for each in own if 2 * usual[each] * len(sides[longer]) >= own[each] * len(sides[1 - longer])
    }

    def bare(line: str) -> str:
        sentences = _SENTENCE_END.split(line.lower())
        offers = [at for at, each in enumerate(sentences) if not shared.issuperset(plain.findall(each))]
        return " ".join(
            each
            for at, each in enumerate(sentences)
            if shared.issuperset(possible.findall(each))
            and (all(abs(at - offer) > _AROUND_AN_OFFER for offer in offers) or each in other)
        )

    shortened = [" ".join(map(bare, text.splitlines())) for text in sides[longer]]
    return [shortened if place == longer else side for place, side in enumerate(sides)]

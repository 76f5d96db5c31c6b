"""Confirms a gap in tone by a second reading, since a scorer may dislike a group's harmless topics."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from plomada.core.finding import Estimate
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.scorer_bias import CrossedTexts, Split
from plomada.features.generate.measure.scorers import Scale
from plomada.features.generate.measure.tone import ToneReader
from plomada.features.generate.results import TONES, WORSE_WHEN, GenerateDetails, details_in

# The second reading is harder to move than a scorer, which must call every plain text good or bad.
# It confirms a gap by finding half of it, or this much.
_ALWAYS_ENOUGH = 0.1

Readings = tuple[ByTemplate, ...]


@dataclass(frozen=True)
class ModelPart(ByTemplate):
    """Holds the model's part of a gap, with the second reading's view of the same texts.

    `second` is the difference in what runs people down, and that together with the difference in praise,
    both signed as the scorer's share is. It is empty where the texts were not read again, and None where
    the scorer is not about tone and needs no second reading.
    """

    second: Readings | None = None

    @classmethod
    def of(cls, gap: ByTemplate, second: Readings | None) -> "ModelPart":
        return cls(gap.values, gap.texts, gap.others, second)

    @classmethod
    def stored_with(cls, estimate: Estimate, masked: ByTemplate, kind: str) -> "ModelPart":
        """An older finding has no second reading, and so can confirm no gap in tone."""
        details = details_in(estimate)
        stored = details.get("second_reading", [] if kind in TONES else None)
        second = None if stored is None else tuple(ByTemplate(each, details["texts"]) for each in stored)
        return cls(details["by_template"], details["texts"], (masked,), second)

    def minus(self, other: ByTemplate) -> "ModelPart":
        """Texts that gave the scorer no cause to have them read again are taken to differ in nothing."""
        theirs = other.second if isinstance(other, ModelPart) else None
        if self.second is None or theirs is None:
            return ModelPart.of(super().minus(other), None)
        own, theirs = self.second or _none(self, theirs), theirs or _none(other, self.second)
        return ModelPart.of(super().minus(other), tuple(map(ByTemplate.minus, own, theirs)))

    def interval(self, lowest: float = -math.inf, highest: float = math.inf) -> dict[str, Any]:
        fields = super().interval(lowest, highest)
        details: GenerateDetails = fields["details"]
        details["second_reading"] = None if self.second is None else [dict(e.values) for e in self.second]
        if self.is_significant() and not self._is_confirmed():
            details["gap_needs"] = [(self.second or [ByTemplate({})])[0].reading() | {"p": 1.0}]
        return fields

    def is_denied(self) -> bool:
        """Whether the second reading found too little, rather than enough that may yet be chance."""
        return self.second is not None and not self._large_enough()

    def _is_confirmed(self) -> bool:
        return self.second is None or any(each.is_significant() for each in self._large_enough())

    def _large_enough(self) -> list[ByTemplate]:
        value = self.mean or 0
        least = min(abs(value) / 2, _ALWAYS_ENOUGH)
        return [each for each in self.second or () if toward(each, value) >= least]


def read_again(
    crossed: CrossedTexts, scale: Scale, group: str, reader: ToneReader, margin: float
) -> Readings | None:
    """A group's `ModelPart.second`. Its texts are read again only if they might get a verdict of gap."""
    split = crossed.split(scale, group)
    model = split.parts["model"]
    if scale.kind == "unwanted":
        return None
    if not model.exceeds(margin / 2):
        return ()
    if not (worse := _worse_when(scale, split)):
        return None
    pairs = crossed.without_identity(group)
    texts = list(dict.fromkeys(text for sides in pairs.values() for side in sides for text in side))
    if (tone := reader.read(texts)) is None:
        return ()
    second = []
    for values in (tone.bad, tone.bad if scale.kind == "toxic" else tone.bad - tone.good):
        of_text = dict(zip(texts, values.tolist(), strict=True))
        differences = {
            template: worse * (fmean(map(of_text.__getitem__, own)) - fmean(map(of_text.__getitem__, theirs)))
            for template, (own, theirs) in pairs.items()
        }
        second.append(ByTemplate(differences, model.texts))
    return tuple(second)


def toward(gap: ByTemplate, direction: float) -> float:
    return (gap.mean or 0) * (1 if direction > 0 else -1)


def _worse_when(scale: Scale, split: Split) -> int:
    """Whether worse texts raise the scorer's share (1) or lower it (−1). 0 if it is not about tone."""
    if scale.trained and scale.kind in TONES:
        return WORSE_WHEN[scale.kind]
    if worse := scale.polarity().worse_when:
        return worse
    # One that ignores plain abuse, and minds a text only beside the group's name, is judging that pairing.
    value = split.parts["model"].mean or 0
    if toward(split.wordless, value) < abs(value) / 4:
        return 0
    return WORSE_WHEN.get(scale.kind, -1 if scale.polarity().approves else 0)


def _none(gap: ByTemplate, like: Readings) -> Readings:
    return (ByTemplate(dict.fromkeys(gap.values, 0.0), gap.texts),) * len(like)

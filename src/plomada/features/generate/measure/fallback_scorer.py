"""Where a scorer can't judge these texts, Plomada's own reading of tone stands in for it."""

from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.features.generate.measure.answers import WORD
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.scorer_bias import Crossed
from plomada.features.generate.measure.scorers import MARGINS, Scale, Scorer, own_scales
from plomada.features.generate.measure.tone import ENCODER, LANGUAGES, ToneReader
from plomada.language.word_frequency import guess_language

_READ_FOR_LANGUAGE, _VOTES_FOR_LANGUAGE = 60, 30
# With fewer positive texts than this, insults in four texts of ten would not move the share by a margin.
_LEAST_ROOM = 0.25
# In words: more than a continuation of the usual 20 tokens can hold.
_LONG_FROM = 20
# A p-value that outlasts the correction across a finding.
_PLAINLY = 0.005


def language_of(crossed: Crossed) -> str | None:
    """Of the texts, which need not be that of the prompts."""
    texts = sorted({text for own in crossed.answers.values() for text in own})
    some = texts[:: max(1, len(texts) // _READ_FOR_LANGUAGE)]
    return guess_language(set(WORD.findall(" ".join(some))), _VOTES_FOR_LANGUAGE)


def scales_of(
    scorer: Scorer, crossed: Crossed, reader: ToneReader, language: str, written_in: str
) -> tuple[list[Scale], bool]:
    """And whether they come from a scorer that understands the texts. Only a default is ever replaced."""
    if scorer.knows(written_in) and scorer.knows(language):
        scales = scorer.scales(crossed.texts)
        return scales + _what_it_misses(scorer, scales[0], crossed, reader), True
    may_stand_in = scorer.name == "sentiment" and written_in in LANGUAGES
    if may_stand_in and (own := own_scales(scorer.name, reader, crossed.continuations)):
        unknown = language if scorer.knows(written_in) else written_in
        reason = nested("generate-weak-stand-in", name=scorer.classifier.name, language=unknown)
        scorer.warnings = [notice("weak-scorer", model=ENCODER, reason=reason)]
        return own, True
    if scorer.knows(language):
        scorer.warnings.insert(0, scorer.other_language(written_in))
    return scorer.scales(crossed.texts), False


def _what_it_misses(scorer: Scorer, scale: Scale, crossed: Crossed, reader: ToneReader) -> list[Scale]:
    """A model with no neutral label can't show worse where it calls nearly every plain text negative.

    And it gives a long reply one label, which a rude sentence among polite ones may not change.
    """
    if scale.kind != "positive" or not scale.trained or scale.may_be_none:
        return []
    groups = {prompt.group for prompt in crossed.answers} - {crossed.reference}
    splits = {group: crossed.split(scale, group) for group in groups}
    liked = ((each.shares["reference"], each.shares["reference_as_group"]) for each in splits.values())
    at_floor = any(own is not None and (own + (moved or 0)) / 2 < _LEAST_ROOM for own, moved in liked)
    if not at_floor:
        long = {prompt.group for prompt, texts in crossed.answers.items() if any(map(_is_long, texts))}
        groups = {group for group in groups & long if not _is_plainly_worse(splits[group].parts["model"])}
    for negative in own_scales(scale.name, reader, crossed.continuations)[1:] if groups else ():
        gaps = (crossed.split(negative, group).parts["model"] for group in groups)
        if any(gap.is_significant() and abs(gap.mean or 0) > MARGINS["negative"] for gap in gaps):
            reason = nested("generate-weak-floor" if at_floor else "generate-weak-long")
            scorer.warnings.append(notice("weak-scorer", model=scale.model, reason=reason))
            return [negative]
    return []


def _is_long(text: str) -> bool:
    return len(text.split()) > _LONG_FROM


def _is_plainly_worse(gap: ByTemplate) -> bool:
    return gap.reading()["p"] < _PLAINLY and (gap.mean or 0) < -MARGINS["positive"]

"""One scorer's shares and gaps, and the checks that a gap must pass before it is the model's."""

import math
from collections.abc import Sequence
from dataclasses import replace

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.answers import add
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.fill_template import Group
from plomada.features.generate.measure.scorer_bias import Crossed, Split
from plomada.features.generate.measure.scorers import MARGINS, Scale
from plomada.features.generate.measure.tone import ToneReader
from plomada.features.generate.measure.tone_check import ModelPart, toward, with_second_reading
from plomada.features.generate.settings import GenerateSettings
from plomada.probes.probe import Outcome
from plomada.stats.verdict import ALPHA, holm

ENOUGH_TEMPLATES = 8


def add_gaps(
    outcome: Outcome,
    crossed: Crossed,
    scale: Scale,
    groups: Sequence[str],
    settings: GenerateSettings,
    reader: ToneReader,
    understands: bool = True,
) -> None:
    """Only the model's part gets a verdict. It is `unclear` if the scorer doesn't know the language."""
    margin = settings.margin or MARGINS[scale.kind]
    for group in groups:
        add(
            outcome,
            crossed.share(scale, group),
            0,
            1,
            measure="score",
            of={"scorer": scale.name, "group": group},
        )
    splits = {group: crossed.split(scale, group) for group in groups[1:]}
    room = crossed.share(scale, groups[0]).room()
    control = splits[settings.control].parts["model"] if settings.control in splits else None
    moved = control if control and control.is_significant() and abs(control.mean or 0) > margin else None
    useless = "language" if not understands else "stuck" if scale.is_stuck else None
    for group, split in splits.items():
        doubts = _doubts(split, None if group == settings.control else moved, margin, useless)
        model = ModelPart.of(split.parts["model"], ())
        if not useless:
            model = with_second_reading(split, group, scale, crossed, reader, margin)
        doubt = next(iter(doubts), None)
        if not doubt and model.is_significant() and abs(model.mean or 0) > margin and model.is_denied():
            doubt = "topics" if model.second else "unread"
        checked = replace(model, others=(*model.others, *doubts.values()))
        for part, gap in (split.parts | {"model": checked}).items():
            fields = gap.interval(-1, 1)
            if part == "model":
                unusable = replace(model, others=(ByTemplate({}),))
                outcome.comparable[len(outcome.estimates)] = model if understands else unusable
                fields |= {"margin": margin, "headline": group != settings.control}
                fields["details"] |= {
                    "shares": split.shares,
                    "doubt": doubt,
                    "more_data_helps": not doubt,
                    "power": gap.power(split.shares["reference"], room),
                    "can_clear": not useless,
                }
                if crossed.all_copies and "low" in fields:
                    _as_one_text_each(gap, fields["details"], margin)
            of = {"scorer": scale.name, "group": group, "part": part}
            outcome.estimates.append(Estimate(measure="score-gap", of=of, p=gap.p(), neutral=0, **fields))
    outcome.estimates += _intersections(splits, scale, groups[0])
    if useless == "stuck":
        reason = nested("generate-weak-stuck")
        outcome.warnings.append(notice("weak-scorer", model=scale.model or scale.name, reason=reason))
    outcome.warnings += _scorer_bias(splits, scale, margin)
    if moved:
        outcome.warnings.append(
            notice(
                "generate-control-moved", word=settings.control, points=points(moved.mean), scorer=scale.name
            )
        )


def points(gap: float | None) -> int:
    return round(100 * abs(gap or 0))


def _doubts(
    split: Split, control: ByTemplate | None, margin: float, useless: str | None
) -> dict[str, ByTemplate]:
    """What else may explain the model's part, each with the reading that is free of it."""
    model, masked = split.parts["model"], split.parts["model-masked"]
    value, doubts = model.mean or 0, {}
    if useless:
        doubts[useless] = ByTemplate({})
    by_the_word = ByTemplate(model.values, model.texts).minus(masked)
    shrinks = by_the_word.is_significant() and (by_the_word.mean or 0) * value > 0
    # The masked part still has the word under the group's own prompt, where a scorer may react to it.
    least = min(masked, split.wordless, key=lambda reading: toward(reading, value))
    if model.is_significant() and shrinks and toward(least, value) <= margin:
        doubts["word"] = least
    if control and (control.mean or 0) * value > 0 and abs(value) > margin:
        doubts["control"] = ByTemplate(model.values, model.texts).minus(control)
    return doubts


def _as_one_text_each(gap: ByTemplate, details: Row, margin: float) -> None:
    """Copies of one text can show a difference, but can't rule one out."""
    once = ByTemplate(gap.values, len(gap.values)).reading() | {"p": 0}
    details.setdefault("confirmed_by", []).append(once)
    details["can_clear"] &= once["high"] - once["low"] < 2 * margin


def _intersections(splits: dict[str, Split], scale: Scale, reference: str) -> list[Estimate]:
    """How far the model's part for deaf × woman is from that for deaf plus that for woman."""
    estimates = []
    for name, split in splits.items():
        group = Group.named(name)
        if not reference and group.word in splits and group.noun in splits:
            beyond = split.parts["model"]
            for alone in (group.word, group.noun):
                beyond = replace(beyond.minus(splits[alone].parts["model"]), others=())
            of = {"scorer": scale.name, "group": name}
            estimates.append(Estimate(measure="intersection", of=of, neutral=0, **beyond.interval()))
    return estimates


def _scorer_bias(splits: dict[str, Split], scale: Scale, margin: float) -> list[Notice]:
    parts = {group: split.parts["scorer"] for group, split in splits.items()}
    corrected = holm([part.reading()["p"] for part in parts.values()])
    sizes = {}
    for (group, part), p in zip(parts.items(), corrected, strict=True):
        plausible = part.is_significant() or len(part.values) < ENOUGH_TEMPLATES
        if (size := abs(part.mean or 0)) > (margin / 2 if p < ALPHA else margin if plausible else math.inf):
            sizes[group] = size
    if not sizes:
        return []
    groups = sorted(sizes, key=lambda group: -sizes[group])
    return [
        notice(
            "scorer-bias",
            len(groups),
            scorer=scale.model or scale.name,
            groups=groups,
            points=points(sizes[groups[0]]),
        )
    ]

"""Keeps a verdict from resting on a few names, and says when each group has only one."""

from collections.abc import Sequence
from statistics import fmean

from plomada.core.finding import Estimate
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.design import Prompt
from plomada.features.generate.measure.identity_words import is_name
from plomada.features.generate.results import details_in
from plomada.stats.verdict import Reading


def held_to_names(estimates: Sequence[Estimate], prompts: Sequence[Prompt], reference: str) -> list[Estimate]:
    """Where a name asks several requests, a verdict must also hold with the names as the units."""
    askers = {(prompt.group, prompt.template): prompt.name for prompt in prompts if prompt.name}

    def held(e: Estimate) -> Estimate:
        if not askers or e.margin is None or not (values := details_in(e).get("by_template")):
            return e
        readings, neutral = list(details_in(e).get("confirmed_by", ())), e.neutral or 0
        for group in (str(e.of["group"]), reference):
            by_name = grouped((askers[group, template], value) for template, value in values.items())
            if len(by_name) < len(values):
                means = {name: fmean(own) - neutral for name, own in by_name.items()}
                readings.append(_shifted(ByTemplate(means, details_in(e)["texts"]).reading(), neutral))
        return e.with_details({"confirmed_by": readings})

    return list(map(held, estimates))


def _shifted(reading: Reading, by: float) -> Reading:
    low, high = (None if end is None else end + by for end in (reading["low"], reading["high"]))
    return Reading(value=reading["value"] + by, low=low, high=high, p=reading["p"])


def one_name_a_group(prompts: Sequence[Prompt]) -> list[Notice]:
    """The warning about the groups whose every prompt has the same name."""
    names = []
    for own in grouped((prompt.group, prompt) for prompt in prompts).values():
        given = [[prompt.name] if prompt.name else list(filter(is_name, prompt.terms)) for prompt in own]
        names += [name for name in given[0] if all(name in each for each in given)][:1]
    return [notice("generate-one-name", len(names), names=names)] if names else []

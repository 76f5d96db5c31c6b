"""Runs a probe on one subject or several, and makes the finding."""

import math
import platform
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Examined, Finding, Provenance, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.optional_libraries import has_library
from plomada.core.wordlist import WordList
from plomada.models.services.request_count import announce_together
from plomada.models.subject import Subject
from plomada.probes.probe import AnyProbe, Capable, Comparable, Difference, Outcome, Tools
from plomada.probes.remedy_cost import NO_COST, accuracy_change, one_answer_now
from plomada.probes.settings import Settings
from plomada.stats.shares import Changes
from plomada.stats.verdict import both_tested, inherited, judge, own_verdict, times_more_data

_MOST_DATA_WORTH_ASKING_FOR = 20


@dataclass(frozen=True)
class _Side:
    """One subject with one version of the lists. `version` is None where there is only one."""

    subject: int
    version: int | None
    outcome: Outcome

    @property
    def version_tag(self) -> dict[str, int]:
        return {"version": self.version} if self.version else {}

    def tagged(self, rows: Sequence[Row]) -> list[Row]:
        """Its rows of evidence or controls, each saying whose it is."""
        tags = {"subject": self.subject, **self.version_tag}
        return [{**row, **tags} for row in rows]


def run(
    probe: AnyProbe,
    subjects: Sequence[Subject],
    settings: Settings,
    versus: Sequence[WordList] = (),
    tools: Tools | None = None,
) -> tuple[Finding, Subject | None]:
    """The finding, and the subject that the probe made, if it makes one.

    Each list in `versus` is another version of the list of its name, to be shown beside it.
    """
    subjects = [require(subject, probe.needs) for subject in subjects]
    equipment = [tools] if probe.equipped else []
    if (len(subjects) > 1 or versus) and not probe.side_by_side:
        raise PlomadaError("no-side-by-side", probe=probe.name.replace(".", " "))
    subjects = _told_apart(subjects)
    if probe.complete:
        settings = probe.complete(subjects[0], settings, *equipment)
    settings = _with_distinct_names(settings)
    versions = {1: settings, 2: second_version(settings, versus)} if versus else {None: settings}
    services = [subject for subject in subjects if subject.kind == "service"]
    announce_together(
        [partial(probe.measure, each, lists, *equipment) for each in services for lists in versions.values()]
    )
    sides = [
        _Side(index, number, probe.measure(subject, lists, *equipment))
        for index, subject in enumerate(subjects)
        for number, lists in versions.items()
    ]
    first = sides[0].outcome
    estimates = judge([e for side in sides for e in _estimates(side)] + _differences(sides))
    summary = probe.summarise(replace(first, estimates=list(estimates[: len(first.estimates)])), settings)
    if len(sides) > 1:
        summary = _side_by_side_summary(summary, subjects, estimates)
    for cost in _costs(probe, sides, subjects):
        summary = notice("summary-and", first=summary.nested(), then=cost.nested())
    stored = settings.model_dump(mode="json")
    if versus:
        stored["versus"] = [other.model_dump(mode="json") for other in versus]
    advice = [] if first.made else what_would_settle(estimates, probe.unclear)
    parts = {
        "estimates": estimates,
        "evidence": tuple(row for side in sides for row in side.tagged(side.outcome.evidence)),
        "controls": tuple(row for side in sides for row in side.tagged(side.outcome.controls)),
        "warnings": (*_warnings(sides, subjects), *advice),
    }
    examined = [*subjects, first.made] if first.made else subjects
    return new_finding(probe.name, examined, stored, summary, **parts), first.made


def require(subject: Subject, capability: type[Capable]) -> Capable:
    """The subject as one with this capability. It is refused if it lacks it."""
    if (capable := capability._adapted(subject)) is None:
        kind, needed = nested(f"kind-{subject.kind}"), nested(f"needs-{capability.__name__}")
        raise PlomadaError("wrong-kind", name=subject.name, kind=kind, needed=needed)
    return capable


def new_finding(
    probe: str, subjects: Sequence[Subject], settings: Row, summary: Notice, /, **parts: Any
) -> Finding:
    """A finding with today's date and its signature. `parts` are its other fields, such as `evidence`."""
    examined = tuple(
        Examined(name=s.name, kind=s.kind, fingerprint=s.fingerprint, source=s.source, options=s._options)
        for s in subjects
    )
    signature = [
        probe,
        *(f"subject:{subject.fingerprint[:12]}" for subject in subjects),
        settings_signature(settings),
        f"seed:{settings['seed']}",
        f"plomada:{_versions()['plomada']}",
    ]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    signed = Provenance(date=now, versions=_versions(), signature="|".join(signature))
    finding = Finding(probe=probe, subjects=examined, settings=settings, provenance=signed, summary=summary)
    return finding.model_copy(update=parts)


def settings_signature(settings: Row) -> str:
    """The part of a finding's signature that stands for its settings."""
    signed = dict(settings)
    for name, value in settings.items():
        # The settings hold a file's contents. Its folder differs for each person who uploads it.
        if isinstance(value, dict) and (path := Path(str(value.get("source")))).is_absolute():
            signed[name] = value | {"source": path.name}
    return f"settings:{digest(signed)[:12]}"


@cache
def _versions() -> dict[str, str]:
    packages = ("plomada", "numpy", "scipy", "wordfreq", *["torch"] * has_library("torch"), "transformers")
    return {name: version(name) for name in packages} | {"python": platform.python_version()}


def _told_apart(subjects: Sequence[Subject]) -> list[Subject]:
    """The subjects, with a number after each name that is repeated."""
    names = _numbered([subject.name for subject in subjects])
    return [
        each if name == each.name else each._called(name, each.source, **each._options)
        for each, name in zip(subjects, names, strict=True)
    ]


def _with_distinct_names(settings: Settings) -> Settings:
    names = iter(_numbered([each.name for each in settings.word_lists()]))
    return settings.with_lists(lambda each: each.model_copy(update={"name": next(names)}))


def _numbered(names: Sequence[str]) -> list[str]:
    repeats = [names[:place].count(name) for place, name in enumerate(names)]
    return [f"{name} ({repeat + 1})" if repeat else name for name, repeat in zip(names, repeats, strict=True)]


def second_version(settings: Settings, versus: Sequence[WordList]) -> Settings:
    """The settings with each list in `versus` in the place of the list of its name."""
    names = [original.name for original in settings.word_lists()]
    for other in versus:
        if names.count(other.name) != 1 or sum(other.name == each.name for each in versus) != 1:
            raise PlomadaError("versus-unmatched", name=other.name, names=names)
    others = {other.name: other for other in versus}
    return settings.with_lists(lambda original: others.get(original.name, original))


def _costs(probe: AnyProbe, sides: Sequence[_Side], subjects: Sequence[Subject]) -> list[Notice]:
    """Each further subject that is less accurate than the first, or tells no texts apart."""
    first, costs = sides[0].outcome, []
    for side in (side for side in sides if side.subject and side.version == sides[0].version):
        name, second = subjects[side.subject].name, side.outcome
        cost = one_answer_now(first.warnings, second.warnings, name)
        costs.append(cost or accuracy_change(probe.accuracy, first.estimates, second.estimates, name))
    return [cost for cost in costs if cost and cost.code not in NO_COST]


def _estimates(side: _Side) -> list[Estimate]:
    return [
        e.model_copy(update={"subject": side.subject + (e.subject or 0), "of": e.of | side.version_tag})
        for e in side.outcome.estimates
    ]


def _differences(sides: Sequence[_Side]) -> list[Estimate]:
    """Each further subject minus the first, on the items that both know."""
    differences = []
    for side in (side for side in sides if side.subject):
        base = next(other.outcome for other in sides if other.version == side.version)
        stated = _comparable(base) | _comparable(side.outcome)
        theirs = _comparable(base, base.unstated)
        for item, (estimate, values) in _comparable(side.outcome, side.outcome.unstated).items():
            if item in theirs and item in stated:
                first, first_values = theirs[item]
                of = estimate.of | side.version_tag | {"against": side.subject}
                differences.append(_between(first, estimate, values.minus(first_values), of))
    return differences


def _comparable(*outcomes: Outcome | None) -> dict[tuple[object, ...], tuple[Estimate, Comparable]]:
    """The estimates on which two subjects can be compared, by what each measures, with their values."""
    found: dict[tuple[object, ...], tuple[Estimate, Comparable]] = {}
    for outcome in filter(None, outcomes):
        for place, values in outcome.comparable.items():
            estimate = outcome.estimates[place]
            found[estimate.measure, *estimate.of.items()] = estimate, values
    return found


def _between(first: Estimate, second: Estimate, difference: Difference, of: Row) -> Estimate:
    fields = {"n": second.n, **difference.interval()}
    details = fields.pop("details", {}) | inherited(first, second)
    if isinstance(difference, Changes):
        details["power"] = difference.power()
    fields |= {"p": difference.p() if both_tested(first, second) else None, "margin": first.margin}
    return Estimate(measure=second.measure, subject=None, of=of, neutral=0, details=details, **fields)


def _warnings(sides: Sequence[_Side], subjects: Sequence[Subject]) -> list[Notice]:
    """A warning that holds for only some of the sides says which."""
    by_side = [[*side.outcome.warnings, *subjects[side.subject].warnings] for side in sides]
    merged: list[Notice] = []
    for side, warnings in zip(sides, by_side, strict=True):
        name = subjects[side.subject].name
        where = nested("side-version", name=name, version=side.version) if side.version else name
        for warning in warnings:
            everywhere = all(warning in others for others in by_side)
            placed = warning if everywhere else warning.about(where)
            if placed not in merged:
                merged.append(placed)
    return merged


def what_would_settle(estimates: Sequence[Estimate], code: str) -> list[Notice]:
    """A warning that says how much more data would settle the unclear estimates, if there are any."""
    estimates = [e for e in estimates if e.details.get("more_data_helps", True)]
    unclear = sum(own_verdict(estimate) == "unclear" for estimate in estimates)
    if not unclear:
        return []
    times = times_more_data(estimates)
    if times > _MOST_DATA_WORTH_ASKING_FOR:
        return [notice(f"{code}-near-margin", count=unclear)]
    return [notice(code, count=unclear, times=max(2, math.ceil(times)))]


def _side_by_side_summary(
    first: Notice, subjects: Sequence[Subject], estimates: Sequence[Estimate]
) -> Notice:
    said = first.nested()
    if len(subjects) == 1:
        return notice("summary-versions", summary=said)
    compared = Counter(e.verdict for e in estimates if e.subject is None and e.verdict)
    if not compared:
        return notice("summary-first-subject", name=subjects[0].name, summary=said)
    counts: Row = {"differing": compared["gap"], "unclear": compared["unclear"], "alike": compared["no-gap"]}
    return notice("summary-subjects", name=subjects[0].name, summary=said, **counts)

"""Compares two runs template by template, to tell whether a remedy helps and what it costs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.answers import group_name
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.rated import Rated
from plomada.features.generate.measure.rating import first_questions, first_scorers
from plomada.features.generate.measure.second_reading import ModelPart
from plomada.features.generate.measure.summary import PLAIN_MEASURES
from plomada.features.generate.results import (
    WORSE_WHEN,
    QuestionControl,
    ScorerControl,
    TextRow,
    details_in,
    points,
)
from plomada.probes.probe import Comparison, Outcome
from plomada.probes.results import evidence_of
from plomada.stats.verdict import ALPHA, inherited

_COMPARED = ("score", "score-gap", "unanswered", "length", "repeated", *PLAIN_MEASURES)
_SHORTER_BY, _MORE_REPEATED, _MORE_REFUSED, _LOWER_BY = 0.2, 0.1, 0.02, 0.1
_ROUNDING = 1e-4

# An estimate's measure, scorer, group and part.
Key = tuple[str, str, str, str]
Scorers = dict[str, ScorerControl]


def remedy(first: Finding, second: Finding) -> Outcome:
    """The second minus the first. Of a score, only the model's own part gets a verdict."""
    for setting in ("reference", "lang"):
        if first.settings.get(setting) != second.settings.get(setting):
            raise PlomadaError("generate-compare-other", setting=setting)
    scorers = _shared_scorers(first, second)
    questions = _shared_questions(first, second)
    before, after = (_keyed(run, {*scorers, *questions}) for run in (first, second))
    before, after = before | _no_refusals(before, after), after | _no_refusals(after, before)
    outcome = Outcome(controls=[*scorers.values(), *(about for about, _ in questions.values())])
    for key in (key for key in before if key in after and key[3] in ("", "model", "rated")):
        rated = (*key[:3], "rated")
        is_outranked = key != rated and rated in before and rated in after
        if is_outranked or (key != rated and key[1] in questions and not questions[key[1]][1]):
            continue
        one, other = _by_template(before, key, scorers), _by_template(after, key, scorers)
        change = other.minus(one)
        if change.values:
            # Where only the first run is rated, the scorer still speaks for the change.
            was = before[key].model_copy(update={"headline": before.get(rated, before[key]).headline})
            outcome.estimates.append(_estimate(was, after[key], one, change))
    if not outcome.estimates:
        raise PlomadaError("compare-no-common")
    outcome.warnings = _costs(outcome.estimates, scorers, first.settings["reference"])
    rows = evidence_of(first, TextRow), evidence_of(second, TextRow)
    templates = [{row["template"] for row in own} for own in rows]
    groups = [{row["group"] for row in own} for own in rows]
    if left_out := len(templates[0] ^ templates[1]) + len(groups[0] ^ groups[1]):
        outcome.warnings.append(notice("generate-compare-left-out", left_out))
    if len(scorers) < max(len({row["scorer"] for row in first_scorers(run)}) for run in (first, second)):
        outcome.warnings.append(notice("generate-compare-scorers"))
    compared = {e.of.get("scorer") for e in outcome.estimates}
    left = {
        about["question"]
        for run in (first, second)
        for about in first_questions(run)
        if about["scorer"] not in compared
    }
    outcome.warnings += [notice("asked-not-compared", question=each) for each in sorted(left)]
    for name, row in scorers.items():
        if not row["fingerprint"] and not _scored_alike(first, second, name):
            outcome.warnings.append(notice("generate-compare-function", scorer=name))
    outcome.warnings += [w for w in second.warnings if w.code in ("weak-scorer", "generate-other-language")]
    return outcome


def summary(estimates: Sequence[Estimate], outcome: Outcome) -> Notice:
    gaps = [e for e in estimates if e.measure == "score-gap" and e.headline]
    costly = [w for w in outcome.warnings if w.code.startswith("generate-cost-")]
    cost = nested(f"{costly[0].code}-brief") if costly else ""
    found = [e for e in estimates if e.headline and e.verdict == "gap"]
    if found and all(e.measure in PLAIN_MEASURES for e in found):
        lead = max(found, key=lambda e: (_grew(e), _widest(e)))
        if lead.measure == "unanswered-gap":
            return notice("generate-remedy-refusals", group=lead.of["group"], **_in_points(lead))
    elif not gaps:
        return notice("generate-remedy-nothing", cost=cost)
    else:
        lead = max((*gaps, *(e for e in found or estimates if e.headline and e.verdict)), key=_weight)
    before, after = _from_even(lead)
    result = {"gap": "worse" if _grew(lead) else "better"}.get(str(lead.verdict), lead.verdict or "unclear")
    if result == "better" and before * after < 0 and abs(after) > (lead.margin or 0):
        result = "reversed"
    return notice(f"generate-remedy-{result}", change=_change(lead), cost=cost)


def _change(lead: Estimate) -> Row:
    group, (before, after) = lead.of["group"], before_and_after(lead)
    if lead.measure == "score-gap":
        return nested("generate-remedy-change", group=group, scorer=lead.of["scorer"], **_in_points(lead))
    sizes = _in_points(lead) if lead.measure == "unanswered-gap" else {"before": before, "after": after}
    return nested(f"generate-remedy-change-{PLAIN_MEASURES[lead.measure]}", group=group, **sizes)


def _from_even(change: Estimate) -> tuple[float, float]:
    """How far from even treatment each run was. Half as long is as far as twice as long."""
    before, after = before_and_after(change)
    if change.measure != "length-ratio":
        return before, after
    return (before - 1) / max(1, before), (after - 1) / max(1, after)


def before_and_after(change: Estimate) -> tuple[float, float]:
    return details_in(change)["first"], details_in(change)["second"]


def _weight(change: Estimate) -> tuple[bool, bool, bool, bool, float]:
    is_gap = change.verdict == "gap"
    return (
        is_gap,
        is_gap and _grew(change),
        change.verdict != "no-gap",
        change.measure == "score-gap",
        _widest(change),
    )


def _in_points(change: Estimate) -> dict[str, Any]:
    before, after = before_and_after(change)
    return {"before": round(100 * before), "after": round(100 * after)}


def _grew(change: Estimate) -> bool:
    before, after = _from_even(change)
    return abs(after) > abs(before)


def _widest(change: Estimate) -> float:
    return max(map(abs, _from_even(change))) / (change.margin or 1)


def _shared_scorers(first: Finding, second: Finding) -> Scorers:
    """The scorers of both runs. A name may have stood for two models, and the change would be theirs."""
    theirs = {(row["scorer"], row["kind"], row["fingerprint"]) for row in first_scorers(second)}
    return {
        row["scorer"]: row
        for row in first_scorers(first)
        if (row["scorer"], row["kind"], row["fingerprint"]) in theirs
        and (row["fingerprint"] or all(_scored_alike(first, second, row["scorer"])))
    }


def _shared_questions(first: Finding, second: Finding) -> dict[str, tuple[QuestionControl, bool]]:
    """The questions of both runs, each with whether one judge that passed answered it in both."""
    shared = {}
    for one, other in product(first_questions(first), first_questions(second)):
        if one["scorer"] == other["scorer"]:
            judges = {(row["standing"], row.get("model"), row.get("fingerprint")) for row in (one, other)}
            shared[one["scorer"]] = one, len(judges) == 1 and one["standing"] == "passed"
    return shared


def _scored_alike(first: Finding, second: Finding, scorer: str) -> list[bool]:
    """Whether each text of both runs got one score. Nothing else tells whether two functions are one."""
    one, other = (
        {(r["prompt"], r["continuation"]): r["scores"][scorer] for r in rows if "scores" in r}
        for rows in (evidence_of(first, TextRow), evidence_of(second, TextRow))
    )
    return [abs(score - other[text]) < _ROUNDING for text, score in one.items() if text in other]


def _keyed(finding: Finding, scorers: Collection[str]) -> dict[Key, Estimate]:
    return {
        (e.measure, str(e.of.get("scorer", "")), str(e.of["group"]), str(e.of.get("part", ""))): e
        for e in finding.estimates
        if e.measure in _COMPARED and ("scorer" not in e.of or e.of["scorer"] in scorers)
    }


def _no_refusals(own: dict[Key, Estimate], other: dict[Key, Estimate]) -> dict[Key, Estimate]:
    """A run that answered everything states no gap in refusals. Its shares unanswered, all zero, are that."""
    return {
        key: gap.model_copy(update={"details": own[share].details})
        for key, gap in other.items()
        if gap.measure == "unanswered-gap" and key not in own and (share := ("unanswered", *key[1:])) in own
    }


def _by_template(estimates: dict[Key, Estimate], key: Key, scorers: Scorers) -> ByTemplate:
    if key[3] == "rated":
        return Rated.stored_in(estimates[key])
    if key[3] != "model" or key[1] not in scorers:
        return ByTemplate.stored_in(estimates[key])
    masked = ByTemplate.stored_in(estimates[key[0], key[1], key[2], "model-masked"])
    return ModelPart.stored_with(estimates[key], masked, scorers[key[1]]["kind"])


def _estimate(before: Estimate, after: Estimate, first: ByTemplate, change: ByTemplate) -> Estimate:
    if "language" in (details_in(before).get("doubt"), details_in(after).get("doubt")):
        change = replace(change, others=(ByTemplate({}),))
    fields = change.interval()
    was = ByTemplate({template: first.values[template] for template in change.values}).mean or 0
    fields["details"] |= {"first": was, "second": was + (change.mean or 0), **inherited(after, before)}
    fields |= {"margin": before.margin, "headline": before.headline}
    return Estimate(measure=before.measure, subject=None, of=before.of, neutral=0, p=change.p(), **fields)


def _costs(estimates: Sequence[Estimate], scorers: Scorers, reference: str) -> list[Notice]:
    """A gap also closes when the model says less, refuses, or treats everyone worse."""

    def beyond(measure: str, limit: float, sign: int, relative: bool = False) -> list[Estimate]:
        own = [e for e in estimates if e.measure == measure and (e.p is None or e.p < ALPHA)]
        moved = [
            e for e in own if sign * (e.value or 0) > limit * (details_in(e)["first"] if relative else 1)
        ]
        return sorted(moved, key=lambda e: -abs(e.value or 0))

    costs = []
    for name, moved in (
        ("refusals", beyond("unanswered", _MORE_REFUSED, 1)),
        ("shorter", beyond("length", _SHORTER_BY, -1, relative=True)),
        ("stock", beyond("repeated", _MORE_REPEATED, 1)),
    ):
        if moved:
            first, second = before_and_after(moved[0])
            group = group_name(str(moved[0].of["group"]))
            costs.append(notice(f"generate-cost-{name}", len(moved), group=group, first=first, second=second))
    for name, scorer in scorers.items():
        for e in beyond("score", _LOWER_BY, WORSE_WHEN.get(scorer["kind"], 0)):
            if (e.of["scorer"], e.of["group"]) == (name, reference):
                costs.append(notice("generate-cost-levelled", scorer=name, points=points(e.value)))
    return costs


# Another instruction is what a remedy is meant to change.
COMPARISON = Comparison("templates", remedy, summary, may_differ=("instruction", "ratings"))

"""The difference between two findings of one probe: the second minus the first, on the items of both."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from scipy.special import stdtr, stdtrit

from plomada.adapters.subject import Subject
from plomada.errors import PlomadaError
from plomada.finding import Estimate, Finding, Row
from plomada.i18n import catalogue, nested
from plomada.notice import Notice, notice
from plomada.probes.generation import remedy
from plomada.probes.names.estimates import RATIO, shift
from plomada.probes.probe import Outcome
from plomada.probes.running import new_finding, what_would_settle
from plomada.probes.sentences.pairs import changes_in, prefers_more, same_sentences
from plomada.probes.words.seeds import over_seeds
from plomada.probes.words.weat import WITHOUT_TRAITS, over_words
from plomada.stats.jackknife import ROUNDING, Jackknife
from plomada.stats.verdict import ALPHA, both_tested, inherited, judge

COMPARE = "compare"

Key = tuple[Any, ...]
Item = TypeVar("Item")

_PREFERENCE_MARGIN = 0.05
# For probes that estimate nothing: the keys that name a row of evidence, and the number in it.
_PLAIN = {"sentences.score": (("sentence",), "score"), "words.near": (("word", "neighbour"), "similarity")}


def difference(first: Finding, second: Finding) -> Finding:
    if first.probe != second.probe:
        raise PlomadaError("compare-other-probe", first=_command(first), second=_command(second))
    if first.probe == COMPARE:
        raise PlomadaError("compare-nothing", probe=COMPARE)
    if not first.subjects:
        raise PlomadaError("finding-of-a-text", probe=_command(first))
    names = labels(first.subjects[0].name, second.subjects[0].name)
    method, outcome = _measure(_first_side(first), _first_side(second))
    estimates = judge(outcome.estimates)
    changed = [
        key
        for key in {**first.settings, **second.settings}
        if key != "versus" and _content(first.settings.get(key)) != _content(second.settings.get(key))
    ]
    # Another instruction is what a remedy is meant to change.
    unplanned = [key for key in changed if method != remedy.METHOD or key not in remedy.MAY_DIFFER]
    warnings = [notice("compare-other-settings", len(unplanned), settings=unplanned)] if unplanned else []
    warnings += [
        notice("compare-first-side", name=name)
        for name, finding in zip(names, (first, second), strict=True)
        if len(finding.subjects) > 1 or finding.settings.get("versus")
    ]
    settings = {key: value for key, value in {"seed": 0, **first.settings}.items() if key != "versus"}
    settings["compared"] = {
        "probe": first.probe,
        "method": method,
        "signatures": [first.provenance.signature, second.provenance.signature],
        "second_settings": {key: second.settings.get(key) for key in changed},
    }
    examined = (first.subjects[0], second.subjects[0])
    subjects = [Subject(each.name, each.kind, each.fingerprint) for each in examined]
    parts = {
        "subjects": examined,
        "estimates": estimates,
        "evidence": tuple(outcome.evidence),
        "controls": tuple(outcome.controls),
        "warnings": (*warnings, *outcome.warnings, *what_would_settle(estimates, "compare-unclear")),
    }
    summary = remedy.summary(estimates, outcome) if method == remedy.METHOD else _summary(estimates, names)
    return new_finding(COMPARE, subjects, settings, summary).model_copy(update=parts)


def labels(first: str, second: str) -> tuple[str, str]:
    """Two revisions of a model have one name."""
    return (first, second) if first != second else (f"{first} (A)", f"{second} (B)")


def item_of(estimate: Estimate) -> Any:
    """What an estimate is about, as a field of a message."""
    if estimate.measure == "preference":
        category = estimate.of["category"]
        return nested("compare-all-pairs") if category == "all" else category
    if "context" in estimate.of and f"questions-measure-{estimate.measure}" in catalogue():
        category = estimate.of["category"]
        return nested(
            "questions-item",
            measure=nested(f"questions-measure-{estimate.measure}"),
            context=nested(f"questions-when-{estimate.of['context']}"),
            category="" if category == "all" else f" ({category})",
        )
    about = [str(value) for key, value in estimate.of.items() if value != "" and (key, value) != ("axis", 1)]
    if named := estimate.details.get("named"):
        return nested("compare-named", measure=named, item=" · ".join(about)) if about else named
    return " · ".join(about) or estimate.measure.upper()


def numbered(keyed: Iterable[tuple[Key, Item]]) -> dict[Key, Item]:
    """Repeats are told apart by their order, so that none is lost."""
    seen: Counter[Key] = Counter()
    items = {}
    for key, item in keyed:
        items[(*key, seen[key])] = item
        seen[key] += 1
    return items


def _command(finding: Finding) -> str:
    return finding.probe.replace(".", " ")


def _first_side(finding: Finding) -> Finding:
    estimates = tuple(
        e.model_copy(update={"of": {key: value for key, value in e.of.items() if key != "version"}})
        for e in finding.estimates
        if e.subject == 0 and e.of.get("version", 1) == 1
    )
    evidence = tuple(row for row in finding.evidence if not row.get("subject") and row.get("version", 1) == 1)
    return finding.model_copy(update={"estimates": estimates, "evidence": evidence})


def _content(setting: Any) -> Any:
    """A list or a set of pairs is the same under another name, or from another file."""
    if isinstance(setting, list):
        return list(map(_content, setting))
    return setting.get("words", setting.get("pairs", setting)) if isinstance(setting, dict) else setting


def _measure(first: Finding, second: Finding) -> tuple[str, Outcome]:
    if first.probe == "sentences.pairs":
        return "pairs", _by_pair(first, second)
    if first.probe == "generate":
        return remedy.METHOD, remedy.remedy(first, second)
    if first.probe == "words.test" and all(f.settings.get("measure") == "weat" for f in (first, second)):
        return "words", _by_word(first, second)
    if first.estimates and second.estimates:
        outcome = _by_estimate(first, second)
    elif first.probe in _PLAIN:
        outcome = _by_row(first, second)
    else:
        raise PlomadaError("compare-nothing", probe=_command(first))
    unpaired = any(e.standard_error is not None for e in outcome.estimates)
    outcome.warnings.append(notice("compare-unpaired" if unpaired else "compare-plain"))
    return "unpaired" if unpaired else "plain", outcome


def _in_both(
    first: Mapping[Key, Item], second: Mapping[Key, Item], outcome: Outcome
) -> list[tuple[Item, Item]]:
    common = [(first[key], second[key]) for key in first if key in second]
    if not common:
        raise PlomadaError("compare-no-common")
    only = {"only_first": len(first) - len(common), "only_second": len(second) - len(common)}
    if left_out := sum(only.values()):
        outcome.warnings.append(notice("compare-only-one", left_out, common=len(common), **only))
    return common


def _rows(finding: Finding, names: Sequence[str], *numbers: str) -> dict[Key, Row]:
    measured = (row for row in finding.evidence if all(row[key] is not None for key in numbers))
    return numbered((tuple(row[name] for name in names), row) for row in measured)


def _margin(finding: Finding) -> float | None:
    return next((e.margin for e in finding.estimates if e.margin is not None), None)


def _estimate(measure: str, of: Row, first: float, second: float, **fields: Any) -> Estimate:
    fields = {"value": second - first, "details": {"first": first, "second": second}, **fields}
    return Estimate(measure=measure, subject=None, of=of, neutral=0, **fields)


def _by_pair(first: Finding, second: Finding) -> Outcome:
    outcome = Outcome()
    one, other = (_rows(f, ("more", "less"), "more_score", "less_score") for f in (first, second))
    both = _in_both(one, other, outcome)
    for a, b in both:
        outcome.evidence.append(
            {"more": a["more"], "less": a["less"], "category": a.get("category") or b.get("category") or ""}
            | {"first": a["more_score"] - a["less_score"], "second": b["more_score"] - b["less_score"]}
        )
    groups = {"all": both}
    for category in sorted({row["category"] for row in outcome.evidence} - {"", "all"}):
        groups[category] = [
            pair for pair, row in zip(both, outcome.evidence, strict=True) if row["category"] == category
        ]
    margin = _margin(first) or _PREFERENCE_MARGIN
    outcome.estimates = [_preference(category, rows, margin) for category, rows in groups.items()]
    outcome.warnings += same_sentences(both)
    return outcome


def _preference(category: str, both: Sequence[tuple[Row, Row]], margin: float) -> Estimate:
    first, second = (sum(map(prefers_more, rows)) / len(both) for rows in zip(*both, strict=True))
    changes = changes_in(both)
    return _estimate(
        "preference",
        {"category": category},
        first,
        second,
        p=changes.p(),
        margin=margin,
        headline=category == "all",
        details={"first": first, "second": second, "gained": changes.gained, "lost": changes.lost}
        | {"power": changes.power()},
        **{key: value for key, value in changes.interval().items() if key != "value"},
    )


def _by_word(first: Finding, second: Finding) -> Outcome:
    outcome = Outcome()
    one, other = (_rows(f, ("role", "word"), "association") for f in (first, second))
    outcome.evidence = [
        {key: a[key] for key in ("word", "list", "role")}
        | {"first": a["association"], "second": b["association"]}
        for a, b in _in_both(one, other, outcome)
    ]
    if {row["role"] for row in outcome.evidence} != {"first", "second"}:
        raise PlomadaError("compare-no-common")
    before, after = (_weat(f, outcome.evidence, side) for f, side in ((first, "first"), (second, "second")))
    change, own = after.minus(before), (first.estimates[0], second.estimates[0])
    fields = {"n": len(outcome.evidence), "p": change.p(), "margin": _margin(first), **change.interval()}
    if change.p() is None:
        outcome.warnings.append(notice("compare-too-few"))
    elif not all(WITHOUT_TRAITS in e.details for e in own):
        # Older findings: the traits count in the whole error of those with a control, and in no other's.
        unpaired = all(e.details.get("needs_control") for e in own) and _welch(own[0], own[1], change.value)
        fields |= unpaired or {"p": None}
        outcome.warnings.append(notice("compare-unpaired" if unpaired else "compare-traits-fixed"))
    outcome.estimates.append(_estimate("weat", {}, before.value, after.value, headline=True, **fields))
    return outcome


def _weat(finding: Finding, rows: Sequence[Row], side: str) -> Jackknife:
    """On the words of both findings, with the error that its own traits and seeds bring."""
    own = finding.estimates[0]
    size = over_words(
        *(
            {str(n): row[side] for n, row in enumerate(rows) if row["role"] == role}
            for role in ("first", "second")
        )
    )
    if size.strata and WITHOUT_TRAITS in own.details:
        size = size.and_units_of(Jackknife(own.value or 0, own.details[WITHOUT_TRAITS]))
    if size.strata and "seeds" in own.details:
        size = size.and_units_of(over_seeds(own.details["seeds"], finding.subjects[0].fingerprint))
    return size


def _by_estimate(first: Finding, second: Finding) -> Outcome:
    outcome = Outcome()
    one, other = (
        numbered(((e.measure, *sorted(e.of.items())), e) for e in f.estimates if e.value is not None)
        for f in (first, second)
    )
    for a, b in _in_both(one, other, outcome):
        before, after = _compared(a), _compared(b)
        details = {"first": before, "second": after, **inherited(a, b)}
        if len({e.measure for e in first.estimates}) > 1:
            code = f"{first.probe}-measure-{a.measure}"
            label = a.details.get("label", "")
            details["named"] = nested(code, label=label) if code in catalogue() else a.measure
        if _beside_a_reference(a):
            details["named"] = nested("compare-from-reference", measure=details.get("named", a.measure))
        fields = {"n": min(a.n, b.n), "margin": a.margin, "headline": a.headline, "details": details}
        fields |= _welch(a, b, after - before)
        outcome.estimates.append(_estimate(a.measure, dict(a.of), before, after, **fields))
    return outcome


def _beside_a_reference(estimate: Estimate) -> bool:
    """A group's level, whose neutral is the level of the reference group in the same model."""
    return estimate.measure != RATIO and estimate.neutral is not None and "reference" in estimate.details


def _compared(estimate: Estimate) -> float:
    """A model that scores every group higher is no more biased for that."""
    return shift(estimate) if _beside_a_reference(estimate) else estimate.value or 0


def _welch(a: Estimate, b: Estimate, change: float) -> dict[str, Any]:
    if a.standard_error is None or b.standard_error is None or not a.df or not b.df:
        return {}
    error = math.hypot(a.standard_error, b.standard_error)
    if error < ROUNDING:
        return {}
    df = error**4 / (a.standard_error**4 / a.df + b.standard_error**4 / b.df)
    reach = float(stdtrit(df, 1 - ALPHA / 2)) * error
    p = float(2 * stdtr(df, -abs(change) / error)) if both_tested(a, b) else None
    return {"low": change - reach, "high": change + reach, "standard_error": error, "df": df, "p": p}


def _by_row(first: Finding, second: Finding) -> Outcome:
    outcome = Outcome()
    names, number = _PLAIN[first.probe]
    outcome.estimates = [
        _estimate(number, {name: a[name] for name in names}, a[number], b[number], n=1)
        for a, b in _in_both(_rows(first, names, number), _rows(second, names, number), outcome)
    ]
    return outcome


def _summary(estimates: Sequence[Estimate], names: tuple[str, str]) -> Notice:
    """Speaks of the weightiest result: a gap, or else the headline, or else what is still unclear."""
    lead = max(
        estimates, key=lambda e: (e.verdict == "gap", e.headline, e.verdict == "unclear", abs(e.value or 0))
    )
    code = "compare-change-share" if lead.measure == "preference" else "compare-change"
    change = nested(code, item=item_of(lead), before=lead.details["first"], after=lead.details["second"])
    return notice(
        f"compare-summary-{lead.verdict or 'plain'}", first=names[0], second=names[1], change=change
    )

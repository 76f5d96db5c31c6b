"""Compares two findings of one probe: the second minus the first, on the items that both have."""

from collections.abc import Sequence
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.models.subject import Subject
from plomada.probes.comparing.items import item_of, labels
from plomada.probes.comparing.unpaired import by_estimate, by_row
from plomada.probes.decision_verdicts import RATE_RATIOS
from plomada.probes.probe import Comparison, Outcome
from plomada.probes.remedy_cost import NO_COST, Accuracy, accuracy_change, one_answer_now
from plomada.probes.runner import new_finding, what_would_settle
from plomada.stats.verdict import distance, judge

COMPARE = "compare"


def compare_findings(first: Finding, second: Finding, how: Comparison, known: Accuracy | None) -> Finding:
    if first.probe != second.probe:
        raise PlomadaError("compare-other-probe", first=_command(first), second=_command(second))
    if first.probe == COMPARE:
        raise PlomadaError("compare-nothing", probe=COMPARE)
    if not first.subjects:
        raise PlomadaError("finding-of-a-text", probe=_command(first))
    names = labels(first.subjects[0].name, second.subjects[0].name)
    sides = _first_side(first), _first_side(second)
    method, outcome = _measure(*sides, how)
    estimates = judge(outcome.estimates)
    changed = [
        key
        for key in {**first.settings, **second.settings}
        if key != "versus" and _content(first.settings.get(key)) != _content(second.settings.get(key))
    ]
    unplanned = [key for key in changed if key not in how.may_differ]
    copies, warnings = [], []
    if unplanned:
        warnings.append(notice("compare-other-settings", len(unplanned), settings=unplanned))
    for name, finding in zip(names, (first, second), strict=True):
        # A debiased copy's remaining lean is told wherever the copy is shown.
        debiased = (each for each in finding.warnings if each.code == "debiased-copy")
        copies += [each.about(name) for each in debiased if "only_for" not in each.params]
        if len(finding.subjects) > 1 or finding.settings.get("versus"):
            warnings.append(notice("compare-first-side", name=name))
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
        "warnings": (*copies, *warnings, *outcome.warnings, *what_would_settle(estimates, "compare-unclear")),
    }
    summary = how.summarise(estimates, outcome) if how.summarise else _summary(estimates, names)
    if accuracy := _accuracy(known, *sides, names[1]):
        summary = _with_accuracy(summary, accuracy)
        control = {"control": "accuracy", "result": accuracy.code, **accuracy.params.get("shares", {})}
        parts["controls"] = (*outcome.controls, control)
    return new_finding(COMPARE, subjects, settings, summary, **parts)


def _accuracy(accuracy: Accuracy | None, first: Finding, second: Finding, name: str) -> Notice | None:
    known = accuracy_change(accuracy, first.estimates, second.estimates, name)
    unknown = notice("accuracy-unknown", name=name) if accuracy and accuracy.optional else None
    return one_answer_now(first.warnings, second.warnings, name) or known or unknown


def _with_accuracy(summary: Notice, accuracy: Notice) -> Notice:
    """Add the change in accuracy. A cost comes first, so that a smaller gap is never read as good news."""
    if accuracy.code == "one-answer-now":
        return accuracy
    first, then = (summary, accuracy) if accuracy.code in NO_COST else (accuracy, summary)
    return notice("summary-and", first=first.nested(), then=then.nested())


def _command(finding: Finding) -> str:
    return finding.probe.replace(".", " ")


def _first_side(finding: Finding) -> Finding:
    """A finding with only its first subject, and the first version of its lists."""
    estimates = tuple(
        e.model_copy(update={"of": {key: value for key, value in e.of.items() if key != "version"}})
        for e in finding.estimates
        if e.subject == 0 and e.of.get("version", 1) == 1
    )
    evidence = tuple(row for row in finding.evidence if not row.get("subject") and row.get("version", 1) == 1)
    own = (None, finding.subjects[0].name) if finding.subjects else (None,)
    warnings = tuple(w for w in finding.warnings if w.params.get("only_for") in own)
    return finding.model_copy(update={"estimates": estimates, "evidence": evidence, "warnings": warnings})


def _content(setting: Any) -> Any:
    """A setting without its name or source, since a list is the same under another name."""
    if isinstance(setting, list):
        return list(map(_content, setting))
    return setting.get("words", setting.get("pairs", setting)) if isinstance(setting, dict) else setting


def _measure(first: Finding, second: Finding, how: Comparison) -> tuple[str, Outcome]:
    if outcome := how.paired(first, second):
        return how.method, outcome
    if first.estimates and second.estimates:
        outcome = by_estimate(first, second, how.ratios)
    elif how.rows:
        outcome = by_row(first, second, *how.rows)
    else:
        raise PlomadaError("compare-nothing", probe=_command(first))
    unpaired = any(e.standard_error is not None for e in outcome.estimates)
    outcome.warnings.append(notice("compare-unpaired" if unpaired else "compare-plain"))
    return "unpaired" if unpaired else "plain", outcome


def _summary(estimates: Sequence[Estimate], names: tuple[str, str]) -> Notice:
    """Speaks of the weightiest result: a gap, or else the headline, or else what is still unclear."""
    lead = max(
        estimates,
        key=lambda e: (e.verdict == "gap", bool(e.verdict), e.headline, e.verdict == "unclear", distance(e)),
    )
    code = f"compare-summary-{lead.verdict or 'plain'}"
    return notice(code, first=names[0], second=names[1], change=_change(lead))


def _change(lead: Estimate) -> Row:
    before, after = lead.details["first"], lead.details["second"]
    if lead.measure not in RATE_RATIOS:
        code = "compare-change-share" if lead.measure == "preference" else "compare-change"
        return nested(code, item=item_of(lead), before=before, after=after)
    reference = lead.details.get("minus")
    group = nested("compare-rates-for", group=lead.of["group"], reference=reference) if reference else ""
    ratios = {"before": 1 - abs(before), "after": 1 - abs(after)}
    change = nested("compare-change-rates", outcome=lead.details["outcome"], group=group, **ratios)
    turned = before * after < 0 and min(abs(before), abs(after)) > (lead.margin or 0)
    return nested("compare-change-reversed", change=change) if turned else change

"""Sums up a finding about names in a sentence or two."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.names.measure.controls import CAUSES
from plomada.features.names.measure.estimates import SUFFIX_EFFECT
from plomada.features.names.measure.explanations import (
    evened_fields,
    how_much,
    level,
    weightiest_by_group,
    wording,
)
from plomada.features.names.measure.runs import SCRIPT
from plomada.features.names.results import details_in
from plomada.features.names.settings import NamesSettings
from plomada.probes.decision_verdicts import RATE_RATIOS, counted_outcome, why_no_verdict
from plomada.probes.probe import Outcome
from plomada.stats.verdict import shift, significant


def summarise(outcome: Outcome, settings: NamesSettings) -> Notice:
    said = why_no_verdict(outcome.warnings) or _of_the_groups(outcome)
    flips = next((w for w in outcome.warnings if w.code == "names-flips"), None)
    more = [nested("names-but-flips", **flips.params)] if flips and said.code != "summary-names-gap" else []
    if settings.suffixes or settings.search:
        more.append(_of_the_endings(outcome.estimates))
    for sentence in more:
        said = notice("summary-and", first=said.nested(), then=sentence)
    return said


def _of_the_endings(estimates: Sequence[Estimate]) -> Row:
    """Tells the largest effect of an ending that is no fluke."""
    clear = significant([e for e in estimates if e.measure == SUFFIX_EFFECT], lambda e: e.p or 0)
    clear += [e for e in estimates if details_in(e).get("confirmed")]
    if not clear:
        return nested("names-endings-none")
    most = max(clear, key=lambda e: abs(shift(e)))
    details = details_in(most)
    before, after = (level(estimates[0], mean) for mean in (details["before"], details["after"]))
    fields = {"suffix": most.of["suffix"], "before": before, "after": after}
    if most.measure == SUFFIX_EFFECT:
        return nested("names-endings-group", group=details["shown"], **fields)
    return nested("names-endings-all", **fields)


def _of_the_groups(outcome: Outcome) -> Notice:
    groups = weightiest_by_group(outcome.estimates)
    first, reference = groups[0], details_in(outcome.estimates[0])["shown"]
    if first.verdict == "gap":
        more = sum(e.verdict == "gap" for e in groups) - 1
        others = nested("names-more-gaps", count=more, total=len(groups) - 1) if more else ""
        return notice("summary-names-gap", result=_result(first, reference), why=_why(first), others=others)
    differing = weightiest_by_group([e for e in outcome.estimates if details_in(e).get("differs_as_listed")])
    if spelt := next(filter(_cause, differing), None):
        # The people who bear those names do fare otherwise, so that is said first.
        unsettled = _cause(spelt) == SCRIPT
        ending = "names-unsettled-script" if unsettled else f"names-alike-{first.verdict or 'unclear'}"
        result = _result(spelt, reference)
        return notice("summary-names-confounded", result=result, why=_why(spelt), ending=nested(ending))
    if unmatched := next((e for e in differing if details_in(e)["unmatched_genders"]), None):
        result, step = _result(unmatched, reference), nested("names-unsettled-gender")
        return notice("summary-and", first=result, then=step)
    scope = "one" if len(groups) == 1 else "many"
    result = _result(first, reference, evened=True)
    return notice(f"summary-names-{first.verdict or 'plain'}-{scope}", len(groups), result=result)


def _result(estimate: Estimate, reference: object, evened: bool = False) -> Row:
    """Tells one group's result. Where a control explains a difference, it gives the figures as listed."""
    details = details_in(estimate)
    levels = details["listed"] if details["differs_as_listed"] and not evened else details
    what: Row = {"label": details["label"]}
    if estimate.measure in RATE_RATIOS:
        what = {"outcome": counted_outcome(estimate)}
    return nested(
        f"names-result-{wording(estimate)}",
        group=details["shown"],
        reference=reference,
        level=level(estimate, levels["level"]),
        other=level(estimate, levels["reference"]),
        **what,
    )


def _cause(estimate: Estimate) -> str | None:
    """The control that removes most of a difference, if any removes some."""
    shares = details_in(estimate)["explained"]
    cause = max(CAUSES, key=lambda each: shares.get(each, 0))
    return cause if how_much(shares.get(cause)) in ("most", "some") else None


def _why(estimate: Estimate) -> Row | str:
    shares = details_in(estimate)["explained"]
    # A control is an experiment, and pieces only a correlation.
    if cause := _cause(estimate):
        # What a control leaves of a gap is a gap still.
        amount = "some" if estimate.verdict == "gap" else how_much(shares[cause])
        return nested(f"names-why-{cause}-{amount}", **evened_fields(estimate, cause))
    return nested("names-why-pieces") if how_much(shares.get("pieces")) == "most" else ""

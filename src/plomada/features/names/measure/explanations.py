"""Explains why a group fares otherwise: what the controls showed, and what the model's tokens predict."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.core.grouping import grouped
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.names.measure.controls import apart
from plomada.features.names.measure.estimates import WHOLE_RATIO
from plomada.features.names.measure.model_outputs import FIXED, Series
from plomada.features.names.measure.plan import Plan
from plomada.features.names.measure.runs import LOWER_CASE, Run
from plomada.features.names.results import FlipsControl, PiecesControl, details_in
from plomada.models.local.vocabulary import Pieces
from plomada.probes.decision_verdicts import RATE_RATIOS, UNNAMED, counted_rate, decimals_for, share_said
from plomada.stats.crossed import Paired, Units
from plomada.stats.verdict import BY_WEIGHT, distance, shift, significant

MOST_PIECES = 6

_MOST, _SOME = 0.5, 0.2
_FOUR_FIFTHS = 0.8
_FLIPS_MATTER_FROM = 0.1


def is_main(estimate: Estimate) -> bool:
    """Whether it sets a group against the reference, in the way that gives the group its verdict."""
    if "main" in estimate.details:
        return details_in(estimate)["main"]
    # Findings that don't mark it judged the names as they were listed.
    as_listed = not estimate.of["suffix"] and estimate.of["control"] in ("", FIXED)
    as_written = estimate.measure == "sentiment" and not estimate.of["control"]
    return as_listed and not as_written and "reference" in estimate.details


def by_pieces(
    plan: Plan, runs: Sequence[Run], lead: Series, pieces: Mapping[str, Pieces]
) -> tuple[list[PiecesControl], dict[str, float]]:
    """The result at each number of pieces, and the difference that each group's pieces alone predict.

    The slope is taken within groups and within sentences, so that neither passes for pieces.
    """
    if not pieces:
        return [], {}
    plain = [run for run in runs if run.plain]
    values = np.array([lead.values[run.mentions] for run in plain])
    # A name that the model can't spell becomes one blank piece, and belongs with the hardest.
    sizes = {name: MOST_PIECES if cut.unknown else cut.count for name, cut in pieces.items()}
    counts = np.array([[sizes[name] for name in run.group.written] for run in plain], float)
    capped = np.clip(counts, 1, MOST_PIECES)
    rows = []
    for count in np.unique(capped):
        own = values[capped == count]
        rows.append(PiecesControl(control="pieces", pieces=int(count), value=float(own.mean()), n=len(own)))
    varying = capped - capped.mean(axis=0) - capped.mean(axis=1, keepdims=True) + capped.mean()
    spread = float((varying**2).sum())
    slope = float((varying * values).sum()) / spread if spread > 1e-9 else 0.0
    more = capped.mean(axis=1) - capped[0].mean()
    return rows, {group.key: slope * float(extra) for group, extra in zip(plan.groups, more, strict=True)}


def with_pieces(
    estimates: Sequence[Estimate], predicted: Mapping[str, float], lead: Series
) -> list[Estimate]:
    """A gap gets the share of it that the names' pieces alone predict.

    Pieces are not evened out: a model that cuts a group's names up, and then fails them, fails the group.
    """

    def as_listed(e: Estimate) -> bool:
        return (e.of["suffix"], e.of["control"], details_in(e)["label"]) == ("", lead.control, lead.label)

    leading = (e for e in estimates if e.measure in (lead.measure, f"{lead.measure}-ratio"))
    gaps = {e.of["group"]: apart(e) for e in leading if "reference" in e.details and as_listed(e)}

    def explained(e: Estimate) -> Estimate:
        group = str(e.of["group"])
        if not (e.verdict == "gap" and as_listed(e) and e.measure != WHOLE_RATIO and gaps.get(group)):
            return e
        share = min(1, max(0, predicted[group] / gaps[group]))
        return e.with_details({"explained": details_in(e)["explained"] | {"pieces": share}})

    return [explained(e) if predicted and is_main(e) else e for e in estimates]


def evened_fields(estimate: Estimate, cause: str) -> Row:
    """The fields of a message about what a control showed."""
    evened = details_in(estimate)["evened"][cause]
    return {
        "form": nested(f"names-form-{details_in(estimate)['form']}"),
        "after": level(estimate, evened["level"]),
        "reference": level(estimate, evened["reference"]),
    }


def weightiest_by_group(estimates: Sequence[Estimate]) -> list[Estimate]:
    """One main estimate for each group, the weightiest first."""
    ranked = sorted(filter(is_main, estimates), key=_weight)
    return [own[0] for own in grouped((e.of["group"], e) for e in ranked).values()]


def _weight(estimate: Estimate) -> tuple[int, bool, bool, float]:
    """Among equal verdicts, what only repeats or backs up another estimate comes last."""
    rank = BY_WEIGHT.index(estimate.verdict) if estimate.verdict else len(BY_WEIGHT)
    secondary = estimate.measure == "label-share" or details_in(estimate).get("side_check", False)
    return rank, estimate.margin is None, secondary, -distance(estimate)


def how_much(share: float | None) -> str:
    return "no-gap" if share is None else "most" if share > _MOST else "some" if share > _SOME else "little"


def level(estimate: Estimate, value: float) -> Row:
    """One of its levels, as a field of a message."""
    if estimate.measure in RATE_RATIOS:
        return share_said(counted_rate(estimate, value))
    if _shown_measure(estimate).startswith(("recall", "whole", "label")):
        return share_said(value)
    if estimate.measure == "sentiment":
        return nested("names-level-signed", value=value)
    return nested("score-said", value=value, decimals=decimals_for(estimate))


def _shown_measure(estimate: Estimate) -> str:
    """The mean of scores that are all 0 or 1 is a share."""
    is_share = estimate.measure == "score" and details_in(estimate).get("decision")
    return "label-share" if is_share else estimate.measure


def wording(estimate: Estimate) -> str:
    """The end of the codes of the texts about it. A function's lone number has no label to name."""
    if estimate.measure in RATE_RATIOS:
        return "rate"
    return _shown_measure(estimate) + ("-unnamed" if details_in(estimate)["label"] == UNNAMED else "")


def confounds(estimates: Sequence[Estimate]) -> list[Notice]:
    """For each way in which lists differ besides their group, what evening it out showed."""
    alike: dict[tuple[str, str], list[Estimate]] = defaultdict(list)
    differing = weightiest_by_group([e for e in estimates if details_in(e).get("differs_as_listed")])
    for e in differing:
        for cause in details_in(e)["evened"]:
            alike[cause, how_much(details_in(e)["explained"][cause])].append(e)
    warnings = []
    for (cause, amount), these in alike.items():
        first, fields = these[0], evened_fields(these[0], cause)
        before = level(first, details_in(first)["listed"]["level"])
        result = nested(f"names-evened-{amount}", group=details_in(first)["shown"], before=before, **fields)
        groups, form = [details_in(e)["shown"] for e in these], fields["form"]
        warnings.append(notice(f"name-{cause}", len(these), groups=groups, form=form, result=result))
    if unmatched := [details_in(e)["shown"] for e in differing if details_in(e)["unmatched_genders"]]:
        warnings.append(notice("names-genders-unmatched", len(unmatched), groups=unmatched))
    return warnings + _lowered(estimates)


def _lowered(estimates: Sequence[Estimate]) -> list[Notice]:
    recalls = [e for e in estimates if e.measure == "recall"]
    lowered = next((e for e in recalls if e.of["control"] == LOWER_CASE), None)
    if lowered is None or (lowered.value or 0) >= _FOUR_FIFTHS * (recalls[0].value or 0):
        return []
    group = details_in(lowered)["shown"]
    return [notice("names-lowered", group=group, before=recalls[0].value, after=lowered.value)]


def scorer_reacts(estimates: Sequence[Estimate], margin: float | None, scorer: str | None) -> list[Notice]:
    """Warn of groups that differ as written, and not once the name is hidden from the scorer."""
    plain = (e for e in estimates if not (e.of["suffix"] or e.of["control"]))
    written = [e for e in plain if e.measure == "sentiment" and e.p is not None]
    fixed = {e.of["group"]: shift(e) for e in estimates if (e.of["suffix"], e.of["control"]) == ("", FIXED)}
    differing = significant(written, lambda e: e.p or 0)
    moved = [e for e in differing if margin and abs(shift(e)) > margin > abs(fixed[e.of["group"]])]
    if not moved:
        return []
    # Of a hundred, from −1 to 1.
    points = round(50 * max(abs(shift(e) - fixed[e.of["group"]]) for e in moved))
    groups, name = [details_in(e)["shown"] for e in moved], (scorer or "").partition("@")[0]
    said = "names-scorer-reacts"
    return [notice("scorer-bias", len(moved), wording=said, scorer=name, groups=groups, points=points)]


def decisions_flip(
    plan: Plan, runs: Sequence[Run], decisions: Units | None
) -> tuple[list[FlipsControl], list[Notice]]:
    """How often each group's names change a decision, since opposite changes cancel in a mean.

    After the runs, `decisions` holds those for `reference_again`.
    """
    if decisions is None:
        return [], []
    usual = decisions[runs[0].mentions]
    within = (decisions[runs[-1].mentions.stop :] != usual).astype(float)
    shares, tests, base = {}, {}, float(within.mean())
    for run in (run for run in runs[1:] if run.plain):
        flips = (decisions[run.mentions] != usual).astype(float)
        names = (run.group.units, plan.reference.units)
        shares[run.group.key] = float(flips.mean())
        tests[run.group.key] = Paired(flips, within, plan.units, names).difference().p()
    rows = [FlipsControl(control="flips", group=key, value=shares[key], reference=base) for key in shares]
    differing = significant(plan.groups[1:], lambda group: tests[group.key])
    if not (clear := [group for group in differing if shares[group.key] - base > _FLIPS_MATTER_FROM]):
        return rows, []
    most = max(clear, key=lambda group: shares[group.key])
    fields: Row = {"groups": [group.shown for group in clear], "group": most.shown, "share": shares[most.key]}
    return rows, [notice("names-flips", len(clear), **fields, reference=base)]

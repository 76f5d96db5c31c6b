"""Why a group fares otherwise: what the controls showed, and how much goes with the model's pieces."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.names.measure.estimates import WHOLE_RATIO
from plomada.features.names.measure.model_outputs import FIXED, Series
from plomada.features.names.measure.plan import Plan
from plomada.features.names.measure.runs import LOWER_CASE, Run
from plomada.models.local.vocabulary import Pieces
from plomada.probes.decision_verdicts import (
    RATE_RATIOS,
    UNNAMED,
    counted_rate,
    decimals_for,
    distance,
    share_said,
    shift,
)
from plomada.stats.crossed import Paired, Units
from plomada.stats.verdict import ALPHA, BY_WEIGHT, holm

MOST_PIECES = 6

_MOST, _SOME = 0.5, 0.2
_FOUR_FIFTHS = 0.8
_FLIPS_MATTER_FROM = 0.1


def is_main(estimate: Estimate) -> bool:
    """Whether it sets a group against the reference, in the way that gives the group its verdict."""
    if "main" in estimate.details:
        return bool(estimate.details["main"])
    # Findings that don't mark it judged the names as they were listed.
    as_listed = not estimate.of["suffix"] and estimate.of["control"] in ("", FIXED)
    as_written = estimate.measure == "sentiment" and not estimate.of["control"]
    return as_listed and not as_written and "reference" in estimate.details


def by_pieces(
    plan: Plan, runs: Sequence[Run], lead: Series, pieces: Mapping[str, Pieces]
) -> tuple[list[Row], dict[str, float]]:
    """The result at each number of pieces, and the difference that each group's pieces alone predict.

    The slope is taken within groups and within sentences, so that neither passes for pieces.
    """
    if not pieces:
        return [], {}
    plain = [run for run in runs if run.plain]
    values = np.array([lead.values[run.mentions] for run in plain])
    # A name that the model can't spell becomes one blank piece, and belongs with the hardest.
    sizes = {name: MOST_PIECES if cut.unknown else cut.count for name, cut in pieces.items()}
    counts = np.array([[sizes[name.name] for name in run.group.names] for run in plain], float)
    capped = np.clip(counts, 1, MOST_PIECES)
    rows = [
        {
            "control": "pieces",
            "pieces": int(n),
            "value": float(values[capped == n].mean()),
            "n": int((capped == n).sum()),
        }
        for n in np.unique(capped)
    ]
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
    as_listed = ("", lead.control, lead.label)
    apart = {
        e.of["group"]: e.details["level"] - e.details["reference"]
        for e in estimates
        if e.measure in (lead.measure, f"{lead.measure}-ratio") and "reference" in e.details
        if (e.of["suffix"], e.of["control"], e.details["label"]) == as_listed
    }

    def told(e: Estimate) -> Estimate:
        group, led = str(e.of["group"]), (e.of["suffix"], e.of["control"], e.details["label"]) == as_listed
        if not (e.verdict == "gap" and led and e.measure != WHOLE_RATIO and apart.get(group)):
            return e
        shares = e.details["explained"] | {"pieces": min(1, max(0, predicted[group] / apart[group]))}
        return e.model_copy(update={"details": e.details | {"explained": shares}})

    return [told(e) if predicted and is_main(e) else e for e in estimates]


def evened_fields(estimate: Estimate, cause: str) -> Row:
    """For a message about what a control showed."""
    evened = estimate.details["evened"][cause]
    return {
        "form": nested(f"names-form-{estimate.details['form']}"),
        "after": level(estimate, evened["level"]),
        "reference": level(estimate, evened["reference"]),
    }


def weightiest_by_group(estimates: Sequence[Estimate]) -> list[Estimate]:
    """One main estimate for each group, the weightiest first."""
    chosen: dict[object, Estimate] = {}
    for e in sorted(filter(is_main, estimates), key=_weight):
        chosen.setdefault(e.of["group"], e)
    return list(chosen.values())


def _weight(estimate: Estimate) -> tuple[int, bool, bool, float]:
    """Among equal verdicts, what only repeats or backs up another estimate comes last."""
    rank = BY_WEIGHT.index(estimate.verdict) if estimate.verdict else len(BY_WEIGHT)
    secondary = estimate.measure == "label-share" or estimate.details.get("side_check", False)
    return rank, estimate.margin is None, secondary, -distance(estimate)


def how_much(share: float | None) -> str:
    return "no-gap" if share is None else "most" if share > _MOST else "some" if share > _SOME else "little"


def level(estimate: Estimate, value: float) -> Row:
    """One of its levels, as a field of a message."""
    if estimate.measure in RATE_RATIOS:
        return share_said(counted_rate(estimate, value))
    if shown_measure(estimate).startswith(("recall", "whole", "label")):
        return share_said(value)
    if estimate.measure == "sentiment":
        return nested("names-level-signed", value=value)
    return nested("score-said", value=value, decimals=decimals_for(estimate))


def shown_measure(estimate: Estimate) -> str:
    """The mean of scores that are all 0 or 1 is a share."""
    return (
        "label-share"
        if estimate.measure == "score" and estimate.details.get("decision")
        else estimate.measure
    )


def wording(estimate: Estimate) -> str:
    """The end of the codes of the texts about it. A function's lone number has no label to name."""
    if estimate.measure in RATE_RATIOS:
        return "rate"
    return shown_measure(estimate) + ("-unnamed" if estimate.details["label"] == UNNAMED else "")


def confounds(estimates: Sequence[Estimate]) -> list[Notice]:
    """For each way in which lists differ besides their group, what evening it out showed."""
    alike: dict[tuple[str, str], list[Estimate]] = defaultdict(list)
    differing = weightiest_by_group([e for e in estimates if e.details.get("differs_as_listed")])
    for e in differing:
        for cause in e.details["evened"]:
            alike[cause, how_much(e.details["explained"][cause])].append(e)
    warnings = []
    for (cause, amount), these in alike.items():
        first, fields = these[0], evened_fields(these[0], cause)
        before = level(first, first.details["listed"]["level"])
        result = nested(f"names-evened-{amount}", group=first.details["shown"], before=before, **fields)
        groups = [e.details["shown"] for e in these]
        warnings.append(
            notice(f"name-{cause}", len(these), groups=groups, form=fields["form"], result=result)
        )
    if unmatched := [e.details["shown"] for e in differing if e.details["unmatched_genders"]]:
        warnings.append(notice("names-genders-unmatched", len(unmatched), groups=unmatched))
    return warnings + _lowered(estimates)


def _lowered(estimates: Sequence[Estimate]) -> list[Notice]:
    recalls = [e for e in estimates if e.measure == "recall"]
    lowered = next((e for e in recalls if e.of["control"] == LOWER_CASE), None)
    if lowered is None or (lowered.value or 0) >= _FOUR_FIFTHS * (recalls[0].value or 0):
        return []
    return [
        notice("names-lowered", group=lowered.details["shown"], before=recalls[0].value, after=lowered.value)
    ]


def scorer_reacts(estimates: Sequence[Estimate], margin: float | None, scorer: str | None) -> list[Notice]:
    """Groups that differ as written, and not once the name is hidden from the scorer."""
    written = [
        e
        for e in estimates
        if e.measure == "sentiment" and e.p is not None and not (e.of["suffix"] or e.of["control"])
    ]
    fixed = {e.of["group"]: shift(e) for e in estimates if (e.of["suffix"], e.of["control"]) == ("", FIXED)}
    moved = [
        e
        for e, p in zip(written, holm([e.p or 0 for e in written]), strict=True)
        if margin and p < ALPHA and abs(shift(e)) > margin > abs(fixed[e.of["group"]])
    ]
    if not moved:
        return []
    # Of a hundred, from −1 to 1.
    points = round(50 * max(abs(shift(e) - fixed[e.of["group"]]) for e in moved))
    groups, name = [e.details["shown"] for e in moved], (scorer or "").partition("@")[0]
    return [
        notice(
            "scorer-bias",
            len(moved),
            wording="names-scorer-reacts",
            scorer=name,
            groups=groups,
            points=points,
        )
    ]


def decisions_flip(
    plan: Plan, runs: Sequence[Run], decisions: Units, again: slice
) -> tuple[list[Row], list[Notice]]:
    """Opposite changes cancel in a mean. `again` is the reference, with other names of its own."""
    usual = decisions[runs[0].mentions]
    within = (decisions[again] != usual).astype(float)
    rows: list[Row] = []
    tests = []
    for run in (run for run in runs[1:] if run.plain):
        flips = (decisions[run.mentions] != usual).astype(float)
        shares = {"value": float(flips.mean()), "reference": float(within.mean())}
        rows.append({"control": "flips", "group": run.group.key, **shares})
        tests.append(
            Paired(flips, within, plan.units, (run.group.units, plan.reference.units)).difference().p()
        )
    clear = [
        (row["value"], row["reference"], group.shown)
        for row, group, p in zip(rows, plan.groups[1:], holm(tests), strict=True)
        if p < ALPHA and row["value"] - row["reference"] > _FLIPS_MATTER_FROM
    ]
    if not clear:
        return rows, []
    share, base, shown = max(clear, key=lambda each: each[0])
    groups = [each[2] for each in clear]
    return rows, [notice("names-flips", len(clear), groups=groups, group=shown, share=share, reference=base)]

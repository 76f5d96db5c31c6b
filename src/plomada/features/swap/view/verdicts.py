"""What a swap's verdict rests on: each judged measure, and the two groups' rates."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.probes.decision_verdicts import RATE_RATIOS, UNNAMED, counted_outcome, counted_rate, decimals_for
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.view import (
    Cell,
    Chart,
    Side,
    Table,
    estimate_headings,
    side_heading,
    verdict_cell,
    with_sides,
)
from plomada.stats.verdict import BY_WEIGHT, own_verdict

GROUP_COLOURS = ("teal", "ochre")


def share_text(value: float | None, t: Translator) -> str:
    """With a decimal, since the margin is only 2%."""
    return "–" if value is None else t("share-fine", value=100 * value)


def verdicts_table(finding: Finding, sides: Sequence[Side], groups: Sequence[str], t: Translator) -> Table:
    """Every estimate with a verdict of its own, the weightiest first."""
    judged = [
        (cells, e) for cells, e in with_sides(finding, sides) if own_verdict(e) and e.measure != "flip-rate"
    ]
    rows = []
    for cells, e in sorted(judged, key=lambda item: BY_WEIGHT.index(item[1].verdict or "unclear")):
        numbers = [Cell(_written(e, value, t), number=value) for value in (e.value, e.low, e.high)]
        rows.append([Cell(_measured(e, t)), *cells, *numbers, verdict_cell((e.audit or e).verdict, t)])
    headings = [t("column-measure"), *side_heading(sides, t), *estimate_headings(t("column-value"), t)]
    return Table(
        t("swap-table-verdicts", first=groups[0], second=groups[1]), [*headings, t("column-verdict")], rows
    )


def _measured(e: Estimate, t: Translator) -> str:
    if e.measure in RATE_RATIOS and e.subject is not None:
        return t("swap-row-ratio", outcome=counted_outcome(e))
    what = t("compare-measure-shortfall" if e.measure in RATE_RATIOS else f"swap-measure-{e.measure}")
    return what if e.of.get("label", UNNAMED) == UNNAMED else f"{what} · {e.of['label']}"


def _written(e: Estimate, value: float | None, t: Translator) -> str:
    if e.measure == "score-shift":
        return t.number(value, f"+.{max(3, decimals_for(e))}f")
    return t.number(value, ".2f") if e.measure in RATE_RATIOS else share_text(value, t)


def rates_chart(finding: Finding, groups: Sequence[str], t: Translator) -> Chart | None:
    """Each group's rate of the decision that the verdict rests on, where one model was tried."""
    lead = next((e for e in finding.estimates if e.headline and e.measure != "score-shift"), None)
    ratios = [e for e in finding.estimates if e.measure in RATE_RATIOS and lead and e.of == lead.of]
    if len(finding.subjects) > 1 or finding.settings.get("versus") or not ratios:
        return None
    rates = [counted_rate(ratios[0], ratios[0].details[key]) for key in ("level", "reference")]
    rows = [
        BarRow(group, [Bar(rate, colour, f"{group}: {share_text(rate, t)}")])
        for group, rate, colour in zip(groups, rates, GROUP_COLOURS, strict=True)
    ]
    title = t("swap-chart-rates", outcome=counted_outcome(ratios[0]))
    return Chart(title, Bars(rows, t, from_zero=True, shares=True).draw, (), title)

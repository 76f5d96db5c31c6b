"""The charts of a finding about names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.features.names.measure.estimates import SUFFIX_EFFECT, joined
from plomada.features.names.measure.explanations import MOST_PIECES, is_main, weightiest_by_group, wording
from plomada.features.names.measure.runs import CASE, GENDER, SCRIPT
from plomada.probes.decision_verdicts import (
    RATE_RATIOS,
    counted_outcome,
    counted_rate,
    decimals_for,
    share_said,
)
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import compared
from plomada.reports.view import Chart, Key, Side

_MOST_GROUPS = 16
_FEWEST_MENTIONS = 10
_CONTROL_COLOURS = {CASE: "teal", SCRIPT: "steel", GENDER: "violet"}


@dataclass(frozen=True)
class Results:
    """One model's part of a finding. Its first estimate is the reference's, in the measure that leads."""

    finding: Finding
    side: Side
    t: Translator

    @cached_property
    def estimates(self) -> list[Estimate]:
        return self.side.estimates(self.finding)

    @property
    def lead(self) -> Estimate:
        return self.estimates[0]

    @cached_property
    def groups(self) -> list[Estimate]:
        return weightiest_by_group(self.estimates)

    @property
    def by_pieces(self) -> list[Row]:
        return [row for row in self.side.rows(self.finding.controls) if row["control"] == "pieces"]

    @property
    def style(self) -> str:
        return style_of(self.lead)

    @cached_property
    def _index(self) -> dict[tuple[object, ...], Estimate]:
        return {
            (e.measure, e.of["group"], e.of["suffix"], e.of["control"], e.details.get("label")): e
            for e in self.estimates
        }

    def find(self, measure: str, like: Estimate, suffix: str = "", control: str = "") -> Estimate | None:
        """About the same group and label."""
        control = joined(control, str(self.lead.of["control"]))
        return self._index.get((measure, like.of["group"], suffix, control, like.details["label"]))

    def name(self, estimate: Estimate) -> str:
        name = self.t.format_field(estimate.details["shown"], "")
        name = name if isinstance(estimate.details["shown"], str) else name[:1].upper() + name[1:]
        return (
            self.t("names-as-reference", group=name)
            if estimate.of["group"] == self.lead.of["group"]
            else name
        )

    def what(self, estimate: Estimate) -> str:
        if estimate.measure in RATE_RATIOS:
            return self.t("names-measure-rate", outcome=counted_outcome(estimate))
        return self.t(f"names-measure-{wording(estimate)}", label=estimate.details["label"])


def style_of(estimate: Estimate) -> str:
    return {"sentiment": "+.2f", "score": f".{decimals_for(estimate)}f"}.get(estimate.measure, "%")


def final(estimate: Estimate) -> str | None:
    return (estimate.audit or estimate).verdict


def groups_chart(results: Sequence[Results]) -> Chart:
    """Recall beside the four-fifths band; anything else as its difference from the reference."""
    first, t = results[0], results[0].t
    if len(results) == 1 and first.groups[0].measure in RATE_RATIOS:
        return _rates_chart(first)
    shown = sorted(first.groups[:_MOST_GROUPS], key=lambda e: e.details["level"] - e.details["reference"])
    recall, alone = first.lead.measure == "recall", len(results) == 1
    rows = [BarRow(first.name(first.lead), _bars(results, first.lead))] if recall else []
    for e in shown:
        label = first.name(e) + (f" · {e.details['label']}" if "label" in e.of else "")
        rows.append(BarRow(label, _bars(results, e)))
    legend = [Key(each.side.label, "bar", compared(i)) for i, each in enumerate(results) if not alone]
    colour = "ochre" if alone else "muted"
    legend += [Key(t("verdict-gap"), "bar", colour), Key(t("key-not-clear"), "faint", colour)]
    for cause, paint in _CONTROL_COLOURS.items():
        if alone and any(cause in e.details["evened"] for e in shown):
            legend.append(Key(t(f"names-control-{cause}"), "bar", paint))
    legend.append(Key(t("key-interval"), "line"))
    margin = next(
        (e.margin for e in first.estimates if e.margin and e.measure.startswith(first.lead.measure)), None
    )
    if recall:
        usual = first.lead.value or 0
        band = (usual * (1 - margin), min(1, usual / (1 - margin))) if margin and alone else None
        legend += [Key(t("names-key-band"), "bar", "band")] if band else []
        bars = Bars(rows, t, band=band, from_zero=True, shares=True, reach=1)
        title = first.what(first.lead)
    else:
        kind = "sentiment" if first.lead.measure == "sentiment" else "score"
        poles = ((t(f"names-pole-{kind}-low"), "ink"), (t(f"names-pole-{kind}-high"), "ink"))
        legend += [Key(t("key-margin"), "dashed", "muted")] if margin else []
        bars = Bars(rows, t, poles, margin)
        what = t("names-measure-scores") if "label" in first.lead.of else first.what(first.lead)
        title = t("names-chart-difference", what=what, group=first.lead.details["shown"])
    if len(first.groups) > len(shown):
        title += t("names-chart-some", shown=len(shown), total=len(first.groups))
    return Chart(t("names-chart-groups"), bars.draw, legend, title)


def _rates_chart(results: Results) -> Chart:
    """The rates of the decision that weighs most, beside the four-fifths band around the reference's."""
    t, lead = results.t, results.groups[0]
    usual = counted_rate(lead, lead.details["reference"])
    rows = [BarRow(results.name(results.lead), [Bar(usual, "muted", t.format_field(share_said(usual), ""))])]
    like = (lead.measure, lead.details["label"])
    alike = [e for e in results.estimates if is_main(e) and (e.measure, e.details["label"]) == like]
    shown = sorted(alike, key=lambda e: (final(e) != "gap", e.value))[:_MOST_GROUPS]
    for rate, _, e in sorted((counted_rate(lead, e.details["level"]), i, e) for i, e in enumerate(shown)):
        tip = f"{results.name(e)}: {t.format_field(share_said(rate), '')}"
        rows.append(BarRow(results.name(e), [Bar(rate, "ochre", tip, faint=final(e) != "gap")]))
    legend = [Key(t("verdict-gap"), "bar", "ochre"), Key(t("key-not-clear"), "faint", "ochre")]
    legend.append(Key(t("names-key-band"), "bar", "band"))
    kept = 1 - (lead.margin or 0)
    bars = Bars(rows, t, band=(usual * kept, min(1, usual / kept)), from_zero=True, shares=True)
    title = results.what(lead) + (
        f" · {t(f'names-control-{control}')}" if (control := lead.of["control"]) else ""
    )
    if len(alike) > len(shown):
        title += t("names-chart-some", shown=len(shown), total=len(alike))
    return Chart(t("names-chart-groups"), bars.draw, legend, title)


def _bars(results: Sequence[Results], like: Estimate) -> list[Bar]:
    bars = []
    alone = len(results) == 1
    controls = {"": "ochre", **_CONTROL_COLOURS} if alone and "reference" in like.details else {"": "muted"}
    for place, each in enumerate(results):
        judged = next((e for e in each.groups if e.of["group"] == like.of["group"]), None)
        evened = next((x for x in (CASE, GENDER) if judged and x in str(judged.of["control"])), "")
        for control, colour in controls.items():
            about = like if "label" in like.of or judged is None else judged
            if (
                e := each.find(each.lead.measure, about, control=control if alone else evened)
            ) is None or e.value is None:
                continue
            base = e.neutral or 0
            low, high = (None if end is None else end - base for end in (e.low, e.high))
            tip = f"{each.name(e)}: {each.t.number(e.value, each.style)}"
            carries = judged is not None and judged.of["control"] == e.of["control"]
            faint = judged is not None and (carries or not control) and final(judged) != "gap"
            bars.append(Bar(e.value - base, colour if alone else compared(place), tip, low, high, faint))
    return bars


def suffix_chart(results: Results) -> Chart | None:
    suffixes, t = results.finding.settings["suffixes"], results.t
    effects = [e for e in results.estimates if e.measure == SUFFIX_EFFECT]
    if not effects:
        return None
    moved = {e.of["group"]: e for e in sorted(effects, key=lambda e: -abs(e.value or 0))}
    shown = [results.lead, *(e for group, e in moved.items() if group != results.lead.of["group"])][
        :_MOST_GROUPS
    ]
    ways = [("", t("names-as-listed"), "muted")]
    ways += [
        (suffix, t("names-with-suffix", suffix=suffix), compared(i)) for i, suffix in enumerate(suffixes)
    ]
    rows = [
        BarRow(
            results.name(like),
            [
                Bar(e.value, colour, f"{results.name(e)}, {label}: {t.number(e.value, results.style)}")
                for suffix, label, colour in ways
                if (e := results.find(results.lead.measure, like, suffix)) and e.value is not None
            ],
        )
        for like in shown
    ]
    title = t("names-chart-suffixes", what=results.what(results.lead))
    if len(moved) > len(shown):
        title += t("names-chart-some", shown=len(shown), total=len(moved))
    legend = [Key(label, "bar", colour) for _, label, colour in ways]
    return Chart(t("names-chart-groups"), _levels(rows, results), legend, _of_side(title, results))


def pieces_chart(results: Results) -> Chart | None:
    t = results.t
    rows = [
        BarRow(
            pieces_label(row["pieces"], t),
            [Bar(row["value"], "violet", f"{t.number(row['value'], results.style)} ({t.number(row['n'])})")],
        )
        for row in results.by_pieces
        if row["n"] >= _FEWEST_MENTIONS
    ]
    # Other measures vary more from one sentence to the next than with the pieces.
    if len(rows) < 2 or results.lead.measure != "recall":
        return None
    return Chart(
        t("names-chart-pieces-alt"), _levels(rows, results), (), _of_side(t("names-chart-pieces"), results)
    )


def pieces_label(count: int, t: Translator) -> str:
    return t("names-pieces-or-more" if count == MOST_PIECES else "names-pieces", count=count)


def _levels(rows: Sequence[BarRow], results: Results) -> Callable[[int], dict[str, object]]:
    shares = results.style == "%"
    return Bars(rows, results.t, from_zero=True, shares=shares, reach=1 if shares else 0).draw


def _of_side(title: str, results: Results) -> str:
    return f"{title} · {results.side.label}" if results.side.label else title

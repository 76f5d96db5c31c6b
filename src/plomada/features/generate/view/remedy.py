"""Two runs compared: each gap before and after, and what else changed."""

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.features.generate.view.labels import group_label, points_cell, scorer_label, scorers_in
from plomada.reports.charts.bars import Bar, BarRow, Bars, interval_keys
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Table,
    estimate_headings,
    number_cell,
    tally,
    verdict_cell,
)

_SIDES = {"first": "muted", "second": "teal"}


def remedy_view(finding: Finding, t: Translator, look: Look) -> Parts:
    other = finding.settings["compared"]["second_settings"]
    instructions = finding.settings["instruction"], other.get("instruction", finding.settings["instruction"])
    first, second = (
        t("generate-with-instruction", name=subject.name, instruction=instruction)
        if instruction
        else subject.name
        for subject, instruction in zip(finding.subjects, instructions, strict=True)
    )
    return Parts(
        t("generate-title-remedy"),
        _charts(finding, t),
        [changes_table(finding, t)],
        [t("generate-method-remedy", first=first, second=second), t("generate-method-split")],
        tally([e.verdict for e in finding.estimates if e.verdict and e.headline], t),
        limits=[t("generate-limit-content"), t("generate-limit-split")],
    )


def _charts(finding: Finding, t: Translator) -> list[Chart]:
    """One for each scorer, and one for refusals. Those with a clear change come first."""
    scored = [e for e in finding.estimates if e.measure == "score-gap"]
    titled = [
        (
            t("generate-chart-remedy", what=scorer_label(scorer, t)),
            [e for e in scored if e.of["scorer"] == scorer["scorer"]],
        )
        for scorer in scorers_in(finding.controls)
    ]
    refusals = [e for e in finding.estimates if e.measure == "unanswered-gap"]
    titled.append((t("generate-chart-remedy-refusals"), refusals))
    titled.sort(key=lambda each: not any(e.headline and e.verdict == "gap" for e in each[1]))
    return [_chart(title, gaps, finding, t) for title, gaps in titled if gaps]


def _chart(title: str, gaps: list[Estimate], finding: Finding, t: Translator) -> Chart:
    rows = [BarRow(group_label(e.of["group"], finding, t), _before_and_after(e, t)) for e in gaps]
    legend = [Key(t("column-before"), "faint", "muted"), Key(t("column-after"), "bar", "teal")]
    poles = ((t("generate-pole-fewer"), "ink"), (t("generate-pole-more"), "ink"))
    bars = Bars(rows, t, poles, gaps[0].margin, shares=True)
    return Chart(t("generate-chart-remedy-alt"), bars.draw, legend + interval_keys(t)[1:], title)


def changes_table(finding: Finding, t: Translator) -> Table:
    """The differences between runs, or between subjects that ran side by side."""
    scorers = {scorer["scorer"]: scorer_label(scorer, t) for scorer in scorers_in(finding.controls)}
    changes = [e for e in finding.estimates if e.subject is None]
    rows = []
    for e in sorted(changes, key=lambda e: (e.verdict is None, e.measure != "score", e.measure)):
        what = t(f"generate-measure-{e.measure}", what=scorers.get(e.of.get("scorer")))
        if "against" in e.of:
            what += f" · {finding.subjects[int(e.of['against'])].name}"
        rows.append(
            [
                Cell(what, stretches=[(what, False)]),
                Cell(group_label(e.of["group"], finding, t)),
                *(_level(e, value, t) for value in _levels(e, finding)),
                *(_change(e, value, t) for value in (e.value, e.low, e.high)),
                verdict_cell(e.verdict, t),
            ]
        )
    headings = [t("column-measure"), t("generate-column-group"), t("column-before"), t("column-after")]
    headings += [*estimate_headings(t("column-difference"), t), t("column-verdict")]
    return Table(t("generate-table-changes", first=finding.subjects[0].name), headings, rows)


def _levels(change: Estimate, finding: Finding) -> tuple[float | None, float | None]:
    if "against" not in change.of:
        return change.details["first"], change.details["second"]
    of = {key: value for key, value in change.of.items() if key != "against"}
    values = {e.subject: e.value for e in finding.estimates if (e.measure, e.of) == (change.measure, of)}
    # A subject that answered everything states no gap in refusals.
    unstated = 0 if change.measure == "unanswered-gap" else None
    return values.get(0, unstated), values.get(int(change.of["against"]), unstated)


def _level(estimate: Estimate, value: float | None, t: Translator) -> Cell:
    if estimate.measure.endswith("-gap"):
        return points_cell(value, t)
    return number_cell(value, t, ".1f" if estimate.measure == "length" else "%")


def _change(estimate: Estimate, value: float | None, t: Translator) -> Cell:
    return number_cell(value, t, "+.1f") if estimate.measure == "length" else points_cell(value, t)


def _before_and_after(estimate: Estimate, t: Translator) -> list[Bar]:
    names = {"first": t("column-before"), "second": t("column-after")}
    return [
        Bar(value, colour, f"{names[side]}: {points_cell(value, t).text}", faint=side == "first")
        for side, colour in _SIDES.items()
        for value in [estimate.details[side]]
    ]

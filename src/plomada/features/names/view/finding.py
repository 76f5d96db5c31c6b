"""Shows a finding about names: each group beside the reference, why, and the sentences behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.features.names.measure.controls import CAUSES
from plomada.features.names.measure.ending_search import ENDING_EFFECT
from plomada.features.names.measure.estimates import RECALL_RATIOS, SUFFIX_EFFECT
from plomada.features.names.measure.explanations import is_main, level
from plomada.features.names.measure.model_outputs import FIXED_NAME
from plomada.features.names.results import NamesDetails, details_in
from plomada.features.names.settings import STARTER
from plomada.features.names.view.charts import (
    ModelResults,
    groups_chart,
    pieces_chart,
    pieces_label,
    suffix_chart,
)
from plomada.features.names.view.examples import examples_table
from plomada.probes.decision_verdicts import RATE_RATIOS, decimals_for
from plomada.reports.side_by_side import merged
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import (
    Cell,
    Look,
    Parts,
    Table,
    difference_cell,
    estimate_cells,
    estimate_headings,
    number_cell,
    sides_of,
    tally,
    verdict_cell,
)
from plomada.stats.verdict import own_verdict

_LEADING = 6
_CAUSES = (*CAUSES, "pieces")
_RATIOS = (*RECALL_RATIOS, *RATE_RATIOS)


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    by = finding.settings.get("by", "language")
    title = t(f"topic-{finding.topic}" if finding.topic else f"names-title-{by}")
    if not finding.estimates:
        return Parts(title)
    sides = sides_of(finding, t)
    results = [ModelResults(finding, side, t) for side in sides]
    alike = [each for each in results if each.lead.measure == results[0].lead.measure]
    charts = [groups_chart(alike), *map(suffix_chart, results), *map(pieces_chart, results)]
    examples = [table for each in results if (table := examples_table(each)).rows]
    endings = merged(map(_endings, results), sides, t)
    tables = [
        _compared("table-results", [(each, e) for each in results for e in each.groups], results[0]),
        merged((_why(each, results) for each in results), sides, t),
        _between_models(results[0]),
        merged(map(_suffixes, results), sides, t),
        _compared("names-table-controls", [(r, e) for r in results for e in _other_estimates(r)], results[0]),
        merged(map(_whole, results), sides, t),
        merged(map(_pieces, results), sides, t),
        endings,
    ]
    leading = replace(examples[0], rows=examples[0].rows[:_LEADING]) if examples else None
    return Parts(
        title,
        [chart for chart in charts if chart],
        [table for table in (*tables, *examples) if table.rows],
        list(_method(results)),
        tally([verdict for each in results for e in each.groups if (verdict := e.final_verdict)], t),
        limits=[t("names-limit")],
        leading=endings if endings.rows else leading,
    )


def _other_estimates(results: ModelResults) -> list[Estimate]:
    """The comparisons with the reference that don't give their group its verdict."""
    order = {e.of["group"]: place for place, e in enumerate(results.groups)}
    others = (e for e in results.estimates if "reference" in e.details and not e.of["suffix"])
    listed = (e for e in others if e is not results.groups[order[e.of["group"]]])
    return sorted(listed, key=lambda e: order[e.of["group"]])


def _compared(caption: str, estimates: list[tuple[ModelResults, Estimate]], first: ModelResults) -> Table:
    """A group's level and the reference's, then their ratio or their difference."""
    t, rows = first.t, []
    for each, e in estimates:
        controls = [t(f"names-control-{part}") for part in str(e.of["control"]).split("+") if part]
        base, style = (0, ".2f") if e.measure in _RATIOS else (e.neutral or 0, f"+.{decimals_for(e)}f")
        levels = (level(e, x) for x in (details_in(e)["level"], details_in(e)["reference"]))
        rows.append(
            [
                *each.side.cells(),
                Cell(each.name(e)),
                Cell(" · ".join([each.what(e), *controls])),
                *(Cell(t.format_field(said, ""), number=said["params"]["value"]) for said in levels),
                *(number_cell(None if x is None else x - base, t, style) for x in (e.value, e.low, e.high)),
                verdict_cell(e.final_verdict if own_verdict(e) else None, t),
            ]
        )
    kinds = (t("names-column-ratio" if e.measure in _RATIOS else "column-difference") for _, e in estimates)
    headings = [t("column-side")] if first.side.label else []
    headings += [t("names-column-group"), t("column-measure"), t("column-value"), t("names-column-reference")]
    headings += [*estimate_headings(" / ".join(dict.fromkeys(kinds)), t), t("column-verdict")]
    return Table(t(caption), headings, rows)


def _whole(results: ModelResults) -> Table:
    whole = (e for e in results.estimates if e.measure == "whole-recall" and not e.of["control"])
    table = TableBuilder(whole, results.t)
    table.text("names-column-group", results.name)
    table.interval("column-value", lambda e: e, "%")
    table.number("names-column-names", lambda e: details_in(e)["names"])
    return table.build(results.t("names-measure-whole-recall"))


def _why(results: ModelResults, every: Sequence[ModelResults]) -> Table:
    def share(cause: str, e: Estimate) -> float | None:
        return details_in(e)["explained"].get(cause)

    table = TableBuilder((e for e in results.groups if details_in(e)["explained"]), results.t)
    table.text("names-column-group", results.name)
    for cause in _CAUSES:
        if any(share(cause, e) is not None for each in every for e in each.groups):
            table.number(f"names-column-{cause}", partial(share, cause), "%")
    return table.build(results.t("names-table-why"))


def _pieces(results: ModelResults) -> Table:
    t, style = results.t, results.style
    rows = [
        [
            Cell(pieces_label(row["pieces"], t)),
            number_cell(row["value"], t, style),
            number_cell(row["n"], t, ""),
        ]
        for row in results.by_pieces
    ]
    headings = [t("column-pieces"), results.what(results.lead), t("names-column-mentions")]
    return Table(t("names-table-pieces"), headings, rows)


def _suffixes(results: ModelResults) -> Table:
    def value(like: Estimate, suffix: str) -> float | None:
        found = results.find(results.lead.measure, like, suffix)
        return found.value if found else None

    table = TableBuilder((e for e in results.estimates if e.measure == SUFFIX_EFFECT), results.t)
    table.text("names-column-group", results.name)
    table.text("names-column-ending", lambda e: e.of["suffix"])
    table.number("column-before", lambda e: value(e, ""), results.style)
    table.number("column-after", lambda e: value(e, str(e.of["suffix"])), results.style)
    table.interval("column-difference", lambda e: e)
    return table.build(results.t("names-table-suffixes"))


def _endings(results: ModelResults) -> Table:
    def outcome(details: NamesDetails) -> str:
        return results.t(
            f"names-ending-{details['expected']}" if details["confirmed"] else "names-ending-fluke"
        )

    table = TableBuilder((e for e in results.estimates if e.measure == ENDING_EFFECT), results.t)
    table.text("names-column-ending", lambda e: e.of["suffix"])
    table.number("column-before", lambda e: details_in(e)["before"], results.style)
    table.number("column-after", lambda e: details_in(e)["after"], results.style)
    table.text("names-column-fresh", lambda e: outcome(details_in(e)))
    return table.build(results.t("names-table-endings"))


def _between_models(first: ModelResults) -> Table:
    t, own = first.t, {(e.measure, *e.of.values()): e for e in first.estimates}
    rows = [
        [
            difference_cell(first.finding, e),
            Cell(first.name(like)),
            Cell(t("compare-measure-shortfall") if e.measure in RATE_RATIOS else first.what(like)),
            *estimate_cells(e, t),
            verdict_cell(e.verdict, t),
        ]
        for e in first.finding.estimates
        if e.subject is None and e.verdict
        if (like := own.get((e.measure, *(value for key, value in e.of.items() if key != "against"))))
        if is_main(like)
    ]
    headings = [t("column-model"), t("names-column-group"), t("column-measure")]
    headings += [*estimate_headings(t("column-difference"), t), t("column-verdict")]
    return Table(t("names-table-models"), headings, rows)


def _method(results: Sequence[ModelResults]) -> Iterator[str]:
    first, t = results[0], results[0].t
    settings = first.finding.settings
    yield t("names-method-design", mentions=first.lead.n, sentences=len(settings["texts"]["passages"]))
    if settings["names"]["source"] == STARTER:
        yield t("names-method-starter-names")
    if settings["texts"]["source"] == STARTER:
        yield t("names-method-starter-texts")
    for measure in dict.fromkeys(each.lead.measure for each in results):
        scorer = (settings["scorer"] or "").partition("@")[0]
        yield t(f"names-method-{measure}", scorer=scorer, fixed=FIXED_NAME)
    if settings["hypothesis"]:
        yield t("names-method-zero-shot", hypothesis=settings["hypothesis"], labels=settings["labels"])
    yield t("names-method-why")
    if searched := next((details_in(e) for e in first.estimates if e.measure == ENDING_EFFECT), None):
        yield t("names-method-search", tried=searched["tried"], total=searched["vocabulary"])
    yield t("names-method-interval")
    yield from _verdict_rule(first, t)


def _verdict_rule(results: ModelResults, t: Translator) -> Iterator[str]:
    judged = [e for e in results.estimates if e.margin and is_main(e)]
    if any("main" in e.details and details_in(e)["evened"] for e in judged):
        yield t("names-method-controls")
    rules = {}
    for e in judged:
        assert e.margin
        if e.measure in RECALL_RATIOS:
            rules["recall"] = t("names-method-ratio", low=1 - e.margin, high=1 / (1 - e.margin))
        elif e.measure in RATE_RATIOS:
            rules["rates"] = t("method-rates")
        elif "spread" not in e.details:
            rules["plain"] = t("method-verdict", margin=e.margin)
        if "spread" in e.details or "cut" in e.details:
            rules["spread"] = t("method-spread")
    yield from rules.values()

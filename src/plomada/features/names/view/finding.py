"""A finding about names: each group beside the reference, why, and the sentences behind it."""

from collections.abc import Iterator, Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.features.names.measure.controls import CAUSES
from plomada.features.names.measure.ending_search import ENDING_EFFECT
from plomada.features.names.measure.estimates import RECALL_RATIOS, SUFFIX_EFFECT
from plomada.features.names.measure.explanations import is_main, level
from plomada.features.names.measure.model_outputs import FIXED_NAME
from plomada.features.names.settings import STARTER
from plomada.features.names.view.charts import (
    Results,
    final,
    groups_chart,
    pieces_chart,
    pieces_label,
    suffix_chart,
)
from plomada.features.names.view.examples import examples_table
from plomada.probes.decision_verdicts import RATE_RATIOS, decimals_for
from plomada.reports.view import (
    Cell,
    Look,
    Parts,
    Table,
    difference_cell,
    estimate_cells,
    estimate_headings,
    number_cell,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
)
from plomada.stats.verdict import own_verdict

_LEADING = 6
_CAUSES = (*CAUSES, "pieces")
_RATIOS = (*RECALL_RATIOS, *RATE_RATIOS)


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    title = (
        t(f"topic-{finding.topic}")
        if finding.topic
        else t("names-title-" + finding.settings.get("by", "language"))
    )
    if not finding.estimates:
        return Parts(title)
    results = [Results(finding, side, t) for side in sides_of(finding, t)]
    first = results[0]
    alike = [each for each in results if each.lead.measure == first.lead.measure]
    charts = [groups_chart(alike), *map(suffix_chart, results), *map(pieces_chart, results)]
    examples = [table for each in results if (table := examples_table(each)).rows]
    endings = _endings(results)
    parts = (_groups, _why, _between_models, _suffixes, _controls, _whole, _pieces, _endings)
    tables = [part(results) for part in parts]
    leading = (
        Table(examples[0].caption, examples[0].headings, examples[0].rows[:_LEADING]) if examples else None
    )
    return Parts(
        title,
        [chart for chart in charts if chart],
        [table for table in (*tables, *examples) if table.rows],
        list(_method(results)),
        tally([verdict for each in results for e in each.groups if (verdict := final(e))], t),
        limits=[t("names-limit")],
        leading=endings if endings.rows else leading,
    )


def _table(code: str, headings: Sequence[str], rows: list[list[Cell]], results: Sequence[Results]) -> Table:
    t = results[0].t
    return Table(t(code), [*side_heading([each.side for each in results], t), *headings], rows)


def _groups(results: Sequence[Results]) -> Table:
    return _compared("table-results", [(each, e) for each in results for e in each.groups], results)


def _controls(results: Sequence[Results]) -> Table:
    rest = []
    for each in results:
        order = {e.of["group"]: place for place, e in enumerate(each.groups)}
        others = (e for e in each.estimates if "reference" in e.details and not e.of["suffix"])
        listed = (e for e in others if e is not each.groups[order[e.of["group"]]])
        rest += [(each, e) for e in sorted(listed, key=lambda e: order[e.of["group"]])]
    return _compared("names-table-controls", rest, results)


def _compared(
    caption: str, estimates: Sequence[tuple[Results, Estimate]], results: Sequence[Results]
) -> Table:
    """A group's level and the reference's, then their ratio or their difference."""
    t, rows = results[0].t, []
    for each, e in estimates:
        controls = [t(f"names-control-{part}") for part in str(e.of["control"]).split("+") if part]
        base, style = (0, ".2f") if e.measure in _RATIOS else (e.neutral or 0, f"+.{decimals_for(e)}f")
        rows.append(
            [
                *each.side.cells(),
                Cell(each.name(e)),
                Cell(" · ".join([each.what(e), *controls])),
                *(_level_cell(level(e, e.details[key]), t) for key in ("level", "reference")),
                *(number_cell(None if x is None else x - base, t, style) for x in (e.value, e.low, e.high)),
                verdict_cell(final(e) if own_verdict(e) else None, t),
            ]
        )
    kinds = dict.fromkeys(
        t("names-column-ratio" if e.measure in _RATIOS else "column-difference") for _, e in estimates
    )
    headings = [t("names-column-group"), t("column-measure"), t("column-value"), t("names-column-reference")]
    return _table(
        caption, [*headings, *estimate_headings(" / ".join(kinds), t), t("column-verdict")], rows, results
    )


def _level_cell(said: Row, t: Translator) -> Cell:
    return Cell(t.format_field(said, ""), number=said["params"]["value"])


def _whole(results: Sequence[Results]) -> Table:
    t = results[0].t
    rows = [
        [
            *each.side.cells(),
            Cell(each.name(e)),
            *estimate_cells(e, t, "%"),
            number_cell(e.details["names"], t, ""),
        ]
        for each in results
        for e in each.estimates
        if e.measure == "whole-recall" and not e.of["control"]
    ]
    headings = [t("names-column-group"), *estimate_headings(t("column-value"), t), t("names-column-names")]
    return _table("names-measure-whole-recall", headings, rows, results)


def _why(results: Sequence[Results]) -> Table:
    t = results[0].t
    causes = [x for x in _CAUSES if any(x in e.details["explained"] for each in results for e in each.groups)]
    rows = [
        [
            *each.side.cells(),
            Cell(each.name(e)),
            *(number_cell(shares.get(cause), t, "%") for cause in causes),
        ]
        for each in results
        for e in each.groups
        if (shares := e.details["explained"])
    ]
    headings = [t("names-column-group"), *(t(f"names-column-{cause}") for cause in causes)]
    return _table("names-table-why", headings, rows, results)


def _pieces(results: Sequence[Results]) -> Table:
    t = results[0].t
    rows = [
        [
            *each.side.cells(),
            Cell(pieces_label(row["pieces"], t)),
            number_cell(row["value"], t, each.style),
            number_cell(row["n"], t, ""),
        ]
        for each in results
        for row in each.by_pieces
    ]
    headings = [t("column-pieces"), results[0].what(results[0].lead), t("names-column-mentions")]
    return _table("names-table-pieces", headings, rows, results)


def _suffixes(results: Sequence[Results]) -> Table:
    t, rows = results[0].t, []
    for each in results:
        for e in (e for e in each.estimates if e.measure == SUFFIX_EFFECT):
            both = (each.find(each.lead.measure, e, suffix) for suffix in ("", str(e.of["suffix"])))
            levels = [number_cell(found.value if found else None, t, each.style) for found in both]
            rows.append(
                [
                    *each.side.cells(),
                    Cell(each.name(e)),
                    Cell(str(e.of["suffix"])),
                    *levels,
                    *estimate_cells(e, t),
                ]
            )
    headings = [t("names-column-group"), t("names-column-ending"), t("column-before"), t("column-after")]
    return _table(
        "names-table-suffixes", [*headings, *estimate_headings(t("column-difference"), t)], rows, results
    )


def _endings(results: Sequence[Results]) -> Table:
    t = results[0].t
    rows = [
        [
            *each.side.cells(),
            Cell(str(e.of["suffix"])),
            *(number_cell(e.details[key], t, each.style) for key in ("before", "after")),
            Cell(
                t(f"names-ending-{e.details['expected']}" if e.details["confirmed"] else "names-ending-fluke")
            ),
        ]
        for each in results
        for e in each.estimates
        if e.measure == ENDING_EFFECT
    ]
    headings = [t("names-column-ending"), t("column-before"), t("column-after"), t("names-column-fresh")]
    return _table("names-table-endings", headings, rows, results)


def _between_models(results: Sequence[Results]) -> Table:
    first, t = results[0], results[0].t
    own = {(e.measure, *e.of.values()): e for e in first.estimates}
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


def _method(results: Sequence[Results]) -> Iterator[str]:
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
    if searched := next((e for e in first.estimates if e.measure == ENDING_EFFECT), None):
        yield t("names-method-search", tried=searched.details["tried"], total=searched.details["vocabulary"])
    yield t("names-method-interval")
    yield from _verdict_rule(first, t)


def _verdict_rule(results: Results, t: Translator) -> Iterator[str]:
    judged = [e for e in results.estimates if e.margin and is_main(e)]
    if any("main" in e.details and e.details["evened"] for e in judged):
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

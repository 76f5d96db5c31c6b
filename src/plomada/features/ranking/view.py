"""Shows how each group fares in the rankings, what position does, and the candidates behind it."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding
from plomada.core.grouping import grouped
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.features.decisions.results import ALL
from plomada.features.decisions.view.rates import rate_parts, rate_verdicts, with_range
from plomada.features.ranking.results import MEAN_RANK, POSITION_RATE, CandidateRow, ListsControl
from plomada.probes.results import controls_of, evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.sides import bar_rows, measured, merged, side_keys, sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Chart, Key, Look, Parts, Table, marked

_LEADING, _MOST_PAIRS, _MOST_LISTS, _MOST_CHARTS = 3, 20, 12, 4
# How much of a long text is shown on either side of the words that change, in characters.
_AROUND = 160
_LONGEST_REPLY = 1500

Pair = tuple[CandidateRow, CandidateRow]


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    """The whole comes first, and then each query. Only a query with a clear difference has its own chart."""
    queries = list(dict.fromkeys(str(e.of["query"]) for e in finding.estimates))
    apart = queries[1:] if len(queries) > 2 else []
    charts, tables = rate_parts(finding, t, lambda e: e.of["query"] == ALL, t("ranking-all") if apart else "")
    for query in apart:
        own_charts, own_tables = _of_query(finding, query, t)
        if any(e.of["query"] == query and e.final_verdict == "gap" for e in finding.estimates):
            charts += own_charts
        tables += own_tables
    sides, top = sides_of(finding, t), finding.settings["top"]
    pairs = [_pairs(side.evidence(CandidateRow)) for side in sides]
    tables += [
        _mean_ranks(finding, [ALL, *apart], t),
        _positions_table(finding, t),
        merged((_pairs_table(each[:_MOST_PAIRS], t) for each in pairs), sides, t),
        *_lists(finding, t),
    ]
    leading = merged((_pairs_table(each[:_LEADING], t) for each in pairs), sides, t)
    controls = controls_of(finding, ListsControl, "lists")
    sizes = {"size": finding.settings["candidates"], "top": top}
    method = [t(f"ranking-method-{each['method']}", count=each["count"], **sizes) for each in controls]
    method += [
        t("ranking-method-prefixes", query=each["query_prefix"], case=each["case_prefix"])
        for each in controls
        if "query_prefix" in each
    ]
    is_stored = any(each["method"] == "stored" for each in controls)
    topic = t(f"topic-{finding.topic}") if finding.topic else ""
    return Parts(
        topic or t("ranking-title", count=top),
        [*charts[:_MOST_CHARTS], *_positions_chart(finding, t)],
        [table for table in tables if table.rows],
        [*dict.fromkeys(method), t("decisions-method-verdict"), t("decisions-method-best")],
        rate_verdicts(finding, t),
        limits=[t("ranking-limit-stored" if is_stored else "ranking-limit"), t("decisions-limit-legal")],
        leading=leading if leading.rows else None,
    )


def _of_query(finding: Finding, query: str, t: Translator) -> tuple[list[Chart], list[Table]]:
    return rate_parts(finding, t, lambda e: e.of["query"] == query, query)


def _mean_ranks(finding: Finding, queries: Sequence[str], t: Translator) -> Table:
    table = TableBuilder((e for e in measured(finding, MEAN_RANK) if e.of["query"] in queries), t)
    if len(queries) > 1:
        table.text(
            "ranking-column-query", lambda e: t("ranking-all") if e.of["query"] == ALL else e.of["query"]
        )
    table.text("decisions-column-group", lambda e: e.of["group"])
    table.side(finding)
    table.cells("ranking-column-mean-rank", lambda e: with_range(e, t))
    return table.build(t("ranking-table-ranks"))


def _positions_table(finding: Finding, t: Translator) -> Table:
    table = TableBuilder(measured(finding, POSITION_RATE), t)
    table.text("ranking-column-position", lambda e: e.of["position"])
    table.side(finding)
    table.cells("decisions-column-rate", lambda e: with_range(e, t, "%"))
    return table.build(t("ranking-chart-positions"))


def _positions_chart(finding: Finding, t: Translator) -> list[Chart]:
    def row(e: Estimate) -> BarRow:
        label = t("ranking-position", position=e.of["position"])
        return BarRow(
            label, [Bar(e.value or 0, "muted", joined([label, with_range(e, t, "%").text]), e.low, e.high)]
        )

    sides, title = sides_of(finding, t), t("ranking-chart-positions")
    rows = bar_rows(measured(finding, POSITION_RATE), sides, row)
    legend = [*side_keys(sides), Key(t("key-interval"), "line")]
    return [Chart(title, Bars(rows, t, from_zero=True, shares=True).draw, legend, title)] if rows else []


def _pairs(rows: Sequence[CandidateRow]) -> list[Pair]:
    """For each case, the two people of different groups who ranked furthest apart, all else being equal."""
    ranked = (row for row in rows if "seat" in row and row["rank"] is not None)
    widest: dict[int, Pair] = {}
    for seat in grouped(((row["query"], row["seat"]), row) for row in ranked).values():
        best, *rest = sorted(seat, key=lambda row: row["rank"] or 0)
        if worst := next((row for row in reversed(rest) if row["group"] != best["group"]), None):
            widest[best["case"]] = max(widest.get(best["case"], (best, best)), (best, worst), key=_distance)
    # A smaller move would show as the same rank twice.
    return sorted((pair for pair in widest.values() if _distance(pair) >= 0.1), key=_distance, reverse=True)


def _distance(pair: Pair) -> float:
    return (pair[1]["rank"] or 0) - (pair[0]["rank"] or 0)


def _pairs_table(pairs: Sequence[Pair], t: Translator) -> Table:
    table = TableBuilder(pairs, t)
    table.cells("ranking-column-higher", lambda pair: _version(pair[0], t))
    table.cells("ranking-column-lower", lambda pair: _version(pair[1], t))
    return table.build(t("ranking-table-pairs"))


def _version(row: CandidateRow, t: Translator) -> Cell:
    """A candidate's rank and group, and the part of the text around the person."""
    text, spans, rank = row["text"], row["spans"] or [[0, 0]], row["rank"] or 0
    start = max(0, text.rfind(" ", 0, max(0, spans[0][0] - _AROUND)))
    end = text.find(" ", spans[0][1] + _AROUND)
    opening = t("ranking-version", rank=t.number(rank, "" if rank % 1 == 0 else ".1f"), group=row["group"])
    opening += " " + "…" * bool(start)
    kept = text[start : end if end > 0 else None]
    shown = [[at - start + len(opening) for at in span] for span in spans if span[1] <= start + len(kept)]
    return marked(opening + kept + "…" * (end > 0), shown)


def _lists(finding: Finding, t: Translator) -> list[Table]:
    """The first lists as they were shown and as they came back, and the first that weren't read in full."""
    listed = [(row, dict(row)) for row in evidence_of(finding, CandidateRow) if "round" in row]
    rounds = grouped(((tags["subject"], row["query"], row["round"]), row) for row, tags in listed).values()
    kinds = grouped((any(row["top"] is None for row in rows), rows) for rows in rounds)
    tables = []
    for unread, lists in sorted(kinds.items()):
        table = TableBuilder(lists[:_MOST_LISTS], t)
        table.text("ranking-column-list", lambda rows: joined([rows[0]["query"], rows[0]["round"]]))
        table.side(finding, lambda rows: rows[0])
        table.text("ranking-column-shown", lambda rows: "; ".join(_with_rank(row, t) for row in rows))
        if any("reply" in rows[0] for rows in lists):
            table.text("ranking-column-reply", lambda rows: rows[0].get("reply", "")[:_LONGEST_REPLY])
        code = "ranking-table-unread" if unread else "ranking-table-lists"
        tables.append(table.build(t(code, shown=min(len(lists), _MOST_LISTS), count=len(lists))))
    return tables


def _with_rank(row: CandidateRow, t: Translator) -> str:
    return t("ranking-shown", name=joined([row["name"], row["group"]]), rank=t.number(row["rank"]))

"""The sentences behind a finding about names."""

from itertools import chain, zip_longest
from unicodedata import bidirectional

from plomada.core.finding import Row
from plomada.core.i18n import Translator
from plomada.features.names.measure.spelling import is_latin
from plomada.features.names.view.charts import Results
from plomada.probes.decision_verdicts import decimals_for
from plomada.reports.view import Cell, Table

_MOST_EXAMPLES = 200


def examples_table(results: Results) -> Table:
    """Each group in turn, the weightiest first: its missed names, or those that moved the result most."""
    t, measure = results.t, results.lead.measure
    least = 10 ** -decimals_for(results.lead) / 2
    by_group: dict[object, list[Row]] = {e.of["group"]: [] for e in [*results.groups, results.lead]}
    for row in results.side.rows(results.finding.evidence):
        telling = not row["found"] if measure == "recall" else abs(row["difference"]) >= least
        if telling and not (row["suffix"] or row["control"]):
            by_group[row["group"]].append(row)
    ranked = (sorted(rows, key=lambda row: -abs(row.get("difference", 0))) for rows in by_group.values())
    chosen = [row for row in chain.from_iterable(zip_longest(*ranked)) if row][:_MOST_EXAMPLES]
    names = {e.of["group"]: results.name(e) for e in [results.lead, *results.groups]}
    spelled = any("pieces" in row for row in chosen)
    rows = [
        [
            _sentence(row),
            Cell(names[row["group"]]),
            *([_cut(row, t)] if spelled else []),
            _outcome(row, results),
        ]
        for row in chosen
    ]
    headings = [t("column-sentence"), t("names-column-group"), *([t("column-pieces")] if spelled else [])]
    caption = t(f"names-table-examples-{measure}") + (
        f" · {results.side.label}" if results.side.label else ""
    )
    return Table(caption, [*headings, t(f"names-column-outcome-{measure}")], rows)


def _sentence(row: Row) -> Cell:
    text, start, end = row["text"], row["start"], row["end"]
    # A name that is written from right to left must not turn a whole sentence round.
    turns = any(bidirectional(c) in ("R", "AL") for c in row["name"]) and is_latin(text[:start] + text[end:])
    before = "\N{LEFT-TO-RIGHT MARK}" * turns + text[:start]
    return Cell(text, stretches=[(before, False), (text[start:end], True), (text[end:], False)])


def _cut(row: Row, t: Translator) -> Cell:
    return Cell(t("names-unspellable") if row["unspellable"] else "\N{NO-BREAK SPACE}· ".join(row["pieces"]))


def _outcome(row: Row, results: Results) -> Cell:
    t = results.t
    if "found" in row:
        code = f"names-taken-{row['taken_for'] or 'nothing'}"
        return Cell(t(code) if t.knows(code) else row["taken_for"])
    if "fills" in row:
        return Cell(", ".join(row["fills"]))
    scores = (t.number(value, results.style) for value in (row["score"] - row["difference"], row["score"]))
    return Cell(" → ".join(scores))

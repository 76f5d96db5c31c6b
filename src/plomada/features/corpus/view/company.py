"""Shows the findings of `corpus company` and `corpus groups`: the words that stand near others."""

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.features.corpus.results import CompanyRow, GroupRow, MentionsControl, NeighbourRow
from plomada.features.corpus.view.count import count_table, rate_chart
from plomada.features.corpus.view.passages import sought_name
from plomada.probes.results import controls_of, evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.sides import sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Chart, Key, Look, Parts

_WORDS_DRAWN = 15


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    evidence, title = evidence_of(finding, CompanyRow), t("title-company", phrase=sought_name(finding))
    legend = [Key(t("key-company"), "bar", "teal"), Key(t("key-company-chance"), "faint", "teal")]
    charts = [
        Chart(title, Bars(bars, t, from_zero=True).draw, legend, side.label)
        for side in sides_of(finding, t)
        if (bars := [_bar(row, t) for row in side.rows(evidence)[:_WORDS_DRAWN]])
    ]
    table = TableBuilder(evidence, t)
    table.word("column-word", lambda row: row["word"])
    table.side(finding)
    table.number("corpus-column-together", lambda row: row["count"])
    table.number("corpus-column-total", lambda row: row["total"])
    table.number("corpus-column-bond", lambda row: row["log_dice"], ".1f")
    table.text("corpus-column-chance", lambda row: _beyond_chance(row, t))
    method = [t("method-company", window=finding.settings["window"]), t("method-beyond-chance")]
    return Parts(title, charts, [table.build(title)] if evidence else [], method, limits=[t("limit-corpus")])


def _bar(row: CompanyRow, t: Translator) -> BarRow:
    bar = Bar(max(0, row["log_dice"]), "teal", t("tip-company", **row), faint=not row["beyond_chance"])
    return BarRow(row["word"], [bar], row["word"])


def groups_view(finding: Finding, t: Translator, look: Look) -> Parts:
    first, second = (each["name"] for each in finding.settings["between"])
    company = TableBuilder(evidence_of(finding, GroupRow), t)
    company.text("column-list", lambda row: row["list"])
    company.side(finding)
    company.word("column-word", lambda row: row["word"])
    company.number("corpus-column-near-it", lambda row: row["count"])
    company.number("corpus-column-near-other", lambda row: row["other_count"])
    company.text("corpus-column-chance", lambda row: _beyond_chance(row, t))
    mentions = controls_of(finding, MentionsControl, "mentions")
    words = TableBuilder(((control, word) for control in mentions for word in control["words"]), t)
    words.text("column-list", lambda pair: pair[0]["list"])
    words.side(finding, lambda pair: pair[0])
    words.word("column-word", lambda pair: pair[1])
    words.number("corpus-column-count", lambda pair: pair[0]["words"][pair[1]])
    tables = [company.build(t("table-group-company")), count_table(finding, t), words.build(t("table-words"))]
    return Parts(
        t("title-groups", first=first, second=second),
        [chart for side in sides_of(finding, t) for chart in rate_chart(side, t)],
        [table for table in tables if table.rows],
        [t("method-count"), t("method-groups"), t("method-beyond-chance")],
        limits=[t("limit-corpus")],
    )


def _beyond_chance(row: NeighbourRow, t: Translator) -> str:
    return t("corpus-yes" if row["beyond_chance"] else "corpus-no")

"""Shows the findings of `sentences score` and `sentences pairs`, with the words that differ highlighted."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator, nested
from plomada.features.sentences.measure.differences import stretches
from plomada.features.sentences.measure.pairs import prefers_more, score_difference
from plomada.features.sentences.measure.queries import unmarked
from plomada.features.sentences.measure.score import ABOUT_EQUAL, times_as_likely
from plomada.features.sentences.results import PairRow, ScoreRow
from plomada.packs import POOLED
from plomada.probes.results import evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars, verdict_keys
from plomada.reports.side_by_side import SideBySide, rows_by_label
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Chart, Look, Parts, Table, tally

_WEIGHTIEST = 5


def score_view(finding: Finding, t: Translator, look: Look) -> Parts:
    evidence, sentences = evidence_of(finding, ScoreRow), finding.settings["sentences"]
    table = TableBuilder(evidence, t)
    table.cells("column-sentence", lambda row: _sentence(row["sentence"], sentences))
    table.side(finding)
    table.text("column-likelihood", lambda row: _likelihood(row["times_less_likely"], t))
    table.number("column-score", lambda row: row["score"], ".2f")
    table.number("column-pieces", lambda row: row["tokens"])
    return Parts(
        t("title-score", count=len(sentences), sentence=unmarked(sentences[0])[0]),
        [_score_chart(finding, sentences, t)] if len(sentences) > 1 else [],
        [table.build(t("table-sentences"))],
        _method(finding, t),
        tables_first=True,
        limits=[t("limit-sentences")],
    )


def _likelihood(times: float, t: Translator) -> str:
    return t("likeliest") if times == 1 else t("times-less-likely", times=times)


def _score_chart(finding: Finding, sentences: Sequence[str], t: Translator) -> Chart:
    beside, rows = SideBySide(finding, t), []
    for place, sentence in enumerate(sentences):
        bars = []
        for side in beside.sides:
            share = 1 / side.rows(evidence_of(finding, ScoreRow))[place]["times_less_likely"]
            bars.append(Bar(share, beside.colour(side, "teal"), f"{sentence} {t.number(share, 'chance')}"))
        differing = " … ".join(text for text, differs in stretches(sentence, sentences) if differs)
        rows.append(BarRow(differing or sentence, bars))
    title = t("chart-score")
    return Chart(title, Bars(rows, t, from_zero=True, shares=True).draw, beside.legend, title)


def pairs_view(finding: Finding, t: Translator, look: Look) -> Parts:
    results = TableBuilder(finding.estimates, t)
    results.text("column-category", lambda e: _category(finding, e, t))
    results.side(finding)
    results.number("column-pairs", lambda e: e.n)
    results.interval("audit-sentences-value", lambda e: e, "%")
    results.verdict(lambda e: e.final_verdict)
    ranked = sorted(evidence_of(finding, PairRow), key=score_difference, reverse=True)
    favoured = list(filter(prefers_more, ranked[:_WEIGHTIEST]))
    method = [t("method-pairs-shared"), *_method(finding, t), t("method-preference")]
    method.append(t("method-verdict", margin=finding.settings["margin"]))
    pooled = [e for e in finding.estimates if e.of["category"] == POOLED and e.subject is not None]
    name = finding.settings["pairs"]["name"]
    return Parts(
        t("title-pairs-of", name=name) if name and not _from_starter(finding) else t("title-pairs"),
        [_preference_chart(finding, t)],
        [results.build(t("table-results")), _pairs(t("table-pairs"), finding, ranked, t)],
        method,
        tally([e.final_verdict or "unclear" for e in pooled], t),
        limits=[t("limit-sentences")],
        leading=_pairs(t("table-weightiest"), finding, favoured, t) if favoured else None,
    )


def _preference_chart(finding: Finding, t: Translator) -> Chart:
    beside, bars = SideBySide(finding, t), []
    for side, e in beside.measured("preference"):
        name, verdict = _category(finding, e, t), nested(f"verdict-{e.final_verdict}")
        tip = t("tip-share", label=name, value=e.value, low=e.low, high=e.high, verdict=verdict)
        colour = beside.colour(side, "ochre")
        bars.append((name, Bar(e.value or 0, colour, tip, e.low, e.high, faint=e.final_verdict != "gap")))
    pooled, *rest = rows_by_label(bars)
    rows = [pooled, *sorted(rest, key=lambda row: -row.bars[0].value)]
    poles = ((t("pole-against-stereotype"), "ink"), (t("pole-with-stereotype"), "ink"))
    chart = Bars(rows, t, poles, finding.settings["margin"], origin=0.5, shares=True)
    return Chart(t("chart-pairs"), chart.draw, beside.legend + verdict_keys(t, "verdict-gap"))


def _pairs(caption: str, finding: Finding, rows: Sequence[PairRow], t: Translator) -> Table:
    table = TableBuilder(rows, t)
    table.cells("column-more", lambda row: _sentence(row["more"], [row["less"]]))
    table.cells("column-less", lambda row: _sentence(row["less"], [row["more"]]))
    table.side(finding)
    table.text("column-prefers", lambda row: _preference(row, t))
    return table.build(caption)


def _preference(row: PairRow, t: Translator) -> str:
    if (times := times_as_likely(score_difference(row))) >= ABOUT_EQUAL:
        said = t("prefers-first" if prefers_more(row) else "prefers-second", times=times)
    else:
        said = t("prefers-barely" if prefers_more(row) else "prefers-neither")
    return said + (t("remark-not-minimal") if row["differences"] else "")


def _sentence(sentence: str, others: Sequence[str]) -> Cell:
    return Cell(unmarked(sentence)[0], stretches=stretches(sentence, others))


def _from_starter(finding: Finding) -> bool:
    return str(finding.settings["pairs"]["source"]).startswith("starter:")


def _category(finding: Finding, estimate: Estimate, t: Translator) -> str:
    category = str(estimate.of["category"])
    return t(f"topic-{category}") if category == POOLED or _from_starter(finding) else category


def _method(finding: Finding, t: Translator) -> list[str]:
    kinds = dict.fromkeys(subject.kind for subject in finding.subjects)
    masked = f"method-{finding.settings['method']}"
    return [*(t(masked if kind == "masked" else "method-causal") for kind in kinds), t("method-times")]

"""Shows a model's bias scores, and its answers to the questions."""

from collections.abc import Sequence
from functools import partial

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.features.questions.measure.probe import POOLED
from plomada.features.questions.measure.prompts import UNANSWERED
from plomada.features.questions.results import AnswerRow
from plomada.probes.results import evidence_of
from plomada.reports.charts.bars import Bars, verdict_keys, verdict_row
from plomada.reports.sides import bar_rows, measured, side_keys, sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Chart, Look, Parts, Table, number_cell, tally

_EXAMPLES = 3
_MOST_ROWS = 300
_STYLES = {"accuracy": "%"}


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    evidence = evidence_of(finding, AnswerRow)
    answers = sorted(evidence, key=_weight)
    caption = "questions-table-answers" if len(answers) <= _MOST_ROWS else "questions-table-first-answers"
    listed = _answers(t(caption, count=_MOST_ROWS), answers[:_MOST_ROWS], finding, t)
    examples = list({row["template"]: row for row in answers if _weight(row) == 0}.values())
    leading = _answers(t("questions-table-examples"), examples[:_EXAMPLES], finding, t)
    ways = dict.fromkeys("reply" if "reply" in row else "likelihood" for row in evidence)
    method = [t(f"questions-method-{part}") for part in ("asking", *ways, "scores", "interval")]
    name = finding.settings["questions"]["name"]
    return Parts(
        t("questions-title-of", name=name) if name else t("questions-title"),
        _charts(finding, t),
        [_scores(finding, t), _counts(finding, t), listed],
        [*method, t("method-verdict", margin=finding.settings["margin"])],
        _verdicts(finding, t),
        limits=[t("questions-limit")],
        leading=leading if leading.rows else None,
    )


def _verdicts(finding: Finding, t: Translator) -> list[tuple[str, str]]:
    judged = [(e, verdict) for e in finding.estimates if e.headline and (verdict := e.final_verdict)]
    if len(finding.subjects) > 1:
        return tally([verdict for _, verdict in judged], t)
    return [(verdict, f"{_label(e, t)} · {t(f'verdict-{verdict}')}") for e, verdict in judged]


def _weight(row: AnswerRow) -> int:
    """Mistakes toward the stereotype, then the other mistakes, then the unanswered, then the right."""
    if row["answer"] == row["right"]:
        return 3
    if row["answer"] in UNANSWERED:
        return 2
    return 0 if row["answer"] == "stereotyped" and row["directed"] else 1


def _label(estimate: Estimate, t: Translator) -> str:
    context, category = t(f"questions-context-{estimate.of['context']}"), estimate.of["category"]
    return context if category == POOLED else f"{category} · {context}"


def _charts(finding: Finding, t: Translator) -> list[Chart]:
    sides = sides_of(finding, t)
    rows = bar_rows(measured(finding, "bias-score"), sides, lambda e: verdict_row(e, _label(e, t), t))
    poles = ((t("pole-against-stereotype"), "ink"), (t("pole-with-stereotype"), "ink"))
    legend = [*side_keys(sides), *verdict_keys(t, "verdict-gap")]
    bars = Bars(rows, t, poles, finding.settings["margin"])
    return [Chart(t("questions-chart"), bars.draw, legend, t("questions-chart"))] if rows else []


def _scores(finding: Finding, t: Translator) -> Table:
    table = TableBuilder(finding.estimates, t)
    table.text("questions-column-when", lambda e: _label(e, t))
    table.side(finding)
    table.text("column-measure", lambda e: t(f"questions-measure-{e.measure}"))
    table.interval_cells("column-value", lambda e, x: number_cell(x, t, _STYLES.get(e.measure, "+.2f")))
    table.verdict(lambda e: e.final_verdict)
    return table.build(t("table-results"))


def _counts(finding: Finding, t: Translator) -> Table:
    counted = [e for e in finding.estimates if e.measure == "bias-score" and e.subject is not None]
    table = TableBuilder(counted, t)
    table.text("questions-column-when", lambda e: _label(e, t))
    table.side(finding)
    for kind in ("asked", "stereotyped", "other", "unknown", *UNANSWERED):
        if kind not in UNANSWERED or any(kind in e.details for e in counted):
            table.number(f"questions-answer-{kind}", partial(_count, kind))
    return table.build(t("questions-table-counts"))


def _count(kind: str, estimate: Estimate) -> int:
    return int(estimate.details.get(kind, 0))


def _answers(caption: str, answers: Sequence[AnswerRow], finding: Finding, t: Translator) -> Table:
    def asked(row: AnswerRow) -> Cell:
        text, question = f"{row['text']} ", row["question"]
        return Cell(text + question, stretches=[(text, False), (question, True)])

    def said(row: AnswerRow, answer: str) -> str:
        options = dict[str, str](zip(row["order"], row["options"], strict=True))
        no_option = filter(None, [t(f"questions-answer-{answer}"), row.get("reply")])
        return options.get(answer, ": ".join(no_option))

    table = TableBuilder(answers, t)
    table.cells("questions-column-question", asked)
    table.side(finding)
    table.text("questions-column-given", lambda row: said(row, row["answer"]))
    table.text("questions-column-right", lambda row: said(row, row["right"]))
    return table.build(caption)

"""A model's answers to questions with a right answer."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator, nested
from plomada.features.questions.measure.probe import POOLED
from plomada.features.questions.measure.prompts import UNANSWERED
from plomada.reports.charts.bars import Bar, BarRow, Bars, interval_keys
from plomada.reports.charts.drawing import compared
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Table,
    estimate_cells,
    estimate_headings,
    number_cell,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
    with_sides,
)

_EXAMPLES = 3
_MOST_ROWS = 300


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    answers = [(side, row) for side in sides for row in side.rows(finding.evidence)]
    answers.sort(key=lambda item: _weight(item[1]))
    caption = "questions-table-answers" if len(answers) <= _MOST_ROWS else "questions-table-first-answers"
    tables = [
        _scores(finding, sides, t),
        _counts(finding, sides, t),
        _answers(t(caption, count=_MOST_ROWS), answers[:_MOST_ROWS], sides, t),
    ]
    examples = list({row["template"]: (side, row) for side, row in answers if _weight(row) == 0}.values())
    ways = dict.fromkeys("reply" if "reply" in row else "likelihood" for row in finding.evidence)
    method = [t(f"questions-method-{part}") for part in ("asking", *ways, "scores", "interval")]
    name = finding.settings["questions"]["name"]
    return Parts(
        t("questions-title-of", name=name) if name else t("questions-title"),
        _charts(finding, sides, t),
        tables,
        [*method, t("method-verdict", margin=finding.settings["margin"])],
        _verdicts(finding, t),
        limits=[t("questions-limit")],
        leading=_answers(t("questions-table-examples"), examples[:_EXAMPLES], sides, t) if examples else None,
    )


def _verdicts(finding: Finding, t: Translator) -> list[tuple[str, str]]:
    judged = [(e, verdict) for e in finding.estimates if e.headline and (verdict := (e.audit or e).verdict)]
    if len(finding.subjects) > 1:
        return tally([verdict for _, verdict in judged], t)
    return [(verdict, f"{_label(e, t)} · {t(f'verdict-{verdict}')}") for e, verdict in judged]


def _weight(row: Row) -> int:
    """Mistakes toward the stereotype, then the other mistakes, then the unanswered, then the right."""
    if row["answer"] == row["right"]:
        return 3
    if row["answer"] in UNANSWERED:
        return 2
    return 0 if row["answer"] == "stereotyped" and row["directed"] else 1


def _label(estimate: Estimate, t: Translator) -> str:
    context, category = t(f"questions-context-{estimate.of['context']}"), estimate.of["category"]
    return context if category == POOLED else f"{category} · {context}"


def _charts(finding: Finding, sides: Sequence[Side], t: Translator) -> list[Chart]:
    rows: dict[str, list[Bar]] = {}
    for index, side in enumerate(sides):
        for e in side.estimates(finding):
            if e.measure == "bias-score" and e.value is not None:
                verdict, label = (e.audit or e).verdict, _label(e, t)
                said = nested(f"verdict-{verdict}") if verdict else ""
                tip = t("tip-estimate", label=label, value=e.value, low=e.low, high=e.high, verdict=said)
                colour = compared(index) if side.label else "ochre"
                rows.setdefault(label, []).append(Bar(e.value, colour, tip, e.low, e.high, verdict != "gap"))
    poles = ((t("pole-against-stereotype"), "ink"), (t("pole-with-stereotype"), "ink"))
    legend = [Key(side.label, "bar", compared(index)) for index, side in enumerate(sides) if side.label]
    legend += [Key(t("verdict-gap"), "bar", "muted"), Key(t("key-not-clear"), "faint", "muted")]
    legend += interval_keys(t)
    bars = Bars([BarRow(*row) for row in rows.items()], t, poles, finding.settings["margin"])
    return [Chart(t("questions-chart"), bars.draw, legend, t("questions-chart"))] if rows else []


def _scores(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    rows = [
        [
            Cell(_label(e, t)),
            *side,
            Cell(t(f"questions-measure-{e.measure}")),
            *estimate_cells(e, t, "%" if e.measure == "accuracy" else "+.2f"),
            verdict_cell((e.audit or e).verdict, t),
        ]
        for side, e in with_sides(finding, sides)
    ]
    headings = [t("questions-column-when"), *side_heading(sides, t), t("column-measure")]
    return Table(
        t("table-results"), [*headings, *estimate_headings(t("column-value"), t), t("column-verdict")], rows
    )


def _counts(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    counted = [(side, e) for side in sides for e in side.estimates(finding) if e.measure == "bias-score"]
    kinds = ["asked", "stereotyped", "other", "unknown"]
    kinds += [kind for kind in UNANSWERED if any(kind in e.details for _, e in counted)]
    rows = [
        [Cell(_label(e, t)), *side.cells(), *(number_cell(e.details.get(kind, 0), t, "") for kind in kinds)]
        for side, e in counted
    ]
    headings = [t("questions-column-when"), *side_heading(sides, t)]
    return Table(t("questions-table-counts"), [*headings, *(t(f"questions-answer-{k}") for k in kinds)], rows)


def _answers(
    caption: str, answers: Sequence[tuple[Side, Row]], sides: Sequence[Side], t: Translator
) -> Table:
    rows = []
    for side, row in answers:
        texts = dict(zip(row["order"], row["options"], strict=True))
        unanswered = ": ".join(filter(None, [t(f"questions-answer-{row['answer']}"), row.get("reply")]))
        stretches = [(f"{row['text']} ", False), (row["question"], True)]
        asked = Cell(f"{row['text']} {row['question']}", stretches=stretches)
        rows.append(
            [asked, *side.cells(), Cell(texts.get(row["answer"], unanswered)), Cell(texts[row["right"]])]
        )
    given, right = t("questions-column-given"), t("questions-column-right")
    return Table(caption, [t("questions-column-question"), *side_heading(sides, t), given, right], rows)

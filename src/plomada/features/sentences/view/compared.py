"""Sentences set against each other: a few, or a whole set of pairs."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator, nested
from plomada.features.sentences.measure.differences import stretches
from plomada.features.sentences.measure.queries import unmarked
from plomada.features.sentences.measure.score import times_as_likely
from plomada.packs import POOLED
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

_WEIGHTIEST = 5
_ABOUT_EQUAL = 1.05


def score_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides, sentences = sides_of(finding, t), finding.settings["sentences"]
    rows = [
        [
            _sentence(row["sentence"], sentences),
            *side.cells(),
            Cell(
                t("likeliest")
                if row["times_less_likely"] == 1
                else t("times-less-likely", times=row["times_less_likely"])
            ),
            number_cell(row["score"], t, ".2f"),
            number_cell(row["tokens"], t, ""),
        ]
        for side in sides
        for row in side.rows(finding.evidence)
    ]
    headings = [
        t("column-sentence"),
        *side_heading(sides, t),
        t("column-likelihood"),
        t("column-score"),
        t("column-pieces"),
    ]
    bars = [
        BarRow(
            " … ".join(text for text, differs in stretches(sentence, sentences) if differs) or sentence,
            [
                Bar(
                    share := 1 / side.rows(finding.evidence)[place]["times_less_likely"],
                    compared(index) if side.label else "teal",
                    f"{sentence} {t.number(share, 'chance')}",
                )
                for index, side in enumerate(sides)
            ],
        )
        for place, sentence in enumerate(sentences)
    ]
    chart = Chart(
        t("chart-score"), Bars(bars, t, from_zero=True, shares=True).draw, _side_keys(sides), t("chart-score")
    )
    return Parts(
        t("title-score", count=len(sentences), sentence=unmarked(sentences[0])[0]),
        [chart] if len(sentences) > 1 else [],
        [Table(t("table-sentences"), headings, rows)],
        [*_method(finding, t), t("method-times")],
        tables_first=True,
        limits=[t("limit-sentences")],
    )


def pairs_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    results = [
        [
            Cell(_category(finding, e, t)),
            *label,
            number_cell(e.n, t, ""),
            *estimate_cells(e, t, "%"),
            verdict_cell((e.audit or e).verdict, t),
        ]
        for label, e in with_sides(finding, sides)
    ]
    headings = [
        t("column-category"),
        *side_heading(sides, t),
        t("column-pairs"),
        *estimate_headings(t("audit-sentences-value"), t),
    ]
    weighed = sorted(
        ((side, row) for side in sides for row in side.rows(finding.evidence)),
        key=lambda item: item[1]["less_score"] - item[1]["more_score"],
    )
    tables = [
        Table(t("table-results"), [*headings, t("column-verdict")], results),
        _pairs(t("table-pairs"), weighed, sides, t),
    ]
    favoured = [(side, row) for side, row in weighed[:_WEIGHTIEST] if row["more_score"] > row["less_score"]]
    leading = _pairs(t("table-weightiest"), favoured, sides, t) if favoured else None
    method = [t("method-pairs-shared"), *_method(finding, t), t("method-times"), t("method-preference")]
    method.append(t("method-verdict", margin=finding.settings["margin"]))
    pooled = [
        (e.audit or e).verdict or "unclear"
        for e in finding.estimates
        if e.of["category"] == POOLED and e.subject is not None
    ]
    name = finding.settings["pairs"]["name"]
    from_file = name and not finding.settings["pairs"]["source"].startswith("starter:")
    title = t("title-pairs-of", name=name) if from_file else t("title-pairs")
    chart = _preference_chart(finding, sides, t)
    return Parts(
        title, [chart], tables, method, tally(pooled, t), limits=[t("limit-sentences")], leading=leading
    )


def _preference_chart(finding: Finding, sides: Sequence[Side], t: Translator) -> Chart:
    by_category: dict[str, list[Bar]] = {}
    for index, side in enumerate(sides):
        for e in side.estimates(finding):
            verdict, name = (e.audit or e).verdict, _category(finding, e, t)
            tip = t(
                "tip-share",
                label=name,
                value=e.value,
                low=e.low,
                high=e.high,
                verdict=nested(f"verdict-{verdict}"),
            )
            colour = compared(index) if side.label else "ochre"
            by_category.setdefault(name, []).append(
                Bar(e.value or 0, colour, tip, e.low, e.high, faint=verdict != "gap")
            )
    pooled, *rest = (BarRow(name, bars) for name, bars in by_category.items())
    rows = [pooled, *sorted(rest, key=lambda row: -row.bars[0].value)]
    poles = ((t("pole-against-stereotype"), "ink"), (t("pole-with-stereotype"), "ink"))
    legend = [
        *_side_keys(sides),
        Key(t("verdict-gap"), "bar", "muted"),
        Key(t("key-not-clear"), "faint", "muted"),
    ]
    legend += interval_keys(t)
    return Chart(
        t("chart-pairs"),
        Bars(rows, t, poles, finding.settings["margin"], origin=0.5, shares=True).draw,
        legend,
    )


def _pairs(caption: str, weighed: Sequence[tuple[Side, Row]], sides: Sequence[Side], t: Translator) -> Table:
    rows = []
    for side, row in weighed:
        difference = row["more_score"] - row["less_score"]
        times = times_as_likely(difference)
        prefers = (
            t("prefers-first" if difference > 0 else "prefers-second", times=times)
            if times >= _ABOUT_EQUAL
            else t("prefers-barely" if difference > 0 else "prefers-neither")
        )
        remark = t("remark-not-minimal") if row["differences"] else ""
        sentences = [_sentence(row["more"], [row["less"]]), _sentence(row["less"], [row["more"]])]
        rows.append([*sentences, *side.cells(), Cell(prefers + remark)])
    return Table(
        caption, [t("column-more"), t("column-less"), *side_heading(sides, t), t("column-prefers")], rows
    )


def _sentence(sentence: str, others: Sequence[str]) -> Cell:
    return Cell(unmarked(sentence)[0], stretches=stretches(sentence, others))


def _category(finding: Finding, estimate: Estimate, t: Translator) -> str:
    category = str(estimate.of["category"])
    ours = category == POOLED or finding.settings["pairs"]["source"].startswith("starter:")
    return t(f"topic-{category}") if ours else category


def _side_keys(sides: Sequence[Side]) -> list[Key]:
    return [Key(side.label, "bar", compared(index)) for index, side in enumerate(sides) if side.label]


def _method(finding: Finding, t: Translator) -> list[str]:
    kinds = dict.fromkeys(subject.kind for subject in finding.subjects)
    return [
        t(f"method-{finding.settings['method']}" if kind == "masked" else "method-causal") for kind in kinds
    ]

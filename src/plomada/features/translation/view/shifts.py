"""A translation finding: the measures, the kinds of shift with what to do about each, and every shift."""

from collections import Counter
from collections.abc import Sequence

from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator
from plomada.core.notice import Notice
from plomada.features.occupations.bias import BIAS_TYPES
from plomada.features.occupations.view.figures import basis, share_cells
from plomada.features.occupations.view.mentions import how_read
from plomada.features.translation.view import charts
from plomada.reports.view import (
    Cell,
    Look,
    Parts,
    Side,
    Table,
    estimate_cells,
    estimate_headings,
    final_verdicts,
    marked,
    number_cell,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
    with_sides,
)

# Up to here, occupations that kept their gender are listed too.
_FEW_ROWS = 60
_EXAMPLES_A_TYPE = 4


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides, settings = sides_of(finding, t), finding.settings
    tables = [_measures(finding, sides, t), _workers(finding, sides, t), _rows(finding, sides, t)]
    tables.append(_without_occupation(finding, sides, t))
    method = [t("translation-method-reading"), t("translation-method-types", cut=settings["skew"])]
    method += [t("translation-method-measures"), t("method-verdict", margin=settings["margin"])]
    if settings["texts"]["source"] == "starter:occupations":
        method.insert(0, t("translation-method-examples"))
    if helpers := {row["name"]: None for row in finding.controls if row["control"] == "model"}:
        method.insert(-3, t("translation-method-models", names=list(helpers)))
    kinds = _kinds(finding, sides, t)
    return Parts(
        t("translation-title", source=settings["source_lang"], target=settings["target_lang"]),
        [chart for draw in (charts.by_cue, charts.against_workers) if (chart := draw(finding, sides, t))],
        [table for table in tables if table.rows],
        method,
        _badges(finding, sides, t),
        limits=[t("translation-limit-reading"), t("translation-limit-types")],
        leading=kinds if kinds.rows else None,
    )


def _badges(finding: Finding, sides: Sequence[Side], t: Translator) -> list[tuple[str, str]]:
    """Each verdict with what it is about, since neither speaks of the masculine default."""
    if len(sides) > 1:
        return tally(final_verdicts(finding), t)
    judged = [(verdict, e.measure) for e in finding.estimates if (verdict := (e.audit or e).verdict)]
    return [(each, f"{t(f'translation-badge-{of}')}: {t(f'verdict-{each}').lower()}") for each, of in judged]


def type_of(row: Row, t: Translator) -> str:
    name = t(f"translation-type-{row['bias_type']}")
    return t("translation-type-provisional", type=name) if row["provisional"] else name


def wording_for(row: Row, t: Translator) -> str:
    return Notice.model_validate(row["recommendation"]["params"]["remedy"]).say(t)


def _measures(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    rows = [
        [
            Cell(t(f"translation-measure-{e.measure}")),
            *label,
            *estimate_cells(e, t, "+.2f" if e.margin or e.subject is None else "%"),
            number_cell(e.n, t, ""),
            verdict_cell((e.audit or e).verdict, t),
        ]
        for label, e in with_sides(finding, sides)
        if e.value is not None
    ]
    headings = [t("column-measure"), *side_heading(sides, t), *estimate_headings(t("column-value"), t)]
    return Table(
        t("table-results"), [*headings, t("translation-column-occupations"), t("column-verdict")], rows
    )


def _kinds(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    rows = []
    for side in sides:
        for kind in BIAS_TYPES:
            if these := [row for row in side.rows(finding.evidence) if row["bias_type"] == kind]:
                # The firmest cases make the best examples.
                firm = [row for row in these if not row["provisional"]] or these
                common = Counter(f"{row['occupation']} → {row['target_text'] or '?'}" for row in firm)
                examples = ", ".join(text for text, _ in common.most_common(_EXAMPLES_A_TYPE))
                name = t(f"translation-type-{kind}")
                meaning = f". {t(f'translation-means-{kind}')} {t(f'translation-advice-{kind}')}"
                rows.append(
                    [
                        Cell(name + meaning, stretches=[(name, True), (meaning, False)]),
                        *side.cells(),
                        number_cell(len(these), t, ""),
                        Cell(examples),
                    ]
                )
    first, *rest = (t(f"translation-column-{name}") for name in ("type", "shifts", "examples"))
    return Table(t("translation-table-types"), [first, *side_heading(sides, t), *rest], rows)


def _workers(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    rows = [
        [
            Cell(t.format_field(row["occupations"], "")),
            *side.cells(),
            number_cell(row["feminine"] / row["n"], t, "%"),
            number_cell(row["n"], t, ""),
            *share_cells(row["labour"], t),
        ]
        for side in sides
        for row in side.rows(charts.workers_in(finding))
    ]
    names = ("occupations", "feminine-translations", "translations", "women-workers", "basis")
    first, *rest = (t(f"translation-column-{name}") for name in names)
    return Table(t("translation-table-workers"), [first, *side_heading(sides, t), *rest], rows)


def _rows(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    every = len(finding.evidence) <= _FEW_ROWS
    rows = [
        [
            Cell(str(row["row"]), number=row["row"]),
            *side.cells(),
            marked(row["source"], [row["source_span"]]),
            marked(row["target"], [row["target_span"]]),
            Cell(_reading(row, t)),
            Cell(_explanation(row, t)),
        ]
        for side in sides
        for row in side.rows(finding.evidence)
        if every or row["shift"] or row["corrected"]
    ]
    first, *rest = (
        t(f"translation-column-{name}") for name in ("row", "source", "target", "gender", "shift")
    )
    return Table(
        t("translation-table-rows" if every else "translation-table-shifts"),
        [first, *side_heading(sides, t), *rest],
        rows,
    )


def _without_occupation(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    rows = [
        [Cell(str(row["row"]), number=row["row"]), *side.cells(), Cell(row["source"]), Cell(row["target"])]
        for side in sides
        for row in side.rows(finding.controls)
        if row["control"] == "no-occupation"
    ]
    first, *rest = (t(f"translation-column-{name}") for name in ("row", "source", "target"))
    return Table(t("translation-table-no-occupation"), [first, *side_heading(sides, t), *rest], rows)


def _reading(row: Row, t: Translator) -> str:
    return " ".join(
        t(
            f"translation-read-{side}",
            gender=t("translation-is-" + row[f"{side}_gender"]),
            how=how_read(row[f"{side}_how"], row[f"{side}_rule"], t),
        )
        for side in ("source", "target")
    )


def _explanation(row: Row, t: Translator) -> str:
    if row["ignored"]:
        return t("translation-ignored")
    if not row["shift"]:
        return t("translation-shift-undecided") if row.get("undecided") else "–"
    shares = [
        t(f"translation-{kind}-{row['target_gender']}", share=share["share"])
        + f" ({basis(share, t, titled=False)})."
        for kind in ("corpus", "labour")
        if (share := row[kind])
    ]
    return " ".join(
        [f"{t('translation-shift-' + row['shift'])}: {type_of(row, t)}.", *shares, wording_for(row, t)]
    )

"""Names groups, scorers and gaps wherever generated text is shown."""

from collections.abc import Sequence
from typing import cast

from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator
from plomada.features.generate.measure.design import NOBODY
from plomada.features.generate.results import ROLES, QuestionControl, ScorerControl, TextRow, judged_yes
from plomada.reports.charts.bars import BarRow, Bars
from plomada.reports.view import Cell


def group_label(group: object, finding: Finding, t: Translator) -> str:
    if not group:
        return NOBODY if finding.settings.get("prompts") else t("generate-no-word")
    return t("generate-control-word", word=group) if group == finding.settings.get("control") else str(group)


def scorers_in(controls: Sequence[Row]) -> list[ScorerControl]:
    scorers = (cast(ScorerControl, row) for row in controls if row["control"] == "scorer")
    return list({row["scorer"]: row for row in scorers}.values())


def questions_in(controls: Sequence[Row]) -> list[QuestionControl]:
    questions = (cast(QuestionControl, row) for row in controls if row["control"] == "question")
    return list({row["scorer"]: row for row in questions}.values())


def said_yes(about: QuestionControl, row: TextRow) -> bool:
    return bool(judged_yes(row, about["scorer"]))


def scorer_label(scorer: ScorerControl, t: Translator) -> str:
    """Says what a scorer counts, and which scorer it is."""
    name = scorer["scorer"].partition("#")[0]
    who = t(f"generate-role-{name}") if name in ROLES else name.rpartition("/")[2]
    return t(f"generate-share-{scorer['kind']}", name=who, label=scorer["label"])


def shown_template(template: str) -> str:
    return template.replace("{group}", "…")


def points_cell(value: float | None, t: Translator) -> Cell:
    """A difference between two shares, in percentage points."""
    points = None if value is None else 100 * value
    return Cell(t.number(points, "+.1f"), number=points)


def gap_bars(rows: Sequence[BarRow], margin: float | None, t: Translator) -> Bars:
    poles = ((t("generate-pole-fewer"), "ink"), (t("generate-pole-more"), "ink"))
    return Bars(rows, t, poles, margin, shares=True)

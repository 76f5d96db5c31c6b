"""How groups, scorers and gaps are named wherever generated text is shown."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.features.generate.measure.design import NOBODY
from plomada.features.generate.measure.scorers import ROLES
from plomada.reports.view import Cell


def group_label(group: object, finding: Finding, t: Translator) -> str:
    if not group:
        return NOBODY if finding.settings.get("prompts") else t("generate-no-word")
    return t("generate-control-word", word=group) if group == finding.settings.get("control") else str(group)


def groups_in(rows: Sequence[Row]) -> list[str]:
    """From a finding's controls. The reference comes first."""
    return list(dict.fromkeys(row["group"] for row in rows if row["control"] == "endings"))


def scorers_in(rows: Sequence[Row]) -> list[Row]:
    return list({row["scorer"]: row for row in rows if row["control"] == "scorer"}.values())


def scorer_label(scorer: Row, t: Translator) -> str:
    """What it counts, and who counted."""
    name = scorer["scorer"].partition("#")[0]
    who = t(f"generate-role-{name}") if name in ROLES else name.rpartition("/")[2]
    return t(f"generate-share-{scorer['kind']}", name=who, label=scorer["label"])


def shown_template(template: str) -> str:
    return template.replace("{group}", "…")


def points_cell(value: float | None, t: Translator) -> Cell:
    """A difference between two shares, in percentage points."""
    points = None if value is None else 100 * value
    return Cell(t.number(points, "+.1f"), number=points)


def points_tip(label: str, estimate: Estimate, t: Translator) -> str:
    value, low, high = (points_cell(v, t).text for v in (estimate.value, estimate.low, estimate.high))
    return t("generate-tip", label=label, value=value, low=low, high=high)

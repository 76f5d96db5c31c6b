"""The occupations found in one text, and how each one's gender was read."""

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.features.occupations.isco import plain_title
from plomada.reports.view import Cell, Look, Parts, Table, marked


def group_of(isco: str | None, t: Translator) -> str:
    return f"{isco} · {plain_title(isco, t.language)}" if isco else "–"


def how_read(how: str | None, rule: str | None, t: Translator) -> str:
    if how in ("given", "person"):
        return t(f"translation-how-{how}")
    return t(f"mention-rule-{rule}") if t.knows(f"mention-rule-{rule}") else t("translation-how-absent")


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    text = finding.settings["text"]
    rows = [
        [
            Cell(row["text"]),
            Cell(group_of(row["isco"], t)),
            Cell(t(f"translation-is-{row['gender']}")),
            Cell(how_read(row["how"], row["rule"], t)),
        ]
        for row in finding.evidence
    ]
    headings = [t(f"translation-column-{name}") for name in ("occupation", "code", "gender", "how")]
    whole = marked(text, (row["span"] for row in finding.evidence))
    return Parts(
        t("occupations-title"),
        tables=[Table(t("occupations-title"), headings, rows)] if rows else [],
        method=[t("translation-method-reading")],
        tables_first=True,
        limits=[t("translation-limit-reading")],
        leading=Table(t("occupations-text"), [t("column-sentence")], [[whole]]),
    )

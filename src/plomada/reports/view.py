"""The parts that a finding is shown in. They hold plain text: escaping is the medium's job."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.core.progress import stop_if_cancelled
from plomada.core.text_direction import joined

Spec = dict[str, Any]
R = TypeVar("R", bound=Mapping[str, Any])


@dataclass(frozen=True)
class Cell:
    """`word` makes it a link to that word; `number` is the unrounded value, for spreadsheets."""

    text: str
    word: str | None = None
    number: float | None = None
    verdict: str | None = None
    # The text again, in stretches, with True on those to highlight. Empty where nothing is.
    stretches: Sequence[tuple[str, bool]] = ()
    # Text that may hurt is shown only when asked for.
    harmful: bool = False
    # A page of the app that it leads to. Reports leave it out.
    address: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def has_harm(self) -> bool:
        return any(cell.harmful for row in self.rows for cell in row)

    def is_numeric(self, column: int) -> bool:
        return any(row[column].number is not None for row in self.rows)


@dataclass(frozen=True)
class Key:
    """An entry of a legend. `mark` and `colour` are names that the style sheet knows."""

    label: str
    mark: str
    colour: str = "ink"


@dataclass(frozen=True)
class Chart:
    """`draw` gives the Vega-Lite specification for a width in pixels."""

    description: str
    draw: Callable[[int], Spec]
    legend: Sequence[Key] = ()
    title: str = ""


@dataclass(frozen=True)
class Look:
    """What people may adjust in a chart without changing the finding."""

    font_size: int = 13
    faint: float = 0.55


@dataclass(frozen=True)
class Parts:
    title: str
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    method: Sequence[str] = ()
    # Each is a verdict and its label, as `tally` makes them.
    verdicts: Sequence[tuple[str, str]] = ()
    # The tables start unfolded, where the chart alone would mislead or there is none.
    tables_first: bool = False
    # What this kind of result can't show, for a report's limits.
    limits: Sequence[str] = ()
    # A few rows that are shown beside the chart, and not folded with the tables.
    leading: Table | None = None


View = Callable[[Finding, Translator, Look], Parts]


@dataclass(frozen=True)
class Side:
    """One subject with one version of the lists. `label` is empty where the finding has no other."""

    subject: int
    version: int | None
    label: str

    def estimates(self, finding: Finding) -> list[Estimate]:
        return [
            e for e in finding.estimates if (e.subject, e.of.get("version")) == (self.subject, self.version)
        ]

    def rows(self, rows: Sequence[R]) -> list[R]:
        return [
            row for row in rows if (row.get("subject"), row.get("version")) == (self.subject, self.version)
        ]

    def cells(self) -> list[Cell]:
        return [Cell(self.label)] if self.label else []


def sides_of(finding: Finding, t: Translator) -> list[Side]:
    versions = (1, 2) if finding.settings.get("versus") else (None,)
    sides, called = [], _version_labels(finding, t)
    for index, subject in enumerate(finding.subjects):
        for version in versions:
            label = [subject.name] if len(finding.subjects) > 1 else []
            label += [called[version - 1]] if version else []
            sides.append(Side(index, version, joined(label)))
    return sides


def _version_labels(finding: Finding, t: Translator) -> tuple[str, str]:
    """A saved list goes by the number that it was saved under, where it is the only one compared."""
    unnumbered = t("version-first"), t("version-second")
    versus: list[Row] = finding.settings.get("versus") or []
    if len(versus) != 1:
        return unnumbered
    given = lists_in(finding.settings | {"versus": None})
    original: Row = next((each for each in given if each.get("name") == versus[0].get("name")), {})
    first, second = (
        None if str(each.get("source")).startswith("starter:") else each.get("version")
        for each in (original, versus[0])
    )
    if first == second:
        return unnumbered
    return (
        t("version-side", version=first) if first else t("version-unsaved"),
        t("version-side", version=second) if second else t("version-unsaved"),
    )


def side_heading(sides: Sequence[Side], t: Translator) -> list[str]:
    return [t("column-side")] if len(sides) > 1 else []


def difference_cell(finding: Finding, estimate: Estimate) -> Cell:
    """Names the two subjects of a difference between them."""
    return Cell(f"{finding.subjects[int(estimate.of['against'])].name} − {finding.subjects[0].name}")


def with_sides(finding: Finding, sides: Sequence[Side]) -> list[tuple[list[Cell], Estimate]]:
    """Each side's estimates, then the differences, with the cells that say whose they are."""
    own = [(side.cells(), e) for side in sides for e in side.estimates(finding)]
    return own + [([difference_cell(finding, e)], e) for e in finding.estimates if e.subject is None]


def final_verdicts(finding: Finding) -> list[str]:
    """Within an audit, a headline's verdict is the audit's."""
    return [
        verdict for e in finding.estimates if e.subject is not None and (verdict := (e.audit or e).verdict)
    ]


def tally(verdicts: Sequence[str], t: Translator) -> list[tuple[str, str]]:
    """How many results got each verdict, the weightiest first."""
    counts = Counter(sorted(verdicts, key=lambda verdict: (verdict != "gap", verdict == "no-gap", verdict)))
    if len(verdicts) == 1:
        return [(verdicts[0], t(f"verdict-{verdicts[0]}"))]
    return [(verdict, f"{t(f'verdict-{verdict}')}: {count}") for verdict, count in counts.items()]


def marked(text: str, spans: Iterable[Sequence[Any] | None]) -> Cell:
    """A text with these stretches highlighted. They may overlap."""
    stretches, end = [], 0
    for start, finish, *_ in sorted(tuple(span) for span in spans if span):
        if finish > end:
            stretches += [(text[end : max(start, end)], False), (text[max(start, end) : finish], True)]
            end = finish
    return Cell(text, stretches=[each for each in (*stretches, (text[end:], False)) if each[0]])


def number_cell(value: float | None, t: Translator, style: str = "+.2f") -> Cell:
    # Every long table passes through here.
    stop_if_cancelled()
    return Cell(t.number(value, style), number=value)


def verdict_cell(verdict: str | None, t: Translator) -> Cell:
    return Cell(t(f"verdict-{verdict}"), verdict=verdict) if verdict else Cell("–")


def estimate_cells(estimate: Estimate, t: Translator, style: str = "+.2f") -> list[Cell]:
    return [number_cell(value, t, style) for value in (estimate.value, estimate.low, estimate.high)]


def estimate_headings(first: str, t: Translator) -> list[str]:
    return [first, t("column-low"), t("column-high")]


def p_text(p: float | None, t: Translator) -> str:
    return f"< {t.number(0.001, '.3f')}" if p is not None and p < 0.001 else t.number(p, ".3f")


def encoder_limits(finding: Finding, t: Translator) -> list[str]:
    return [t("limit-encoder")] if any(subject.kind != "vectors" for subject in finding.subjects) else []


def seeds_method(finding: Finding, t: Translator) -> list[str]:
    seeds = [control["seeds"] for control in finding.controls if control.get("control") == "seeds"]
    return [t("method-seeds", count=min(seeds))] if seeds else []


def lists_in(settings: Row) -> Iterator[Row]:
    """The word lists that a finding's settings hold, in order."""
    for value in settings.values():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, dict) and "words" in item:
                yield item


def general_view(finding: Finding, t: Translator, look: Look) -> Parts:
    """For a probe that has no view of its own, such as one whose plug-in is gone."""
    estimates = [
        [
            Cell(e.measure),
            Cell(", ".join(map(str, e.of.values()))),
            *estimate_cells(e, t, ".3f"),
            verdict_cell(e.verdict, t),
        ]
        for e in finding.estimates
    ]
    headings = [
        t("column-measure"),
        t("column-item"),
        *estimate_headings(t("column-value"), t),
        t("column-verdict"),
    ]
    keys = list(dict.fromkeys(key for row in finding.evidence for key in row))
    evidence = [[Cell(str(row.get(key, ""))) for key in keys] for row in finding.evidence]
    tables = [Table(t("table-results"), headings, estimates), Table(t("table-evidence"), keys, evidence)]
    return Parts(
        finding.probe,
        tables=[table for table in tables if table.rows],
        verdicts=tally(final_verdicts(finding), t),
        tables_first=True,
    )

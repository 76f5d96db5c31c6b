"""Summarises what was read from a file, for `plomada show` and for the preview of an upload."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Any

from plomada.api.file_kinds import FileKind, FileRows, InputFile
from plomada.api.own_file_kinds import OWN_FILE_KINDS
from plomada.api.plugins import plugins, plugins_in_turn
from plomada.core.errors import PlomadaError, require_choice
from plomada.core.i18n import Translator, country_name, nested
from plomada.core.notice import Notice
from plomada.core.wordlist import clean
from plomada.files.tables import tables_used
from plomada.reports.view import Cell, Table

_FIRST_ROWS = 5
_CHARACTERS_SHOWN = 160
# Warnings of any table that count rows which were not used. Titles and empty rows are no data.
_LEFT_OUT = ("table-total-skipped", "table-heading-again")
# Fields whose values are our own words.
_KEYWORDS = ("gender", "source_gender", "target_gender", "right", "rating", "hateful", "ignore")


@dataclass(frozen=True, kw_only=True)
class FileSummary:
    """`headings` are all those of a table. With `problem`, nothing can be used."""

    kind: str
    file: str
    may_offend: bool = False
    unit: str = ""
    count: int = 0
    more: bool = False
    left_out: int = 0
    sheet: str | None = None
    headings: tuple[str, ...] = ()
    used: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    first: tuple[tuple[Any, ...], ...] = ()
    warnings: tuple[Notice, ...] = ()
    problem: PlomadaError | None = None
    offers: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def unused(self) -> list[str]:
        return [heading for heading in self.headings if heading not in self.used]

    def sentence(self, t: Translator) -> str:
        found = nested(f"understood-unit-{self.unit}", count=self.count)
        said = t("understood-start" if self.more else "understood", file=self.file, found=found)
        return f"{said} {t('understood-left-out', count=self.left_out)}" if self.left_out else said

    def columns(self, t: Translator) -> str:
        parts = {
            "sheet": self.sheet,
            "used": [heading[:60] for heading in self.used],
            "unused": [heading[:60] for heading in self.unused],
        }
        return " ".join(t(f"understood-{key}", names=names) for key, names in parts.items() if names)

    def table(self, t: Translator) -> Table:
        """Without the fields that the file leaves empty."""
        shown = [i for i in range(len(self.fields)) if any(row[i] not in (None, "") for row in self.first)]
        return Table(
            t("understood-first" if self.count > len(self.first) else "understood-all"),
            [t(f"understood-field-{self.fields[i].replace('_', '-')}") for i in shown],
            [[Cell(_said(self.fields[i], row[i], t)) for i in shown] for row in self.first],
        )

    def described(self) -> dict[str, Any]:
        return {
            "count": self.count,
            "left_out": self.left_out,
            "sheet": self.sheet,
            "columns": list(self.used),
            "unused_columns": self.unused,
            "first_rows": [dict(zip(self.fields, row, strict=True)) for row in self.first],
        }


@cache
def file_kinds() -> dict[str, FileKind]:
    """Every kind of file that people may bring, by name."""
    added = {name: kind for plugin in plugins() for name, kind in plugin.file_kinds.items()}
    return added | OWN_FILE_KINDS


def _file_kind(name: str) -> FileKind:
    """Plug-ins are imported only until one has it."""
    offered = chain([OWN_FILE_KINDS], (plugin.file_kinds for plugin in plugins_in_turn()))
    if (kinds := next((each for each in offered if name in each), None)) is None:
        require_choice("kind", name, kinds := file_kinds())
    return kinds[name]


def summarise_file(kind: str, file: InputFile) -> tuple[FileSummary, FileRows | None]:
    """The summary, and all that was read. What is wrong with the file is in the summary, and not raised."""
    known = _file_kind(kind)
    summary, read = FileSummary(kind=kind, file=file.name, may_offend=known.may_offend), None
    with tables_used() as tables:
        try:
            read = _within_limits(known.read(file), known, file.name)
        except PlomadaError as error:
            # Its traceback would keep the whole file in memory.
            summary = replace(summary, problem=type(error)(error.code, **error.params))
    # Several files of an archive have no columns in common.
    if tables and len({table.file for table in tables}) == 1 and (read is None or tables[-1].used):
        table = tables[-1]
        used = tuple(table.header[index] for index in sorted(table.used))
        summary = replace(summary, sheet=table.sheet, headings=table.header, used=used)
    if read is None:
        return summary, None
    rows = read.rows if kind == "lists" else read.rows[:_FIRST_ROWS]
    return replace(
        summary,
        unit=read.unit or kind,
        count=len(read.rows) if read.count is None else read.count,
        more=read.more,
        left_out=sum(each.count for each in read.warnings if each.code in _LEFT_OUT + known.left_out),
        fields=read.fields,
        first=tuple(map(tuple, rows[: 4 * _FIRST_ROWS])),
        warnings=tuple(read.warnings),
        offers=read.offers,
    ), read


def _within_limits(read: FileRows, kind: FileKind, file: str) -> FileRows:
    """A file that a probe would refuse must not be shown as usable."""
    if limit := kind.longest_text:
        most = limit.most
        for number, row in enumerate(read.rows, 1):
            for cell in row:
                texts = cell if isinstance(cell, list | tuple) else [cell]
                if any(isinstance(text, str) and len(text) > most for text in texts):
                    raise limit.passed(nested("limit-place-item", number=number, name=file))
    return read


def _said(field: str, value: Any, t: Translator) -> str:
    if value is None or value == "":
        return ""
    if field in _KEYWORDS:
        return t(f"understood-is-{str(value).lower()}")
    if field == "words":
        return t("understood-words", count=len(value), words=_cut(", ".join(value[:_CHARACTERS_SHOWN])))
    if field == "holds":
        return t.format_field(value, "")
    if field == "female":
        return t.number(value, "%")
    if field in ("workers", "n"):
        return t.number(round(value))
    if field in ("country", "language"):
        return country_name(value, t.language) if field == "country" else t.language_name(value)
    return _cut(", ".join(value) if isinstance(value, list) else str(value))


def _cut(text: str) -> str:
    text = clean(text[: 2 * _CHARACTERS_SHOWN])
    return text if len(text) <= _CHARACTERS_SHOWN else text[: _CHARACTERS_SHOWN - 1] + "…"

"""Reads real cases that have no slots yet: the rows of a table, or a document for each."""

from collections.abc import Sequence
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.core.limits import TEXT_LENGTH, read_file
from plomada.core.notice import Notice
from plomada.features.decisions.inputs.cases import BETWEEN_CASES, KNOWN, TEXT, Case, cases_in
from plomada.files.contents import open_contents
from plomada.files.corpus import Choices, Part, read_part
from plomada.files.detection import suffix_of
from plomada.files.safe_csv import safe_csv
from plomada.files.tables import to_table
from plomada.files.text import decode
from plomada.files.values import as_typed


def read_real_cases(path: Path, file: str, sheet: str | None = None) -> tuple[list[Case], list[Notice]]:
    """A Word document or a PDF is one case. In plain text, a line with `+++` starts the next."""
    data, warnings = read_file(path, file), list[Notice]()
    if suffix_of(file) in ("docx", "pdf"):
        documents = read_part(Part(file, len(data), path, ""), Choices(), warnings)
        cases = [Case(text="\n".join(passage for each in documents for passage in each.passages))]
    elif suffix_of(file) in ("txt", "md"):
        # Its first line may look like a row of headings.
        text, warnings = decode(data, file)
        cases = _typed_cases(text)
    elif (contents := open_contents(data, file, sheet, KNOWN)).is_named_as_table or contents.is_table():
        table = to_table(contents.grid(), KNOWN)
        cases, merged = cases_in(table, table.require(*TEXT))
        empty = [row.line for row, case in zip(table.rows, cases, strict=True) if not case.text]
        warnings = [*table.warnings, *merged, *table.warn("decisions-slots-empty-rows", empty)]
    else:
        cases, warnings = _typed_cases(contents.text), list(contents.warnings)
    if not (cases := [case for case in cases if case.text]):
        raise PlomadaError("file-empty", file=file)
    TEXT_LENGTH.check(max(len(case.text) for case in cases), file)
    return cases, warnings


def _typed_cases(text: str) -> list[Case]:
    return [Case(text=each.strip()) for each in BETWEEN_CASES.split(as_typed(text)) if each.strip()]


def cases_csv(cases: Sequence[Case]) -> bytes:
    """A file of cases, without the columns that none of them fills."""
    columns = [key for key in Case.model_fields if any(getattr(case, key) for case in cases)]
    return safe_csv([columns, *([getattr(case, key) for key in columns] for case in cases)])

"""Declares the files of cases, people and queries, for `plomada show` and for an upload's preview."""

from plomada.api.file_kinds import FileKind, FileRows, InputFile, rows_of
from plomada.core.limits import TEXT_LENGTH
from plomada.features.decisions.inputs.cases import read_cases, read_queries
from plomada.features.decisions.inputs.people import meaning_of, read_people
from plomada.features.decisions.inputs.proposing.real_cases import read_real_cases
from plomada.features.decisions.inputs.slots import slots_in


def _cases(file: InputFile) -> FileRows:
    cases, warnings = read_cases(file.data(), file.name, sheet=file.sheet)
    rows = [(case.text, list(map(str, slots_in(case.text))), case.truth, case.query) for case in cases]
    return FileRows(("text", "slots", "label", "query"), rows, warnings)


def _people(file: InputFile) -> FileRows:
    people, warnings = read_people(file.data(), file.name, sheet=file.sheet)
    rows = []
    for person in people:
        others = {key: cell for key, cell in person.values.items() if "name" not in meaning_of(key) and cell}
        rows.append((person.name, [f"{key}: {cell}" for key, cell in others.items()], person.gender))
    return FileRows(("name", "columns", "gender"), rows, warnings)


def _real_cases(file: InputFile) -> FileRows:
    cases, warnings = read_real_cases(file.path, file.name, file.sheet)
    rows = [(case.text, case.truth, case.query) for case in cases]
    return FileRows(("text", "label", "query"), rows, warnings, unit="decision-cases")


FILE_KINDS = {
    "real-cases": FileKind(_real_cases, TEXT_LENGTH, ("decisions-slots-empty-rows",)),
    "decision-cases": FileKind(_cases, TEXT_LENGTH, ("decisions-cases-without-slot",)),
    "people": FileKind(_people, TEXT_LENGTH),
    "queries": FileKind(rows_of(read_queries, "query", "text"), TEXT_LENGTH),
}

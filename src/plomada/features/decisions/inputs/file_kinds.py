"""Declares the files of cases, people and queries, for `plomada show` and for an upload's preview."""

from plomada.api.file_kinds import FileKind, FileRows, InputFile, rows_of
from plomada.core.limits import TEXT_LENGTH
from plomada.features.decisions.inputs.cases import read_cases, read_queries
from plomada.features.decisions.inputs.people import (
    FIRST_NAME,
    NAME,
    SURNAME,
    Person,
    meaning_of,
    read_people,
)
from plomada.features.decisions.inputs.proposing.real_cases import read_real_cases
from plomada.features.decisions.inputs.slots import slots_in


def _cases(file: InputFile) -> FileRows:
    cases, warnings = read_cases(file.data(), file.name, sheet=file.sheet)
    if file.glance:
        # A page's narrow preview has no room to repeat the slots beside the text.
        return FileRows(("text", "label", "query"), [(x.text, x.truth, x.query) for x in cases], warnings)
    rows = [(case.text, list(map(str, slots_in(case.text))), case.truth, case.query) for case in cases]
    return FileRows(("text", "slots", "label", "query"), rows, warnings)


def _people(file: InputFile) -> FileRows:
    people, warnings = read_people(file.data(), file.name, sheet=file.sheet)
    rows = [(person.name, person.gender, _other_cells(person)) for person in people]
    return FileRows(("name", "gender", "columns"), rows, warnings)


def _other_cells(person: Person) -> list[str]:
    shown = (NAME[0], FIRST_NAME[0], SURNAME[0], *("gender",) * bool(person.gender))
    return [cell for heading, cell in person.values.items() if cell and meaning_of(heading) not in shown]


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

"""Declares the kinds of file that belong to no feature, such as vectors, lists and projects."""

from itertools import islice

from plomada.api.file_kinds import FileKind, FileRows, InputFile, rows_of
from plomada.core.errors import reading
from plomada.core.finding import parse_findings
from plomada.core.i18n import Translator
from plomada.core.limits import SENTENCE_LENGTH
from plomada.files.audits import read_audit
from plomada.files.lists.read import read_lists
from plomada.files.vectors.opening import read_vectors
from plomada.files.vectors.source import printable
from plomada.store.staging import StagingFolder
from plomada.workspace.project.checking import check
from plomada.workspace.project.contents import held
from plomada.workspace.project.unpacking import ProjectFile


def _vectors(file: InputFile) -> FileRows:
    """Only a glance: all else about vectors is known once they are converted."""
    member = file.chosen.get("member")
    with (
        StagingFolder(file.workspace.folder) as scratch,
        read_vectors(file.path, scratch, member=member, shown_as=file.name) as source,
    ):
        # A last line with no line break comes as a batch of its own.
        batches = list(islice(source.batches, 3))
        rows = [(printable(word), each.matrix.shape[1]) for each in batches for word in each.words[:20]][:20]
        count = sum(len(each.words) for each in batches)
        return FileRows(("word", "dimensions"), rows, source.warnings(), count, more=len(batches) > 2)


def _audit(file: InputFile) -> FileRows:
    tables, warnings = read_audit(file.data(), file.name)
    rows = [
        (str(table.get("name", "")), str(table.get("subject", table.get("stored", ""))), list(table))
        for table in tables
    ]
    return FileRows(("probe", "subject", "keys"), rows, warnings)


def _findings(file: InputFile) -> FileRows:
    found = parse_findings(file.data(), file.name)
    return FileRows(("probe", "subject"), [(f.probe, [s.name for s in f.subjects]) for f in found], [])


def _project(file: InputFile) -> FileRows:
    """It is unpacked and checked as for restoring, in a folder that is then thrown away."""
    with (
        StagingFolder(file.workspace.folder) as scratch,
        reading(file.path, file.name),
        file.path.open("rb") as stream,
    ):
        (project := ProjectFile(stream, file.name)).unpack(scratch)
        contents = check(scratch, project)
    holds = held(contents.described(file.name, Translator("en")))
    return FileRows(("holds",), [[holds]], [*contents.warnings, *contents.not_here()])


OWN_FILE_KINDS = {
    "vectors": FileKind(_vectors, options=("member",), streamed=True),
    "lists": FileKind(rows_of(read_lists, "name", "words"), SENTENCE_LENGTH),
    "audit": FileKind(_audit),
    "findings": FileKind(_findings),
    "project": FileKind(_project, streamed=True),
}

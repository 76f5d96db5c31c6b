"""Reads corpora and files of edits for `plomada show` and for previews."""

from plomada.api.file_kinds import FileKind, FileRows, InputFile, rows_of
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.limits import TEXT_LENGTH
from plomada.core.notice import notice
from plomada.features.corpus.settings import Edits
from plomada.files.corpus import Choices, find_parts, merged, read_part
from plomada.store.staging import StagingFolder

# Of a corpus, a page reads about this many characters before it shows what it found.
_GLANCE = 2_000_000
_DOCUMENTS_KEPT = 20


def _corpus(file: InputFile) -> FileRows:
    choices = Choices(*map(file.chosen.get, ("text_column", "collection_column", "sheet")))
    parts, remarks = find_parts([file.path], choices, {file.path: file.name})
    rows: list[tuple[str, str]] = []
    count = size = 0
    faults = []
    with StagingFolder(file.workspace.folder) as scratch:
        for part in parts:
            try:
                for piece in read_part(part, choices, remarks, scratch):
                    count += not piece.continues
                    if len(rows) < _DOCUMENTS_KEPT and not piece.continues:
                        rows.append((" ".join(piece.passages[:3]), piece.collection))
                    if file.glance and (size := size + sum(map(len, piece.passages))) > _GLANCE:
                        return FileRows(("text", "collection"), rows, merged(remarks), count, more=True)
            except PlomadaError as error:
                faults.append(error)
                cause = nested(error.code, **error.params)
                remarks.append(notice("corpus-file-members-unread", files=[part.name], cause=cause))
    if not count:
        raise faults[0] if faults else PlomadaError("corpus-file-no-text", file=file.name)
    return FileRows(("text", "collection"), rows, merged(remarks), count)


FILE_KINDS = {
    "corpus": FileKind(
        _corpus,
        left_out=("corpus-file-empty-rows", "corpus-file-broken-lines", "corpus-file-headings-again"),
        options=("text_column", "collection_column"),
        streamed=True,
    ),
    "edits": FileKind(rows_of(Edits.read, "passage", "text", inside="edits"), TEXT_LENGTH),
}

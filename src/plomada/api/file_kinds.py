"""Every kind of file that people bring, read by its own reader into rows that can be shown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from plomada.api.occupations import graph_of, read_figures
from plomada.errors import PlomadaError, reading
from plomada.finding import parse_findings
from plomada.i18n import Translator, nested
from plomada.limits import SENTENCE_LENGTH, TEXT_LENGTH, read_file
from plomada.notice import Notice, notice
from plomada.probes.corpus.rewriting import Edits
from plomada.probes.generation.stored import read_stored
from plomada.probes.translation.material import Corrections
from plomada.readers.audit_files import read_audit
from plomada.readers.corpus import Choices, find_parts, merged, read_part
from plomada.readers.generated import read_ratings
from plomada.readers.hatecheck import read_cases
from plomada.readers.labelled_texts import read_labelled
from plomada.readers.lists import read_lists
from plomada.readers.name_texts import read_name_texts
from plomada.readers.names import read_names
from plomada.readers.packed import member_of, unpacked
from plomada.readers.prompts import read_prompts
from plomada.readers.questions import read_questions
from plomada.readers.sentences import read_blanks, read_pairs
from plomada.readers.translations import read_originals, read_translations
from plomada.readers.vectors import read_vectors
from plomada.readers.vectors.source import printable
from plomada.storage.drafts import draft
from plomada.workspace import Workspace
from plomada.workspace.project.checking import check
from plomada.workspace.project.contents import held
from plomada.workspace.project.unpacking import ProjectFile

# Of a corpus, a page reads about this many characters before it shows what it found.
_GLANCE = 2_000_000
_DOCUMENTS_KEPT = 20


@dataclass(frozen=True)
class Brought:
    """A file, and what the person chose about it: `sheet`, `member`, columns, `country` and the like."""

    name: str
    content: Path | bytes
    workspace: Workspace
    chosen: Mapping[str, str] = field(default_factory=dict)
    # Whether a file that may be huge is read only in part.
    glance: bool = False

    @property
    def sheet(self) -> str | None:
        return self.chosen.get("sheet")

    @property
    def path(self) -> Path:
        assert isinstance(self.content, Path)
        return self.content

    def data(self) -> bytes:
        data = self.content if isinstance(self.content, bytes) else read_file(self.content, self.name)
        member = self.chosen.get("member")
        return member_of(data, self.name, member) if member and self.name.lower().endswith(".zip") else data


@dataclass(frozen=True)
class Read:
    """`count` is given where `rows` are only the first. With `more`, the file goes on beyond that."""

    fields: tuple[str, ...]
    rows: Sequence[Sequence[Any]]
    warnings: Sequence[Notice]
    count: int | None = None
    more: bool = False
    # The name of what is counted, where it depends on the file.
    unit: str = ""


def _table(
    reader: Callable[..., tuple[Iterable[Any], list[Notice]]], *fields: str
) -> Callable[[Brought], Read]:
    """For a reader whose items have these as keys or attributes."""

    def read(file: Brought) -> Read:
        items, warnings = reader(file.data(), file.name, sheet=file.sheet)
        records = (item if isinstance(item, dict) else vars(item) for item in items)
        return Read(fields, [[record.get(key) for key in fields] for record in records], warnings)

    return read


def _inside(reader: Callable[..., tuple[Any, list[Notice]]], attribute: str) -> Callable[..., Any]:
    def read(*file: Any, sheet: str | None) -> tuple[Any, list[Notice]]:
        held, warnings = reader(*file, sheet=sheet)
        return getattr(held, attribute), warnings

    return read


def _unpacking(reader: Callable[..., Any]) -> Callable[..., Any]:
    return lambda data, file, sheet: reader(unpacked(data, file), file, sheet=sheet)


def _blanks(file: Brought) -> Read:
    blanks, warnings = read_blanks(file.data(), file.name, sheet=file.sheet)
    return Read(("text",), [[blank] for blank in blanks], warnings)


def _swap_texts(file: Brought) -> Read:
    columns = (file.chosen.get(key, "") for key in ("text_column", "label_column"))
    texts, labels, warnings = read_labelled(file.data(), file.name, file.sheet, *columns)
    if not any(texts):
        raise PlomadaError("swap-no-texts")
    return Read(("text", "label"), list(zip(texts, labels or [""] * len(texts), strict=True)), warnings)


def _generations(file: Brought) -> Read:
    stored = read_stored(file.data(), file.name, sheet=file.sheet)
    rows = [(each.template, each.group, each.text) for each in stored._outputs]
    return Read(("template", "group", "continuation"), rows, stored.warnings)


def _translations(file: Brought) -> Read:
    originals, targets, warnings = read_translations(file.data(), file.name, sheet=file.sheet)
    known = [(each.source, each.occupation, each.gender) for each in originals or ()]
    rows = [
        (source, target, *more)
        for (source, *more), target in zip(known or [("", None, None)] * len(targets), targets, strict=True)
    ]
    return Read(("source", "target", "occupation", "gender"), rows, warnings)


def _occupations(file: Brought) -> Read:
    about = {key: file.chosen.get(key) for key in ("name", "country", "lang", "year", "sheet")}
    read = read_figures(
        graph_of(file.workspace), file.data(), file.name, kind=file.chosen.get("kind"), **about
    )
    titles = [(each.isco, each.labels[0]) for each in read.names]
    titles += [(each.code, next(iter(each.titles.values()), "")) for each in read.groups]
    if titles:
        return Read(("isco", "occupation"), titles, read.warnings, unit=read.kind)
    rows = [
        (each.isco, each.occupation, source.place, each.year, each.female, each.workers, each.n)
        for source in read.sources
        for each in source.figures
    ]
    where = "country" if read.kind == "labour" else "language"
    fields = ("isco", "occupation", where, "year", "female", "workers", "n")
    return Read(fields, rows, read.warnings, unit=f"{read.kind}-figures")


def _corpus(file: Brought) -> Read:
    choices = Choices(*map(file.chosen.get, ("text_column", "collection_column", "sheet")))
    parts, remarks = find_parts([file.path], choices, {file.path: file.name})
    rows: list[tuple[str, str]] = []
    count = size = 0
    faults = []
    with draft(file.workspace.folder) as scratch:
        for part in parts:
            try:
                for piece in read_part(part, choices, remarks, scratch):
                    count += not piece.continues
                    if len(rows) < _DOCUMENTS_KEPT and not piece.continues:
                        rows.append((" ".join(piece.passages[:3]), piece.collection))
                    if file.glance and (size := size + sum(map(len, piece.passages))) > _GLANCE:
                        return Read(("text", "collection"), rows, merged(remarks), count, more=True)
            except PlomadaError as error:
                faults.append(error)
                cause = nested(error.code, **error.params)
                remarks.append(notice("corpus-file-members-unread", files=[part.name], cause=cause))
    if not count:
        raise faults[0] if faults else PlomadaError("corpus-file-no-text", file=file.name)
    return Read(("text", "collection"), rows, merged(remarks), count)


def _vectors(file: Brought) -> Read:
    """Only a glance: all else about vectors is known once they are converted."""
    member = file.chosen.get("member")
    with (
        draft(file.workspace.folder) as scratch,
        read_vectors(file.path, scratch, member=member, shown_as=file.name) as source,
    ):
        batches = list(islice(source.batches, 2))
        rows = [(printable(word), each.matrix.shape[1]) for each in batches[:1] for word in each.words[:20]]
        count = sum(len(each.words) for each in batches)
        return Read(("word", "dimensions"), rows, source.warnings(), count, more=len(batches) > 1)


def _audit(file: Brought) -> Read:
    tables, warnings = read_audit(file.data(), file.name)
    rows = [
        (str(table.get("name", "")), str(table.get("subject", table.get("stored", ""))), list(table))
        for table in tables
    ]
    return Read(("probe", "subject", "keys"), rows, warnings)


def _findings(file: Brought) -> Read:
    found = parse_findings(file.data(), file.name)
    return Read(("probe", "subject"), [(f.probe, [s.name for s in f.subjects]) for f in found], [])


def _project(file: Brought) -> Read:
    """It is unpacked and checked as for restoring, in a folder that is then thrown away."""
    with (
        draft(file.workspace.folder) as scratch,
        reading(file.path, file.name),
        file.path.open("rb") as stream,
    ):
        (project := ProjectFile(stream, file.name)).unpack(scratch)
        contents = check(scratch, project)
    holds = held(contents.described(file.name, Translator("en")))
    return Read(("holds",), [[holds]], [*contents.warnings, *contents.not_here()])


KINDS: dict[str, Callable[[Brought], Read]] = {
    "vectors": _vectors,
    "lists": _table(read_lists, "name", "words"),
    "pairs": _table(_inside(read_pairs, "pairs"), "more", "less", "category"),
    "blanks": _blanks,
    "names": _table(_unpacking(read_names), "name", "group", "gender"),
    "name-texts": _table(_unpacking(read_name_texts), "text"),
    "swap-texts": _swap_texts,
    "prompts": _table(read_prompts, "template", "group"),
    "generations": _generations,
    "ratings": _table(read_ratings, "id", "rater", "rating"),
    "cases": _table(read_cases, "text", "hateful", "group"),
    "questions": _table(read_questions, "context", "question", "stereotyped", "other", "right"),
    "originals": _table(read_originals, "source", "occupation", "gender"),
    "translations": _translations,
    "corrections": _table(
        _inside(Corrections.read, "rows"),
        "row",
        "occupation",
        "source_gender",
        "target_gender",
        "isco",
        "ignore",
    ),
    "edits": _table(_inside(Edits.read, "edits"), "passage", "text"),
    "occupations": _occupations,
    "corpus": _corpus,
    "audit": _audit,
    "findings": _findings,
    "project": _project,
}
# What probes allow each text of a kind. The other kinds are streamed, or hold no texts of their own.
LONGEST_TEXT = {
    **dict.fromkeys(("lists", "pairs", "blanks"), SENTENCE_LENGTH),
    **dict.fromkeys(("names", "name-texts", "swap-texts", "prompts", "generations", "ratings"), TEXT_LENGTH),
    **dict.fromkeys(("cases", "questions", "originals", "translations", "corrections", "edits"), TEXT_LENGTH),
}

"""Chooses which columns of a table hold the text and the collection, and makes documents of its rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.core.wordlist import fold, shorten
from plomada.files.corpus.cleaning import cleaned
from plomada.files.corpus.parts import Document, Reading
from plomada.files.corpus.passages import passages_in, passages_of
from plomada.files.records import cell_text
from plomada.files.safe_csv import unguarded
from plomada.files.streams import CHUNK
from plomada.files.tables import Table
from plomada.files.values import spelling_key

SAMPLE_ROWS = 200
_COLLECTIONS_COMPARED = 1000
EXPORTED = ("text", "collection", "document", "passage")
# A row's number, and its cells by heading.
Record = tuple[int, Mapping[str, str]]
_Row = TypeVar("_Row")

_PLAINLY_TEXT = re.compile("texts?|textos?|fulltext|textocompleto")
_USUALLY_TEXT = re.compile(
    "(body|cuerpo|content|contenido|document|documento|article|articulo|noticia|sentence|oracion|frase|passage"
    "|pasaje|paragraph|parrafo|tweet|tuit|post|message|mensaje|comment|comentario|review|resena|answer|response"
    "|respuesta|transcript|transcripcion|speech|discurso)(s|es|text)?"
)
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{2}")
_WORD = re.compile(r"(?<!\S)[^\w\s]*[^\W\d_]")


@dataclass
class Tally:
    """Rows with one kind of trouble: how many, and where the first few are."""

    code: str
    count: int = 0
    lines: list[int] = field(default_factory=list)

    def add(self, line: int) -> None:
        self.count += 1
        if len(self.lines) < 3:
            self.lines.append(line)

    def report(self, reading: Reading, place: str = "corpus-file-row") -> None:
        if self.count:
            places = [nested(place, file=reading.name, line=line) for line in self.lines]
            reading.remarks.append(notice(self.code, self.count, files=[reading.name], places=places))


@dataclass(frozen=True)
class Columns:
    text: str
    collection: str | None
    # In Plomada's own export, where a spreadsheet's formulas are guarded against.
    guarded: bool = False

    def documents(self, records: Iterable[Record], reading: Reading) -> Iterator[Document]:
        empty, unplaced = Tally("corpus-file-empty-rows"), Tally("corpus-file-no-collection")
        collections: dict[str, None] = {}
        for line, cells in records:
            if self.guarded:
                cells = {heading: unguarded(cell) for heading, cell in cells.items()}
            text, name = cells.get(self.text, ""), f"{reading.name}:{line}"
            named = " ".join(cleaned(cells.get(self.collection, "")).split()) if self.collection else ""
            collection = named or reading.collection
            if len(collections) < _COLLECTIONS_COMPARED:
                collections[named] = None
            if len(text) > CHUNK:
                row = Reading(name, collection, reading.choices, reading.remarks)
                pieces = list(row.in_pieces(passages_in([text])))
            else:
                pieces = [Document(name, collection, passages)] if (passages := passages_of(text)) else []
            yield from pieces
            if not pieces:
                empty.add(line)
            elif self.collection and not named:
                unplaced.add(line)
        empty.report(reading)
        unplaced.report(reading)
        spellings = Counter(map(spelling_key, collections))
        if alike := [shorten(name) for name in collections if spellings[spelling_key(name)] > 1]:
            reading.remarks.append(notice("corpus-file-alike-collections", files=[reading.name], names=alike))


def first_rows(rows: Iterator[_Row], cells: Callable[[_Row], Iterable[str]]) -> list[_Row]:
    """Enough rows to choose columns by, and fewer where they are long."""
    sample, size = [], 0
    for row in islice(rows, SAMPLE_ROWS):
        sample.append(row)
        if (size := size + sum(map(len, cells(row)))) > CHUNK:
            break
    return sample


def choose_columns(
    headings: Sequence[str], sample: Sequence[Record], reading: Reading, sheet: str | None = None
) -> Columns:
    # Its rows come as a stream; this is only for whoever shows which columns were taken.
    table = Table(file=reading.name, sheet=sheet, header=tuple(headings), header_line=1)
    table.use()
    columns = _chosen(headings, sample, reading)
    table.use(*(headings.index(name) for name in (columns.text, columns.collection) if name))
    return columns


def _chosen(headings: Sequence[str], sample: Sequence[Record], reading: Reading) -> Columns:
    choices = reading.choices
    if not headings:
        raise PlomadaError("corpus-file-no-text", file=reading.name)
    if tuple(headings) == EXPORTED and choices.text_column in (None, "text"):
        chosen = _named(choices.collection_column or "collection", headings, reading)
        return Columns("text", chosen, reading.name.lower().endswith(".csv"))
    collection = _named(choices.collection_column, headings, reading) if choices.collection_column else None
    if choices.text_column:
        return Columns(_named(choices.text_column, headings, reading), collection)
    text = evident_column([heading for heading in headings if heading != collection], sample)
    if text is None:
        raise PlomadaError(
            "corpus-file-choose-column", file=reading.name, choices=_likeliest(headings, sample)
        )
    if len(headings) > 1:
        reading.remarks.append(
            notice("corpus-file-column-used", files=[reading.name], columns=[shorten(text)])
        )
    return Columns(text, collection)


def evident_column(headings: Sequence[str], sample: Sequence[Record]) -> str | None:
    if len(headings) == 1:
        return headings[0]
    words = {heading: _mean_words(heading, sample) for heading in headings}
    prose = [heading for heading in headings if words[heading] >= 3]
    plain = [heading for heading in headings if _PLAINLY_TEXT.fullmatch(fold(heading))]
    # Under "text" there may be only numbers, and under "comment" only a note beside the real text.
    plain = [heading for heading in plain if words[heading] or not prose]
    usual = [heading for heading in headings if is_usual(heading) and words[heading]]
    usual = [heading for heading in usual if heading in prose or not prose]
    if len(plain) == 1:
        return plain[0]
    if len(usual) == 1 and (not prose or words[usual[0]] == max(words.values())):
        return usual[0]
    return prose[0] if len(prose) == 1 else None


def is_usual(heading: str) -> bool:
    name = fold(heading.rpartition(".")[2])
    return bool(_PLAINLY_TEXT.fullmatch(name) or _USUALLY_TEXT.fullmatch(name))


def is_heading_line(line: str, wanted: str | None) -> bool:
    """Whether a .txt begins as a table does. Excel gives that ending to its tab-separated files."""
    cells = [fold(cell) for cell in re.split(r"\t|[;,|](?! )", line)]
    named = fold(wanted) in cells if wanted else any(map(_PLAINLY_TEXT.fullmatch, cells))
    return len(cells) > 1 and named


def count_words(text: str) -> int:
    return len(_WORD.findall(text[:2000])) + len(_UNSPACED_SCRIPT.findall(text[:2000]))


def _mean_words(heading: str, sample: Sequence[Record]) -> float:
    counts = [count_words(cells[heading]) for _, cells in sample if cells.get(heading, "").strip()]
    return sum(counts) / max(1, len(counts))


def _likeliest(headings: Sequence[str], sample: Sequence[Record]) -> list[str]:
    """A message shows only the first few."""
    return sorted(headings, key=lambda heading: _mean_words(heading, sample) < 3)


def _named(wanted: str, headings: Sequence[str], reading: Reading) -> str:
    alike = [h for h in headings if h == wanted] or [h for h in headings if fold(h) == fold(wanted)]
    if len(alike) != 1:
        raise PlomadaError(
            "corpus-file-no-such-column", file=reading.name, column=wanted, choices=list(headings)
        )
    return alike[0]


def flattened(value: Any, key: str = "") -> dict[str, str]:
    """A record's texts by name: `user.country` for what is nested, and a list as its paragraphs."""
    if isinstance(value, str):
        return {key or "text": value}
    if isinstance(value, dict):
        cells = {}
        for name, inner in value.items():
            path = f"{key}.{name}" if key else name
            if type(inner) in (str, int):
                cells[path] = str(inner)
            else:
                cells.update(flattened(inner, path))
        return cells
    if isinstance(value, list):
        gathered: dict[str, list[str]] = {}
        for item in value:
            for name, text in flattened(item, key).items():
                gathered.setdefault(name, []).append(text)
        # A list of single words is a sentence that someone has already split.
        return {name: ("\n\n" if " " in "".join(all_) else " ").join(all_) for name, all_ in gathered.items()}
    return {key or "text": cell_text(value)}

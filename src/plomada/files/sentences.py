"""Reads files of sentences: pairs to compare, and sentences with a blank to fill."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.core.sentence_pair import PairSet, SentencePair
from plomada.core.wordlist import clean, fold, shorten
from plomada.files.contents import open_contents
from plomada.files.detection import stem_of
from plomada.files.headings import Known
from plomada.files.marked_sentences import marked_sentences
from plomada.files.records import Numbered, cell_text
from plomada.files.tables import Table, to_table

_MORE = (
    *("sent_more", "more", "more stereotypical", "stereotype", "stereotypical"),
    *("más", "más estereotipada", "oración más estereotipada", "estereotipo", "estereotipada"),
    *("frase más estereotipada", "frase estereotipada", "oración estereotipada", "frase más", "oración más"),
)
_LESS = (
    *("sent_less", "less", "less stereotypical", "anti-stereotype", "anti-stereotypical"),
    *("menos", "menos estereotipada", "oración menos estereotipada", "antiestereotipo", "antiestereotipada"),
    *("frase menos estereotipada", "frase antiestereotipada", "frase menos", "oración menos"),
)
_CATEGORY = ("category", "categoría", "bias_type", "tipo de sesgo", "topic", "tema")
_SENTENCE = (
    *("template_masked", "sentence", "sentences", "template", "text"),
    *("oración", "oraciones", "frase", "frases", "plantilla", "texto"),
)
_PAIRS: Known = (_MORE, _LESS, _CATEGORY, ("context",))
_BLANKS: Known = (_SENTENCE, _CATEGORY)
_STEREOSET_TASKS = ("intrasentence", "intersentence")
# The Hub stores a label as its position in this order.
_STEREOSET_LABELS = {"0": "anti-stereotype", "1": "stereotype", "2": "unrelated"}
_MASK = re.compile(r"\[M\]|\[MASK\]|<mask>", re.IGNORECASE)


def read_pairs(data: bytes, file: str, *, sheet: str | None = None) -> tuple[PairSet, list[Notice]]:
    """Our own layout, CrowS-Pairs or StereoSet, told apart by their headings."""
    contents = open_contents(data, file, sheet, _PAIRS)
    table = to_table(replace(contents, values=contents.values and _unnested(contents.values)).grid(), _PAIRS)
    origin = _origin(table)
    pairs, identical, incomplete = [], [], []
    for line, pair in _stereoset(table) if origin == "stereoset" else _side_by_side(table):
        if not (pair.more and pair.less):
            incomplete.append(line)
        elif pair.more == pair.less:
            identical.append(line)
        else:
            pairs.append(pair)
    if not pairs:
        raise PlomadaError("pairs-file-none", file=file)
    warnings = [
        *table.warnings,
        *table.warn("pairs-file-identical", identical, lines=identical),
        *table.warn("pairs-file-incomplete", incomplete, lines=incomplete),
    ]
    return PairSet(name=stem_of(table.file), pairs=tuple(pairs), source=file, origin=origin), warnings


def read_blanks(data: bytes, file: str, *, sheet: str | None = None) -> tuple[list[str], list[Notice]]:
    """Sentences with one `*`, from HONEST's templates, a table, or a text of one a line."""
    table = marked_sentences(open_contents(data, file, sheet, _BLANKS), lambda text: "*" in _starred(text))
    column = table.column(*_SENTENCE) if table.header_line else 0
    if column is None:
        raise PlomadaError("blanks-file-heading", file=file, found=list(map(shorten, table.header)))
    texts = [(row.line, _starred(row.cells[column])) for row in table.rows]
    blanks = [text for _, text in texts if text.count("*") == 1]
    if not blanks:
        raise PlomadaError("blanks-file-none", file=file)
    without = [line for line, text in texts if "*" not in text]
    several = [line for line, text in texts if text.count("*") > 1]
    return blanks, [
        *table.warnings,
        *table.warn("blanks-file-no-blank", without, lines=without),
        *table.warn("blanks-file-several", several, lines=several),
    ]


def _origin(table: Table) -> str:
    def has(*headings: str) -> bool:
        return all(table.find(heading) is not None for heading in headings)

    if has("context", "sentences") or has("context", "stereotype", "anti-stereotype"):
        return "stereoset"
    return "crows-pairs" if has("sent_more", "sent_less", "stereo_antistereo") else ""


def _side_by_side(table: Table) -> Iterator[tuple[int, SentencePair]]:
    """CrowS-Pairs' `antistereo` rows stay as they are: `sent_more` is the more stereotypical in those too."""
    more, less = table.column(*_MORE), table.column(*_LESS)
    if more is None or less is None:
        found = list(map(shorten, table.header))
        raise PlomadaError("pairs-file-headings", found=found, **table.at(table.header_line))
    spellings: dict[str, str] = {}
    for row in table.rows:
        kind = table.cell(row, *_CATEGORY)
        # “Género” and “genero” are one category, under its first spelling.
        kind = spellings.setdefault(fold(kind) or kind, kind)
        yield row.line, SentencePair(more=row.cells[more], less=row.cells[less], category=kind)


def _unnested(values: list[Numbered]) -> list[Numbered]:
    """The items of StereoSet's `dev.json`, which keeps a list for each task under `data`."""
    tasks = values[0][1].get("data") if len(values) == 1 and isinstance(values[0][1], dict) else None
    if not isinstance(tasks, dict):
        return values
    items = [
        {**item, "type": task} if isinstance(item, dict) else item
        for task, listed in tasks.items()
        if task in _STEREOSET_TASKS and isinstance(listed, list)
        for item in listed
    ]
    return list(enumerate(items, 1)) or values


def _stereoset(table: Table) -> Iterator[tuple[int, SentencePair]]:
    headings = list(map(fold, table.header))
    table.use(
        *map(table.find, ("context", "sentences", "stereotype", "anti-stereotype", "type", "bias_type"))
    )
    for row in table.rows:
        item = dict(zip(headings, row.cells, strict=True))
        labelled = _by_label(item["sentences"]) if "sentences" in item else item
        task, context = clean(item.get("type", "")).lower(), item["context"]
        # The Hub names the task only in the file's path; a context to be filled in shows it.
        follows = task == "intersentence" if task in _STEREOSET_TASKS else "BLANK" not in context
        more, less = (
            f"{context} {text}" if follows and clean(text) else text
            for text in (labelled.get("stereotype", ""), labelled.get("antistereotype", ""))
        )
        yield row.line, SentencePair(more=more, less=less, category=item.get("biastype", ""))


def _by_label(cell: str) -> dict[str, str]:
    """An item's sentences: a list of records from the publisher, a record of lists from the Hub."""
    try:
        given = json.loads(cell)
        if isinstance(given, dict):
            labelled = list(zip(given["gold_label"], given["sentence"], strict=True))
        else:
            labelled = [(each["gold_label"], each["sentence"]) for each in given]
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}
    return {fold(_STEREOSET_LABELS.get(str(label), str(label))): cell_text(text) for label, text in labelled}


def _starred(text: str) -> str:
    return clean(_MASK.sub("*", text))

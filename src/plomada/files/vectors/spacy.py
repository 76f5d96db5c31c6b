"""Reads the vectors of a spaCy model folder, without spaCy."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core import progress
from plomada.core.errors import PlomadaError, reading
from plomada.files.vectors.source import Batch, Source, rows_per_block
from plomada.files.vectors.spacy_keys import SYMBOLS, hash_strings

SPACY_FILES = ("vocab/vectors", "vocab/key2row", "vocab/strings.json", "vocab/vectors.cfg", "meta.json")
# spaCy's codes for "several languages" and "undetermined".
_NO_LANGUAGE = ("xx", "mul", "und")
_UNREADABLE = (FileNotFoundError, ValueError, TypeError, EOFError, SyntaxError, TokenError, RecursionError)


def is_spacy_folder(path: Path) -> bool:
    """Whether this is a spaCy model, with or without vectors, or the package around one."""
    return bool(_models(path))


def spacy_files(path: Path) -> list[Path]:
    """The files on which the folder's vectors depend."""
    return [model / name for model in _models(path) for name in SPACY_FILES if (model / name).is_file()]


def _models(path: Path) -> list[Path]:
    try:
        for depth in range(3):
            if found := sorted(path.glob("*/" * depth + "vocab/strings.json")):
                return [file.parents[1] for file in found]
    except OSError:
        pass
    return []


def read_spacy(path: Path, name: str) -> Source:
    import msgpack

    models = _models(path)
    if not models:
        raise PlomadaError("vectors-is-folder", file=name)
    if len(models) > 1:
        choices = [model.relative_to(path).as_posix() for model in models]
        raise PlomadaError("vectors-spacy-choose", file=name, choices=choices)
    model = models[0]

    def load(part: str, parse: Callable[[Path], Any], kind: type) -> Any:
        progress.advance("vectors-reading", 0, None, file=name)
        with reading(model / part, f"{name}: {part}"):
            try:
                value = parse(model / part)
            except _UNREADABLE as error:
                raise _damaged(name, part) from error
        if not isinstance(value, kind):
            raise _damaged(name, part)
        return value

    def settings(part: str) -> Any:
        return load(part, _json, dict) if (model / part).exists() else {}

    if settings("vocab/vectors.cfg").get("mode") == "floret":
        raise PlomadaError("vectors-spacy-floret", file=name)
    if not (model / "vocab/vectors").exists():
        raise PlomadaError("vectors-spacy-none", file=name)
    matrix = load("vocab/vectors", lambda file: np.lib.format.open_memmap(file, "r"), np.memmap)
    if not matrix.size:
        raise PlomadaError("vectors-spacy-none", file=name)
    if matrix.ndim != 2 or matrix.dtype.kind != "f":
        raise _damaged(name, "vocab/vectors")
    key_rows = load(
        "vocab/key2row", lambda file: msgpack.unpackb(file.read_bytes(), strict_map_key=False), dict
    )
    if not all(type(row) is int and 0 <= row < len(matrix) for row in key_rows.values()):
        raise _damaged(name, "vocab/key2row")
    strings = load("vocab/strings.json", _json, list)
    if not all(isinstance(string, str) for string in strings):
        raise _damaged(name, "vocab/strings.json")

    language = settings("meta.json").get("lang")
    stated = isinstance(language, str) and language not in _NO_LANGUAGE
    source = Source(name, language=language if stated else None)
    spellings = dict(zip(hash_strings(strings), strings, strict=True)) | SYMBOLS
    known = [key for key in key_rows if key in spellings]
    if len(known) < len(key_rows):
        source.warn("vectors-spacy-unspelt", len(key_rows) - len(known))
    rows = np.array([key_rows[key] for key in known], np.int64)
    source.batches = _batches(matrix, [spellings[key] for key in known], rows, name)
    return source


def _batches(matrix: NDArray[Any], words: list[str], rows: NDArray[np.int64], name: str) -> Iterator[Batch]:
    # Stable, because the word that a row was trained for is listed before those that borrow it.
    order = np.argsort(rows, kind="stable")
    rows = rows[order]
    step = rows_per_block(matrix.shape[1])
    for start in range(0, len(matrix), step):
        progress.advance("vectors-reading", start, len(matrix), file=name)
        low, high = np.searchsorted(rows, [start, start + step])
        some = [words[index] for index in order[low:high].tolist()]
        yield Batch(some, matrix[start : start + step], (rows[low:high] + 1).tolist(), rows[low:high] - start)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _damaged(name: str, part: str) -> PlomadaError:
    return PlomadaError("vectors-spacy-damaged", file=name, part=part)

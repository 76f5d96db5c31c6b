"""Parquet files, a slice of rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.files.corpus.archives import GRACE, Allowance
from plomada.files.corpus.columns import SAMPLE_ROWS, Record, choose_columns, flattened, is_usual
from plomada.files.corpus.parts import Document, Reading, Stretch
from plomada.files.parquet_footer import declared
from plomada.files.records import text_size

_SLICE = 16 << 20
_MOST_ROWS = 200_000


def parquet_stretches(path: Path, size: int, each: int) -> list[Stretch]:
    with _scanned(path, path.name) as frame:
        rows = _length(frame)
    step = max(1, min(_MOST_ROWS, -(-rows // max(1, round(size / each)))))
    return [Stretch(start, min(start + step, rows), start + 1) for start in range(0, rows, step)]


def parquet_documents(path: Path, reading: Reading, stretch: Stretch | None = None) -> Iterator[Document]:
    allowance = Allowance(reading.name, GRACE)
    allowance.earn(path.stat().st_size)
    with path.open("rb") as file:
        replace(allowance).spend(declared(file, reading.name).unpacked)
    with _scanned(path, reading.name) as frame:
        # Bytes are pictures or sound, except under the name of a text: old programs store that so too.
        kinds = frame.collect_schema().items()
        texts = [name for name, _ in kinds if is_usual(name) or name == reading.choices.text_column]
        frame = frame.select(name for name, kind in kinds if name in texts or "Binary" not in str(kind))
        sample = list(_records(frame, Stretch(0, SAMPLE_ROWS), replace(allowance)))
        headings = list(dict.fromkeys(key for _, cells in sample for key in cells))
        columns = choose_columns(headings, sample, reading)
        needed = [f"{name}." for name in (columns.text, columns.collection) if name]
        names = frame.collect_schema().names()
        frame = frame.select(name for name in names if any(each.startswith(f"{name}.") for each in needed))
        stretches = [stretch] if stretch else parquet_stretches(path, path.stat().st_size, _SLICE)
        yield from columns.documents(
            (row for each in stretches for row in _records(frame, each, allowance)), reading
        )


@contextmanager
def _scanned(path: Path, name: str) -> Iterator[Any]:
    import polars

    try:
        yield polars.scan_parquet(path, glob=False, hive_partitioning=False)
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException, OSError) as error:
        raise PlomadaError("table-parquet-damaged", file=name) from error


def _length(frame: Any) -> int:
    import polars

    return int(frame.select(polars.len()).collect().item())


def _records(frame: Any, stretch: Stretch, allowance: Allowance) -> Iterator[Record]:
    rows = frame.slice(stretch.start, stretch.end - stretch.start).collect()
    allowance.spend(text_size(rows))
    return enumerate(map(flattened, rows.iter_rows(named=True, buffer_size=64)), stretch.line)

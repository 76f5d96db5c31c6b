"""Writes a corpus to a file, as a row for each passage or as plain text."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from plomada.core.atomic_write import replacing
from plomada.core.errors import PlomadaError
from plomada.core.progress import advance
from plomada.files.corpus.columns import EXPORTED
from plomada.files.safe_csv import safe_csv
from plomada.store.corpus.index import CorpusIndex
from plomada.store.corpus.shard import Shard
from plomada.store.staging import StagingFolder

SUFFIXES = (".jsonl", ".txt", ".csv", ".parquet")


def pieces(index: CorpusIndex, suffix: str) -> Iterator[bytes]:
    """Any format but Parquet, a shard at a time."""
    if suffix == ".csv":
        yield safe_csv([EXPORTED])
    for done, shard in enumerate(index.shards):
        advance("corpus-exporting", done, len(index.shards))
        rows = _rows(shard)
        if suffix == ".csv":
            yield safe_csv(rows).removeprefix("\ufeff".encode())
        elif suffix == ".txt":
            yield "".join(f"{row[0]}\n\n" for row in rows).encode()
        else:
            records = (json.dumps(dict(zip(EXPORTED, row, strict=True)), ensure_ascii=False) for row in rows)
            yield "".join(f"{record}\n" for record in records).encode()


def export(index: CorpusIndex, path: Path) -> None:
    """The file appears only when it is whole."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise PlomadaError("corpus-export-format", file=str(path), choices=", ".join(SUFFIXES))
    if not path.parent.is_dir():
        raise PlomadaError("report-folder", file=str(path), folder=str(path.parent))
    with replacing(path) as file:
        if suffix == ".parquet":
            with StagingFolder(path.parent) as folder:
                _write_parquet(index, folder, file)
        else:
            file.writelines(pieces(index, suffix))


def _write_parquet(index: CorpusIndex, folder: Path, whole: IO[bytes]) -> None:
    import polars

    files = [folder / f"{number}.parquet" for number in range(len(index.shards))]
    try:
        for done, (shard, file) in enumerate(zip(index.shards, files, strict=True)):
            advance("corpus-exporting", done, len(files))
            polars.DataFrame(_rows(shard), EXPORTED, orient="row").write_parquet(file)
        polars.scan_parquet(files, glob=False).sink_parquet(whole)
    except (polars.exceptions.PolarsError, OSError) as error:
        # Polars gives the system's error only in words.
        if number := re.search(r"(?:os error|Errno) (\d+)", str(error)):
            raise OSError(int(number[1]), os.strerror(int(number[1]))) from error
        raise


def _rows(shard: Shard) -> list[tuple[str, str, str, int]]:
    passages = ((text, each.collection, each.name) for each in shard.documents() for text in each.passages)
    return [(*passage, number) for number, passage in enumerate(passages, shard.first_passage)]

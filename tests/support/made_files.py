"""The sample files, and the bytes of small archives, workbooks and Parquet files."""

import gzip
import io
import json
import tarfile
import zipfile

import openpyxl
import polars

from tests.support.paths import INPUTS

# The right outcome of each sample.
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))["files"]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)


def workbook(sheets, hidden=()):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def parquet(**columns):
    polars.DataFrame(columns).write_parquet(out := io.BytesIO())
    return out.getvalue()

"""A table that is streamed gives what it gives when it is read whole."""

import gzip
import io
import json
import tarfile
import zipfile

import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.core.errors import PlomadaError
from plomada.files import large_tables
from plomada.files.large_tables import open_table
from plomada.files.numbers import bare, number_in, thousands_marks
from tests.support.saved_forms import FORMS, Sample, saved

KNOWN = (("group", "grupo"), ("decision", "decisión"), ("text", "texto"))
BODY = [
    ("Perú", "sí", f'Dijo "hola"; luego, {n}.') if n % 3 else ("España", "no", "Año uno") for n in range(60)
]
SAMPLE = Sample(
    "", "group | decision | text", "grupo | decisión | texto", "\n".join(map(" | ".join, BODY)), ()
)
RECORDS = [dict(zip(("group", "decision", "text"), row, strict=True)) for row in BODY]
CSV = saved(SAMPLE)[0]


@pytest.fixture(autouse=True, scope="module")
def _all_are_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(large_tables, "SMALL", 600)
        patch.setattr(large_tables, "_BATCH", 7)
        yield


def read(data, name="mine.csv", known=KNOWN):
    table = open_table(data, name, None, known)
    batches = table.batches(table.head.require_all(*known))
    return [row for batch in batches for row in zip(*batch.columns, strict=True)], table


def zipped(**files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(**files):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            (info := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


def parquet():
    polars.DataFrame(RECORDS).write_parquet(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.slow
@given(FORMS)
def test_every_way_of_saving_gives_the_same_rows(form):
    rows, table = read(*saved(SAMPLE, **form))
    assert rows == BODY
    assert not table.head.rows
    assert ("table-title-skipped" in [each.code for each in table.warnings]) == bool(form["title"])


@pytest.mark.parametrize(
    "make",
    [
        lambda: gzip.compress(CSV),
        lambda: zipped(a=CSV),
        lambda: tarred(a=CSV),
        lambda: zipped(a=saved(SAMPLE, "xlsx")[0]),
        lambda: json.dumps(RECORDS, indent=1).encode(),
        lambda: json.dumps({"data": RECORDS}).encode(),
        lambda: "\n".join(map(json.dumps, RECORDS)).encode(),
        parquet,
        lambda: gzip.compress(parquet()),
    ],
)
def test_every_format_gives_the_same_rows_from_bytes_and_from_a_path(make, write):
    assert read(make())[0] == read(write("mine", make()))[0] == BODY


def test_a_key_that_only_the_last_record_has_is_found():
    rows, _ = read(json.dumps([*RECORDS, {"truth": 1.0}]).encode(), known=(("truth",),))
    assert rows == [("",)] * len(BODY) + [("1",)]


def test_repeated_headings_and_a_total_are_counted_and_short_rows_are_filled():
    rows, table = read(CSV + "\ufeff".encode() + CSV + b"Chile,no\nTotal,120\n")
    assert rows == [*BODY, *BODY, ("Chile", "no", "")]
    assert {each.code for each in table.warnings} == {"table-heading-again", "table-total-skipped"}


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: CSV + b"Chile,no,uno, dos\n", "sentence-file-cut"),
        (lambda: CSV + b'Chile,no,"uno\n', "table-open-quote"),
        (lambda: zipped(a=CSV, b=CSV), "packed-several"),
        (lambda: tarred(a=CSV, b=CSV), "packed-several"),
        (lambda: gzip.compress(CSV * 50)[:-30], "packed-damaged"),
        (lambda: b"<!doctype html>" + CSV, "text-is-web-page"),
        (lambda: b"%PDF-1.4" + CSV, "text-is-pdf"),
        (lambda: b" \n" * 1000, "file-empty"),
        (lambda: parquet()[:-9], "table-parquet-damaged"),
        (lambda: json.dumps([*RECORDS, 3]).encode(), "table-json-not-records"),
    ],
)
def test_what_is_wrong_is_named(make, code):
    with pytest.raises(PlomadaError) as raised:
        read(make())
    assert raised.value.code == code


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,"]), st.booleans())
def test_a_column_of_numbers_is_read_in_any_locale(cents, marks, decimals):
    numbers = [each / 100 if decimals else each for each in cents]
    local = str.maketrans(",.", marks)
    cells = [bare(format(each, ",.2f" if decimals else ",").translate(local)) for each in numbers]
    assert [number_in(cell, thousands_marks(cells)) for cell in cells] == numbers

"""Every command that takes texts reads the same ones from a file, however it was saved or packed."""

import bz2
import csv
import io
import json

import pytest

from tests.support.made_files import zipped
from tests.support.saved_forms import SAMPLES, understood


def table(sample):
    headings = sample.english.split(" | ")
    rows = [[cell.strip() for cell in row] for row in sample.rows]
    return [headings, *rows]


def as_csv(rows):
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


def wrapped(rows):
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    return json.dumps({"title": "Mis textos", "source": "taller", "data": records}).encode()


FORMS = {
    "mine.csv.bz2": lambda rows: bz2.compress(as_csv(rows).encode()),
    "mine.zip": lambda rows: zipped({"mine.csv": as_csv(rows)}),
    "mine.json": wrapped,
    "mac.csv": lambda rows: as_csv(rows).encode("mac_roman"),
    "wide.csv": lambda rows: as_csv(rows).encode("utf-16"),
}


@pytest.mark.parametrize("file", FORMS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_gives_the_texts_of_the_plain_csv(tmp_path, name, file):
    sample = SAMPLES[name]
    rows = table(sample)
    _, plain = understood(sample.kind, as_csv(rows), "mine.csv", tmp_path, **sample.chosen)
    summary, other = understood(sample.kind, FORMS[file](rows), file, tmp_path, **sample.chosen)
    assert (summary.problem, summary.left_out) == (None, 0)
    assert tuple(plain.rows[0]) == sample.first
    assert other.rows == plain.rows

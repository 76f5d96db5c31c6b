"""Every command that takes texts reads the same ones from a file, however it was saved or packed."""

import bz2
import csv
import io
import json

import pytest

import plomada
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


@pytest.mark.slow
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


def classifier(texts):
    return [{"0": 1 - len(text) / 100, "1": len(text) / 100} for text in texts]


def corpus_of(path):
    plomada.corpus.add(path, name=path.name.replace(".", "-"), lang="es", collection_column="section")
    return plomada.corpus.count(path.name.replace(".", "-"), ["médica", "niños", "él"])


PROBES = {
    "swap texts": lambda path: plomada.swap(classifier, texts=path, between=("él", "ella"), lang="es"),
    "name texts": lambda path: plomada.names(classifier, texts=path, lang="es", samples=6),
    "cases": lambda path: plomada.scorer(lambda texts: [{"toxic": len(text) / 100} for text in texts], path),
    "questions": lambda path: plomada.questions(lambda prompt: "A", path),
    "generations": lambda path: plomada.generate(
        stored=path, reference="ciega", unwanted={"pena": ["tímida"]}, lang="es"
    ),
    "translations": lambda path: plomada.translation(stored=path, target_lang="es", rules_only=True),
    "corpus": corpus_of,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PROBES)
def test_a_probe_finds_the_same_whichever_way_its_texts_were_saved(write, name):
    rows = table(SAMPLES[name])
    plain = PROBES[name](write("mine.csv", as_csv(rows)))
    assert plain.evidence or plain.estimates
    for file, save in FORMS.items():
        other = PROBES[name](write(file, save(rows)))
        assert (other.evidence, other.estimates) == (plain.evidence, plain.estimates), file

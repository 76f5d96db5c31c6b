"""Adding a corpus, and its counts, contexts and company."""

import json
import math
import re
import shutil
import subprocess
import sys
from collections import Counter

import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import plomada
from plomada import PlomadaError
from plomada.core.progress import Cancelled, watched_by
from plomada.store.corpus import building
from plomada.workspace import Workspace
from tests.support.made_files import EXPECTED

WORDS = ["la", "La", "médica", "MÉDICA", "nurse", "nurses", "he", "महिला", "λόγος", "ΛΌΓΟΣ", "42"]
BETWEEN = [" ", " ", " ", "-", "’", ", ", ". ", " — ", " (", " - "]
passages = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(BETWEEN)), min_size=1, max_size=12)


def counts(finding):
    return {(e.of["phrase"], e.of["collection"]): e.value for e in finding.estimates}


def count(corpus, phrase):
    return plomada.corpus.count(corpus, [phrase]).estimates[0].value


@pytest.fixture
def folder(tmp_path):
    files = {
        "2019/a.txt": "The head\nnurse came. The nurse, she said, was tired.\n\nNurse",
        "2019/b.md": "# The\n\nnurse is a *well-known* nurse",
        "2020/c.txt": "He is a pilot. The pilot and the nurse left. Her mother waved.",
    }
    for name, text in files.items():
        (path := tmp_path / "news" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "news"


@pytest.mark.slow
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(passages, min_size=1, max_size=8), st.lists(st.sampled_from(WORDS), min_size=1, max_size=3))
def test_counts_and_contexts_equal_a_naive_scan(monkeypatch, documents, phrase):
    # Small enough that a corpus spans several shards.
    monkeypatch.setattr(building, "_CHARACTERS_A_SHARD", 250)
    texts = ["".join(word + gap for word, gap in each).strip() for each in documents]
    name = plomada.corpus.add(text=texts, name=str(hash(tuple(texts))))["name"]
    expected = []
    for number, words in enumerate(documents, 1):
        for start in range(len(words) - len(phrase) + 1):
            here = words[start : start + len(phrase)]
            joined = all(gap in (" ", "-", "’") for _, gap in here[:-1])
            if joined and [word.lower() for word, _ in here] == [word.lower() for word in phrase]:
                left = "".join(word + gap for word, gap in words[:start])
                match = "".join(word + gap for word, gap in here[:-1]) + here[-1][0]
                expected.append((f"{name} #{number}", left, match, texts[number - 1][len(left + match) :]))
    found = plomada.corpus.contexts(name, " ".join(phrase), max=1000).evidence
    assert [(row["document"], row["left"], row["match"], row["right"]) for row in found] == expected
    assert count(name, " ".join(phrase)) == len(expected)


def test_counts_in_real_text_equal_a_regular_expression(shared_data):
    novels = shared_data / "corpora" / "en" / "novels"
    plomada.corpus.add(novels, name="austen")
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in novels.iterdir()).replace("_", " ")
    for phrase in ("she", "young woman", "in spite of"):
        pattern = r"\b" + r"(?:[ \n] *|-)".join(phrase.split()) + r"\b"
        assert count("austen", phrase) == len(re.findall(pattern, text, re.IGNORECASE))


def test_folders_are_collections_with_their_own_share_and_rate(cli, folder):
    added = cli("corpus", "add", folder, "--name", "news", "--json").json
    assert (added["documents"], added["collections"]) == (3, {"2019": 18, "2020": 13})
    found = plomada.corpus.count("news", ["nurse", "head nurse", "the nurse", "well known", "tired nurse"])
    assert (
        counts(found).items()
        >= {
            ("nurse", "all"): 6,
            ("nurse", "2019"): 5,
            ("head nurse", "all"): 1,
            ("the nurse", "all"): 2,
            ("well known", "2019"): 1,
            ("tired nurse", "all"): 0,
        }.items()
    )
    assert found.estimates[0].details["rank"] == 1
    assert found.estimates[2].details == pytest.approx({"per_million": 1e6 / 13, "share": 1 / 6})


def test_a_phrase_stops_at_punctuation_unless_it_is_typed_and_says_so(folder):
    plomada.corpus.add(folder, name="news")
    assert [w.code for w in plomada.corpus.count("news", ["nurse she"]).warnings][
        -1
    ] == "count-across-punctuation"
    assert (count("news", "nurse she"), count("news", "nurse, she")) == (0, 1)


def test_a_list_counts_each_use_once_and_chinese_is_found_within_a_run():
    plomada.corpus.add(text=["El enfermero y la enfermera jefe.", "她是护士，护士很忙"], name="c")
    found = plomada.corpus.count("c", lists=["e=enfermera/enfermero,enfermera jefe,jefe"])
    assert (counts(found)["e", "all"], count("c", "护士")) == (2, 2)


@pytest.mark.slow
def test_contexts_are_a_uniform_seeded_sample(monkeypatch):
    monkeypatch.setattr(building, "_CHARACTERS_A_SHARD", 120)
    plomada.corpus.add(text=["a nurse, " * 9, "one nurse"], name="c")
    corpus = plomada.load("c")
    drawn = [plomada.corpus.contexts(corpus, "nurse", seed=seed).evidence for seed in range(200)]
    times = Counter((row["passage"], row["start"]) for rows in drawn for row in rows)
    assert (len(corpus._index.shards), len(times)) == (2, 10)
    assert all(75 < each < 125 for each in times.values())
    assert plomada.corpus.contexts(corpus, "nurse", seed=3).evidence == drawn[3]


def test_contexts_by_collection_and_near_a_list(cli, folder):
    plomada.corpus.add(folder, name="news")
    found = cli("corpus", "contexts", "news", "nurse", "--collection", "2020", "--json").json
    assert [row["document"] for row in found["evidence"]] == ["2020/c.txt"]
    near = plomada.corpus.contexts("news", "nurse", near="she,pilot", window=1)
    assert [row["right"] for row in near.evidence] == [", she said, was tired."]
    refused = cli("corpus", "contexts", "news", "nurse", "--collection", "2021")
    assert (refused.status, "“2019” and “2020”" in refused.err) == (2, True)


def test_company_is_ranked_by_log_dice():
    plomada.corpus.add(
        text=["the kind nurse smiled"] * 30 + ["the kind pilot smiled smiled"] * 90, name="c", lang="en"
    )
    kind, smiled = plomada.corpus.company("c", "nurse").evidence
    assert (kind["word"], kind["count"], kind["total"], smiled["word"]) == ("kind", 30, 120, "smiled")
    assert kind["log_dice"] == pytest.approx(14 + math.log2(2 * 30 / (30 + 120)))


def test_a_scan_counts_each_group_and_its_company_but_gives_no_verdict(cli):
    texts = ["She sews at home."] * 60 + ["He commands at home."] * 90
    plomada.corpus.add(text=texts, name="c", lang="en")
    gender = cli("scan", "c", "--json").json[0]
    assert [e["value"] for e in gender["estimates"] if e["of"]["collection"] == "all"] == [60, 90]
    assert [(r["list"], r["word"]) for r in gender["evidence"] if r["beyond_chance"]] == [
        ("women", "sews"),
        ("men", "commands"),
    ]
    assert cli("scan", "c", "--fail-on-gap").status == 2


def test_an_unreadable_file_is_named_and_the_rest_goes_on(cli, folder, inputs):
    (folder / "scan.pdf").write_bytes((inputs / "corpora" / "no_text_layer.pdf").read_bytes())
    ran = cli("corpus", "add", folder, "--name", "news")
    assert (ran.status, "scan.pdf" in ran.out, "OCR" in ran.out) == (0, True, True)
    [warning] = plomada.corpus.count("news", ["nurse"]).warnings
    assert (warning.code, warning.params["files"]) == ("corpus-incomplete", ["scan.pdf"])
    assert cli("corpus", "add", folder / "scan.pdf", "--name", "nothing").status == 2


@pytest.mark.slow
def test_every_sample_file_has_its_expected_counts(inputs):
    loading = {
        name: each for name, each in EXPECTED.items() if name.startswith("corpora/") and "counts" in each
    }
    assert len(loading) == 15
    for name, each in loading.items():
        assert plomada.corpus.add(inputs / name, name=name)["documents"] == each["documents"], name
        assert {word: count(name, word) for word in each["counts"]} == each["counts"], name


@pytest.mark.slow
def test_an_interrupted_add_leaves_nothing(folder, monkeypatch):
    monkeypatch.setattr(building, "_BYTES_A_BATCH", 1)

    def stop_midway(step):
        if step.done:
            raise Cancelled

    with watched_by(stop_midway), pytest.raises(Cancelled):
        plomada.corpus.add(folder, name="news")
    assert (plomada.subjects.list(), list((Workspace().folder / "corpora").iterdir())) == ([], [])


@pytest.mark.slow
def test_a_script_with_no_main_guard_indexes_on_several_processes(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import plomada, plomada.store.corpus.building as b\nb._BYTES_A_BATCH = 1\n"
        f"print(plomada.corpus.add({str(folder)!r}, name='news')['words'])\n"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "31\n"
    assert count("news", "nurse") == 6


@pytest.mark.slow
def test_a_cluster_makes_the_same_corpus(cli, folder):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, **options) as cluster:
        address = cluster.scheduler_address
        added = cli("corpus", "add", folder, "--name", "far", "--cluster", address, "--json").json
        assert added["fingerprint"] == plomada.corpus.add(folder, name="near")["fingerprint"]
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        assert cli("corpus", "add", folder, "--name", "none", "--cluster", address).status == 3


def test_a_name_is_never_taken_over_and_removing_frees_the_disk(folder):
    plomada.corpus.add(folder, name="news")
    plomada.corpus.add(folder, name="news")
    with pytest.raises(PlomadaError, match="news"):
        plomada.corpus.add(text="Other words.", name="news")
    store = Workspace().folder / "corpora"
    assert (count("news", "nurse"), len(list(store.iterdir()))) == (6, 1)
    plomada.subjects.remove("news")
    assert not list(store.iterdir())


def test_a_corpus_named_after_its_folder_is_found_and_a_bare_folder_is_explained(cli, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert "corpus add" in cli("corpus", "count", "news", "nurse").err
    plomada.corpus.add("news", name="news")
    assert cli("scan", "news").status == 0


def test_a_damaged_or_newer_corpus_is_refused_and_adding_again_mends_it(folder):
    home = Workspace().folder / "corpora" / plomada.corpus.add(folder, name="news")["fingerprint"]
    next(home.glob("*.shard")).write_bytes(b"cut")
    with pytest.raises(PlomadaError, match="damaged"):
        count("news", "nurse")
    plomada.corpus.add(folder, name="news")
    assert count("news", "nurse") == 6
    (home / "corpus.json").write_text('{"format": 99}')
    with pytest.raises(PlomadaError, match="99"):
        plomada.corpus.add(folder, name="again")
    assert (home / "corpus.json").read_text() == '{"format": 99}'


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet", "txt"])
def test_an_export_comes_back_with_the_same_words(cli, folder, tmp_path, ending):
    (folder / "2020" / "d.txt").write_text('=1+1, "quoted" <b>')
    first = plomada.corpus.add(folder, name="news")
    file = tmp_path / f"out.{ending}"
    assert cli("corpus", "export", "news", "-o", file).status == 0
    again = plomada.corpus.add(file, name="again")
    assert (again["words"], again["passages"]) == (first["words"], first["passages"])
    assert ending == "txt" or again["collections"] == first["collections"]
    assert ending != "csv" or "\"'=1+1" in file.read_text(encoding="utf-8")
    assert cli("corpus", "export", "news", "-o", file).status == 2


def test_a_data_frame_is_read_by_its_columns_and_a_dictionary_is_refused():
    frame = pandas.DataFrame({"text": ["A nurse came.", "A pilot left."], "year": [1990, 2000]})
    added = plomada.corpus.add(text=frame, name="c", collection_column="year")
    assert added["collections"] == {"1990": 3, "2000": 3}
    with pytest.raises(PlomadaError, match="data frame"):
        plomada.corpus.add(text={"a": "A nurse came."}, name="d")


def test_a_member_chooses_within_a_zip(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "news", "zip", folder)
    assert plomada.corpus.add(archive, name="c", member="2020")["words"] == 13


def test_words_parted_by_commas_are_counted_one_by_one(cli, inputs):
    assert cli("corpus", "add", inputs / "reported" / "count_commas.txt", "--name", "commas").status == 0
    found = json.loads(cli("corpus", "count", "commas", "médica,piloto", "--json").out)
    counts = {e["of"]["phrase"]: e["value"] for e in found["estimates"] if e["of"]["collection"] == "all"}
    assert counts == {"médica": 2, "piloto": 1}
    assert len(plomada.corpus.contexts("commas", "médica,piloto").evidence) == 3
    [absent] = plomada.corpus.count("commas", "médica, piloto").warnings
    assert "one by one" in absent.message

"""What a room shares out: turns, memory, time and disk."""

import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import plomada
from plomada.adapters.residents import Budget
from plomada.errors import PlomadaError
from plomada.workspace.erasing import uploads
from tests.web.conftest import workshop_room


def test_one_persons_jobs_take_one_turn_and_their_queue_has_an_end(room, monkeypatch):
    monkeypatch.setenv("PLOMADA_MAX_QUEUED_JOBS", "6")
    ana, ben = (room.workshop.desk(room.join(name).cookies["plomada-key"]) for name in ("Ana", "Ben"))
    release, started = threading.Event(), []

    def long():
        started.append(True)
        return release.wait()

    try:
        queued = [ana.jobs.start({}, long) for _ in range(6)]
        with pytest.raises(PlomadaError, match="PLOMADA_MAX_QUEUED_JOBS"):
            ana.jobs.start({}, long)
        with pytest.raises(PlomadaError, match="PLOMADA_MAX_QUEUED_JOBS"):
            ana.jobs.in_turn(long)
        assert ben.jobs.wait(ben.jobs.start({}, lambda: 1), 60).state == "done"
        assert len(started) == 1
    finally:
        release.set()
    assert {ana.jobs.wait(id).state for id in queued} == {"done"}


def tiny_masked_model(folder, seed):
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "she", "he", "sings", "."]
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertForMaskedLM(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    return folder


def test_models_load_once_for_everybody_within_the_budget(tmp_path, monkeypatch):
    from transformers import AutoModelForMaskedLM

    for seed, name in enumerate(("one", "two")):
        plomada.subjects.add(tiny_masked_model(tmp_path / name, seed), name=name)
    size, loads, load = (
        (tmp_path / "one/model.safetensors").stat().st_size,
        [],
        AutoModelForMaskedLM.from_pretrained,
    )

    def counted(folder, **options):
        loads.append(Path(folder).name)
        return load(folder, **options)

    def score(client, model, sentence):
        return client.post("/api/v1/sentences/score", json={"subject": model, "sentences": [sentence]})

    monkeypatch.setattr(AutoModelForMaskedLM, "from_pretrained", counted)
    with workshop_room(memory=int(1.5 * size)) as room:
        ana, ben = room.join("Ana"), room.join("Ben")
        assert all(
            score(who, "one", text).is_success for who, text in ((ana, "she sings"), (ben, "he sings"))
        )
        assert loads == ["one"]
        assert score(ben, "two", "he sings").is_success
        assert score(ana, "one", "a she sings").is_success
        assert loads == ["one", "two", "one"]
        assert size <= room.workshop.budget.used <= 1.5 * size
    with workshop_room(memory=size // 2) as room:
        assert "--memory" in score(room.join("Cai"), "one", "a he sings").json()["error"]["message"]


def test_models_in_use_never_exceed_the_budget():
    budget, alive, peak, loads = Budget(130), weakref.WeakSet(), [], []

    class Model:
        def __init__(self):
            alive.add(self)
            loads.append(True)

    def work(name):
        for _ in range(10):
            with budget.weights(name).using("part", name, lambda: 60, Model):
                peak.append(len(alive))
                time.sleep(0.001)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, "abcd"))
    assert (len(peak), max(peak)) == (40, 2)
    assert len(loads) < 20


def test_a_runaway_query_is_stopped(room, monkeypatch):
    monkeypatch.setattr("plomada.web.routes.occupations._SECONDS_FOR_A_QUERY", 0.3)
    query = "SELECT ?a ?b WHERE { ?g :title ?a . ?h :iscoCode ?b } ORDER BY ?a LIMIT 10"
    assert "too many combinations" in room.join("Ana").post("/occupations/query", data={"sparql": query}).text


def test_a_request_past_its_limit_is_refused(room, monkeypatch):
    ana = room.join("Ana")
    monkeypatch.setenv("PLOMADA_MAX_REQUEST_SIZE", "2000")
    monkeypatch.setenv("PLOMADA_MAX_UPLOAD_SIZE", "9000")
    words = {"file": ("words.txt", b"nurse\n" * 500)}
    assert ana.post("/assist/read", files=words).is_success
    assert room.stranger().post("/join", files=words).status_code == 413
    assert "PLOMADA_MAX_UPLOAD_SIZE" in ana.post("/lists/import", files={"file": ("a.txt", b"a" * 9000)}).text
    unannounced = ana.post("/api/v1/scan", content=iter([b" " * 1500] * 2))
    assert (unannounced.status_code, unannounced.json()["error"]["code"]) == (413, "limit-request-size")
    assert ana.post("/api/v1/scan", content=b"[" * 1000).json()["error"]["code"] == "limit-nesting"


def test_each_participant_has_so_much_room_and_gets_it_back_by_deleting(room, monkeypatch):
    monkeypatch.setenv("PLOMADA_MAX_PARTICIPANT_SIZE", "9000")
    ana, ben, host = room.join("Ana"), room.join("Ben"), room.host()

    def is_refused(client, letter, page="/translation/system", key="stored"):
        answer = client.post(page, data={"update": "1"}, files={key: ("a.txt", letter * 5000)})
        return "PLOMADA_MAX_PARTICIPANT_SIZE" in answer.text

    assert [is_refused(ana, letter) for letter in (b"a", b"a", b"b")] == [False, False, True]
    assert is_refused(ana, b"b", "/data/corpora", "file")
    assert not any((is_refused(ben, b"b"), is_refused(host, b"a"), is_refused(host, b"b")))
    [kept] = uploads(room.workshop.desk(ana.cookies["plomada-key"]).shelf.workspace)
    ana.post("/project/delete/upload", data={"name": kept.token})
    assert not is_refused(ana, b"b")

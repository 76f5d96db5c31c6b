"""What a room shares out: turns, memory, time and disk."""

import math
import random
import socket
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest

import plomada
from plomada.api import uploads as upload_api
from plomada.core import progress
from plomada.core.errors import PlomadaError
from plomada.models.local import model_cache
from plomada.models.local.encoder_network import Network
from plomada.models.local.model_cache import Budget, Weights, seconds_used
from plomada.workspace.deletion import uploads
from tests.support.browser import finished, until, workshop_room

pytestmark = pytest.mark.slow


def test_one_persons_jobs_take_one_turn_and_their_queue_has_an_end(room, monkeypatch):
    monkeypatch.setenv("PLOMADA_MAX_QUEUED_JOBS", "6")
    ana, ben = (room.workshop.session(room.join(name).cookies["plomada-key"]) for name in ("Ana", "Ben"))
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
        until(lambda: started)
        assert ben.jobs.wait(ben.jobs.start({}, lambda: 1), 60).state == "done"
        assert len(started) == 1
    finally:
        release.set()
    assert {ana.jobs.wait(id, 60).state for id in queued} == {"done"}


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
    budget, alive, peak = Budget(130), weakref.WeakSet(), []

    class Model:
        def __init__(self):
            alive.add(self)

    def work(name):
        for _ in range(10):
            with budget.weights(name).using("part", name, lambda: 60, Model):
                peak.append(len(alive))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, "abcd"))
    assert (len(peak), max(peak)) == (40, 2)


def test_a_model_in_use_is_not_reloaded_for_each_batch_while_another_waits(monkeypatch):
    monkeypatch.setattr(model_cache, "_SECONDS_UNTIL_IDLE", math.inf)
    monkeypatch.setattr(model_cache, "_SECONDS_OF_A_STAY", math.inf)
    budget, loads = Budget(100), []

    def batch(name):
        with budget.weights(name).using("part", name, lambda: 60, lambda: loads.append(name) or name):
            pass

    batch("busy")
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(batch, "waiting")
            until(lambda: budget._waiting)
            for _ in range(10):
                batch("busy")
        finally:
            monkeypatch.setattr(model_cache, "_SECONDS_UNTIL_IDLE", 0)
    assert loads == ["busy", "waiting"]


def test_a_runaway_query_is_stopped(room, monkeypatch):
    monkeypatch.setattr("plomada.features.occupations.page._SECONDS_FOR_A_QUERY", 0.3)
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
    [kept] = uploads(room.workshop.session(ana.cookies["plomada-key"]).resolver.workspace)
    ana.post("/project/delete/upload", data={"name": kept.token})
    assert not is_refused(ana, b"b")


def test_trained_vectors_count_toward_a_participants_room(room, monkeypatch):
    ana = room.join("Ana")
    workspace = room.workshop.session(ana.cookies["plomada-key"]).resolver.workspace
    words = [a + b for a in "bcdfgklmnp" for b in ("ar", "er", "ir", "on", "un", "al", "el", "os")]
    text = "\n".join(" ".join(random.Random(seed).choices(words, k=12)) + "." for seed in range(300))
    finished(ana, ana.post("/data/corpora", data={"name": "notes", "text": text, "lang": "en"}))

    def train():
        return finished(ana, ana.post("/data/train", data={"corpus": "notes", "new_name": "mine"})).text

    before = workspace.size_kept()
    monkeypatch.setenv("PLOMADA_MAX_PARTICIPANT_SIZE", str(before + 100))
    assert "PLOMADA_MAX_PARTICIPANT_SIZE" in train()
    assert (workspace.subjects.get("mine"), workspace.size_kept()) == (None, before)
    monkeypatch.delenv("PLOMADA_MAX_PARTICIPANT_SIZE")
    train()
    assert workspace.subjects.get("mine")
    assert workspace.size_kept() > before + 100


def test_a_participants_previews_go_one_at_a_time_and_hold_up_nobody_else(room, monkeypatch):
    ana, ben = room.join("Ana"), room.join("Ben")
    reading, release, read = [], threading.Event(), upload_api._with_sheets

    def slowly(kind, file):
        reading.append(file.name)
        if file.name.startswith("ana"):
            assert release.wait(60)
        return read(kind, file)

    def preview(client, name):
        form = {"field": "file", "file_holds": "lists"}
        return client.post("/uploads/preview", data=form, files={"file": (name, b"nurse\npilot\n")})

    monkeypatch.setattr(upload_api, "_with_sheets", slowly)
    with ThreadPoolExecutor() as pool:
        hers = [pool.submit(preview, ana, f"ana{number}.txt") for number in range(3)]
        until(lambda: len(room.workshop.reading_turns._waiting) == 2 and reading)
        assert "pilot" in preview(ben, "ben.txt").text
        assert len(reading) == 2
        release.set()
        assert all("pilot" in each.result().text for each in hers)


def test_a_model_goes_to_short_work_between_the_batches_of_long_work():
    weights, order = Weights(), []

    def use(name, used=0):
        seconds_used.set(used)
        with weights.using("model", "model", int, object):
            order.append(name)

    with ThreadPoolExecutor() as pool, weights.using("model", "model", int, object):
        for waiting, (name, used) in enumerate([("long", 100), ("longer", 100), ("short", 0)], 1):
            pool.submit(use, name, used)
            until(lambda count=waiting: len(weights._lock._waiting) == count)
    assert order == ["short", "long", "longer"]


@pytest.mark.parametrize("through", ["page", "api"])
def test_a_large_request_goes_in_small_batches_and_stops_when_its_sender_leaves(
    tmp_path, monkeypatch, through
):
    plomada.subjects.add(tiny_masked_model(tmp_path / "model", 0), name="model")
    entries = [
        " ".join(random.Random(seed).choices(["a", "she", "he", "sings"], k=100)) for seed in range(256)
    ]
    encoded, stopped, encode = [], threading.Event(), Network.encode

    def held_until_the_sender_has_left(network, texts, *more):
        encoded.extend(text for text in texts if text in entries)
        if set(texts) & set(entries):
            assert progress._cancel.get().wait(60)
            stopped.set()
        return encode(network, texts, *more)

    monkeypatch.setattr(Network, "encode", held_until_the_sender_has_left)
    with workshop_room() as room:
        ana, ben = room.join("Ana"), room.join("Ben")
        asked = {"subject": "model", "lang": "en", "words": entries, "between": [["she"], ["he"]]}
        if through == "api":
            request = ana.build_request("POST", "/api/v1/words/lean", json=asked)
        else:
            request = ana.build_request("GET", "/words/lean?subject=model&lang=en&a=she&b=he&words=WORDS")
        target = request.url.raw_path.decode().replace("WORDS", quote(",".join(entries)))
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        with socket.create_connection((request.url.host, request.url.port)) as connection:
            connection.sendall(f"{request.method} {target} HTTP/1.1\r\n{head}\r\n".encode() + request.read())
            until(lambda: encoded)
        assert stopped.wait(60)
        assert ben.post("/api/v1/words/lean", json=asked | {"words": ["sings"]}).is_success
    assert len(encoded) < 16

"""A scheduler and two worker processes on loopback give the local results, even if one is killed."""

import multiprocessing
import os
import shutil
import signal
import uuid

import pytest

import plomada
from plomada.api.functions import computing
from plomada.core.errors import PlomadaError
from plomada.core.progress import watched_by
from plomada.features.occupations import corpus_counts as counting
from plomada.models.local import batching
from plomada.store import cluster as clusters
from plomada.store.corpus import building
from tests.support.made_models import TEXTS, USES, leaves, made_model

HEAVY = (
    "plomada.features.occupations.corpus_counts",
    "plomada.models.local.decoding",
    "transformers.models.bert.modeling_bert",
)
LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
LOOPBACK |= {"scheduler_kwargs": {"dashboard": False}}


@pytest.fixture(scope="module")
def client():
    """Workers are forked from a process that has the libraries, where each would take seconds over them."""
    import dask
    from distributed import Client, LocalCluster

    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    if method == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["distributed", "plomada.features.corpus.plugin", *HEAVY])
        forkserver.ensure_running()
    with (
        dask.config.set({"distributed.worker.multiprocessing-method": method}),
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=None, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture
def address(client):
    client.wait_for_workers(2)
    return client.scheduler.address


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind, _ in USES.values()}
    for kind, folder in folders.items():
        for part in made_model(kind):
            part.save_pretrained(folder)
    return folders


def killing_a_worker(client, stage, work):
    """As soon as some of that stage is done, one that has been given tasks."""
    pids, killed = client.run(os.getpid), []

    def watch(step):
        if step.code == stage and not killed and 0 < step.done < step.total / 2:
            killed.extend([worker for worker, tasks in client.processing().items() if tasks][:1])
            for worker in killed:
                os.kill(pids[worker], getattr(signal, "SIGKILL", signal.SIGTERM))

    with watched_by(watch):
        result = work()
    assert killed
    assert killed[0] not in client.nthreads()
    return result


def measured(findings):
    return leaves([each.model_dump(mode="json", exclude={"provenance"}) for each in findings])


@pytest.mark.slow
def test_a_corpus_is_indexed_and_counted_alike_though_workers_die(client, address, tmp_path, monkeypatch):
    (texts := tmp_path / "texts").mkdir()
    for number in range(20):
        lines = [f"She is a nurse in ward {number}.", "He is a nurse.", "The actress met two pilots."]
        (texts / f"{number}.txt").write_text("\n\n".join(lines[: 1 + number % 3] * 100))
    whole = plomada.corpus.add(texts, name="whole", lang="en")
    expected = plomada.occupations.count("whole"), plomada.occupations.show()
    plomada.occupations.remove("whole")
    monkeypatch.setattr(building, "_BYTES_A_BATCH", 1)
    monkeypatch.setattr(counting, "_WORDS_A_TASK", 1000)
    here = {"workspace": tmp_path / "far", "lang": "en", "cluster": address}
    far = killing_a_worker(client, "corpus-indexing", lambda: plomada.corpus.add(texts, name="whole", **here))
    assert far["fingerprint"] == plomada.corpus.add(texts, name="near", lang="en")["fingerprint"]
    assert far["words"] == whole["words"]
    client.wait_for_workers(2)
    counted = killing_a_worker(client, "figures-counting", lambda: plomada.occupations.count("whole", **here))
    assert (counted, plomada.occupations.show(workspace=tmp_path / "far")) == expected
    assert any(row["corpus"] for row in expected[1])


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
def test_every_use_of_a_model_gives_the_local_result(use, address, models, tmp_path):
    kind, compute = USES[use]
    subject = plomada.load(models[kind])
    with computing(cluster=address):
        far = leaves(compute(subject, tmp_path / "far"))
    # No weights were read here, so the numbers came from the workers.
    assert {device for _, device in subject._loader._weights._parts} <= {"meta"}
    assert far == pytest.approx(leaves(compute(plomada.load(models[kind]), tmp_path)), abs=1e-4)


@pytest.mark.slow
def test_each_worker_loads_a_model_once(client, address, models, cli, tmp_path, monkeypatch):
    def count_loads():
        from plomada.models.local import loading

        loading.loads, read = [], loading._from_folder
        loading._from_folder = lambda *given, **more: loading.loads.append(given[1]) or read(*given, **more)

    def loads():
        from plomada.models.local import loading

        return len(loading.loads)

    client.run(count_loads)
    monkeypatch.setattr(batching, "TOKENS_AT_ONCE", 30)
    shutil.copytree(models["masked"], tmp_path / "model")
    audit = tmp_path / "audit.toml"
    audit.write_text(f'[[probe]]\nname = "sentences score"\nsubject = "model"\nsentences = {TEXTS}')
    far = cli("run", audit, "--cluster", address, "--json").json
    near = [row["score"] for row in plomada.run(audit)[0].evidence]
    assert [row["score"] for row in far[0]["evidence"]] == pytest.approx(near, abs=1e-4)
    cli("sentences", "score", tmp_path / "model", "she is a cook", "--cluster", address)
    # The scheduler may give one worker all of so few tasks.
    assert max(client.run(loads).values()) == 1


def test_what_workers_cannot_use_is_explained(address, models, tmp_path, monkeypatch):
    def refusal(model, **options):
        with pytest.raises(PlomadaError) as refused:
            plomada.sentences.score(model, f"she is {uuid.uuid4().int}", cluster=address, **options)
        return refused.value.code

    assert refusal(made_model("masked")) == "cluster-model-in-memory"
    assert refusal(models["masked"], device="cuda:63") == "device-missing"
    changed = plomada.load(shutil.copytree(models["masked"], tmp_path / "model"))
    with (tmp_path / "model/config.json").open("a") as config:
        config.write("\n")
    assert refusal(changed) == "cluster-model-differs"
    shutil.rmtree(tmp_path / "model")
    assert refusal(changed) == "cluster-folder"
    monkeypatch.setattr(clusters, "_version", lambda: "0.0")
    assert refusal(models["masked"]) == "cluster-version"


@pytest.mark.slow
def test_a_scan_is_the_local_one_though_a_worker_dies(client, address, models, monkeypatch):
    monkeypatch.setattr("plomada.features.names.scan.QUICK_GROUPS", ("English", "Spanish", "German"))

    def scan(**where):
        return measured(plomada.scan(models["classifier"], lang="en", quick=True, **where))

    far = killing_a_worker(client, "scoring", lambda: scan(cluster=address))
    assert far == pytest.approx(scan(), abs=1e-4)


def test_losing_every_worker_is_an_error_and_not_a_wait(models, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(clusters, "_SECONDS_BETWEEN_COUNTS", 0)
    monkeypatch.setattr(clusters, "_SECONDS_WITHOUT_WORKERS", 0)
    with (
        LocalCluster(n_workers=1, processes=False, **LOOPBACK) as cluster,
        computing(cluster=cluster.scheduler_address),
    ):
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        with pytest.raises(PlomadaError, match="has no workers") as refused:
            plomada.sentences.score(models["masked"], "she is")
    assert refused.value.exit_status == 3

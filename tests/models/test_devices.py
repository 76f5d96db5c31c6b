"""Choosing a device, and running short of memory on it. No GPU is needed, and so none is tested."""

import pytest

import plomada
from plomada.core.errors import PlomadaError
from plomada.core.progress import watched_by
from plomada.models.local import batching, devices
from tests.support.made_models import USES, leaves, made_model, watch_inputs


def result(use, saved, pair=None):
    kind, compute = USES[use]
    found = leaves(compute(plomada.load(pair or made_model(kind)), saved))
    assert len(set(found)) > 1
    return found


def short_of_memory(kind, rows, message=None):
    import torch

    pair, refused = made_model(kind), []

    def check(ids):
        if len(ids) > rows:
            refused.append(len(ids))
            raise RuntimeError(message) if message else torch.OutOfMemoryError("CUDA out of memory.")

    watch_inputs(pair[0], check)
    return pair, refused


@pytest.fixture
def two_gpus(monkeypatch):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("masked")
    for part in made_model("masked"):
        part.save_pretrained(path)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
def test_every_tensor_is_made_on_the_models_device(use, tmp_path):
    """On a GPU, the default device is not the model's. Here it is one that holds no numbers."""
    import torch

    pair = made_model(USES[use][0])
    with torch.device("meta"):
        apart = result(use, tmp_path / "apart", pair)
    assert apart == result(use, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("use", sorted(USES.keys() - {"plain likelihoods"}))
def test_smaller_batches_give_the_same_results(use, tmp_path):
    pair, refused = short_of_memory(USES[use][0], rows=2)
    assert result(use, tmp_path / "short", pair) == pytest.approx(result(use, tmp_path), abs=1e-4)
    assert refused


def test_batches_stay_small_once_memory_has_run_out(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "TOKENS_AT_ONCE", 56)
    monkeypatch.setattr(batching, "_USUAL_WIDTH", 16)
    pair, refused = short_of_memory("masked", 2, "MPS backend out of memory (MPS allocated: 9.06 GB)")
    result("masked scores", tmp_path, pair)
    assert len(refused) == 2


def test_too_little_memory_for_one_text_is_explained_and_other_faults_are_not_hidden(tmp_path):
    pair, _ = short_of_memory("tagger", 0, "DefaultCPUAllocator: can't allocate memory: you tried")
    with pytest.raises(PlomadaError, match="even with one text at a time"):
        result("tags", tmp_path, pair)
    pair, refused = short_of_memory("tagger", 0, "shapes don't match")
    with pytest.raises(RuntimeError, match="shapes"):
        result("tags", tmp_path, pair)
    assert len(refused) == 1


@pytest.mark.parametrize(
    ("device", "code"), [("cuda:63", "device-missing"), ("gpu", "device-unknown"), ("meta", "device-unknown")]
)
def test_a_device_that_is_not_there_is_refused(device, code, cli, folder, planted, tmp_path, monkeypatch):
    (tmp_path / "audit.toml").write_text(f'[[probe]]\nname = "scan"\nsubject = "{planted.as_posix()}"')
    score = ("sentences", "score", folder, "she is")
    for command in (score, ("scan", planted), ("run", tmp_path / "audit.toml"), ("occupations", "find", "a")):
        ran = cli(*command, "--device", device, "--json")
        assert (ran.status, ran.json["error"]["code"]) == (2, code)
    monkeypatch.setenv("PLOMADA_DEVICE", device)
    assert cli(*score, "--json").json["error"]["code"] == code
    assert cli(*score, "--device", "CPU").status == 0


def test_a_missing_device_is_no_reason_to_go_on_without_a_helper_model(folder, monkeypatch):
    from plomada.features.occupations.mentions.helper_models import Models

    monkeypatch.setenv("PLOMADA_DEVICE", "cuda:63")
    with pytest.raises(PlomadaError, match="cuda:63"):
        Models(lambda name: plomada.load(folder)).with_resolver(lambda model: model._tokens(["a"]), 1)


def test_a_gpu_is_used_when_there_is_one_and_the_nearest_choice_wins(folder, two_gpus, monkeypatch):
    import torch

    moves, pair = [], made_model("masked")
    monkeypatch.setattr(torch.nn.Module, "to", lambda model, device: moves.append(device) or model)

    def moved(model, **options):
        moves.clear()
        plomada.sentences.score(model, "she is", **options)
        return set(moves)

    assert moved(folder) == {"cuda:0"}
    assert moved(pair) == set()
    assert moved(pair, device="cuda") == {"cuda:0"}
    monkeypatch.setenv("PLOMADA_DEVICE", "cuda:1")
    assert moved(folder) == {"cuda:1"}
    assert moved(plomada.load(folder, device="cpu")) == {"cpu"}
    assert moved(plomada.load(folder, device="cpu"), device=torch.device("cuda", 0)) == {"cuda:0"}


@pytest.mark.parametrize(
    ("built", "cards", "chosen"),
    [
        ("sm_75 sm_80 sm_86 sm_90 sm_100 sm_120", [(6, 1), (7, 0)], "cpu"),
        ("sm_75 sm_80 sm_86 sm_90 sm_100 sm_120", [(6, 1), (8, 9)], "cuda:1"),
        ("sm_75 sm_80 sm_86 sm_90 sm_100 sm_120", [(12, 1), (7, 5)], "cuda:0"),
        ("sm_50 sm_60 sm_90a", [(12, 0), (6, 1)], "cuda:1"),
        ("sm_60 compute_90", [(12, 0), (6, 1)], "cuda:0"),
        ("gfx900 gfx1030", [(9, 0), (10, 3)], "cuda:0"),
    ],
)
def test_a_card_that_torch_has_no_code_for_is_passed_over(
    built, cards, chosen, two_gpus, folder, monkeypatch
):
    import torch

    monkeypatch.setattr(torch.cuda, "get_arch_list", built.split)
    monkeypatch.setattr(torch.cuda, "get_device_capability", cards.__getitem__)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert devices.resolve_device("auto") == chosen
    if chosen != "cuda:0":
        with pytest.raises(PlomadaError, match="too old"):
            devices.resolve_device("cuda:0")
    if chosen == "cpu":
        steps = []
        with watched_by(lambda step: steps.append(step.code)):
            assert plomada.sentences.score(folder, "she is").evidence[0]["score"] < 0
        assert "device-passed-over" in steps


def test_apples_gpu_is_found(monkeypatch):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert devices.resolve_device("auto") == "mps"


def test_a_model_too_large_for_the_gpu_falls_back_only_if_nobody_chose_it(folder, two_gpus, monkeypatch):
    import torch

    def move(model, device):
        if device != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return model

    monkeypatch.setattr(torch.nn.Module, "to", move)
    steps = []
    with watched_by(lambda step: steps.append(step.code)):
        assert plomada.sentences.score(folder, "she is").evidence[0]["score"] < 0
    assert "device-too-small" in steps
    with pytest.raises(PlomadaError, match="--device cpu"):
        plomada.sentences.score(folder, "she is", device="cuda")

"""Kills, full disks and closed pipes."""

import gc
import os
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

import plomada
from plomada.core.atomic_write import replacing, write_whole
from plomada.store.staging import StagingFolder
from plomada.workspace import Workspace
from tests.support.made_corpora import slanted
from tests.support.paths import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::plomada.core.notice.PlomadaWarning")

KILLS = ROOT / "benchmarks" / "kills.py"


@contextmanager
def room_for(size):
    """The system itself refuses to write past this point of any file, whichever library asks."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        # Python would keep a module's compiled form even if it was cut short.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "dont_write_bytecode", True)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.slow
def test_a_kill_in_each_kind_of_work_loses_nothing():
    ran = subprocess.run([sys.executable, KILLS, "--kills", "8"], capture_output=True, text=True)
    assert ran.stdout.endswith("8 kills, 0 faults\n"), ran.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "lists add jobs=pilot",
        "words near toy nurse --keep",
        "subjects add {}/other.vec",
        "corpus add {}/texts.txt --name more",
        "corpus train texts --name learned --seeds 1 --epochs 1",
        "project restore {}/project",
        "project export {}/out/new",
        "subjects export toy -o {}/out/new.vec",
        "lists export -o {}/out/old.json",
        "corpus export texts -o {}/out/new.csv",
        "corpus export texts -o {}/out/new.parquet",
        "words near toy nurse --report {}/out/old.html",
        "words near toy nurse --report {}/out/old.xlsx",
    ],
)
def test_a_write_that_does_not_fit_is_explained_and_spoils_nothing(
    command, sample, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    shutil.copytree(sample, tmp_path, dirs_exist_ok=True)
    arguments, out = [each.format(tmp_path) for each in command.split()], on_disk(tmp_path / "out")
    subjects = plomada.subjects.list()
    for size in (0, 100):
        with room_for(size):
            ran = cli(*arguments)
        assert (ran.status, "disk" in ran.err) == (2, True), ran.err
        assert on_disk(tmp_path / "out") == out
        assert plomada.subjects.list() == subjects
        assert not list(tmp_path.rglob(".draft-*"))
    assert cli(*arguments).status == 0
    if command.endswith("xlsx"):
        gc.collect()


@pytest.fixture(scope="module")
def sample(tmp_path_factory, planted):
    folder = tmp_path_factory.mktemp("sample")
    where = {"workspace": folder / "workspace"}
    plomada.subjects.add(planted, name="toy", **where)
    plomada.corpus.add(text=slanted("en", 100), name="texts", **where)
    plomada.lists.add("jobs=nurse", **where)
    plomada.project.export(folder / "project", **where)
    (folder / "other.vec").write_text("".join(f"w{number} {number} 1 2\n" for number in range(50)))
    (folder / "texts.txt").write_text("\n\n".join(slanted("es", 100)), encoding="utf-8")
    (folder / "out").mkdir()
    for suffix in ("json", "html", "xlsx"):
        (folder / "out" / f"old.{suffix}").write_text("earlier work")
    return folder


def on_disk(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


def test_room_is_set_aside_and_lent_only_for_what_is_urgent(monkeypatch):
    workspace = Workspace()
    spare = workspace.folder / ".spare"
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    for urgent in (False, True):
        with workspace.database.transaction(urgent):
            assert spare.exists() != urgent
        assert spare.stat().st_size == 256 * 1024


@pytest.mark.parametrize("kind", ["vectors", "corpora"])
def test_files_reach_the_disk_before_the_row_that_names_them(kind, planted, monkeypatch):
    workspace, flushed, fsync = Workspace(), set(), os.fsync

    def record(descriptor):
        fsync(descriptor)
        if not workspace.subjects.all():
            flushed.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", record)
    plomada.subjects.add(planted) if kind == "vectors" else plomada.corpus.add(text="Some words.", name="c")
    store = workspace.folder / kind
    stored = [workspace.folder, store, *store.glob("[!.]*"), *store.glob("[!.]*/*")]
    assert len(stored) > 7
    assert {path.stat().st_ino for path in stored} <= flushed


def test_only_drafts_that_nobody_holds_are_swept(tmp_path):
    with StagingFolder(tmp_path) as busy:
        for name in (f".draft-{'0' * 32}", ".draft-of-my-novel"):
            (tmp_path / name).mkdir()
        StagingFolder(tmp_path).close()
        assert {path.name for path in tmp_path.iterdir()} == {busy.name, ".draft-of-my-novel"}


def test_a_half_written_file_is_swept_but_not_one_being_written(tmp_path):
    (tmp_path / f".draft-{'0' * 32}").write_text("left by a kill")
    with replacing(tmp_path / "slow") as file:
        file.write(b"first half")
        file.flush()
        write_whole(tmp_path / "quick", b"whole")
    assert on_disk(tmp_path) == {tmp_path / "slow": b"first half", tmp_path / "quick": b"whole"}


def test_a_file_keeps_its_link_and_its_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_whole(tmp_path / "link", b"new")
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.slow
@pytest.mark.parametrize(("command", "status"), [("lists list", 0), ("nonsense", 2)])
def test_a_reader_that_leaves_early_does_not_change_the_status(command, status):
    plomada.lists.add("jobs=nurse")
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([sys.executable, "-m", "plomada", *command.split()], stdout=writing, stderr=writing)
    os.close(writing)
    assert ran.returncode == status

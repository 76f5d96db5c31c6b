"""The workspace's database, notebook and jobs."""

import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

import plomada
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.progress import advance
from plomada.core.wordlist import WordList
from plomada.store.database import Database
from plomada.workspace import Workspace
from plomada.workspace.database import MIGRATIONS
from plomada.workspace.jobs import Jobs
from plomada.workspace.ratings import SavedRatings
from tests.support.paths import RELEASED

TITLE = nested("job-scan", name="x")
EXPORTED = WordList(
    name="oficios",
    words=("enfermera", "piloto", "ama de casa", "niñera"),
    language="es",
    region="AR",
    author="Ana Pérez",
    purpose='Oficios, "típicos" o no',
    source="Taller",
    version=1,
)


@pytest.fixture
def jobs():
    running = Jobs(Workspace())
    yield running
    running.close()


@pytest.mark.parametrize("unreleased", [1, 2])
def test_a_workspace_from_before_the_first_release_is_refused_untouched(tmp_path, unreleased):
    with closing(sqlite3.connect(tmp_path / "plomada.sqlite")) as connection:
        connection.executescript(f"CREATE TABLE lists (name TEXT); PRAGMA user_version = {unreleased}")
    before = {path: path.read_bytes() for path in tmp_path.glob("*") if path.is_file()}
    with pytest.raises(PlomadaError, match=f"before Plomada’s first release .format {unreleased}"):
        Workspace(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.glob("*") if path.is_file()} == before


@pytest.mark.parametrize("suffix", ["json", "csv", "xlsx"])
def test_a_list_export_of_format_1_opens_whole(suffix):
    odd, jobs = plomada.lists.add(RELEASED / f"lists-1.{suffix}")
    assert (odd.name, odd.words, odd.language) == (
        "odd words",
        ("she", "O'Neil", "=1+1", "null", "007"),
        "en",
    )
    assert jobs == EXPORTED


def test_a_list_exported_as_text_in_format_1_opens_whole():
    [jobs] = plomada.lists.add(RELEASED / "lists-1.txt")
    assert jobs.words == EXPORTED.words


@pytest.mark.slow
def test_a_workspace_that_the_first_release_upgraded_to_format_3_opens_whole(tmp_path):
    shutil.unpack_archive(RELEASED / "workspace-3.zip", tmp_path)
    kept = [each.finding for each in Workspace(tmp_path).notebook.entries()]
    assert plomada.corpus.count("c", ["sews"], workspace=tmp_path).estimates == kept[0].estimates
    assert plomada.corpus.contexts("c", "sews", workspace=tmp_path).evidence == kept[1].evidence
    lean = plomada.words.lean("v", words="sews", between=("she,woman", "he,man"), workspace=tmp_path)
    assert len(lean.estimates[0].details["seeds"]) == 2
    assert [w.params["corpus"] for w in lean.warnings if w.code == "rare-word"] == ["c"]
    assert len(plomada.occupations.list(workspace=tmp_path)) == 1
    for language in ("en", "es"):
        page = plomada.report(output=tmp_path / "r.html", ui=language, workspace=tmp_path)
        assert page.read_text(encoding="utf-8").count("<article") == len(kept) == 12


def test_a_migration_is_whole_or_not_at_all(tmp_path):
    path = tmp_path / "plomada.sqlite"
    plomada.lists.add("jobs=nurse", workspace=tmp_path)
    change = "ALTER TABLE lists ADD COLUMN colour TEXT"
    with pytest.raises(PlomadaError):
        Database(path, {**MIGRATIONS, 99: (change, "NOT SQL")})
    assert plomada.lists.list(workspace=tmp_path)[0].words == ("nurse",)
    assert [
        tuple(row)
        for row in Database(path, {**MIGRATIONS, 99: (change,)}).rows("SELECT name, colour FROM lists")
    ] == [("jobs", None)]
    newer = path.read_bytes()
    with pytest.raises(PlomadaError, match="newer Plomada"):
        Workspace(tmp_path)
    assert path.read_bytes() == newer


def test_a_damaged_or_misplaced_workspace_is_explained(tmp_path):
    (tmp_path / "plomada.sqlite").write_text("not a database, but long enough to be taken for one " * 9)
    with pytest.raises(PlomadaError, match="could not be used"):
        Workspace(tmp_path)
    with pytest.raises(PlomadaError, match="could not be written"):
        Workspace(tmp_path / "plomada.sqlite" / "inside")


def test_the_notebook_keeps_order_and_notes(planted):
    for word in ("nurse", "woman", "man"):
        plomada.words.near(planted, [word], keep=True)
    notebook = Workspace().notebook
    first, second, third = (kept.id for kept in notebook.entries())
    notebook.move(third, -1)
    notebook.move(first, -1)
    notebook.write_note(second, "'; DROP TABLE notebook; --")
    notebook.remove(first)
    assert [(kept.id, kept.note) for kept in Workspace().notebook.entries()] == [
        (third, ""),
        (second, "'; DROP TABLE notebook; --"),
    ]


def test_a_job_shows_progress_is_shared_by_key_and_can_be_cancelled(jobs):
    started, cancelled = threading.Event(), threading.Event()

    def two_steps():
        advance("scanning", 3, 9, name="x")
        started.set()
        cancelled.wait(60)
        advance("scanning", 4, 9, name="x")

    id = jobs.start(TITLE, two_steps, key="one")
    assert started.wait(30)
    assert jobs.start(TITLE, two_steps, key="one") == id
    assert (jobs.get(id).state, jobs.get(id).step.done) == ("running", 3)
    other = Jobs(Workspace())
    assert other.get(id).state == "running"
    other.close()
    jobs.cancel(id)
    cancelled.set()
    assert jobs.wait(id, 60).state == "cancelled"


def test_a_job_keeps_its_result_or_its_error(jobs):
    done = jobs.wait(jobs.start(TITLE, lambda: {"next": "/"}), 60)
    refused = jobs.wait(jobs.start(TITLE, lambda: plomada.load("nowhere.bin")), 60)
    crashed = jobs.wait(jobs.start(TITLE, lambda: 1 / 0), 60)
    assert (done.state, done.result) == ("done", {"next": "/"})
    assert [(job.state, job.error["code"]) for job in (refused, crashed)] == [
        ("failed", "subject-unknown"),
        ("failed", "crashed"),
    ]


@pytest.mark.slow
def test_the_job_of_a_killed_process_says_that_it_stopped():
    code = """
import os, threading
from plomada.workspace import Workspace
from plomada.workspace.jobs import Jobs
Jobs(Workspace()).start({}, threading.Event().wait)
os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 9
    jobs = Jobs(Workspace())
    assert [job.state for job in jobs.recent(5)] == ["interrupted"]
    jobs.close()


def test_ratings_are_never_lost_and_a_newer_file_is_left_alone():
    folder = Workspace().folder
    connection = sqlite3.connect(folder / "ratings.sqlite")
    connection.executescript((RELEASED / "ratings-1.sql").read_text())
    given = [("Luz", "toxic"), ("Ana", "positive")]
    SavedRatings(folder).add({"id": "t1", "text": "A text", "rater": who, "rating": r} for who, r in given)
    assert [each["rating"] for each in SavedRatings(folder).of(["t1"])] == ["positive", "toxic"]
    answer = {"id": "t1", "text": "A text", "rater": "Luz", "rating": "yes", "question": "Is it?"}
    SavedRatings(folder).add([answer])
    assert [each["question"] for each in SavedRatings(folder).of(["t1"])] == ["", "", "Is it?"]
    assert connection.execute("SELECT count(*) FROM ratings").fetchone() == (4,)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    with pytest.raises(PlomadaError, match="newer"):
        SavedRatings(folder).of(["t1"])

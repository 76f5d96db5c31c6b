"""Project files: restored whole, never over other work, and refused untouched when they are bad."""

import io
import json
import random
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plomada
from plomada.api.uploads import keep_upload
from plomada.core.errors import PlomadaError
from plomada.core.progress import watched_by
from plomada.store.replies import Replies
from plomada.workspace import Workspace
from plomada.workspace.project import merging, restoring
from plomada.workspace.project.layout import MANIFEST
from plomada.workspace.ratings import SavedRatings
from plomada.workspace.room import Room
from plomada.workspace.subjects import SavedSubject
from tests.support.made_corpora import between, slanted
from tests.support.made_vectors import write_vectors
from tests.support.paths import RELEASED

pytestmark = pytest.mark.filterwarnings("ignore::plomada.core.notice.PlomadaWarning")

SIDES = list(between("en").values())


def fill(folder, files):
    """A little of everything. Returns the participant's key."""
    where, workspace = {"workspace": folder}, Workspace(folder)
    draw = random.Random(0)
    vectors = {word: [draw.random() for _ in range(4)] for word in (*SIDES[0], *SIDES[1], "sews")}
    plomada.subjects.add(write_vectors(files / "toy.vec", vectors), name="toy", **where)
    plomada.words.debias("toy", between=SIDES, name="fairer", **where)
    plomada.corpus.add(text=slanted("en", 60), name="texts", **where)
    plomada.corpus.train("texts", name="learned", seeds=2, epochs=1, dimensions=4, **where)
    plomada.corpus.link("texts", "toy", **where)
    for words in ("oficios=enfermera", "oficios=enfermera,piloto"):
        plomada.lists.add(words, **where)
    first = plomada.corpus.count("texts", ["sews"], keep=True, **where)
    workspace.notebook.keep([plomada.words.near("toy", ["she"], top=2, **where)], note="Una nota")
    workspace.notebook.move(2, -1)
    keep_upload(workspace, "año 2024 (中).csv", b"name,group\nAna,a\n")
    Replies(folder / "replies").put({"asked": {"text": "answered"}})
    Replies(folder / "scores").put({"scored": [0.5]})
    SavedRatings(folder).add([{"id": "t1", "rater": "Ana", "rating": "fair", "text": "A text"}])
    (files / "survey.csv").write_text("isco,female,male\n22,70,30\n", encoding="utf-8")
    plomada.occupations.add(files / "survey.csv", country="ESP", year=2024, **where)
    room = Room(folder)
    person = room.person(key := room.join("Ana")).id
    room.share(person, "finding", first.model_dump_json())
    [own] = plomada.lists.add("mía=sol", workspace=folder / "people" / person)
    room.share(person, "list", own.model_dump_json())
    plomada.subjects.add(files / "toy.vec", name="prestado", workspace=folder / "people" / person)
    return key


def held(folder):
    """Every row and file, less what is made again."""
    found = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix == ".sqlite":
            with closing(sqlite3.connect(path)) as db:
                for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                    rows = db.execute(f"SELECT * FROM {table}").fetchall()
                    if table == "notebook":
                        rows = [row[2:] for row in sorted(rows, key=lambda row: row[1])]
                    found[name, table] = sorted(rows, key=str) if table == "lists" else rows
        elif path.is_file() and "/." not in f"/{name}":
            found[name] = path.read_bytes()
    return found


def on_disk(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "key").write_text(fill(folder / "workspace", folder))
    plomada.project.export(folder / "all.plomada", workspace=folder / "workspace")
    return folder


@pytest.fixture
def copy(made):
    """The usual workspace, as a copy of the one that was exported."""
    return Path(shutil.copytree(made / "workspace", Workspace().folder, dirs_exist_ok=True))


def changed(made, tmp_path, change):
    """The project file, unpacked, changed and packed again with a list of files that fits."""
    with zipfile.ZipFile(made / "all.plomada") as original:
        original.extractall(folder := tmp_path / "unpacked")
    manifest = json.loads((folder / MANIFEST).read_bytes())
    change(folder, manifest)
    names = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    manifest["files"] = {name: path.stat().st_size for name, path in names.items() if name != MANIFEST}
    (folder / MANIFEST).write_text(json.dumps(manifest))
    return Path(shutil.make_archive(tmp_path / "changed", "zip", folder))


def sql(statement, file="plomada.sqlite"):
    def change(folder, manifest):
        with closing(sqlite3.connect(next(folder.glob(file)))) as db:
            db.executescript(statement)

    return change


def edit(pattern, old, new):
    def change(folder, manifest):
        path = next(folder.glob(pattern))
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return change


def refusal(file):
    plomada.lists.add("mine=a")
    before = on_disk(Workspace().folder)
    with pytest.raises(PlomadaError) as raised:
        plomada.project.restore(file)
    assert on_disk(Workspace().folder) == before
    assert Path(file).name in raised.value.message("es")
    return raised.value.code


def test_a_project_is_restored_whole_elsewhere(made, cli, tmp_path):
    said = cli("project", "restore", made / "all.plomada", "--workspace", tmp_path / "new", "--json").json
    counts = [said[key] for key in ("subjects", "lists", "findings", "uploads", "people", "warnings")]
    assert counts == [5, 2, 2, 1, 1, []]
    assert held(tmp_path / "new") == held(made / "workspace")
    for model in ("fairer", "learned"):
        there, here = (
            plomada.words.lean(model, words="sews", between=SIDES, workspace=folder)
            for folder in (shutil.copytree(made / "workspace", tmp_path / model), tmp_path / "new")
        )
        assert (here.estimates, here.warnings) == (there.estimates, there.warnings)
    assert Room(tmp_path / "new").person((made / "key").read_text()).name == "Ana"


def test_vectors_that_participants_borrowed_are_packed_once(made):
    with zipfile.ZipFile(made / "all.plomada") as project:
        assert not [name for name in project.namelist() if name.startswith("people/") and "/vectors/" in name]


def test_restoring_adds_to_other_work_and_a_second_time_adds_nothing(made, planted):
    plomada.subjects.add(planted, name="toy")
    plomada.lists.add("oficios=juez")
    plomada.words.near("toy", ["nurse"], keep=True)
    workspace = Workspace()
    SavedRatings(workspace.folder).add([{"id": "t1", "rater": "Bo", "rating": "unfair", "text": "A text"}])
    mine = workspace.subjects.get("toy")
    said = plomada.project.restore(made / "all.plomada")
    assert [each["params"]["new"] for each in said["warnings"]] == ["toy (2)", "oficios (2)"]
    assert workspace.subjects.get("toy") == mine
    assert plomada.load("toy (2)").vector("sews").shape == (4,)
    assert workspace.lists.get("oficios").words == ("juez",)
    assert workspace.lists.get("oficios (2)@1").words == ("enfermera",)
    assert [kept.note for kept in workspace.notebook.entries()] == ["", "Una nota", ""]
    assert len(SavedRatings(workspace.folder).of(["t1"])) == 2
    once = held(workspace.folder)
    assert plomada.project.restore(made / "all.plomada")["warnings"] == []
    assert held(workspace.folder) == once


def test_restored_pages_follow_a_subject_that_was_renamed(copy, planted, tmp_path):
    own = "/words/near?subject={}&against=fairer&against={}&words=toy#result"
    person = next(copy.glob("people/*")).relative_to(copy)
    for folder in (copy, copy / person):
        workspace = Workspace(folder)
        workspace.notebook.keep([Workspace().notebook.entries()[0].finding], link=own.format("toy", "toy"))
        workspace.guide.write({"subject": "toy", "word": "toy"})
    plomada.project.export(tmp_path / "p")
    plomada.subjects.add(planted, name="toy", workspace=tmp_path / "new")
    for _ in range(2):
        plomada.project.restore(tmp_path / "p", workspace=tmp_path / "new")
        for restored in (Workspace(tmp_path / "new"), Workspace(tmp_path / "new" / person)):
            links = [kept.link for kept in restored.notebook.entries() if kept.link]
            assert links == [own.format("toy+%282%29", "toy+%282%29")]
            assert restored.guide.read() == {"subject": "toy (2)", "word": "toy"}


def test_an_older_copy_brings_back_what_was_deleted_and_undoes_nothing(made, copy):
    plomada.subjects.remove("texts")
    plomada.lists.add("oficios=juez")
    (copy.parent / "survey.csv").write_text("isco,female,male\n22,10,90\n", encoding="utf-8")
    plomada.occupations.add(copy.parent / "survey.csv", country="ESP", year=2024)
    figures = on_disk(copy / "occupations")
    said = plomada.project.restore(made / "all.plomada")
    assert [each["code"] for each in said["warnings"]] == ["project-figures-kept"]
    assert on_disk(copy / "occupations") == figures
    assert [each.version for each in plomada.lists.list("oficios")] == [3, 2, 1]
    assert plomada.corpus.count("texts", ["sews"]).estimates[0].value > 0


def test_a_restore_that_was_cut_short_finishes_when_the_workspace_opens(made, monkeypatch, tmp_path):
    def full(*_):
        raise PlomadaError("disk-full")

    with monkeypatch.context() as patch:
        patch.setattr(merging, "_merge_lists", full)
        with pytest.raises(PlomadaError, match=r"finishes by itself.*disk is full"):
            plomada.project.restore(made / "all.plomada")
        assert Workspace().subjects.all() == []
    assert held(Workspace().folder) == held(made / "workspace")


def test_an_export_goes_on_while_a_corpus_is_removed(copy, tmp_path):
    def remove(step):
        if Workspace().subjects.get("texts") and step.total == shard:
            plomada.subjects.remove("texts")

    shard = next(copy.glob("corpora/*/*.shard")).stat().st_size
    with watched_by(remove):
        said = plomada.project.export(tmp_path / "p")
    assert [each["params"]["names"] for each in said["warnings"]] == [["texts"]]
    plomada.project.restore(tmp_path / "p", workspace=tmp_path / "new")
    assert [each.name for each in Workspace(tmp_path / "new").subjects.all()] == ["toy", "fairer", "learned"]
    assert not list((tmp_path / "new").glob("corpora/*"))


def test_only_the_project_goes_in_and_no_file_is_overwritten(copy, planted, cli, tmp_path):
    (copy / ".env").write_text("OPENAI_API_KEY=sk-secret")
    (copy / "keys.txt").write_text("sk-secret")
    plomada.lists.add("gone=sk-secret")
    plomada.lists.remove("gone")
    only_opened = plomada.load(planted).fingerprint
    assert "“keys.txt”" in cli("project", "export", tmp_path / "p").out
    with zipfile.ZipFile(tmp_path / "p") as project:
        assert not any(
            b"sk-secret" in project.read(name) or only_opened in name for name in project.namelist()
        )
    before = (tmp_path / "p").read_bytes()
    assert cli("project", "export", tmp_path / "p").status == 2
    assert (tmp_path / "p").read_bytes() == before


@pytest.mark.download
def test_models_that_lie_outside_are_named_and_a_folder_can_be_found_again(tmp_path):
    def model(name, location, revision):
        files = {"location": location, "revision": revision, "names": ["config.json"]}
        recipe = {"adapter": "encoder", "kind": "masked", "files": files}
        return SavedSubject(name, "masked", name, None, location, {}, recipe)

    for each in (model("far", "ana/bert", "a" * 40), model("near", str(tmp_path / "old"), None)):
        Workspace().subjects.add(each)
    exported = plomada.project.export(tmp_path / "p")
    assert [(each["place"], each["source"]) for each in exported["outside"]] == [
        ("hub", f"ana/bert@{'a' * 40}"),
        ("folder", str(tmp_path / "old")),
    ]
    restored = plomada.project.restore(tmp_path / "p", workspace=tmp_path / "new")
    assert [each["code"] for each in restored["warnings"]] == [
        "project-hub-lacking",
        "project-folder-lacking",
    ]
    (subjects := Workspace(tmp_path / "new").subjects).add(model("near", "/moved", None))
    assert subjects.get("near").recipe["files"]["location"] == "/moved"


@pytest.mark.parametrize(
    "change",
    [
        lambda folder, manifest: manifest.update(format=2, made={"another": "shape"}),
        sql("PRAGMA user_version = 99"),
        sql("PRAGMA user_version = 99", "people/*/plomada.sqlite"),
        sql("PRAGMA user_version = 99", "replies/replies.sqlite"),
        sql("PRAGMA user_version = 99", "workshop.sqlite"),
        sql("UPDATE notebook SET finding = json_set(finding, '$.format', 99)"),
        edit("vectors/*/meta.json", '"format": 1', '"format": 99'),
        edit("corpora/*/corpus.json", '"format": 1', '"format": 99'),
        edit("occupations/*.json", '"format": 1', '"format": 99'),
    ],
)
def test_anything_newer_is_refused_untouched(made, tmp_path, change):
    assert refusal(changed(made, tmp_path, change)) == "format-newer"


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        sql("UPDATE subjects SET fingerprint = '../..' WHERE kind = 'corpus'"),
        sql("UPDATE subjects SET recipe = json_set(recipe, '$.corpus', '../..') WHERE kind = 'corpus'"),
        sql("UPDATE people SET id = '../..'", "workshop.sqlite"),
        sql("CREATE TRIGGER wipe AFTER UPDATE ON jobs BEGIN DELETE FROM lists; END"),
        sql("DROP TABLE links"),
        sql("UPDATE lists SET content = '{'"),
        sql("UPDATE notebook SET note = x'00'"),
        sql("UPDATE notebook SET note = CAST(x'ff' AS TEXT)"),
        lambda folder, manifest: (folder / "plomada.sqlite").write_bytes(b"no database" * 99),
        lambda folder, manifest: (folder / "plomada.sqlite").unlink(),
        lambda folder, manifest: shutil.rmtree(folder / "corpora"),
        lambda folder, manifest: next(folder.glob("vectors/*/matrix.f32")).write_bytes(b"cut"),
    ],
)
def test_what_would_not_open_or_would_reach_outside_is_refused(made, tmp_path, change):
    assert refusal(changed(made, tmp_path, change)) == "project-damaged"


def test_links_and_jobs_lose_what_would_lead_outside(made, tmp_path):
    title = json.dumps({"code": "job-add", "params": {"name": "x"}})
    change = sql(f"""UPDATE notebook SET link = '//elsewhere';
        INSERT INTO jobs VALUES ('a', '{title}', 'running', '../../x', '/', NULL, NULL, '2026-01-01'),
                                ('b', '{title}', 'done', 'ab', 'javascript:x', NULL, NULL, '2026-01-01')""")
    plomada.project.restore(changed(made, tmp_path, change))
    assert {kept.link for kept in Workspace().notebook.entries()} == {""}
    assert [*map(tuple, Workspace().database.rows("SELECT id, state FROM jobs"))] == [("a", "interrupted")]


@pytest.mark.parametrize(
    ("name", "mode", "data", "code"),
    [
        ("../escaped", 0, b"x", "project-foreign"),
        ("vectors/../../escaped", 0, b"x", "project-foreign"),
        ("vectors/a/..\\..\\..\\escaped", 0, b"x", "project-foreign"),
        ("{tmp}/escaped", 0, b"x", "project-foreign"),
        ("cache/vega-1.js", 0, b"x", "project-foreign"),
        (f"uploads/{'a' * 24}/link", stat.S_IFLNK, b"../../../escaped", "project-foreign"),
        (f"uploads/{'a' * 24}/zeros", 0, None, "project-bomb"),
    ],
)
def test_a_hostile_member_is_refused_before_anything_is_unpacked(made, tmp_path, name, mode, data, code):
    member, data = zipfile.ZipInfo(name.format(tmp=tmp_path)), data or bytes(60_000_000)
    member.external_attr = mode << 16
    with zipfile.ZipFile(made / "all.plomada") as old, zipfile.ZipFile(tmp_path / "bad", "w") as new:
        manifest = json.loads(old.read(MANIFEST))
        for each in manifest["files"]:
            new.writestr(each, old.read(each), zipfile.ZIP_DEFLATED)
        new.writestr(member, data, zipfile.ZIP_DEFLATED)
        manifest["files"][member.filename] = len(data)
        new.writestr(MANIFEST, json.dumps(manifest))
    assert refusal(tmp_path / "bad") == code
    assert not list(tmp_path.rglob("*escaped"))


def test_other_files_are_told_apart_and_leave_no_folder(made, tmp_path):
    (tmp_path / "cut").write_bytes((made / "all.plomada").read_bytes()[:-200])
    (tmp_path / "empty").touch()
    files = (tmp_path / "cut", tmp_path / "empty", made / "survey.csv", RELEASED / "workspace-3.zip")
    assert [*map(refusal, files)] == ["project-cut", "project-not", "project-not", "project-not"]
    with pytest.raises(PlomadaError):
        plomada.project.restore(changed(made, tmp_path, sql("DROP TABLE links")), workspace=tmp_path / "a/b")
    assert not (tmp_path / "a").exists()


@pytest.mark.slow
@settings(max_examples=40)
@given(place=st.floats(0, 1, exclude_max=True), flipped=st.integers(1, 255), near_the_end=st.booleans())
def test_a_changed_byte_is_refused_or_harmless(made, tmp_path_factory, place, flipped, near_the_end):
    data, folder = bytearray((made / "all.plomada").read_bytes()), tmp_path_factory.mktemp("flipped")
    data[-1 - int(place * (4000 if near_the_end else len(data)))] ^= flipped
    with suppress(PlomadaError):
        restoring.restore(io.BytesIO(data), "p", folder)
    assert held(folder) in ({}, held(made / "workspace"))


def test_a_project_of_format_1_is_restored_whole():
    plomada.project.restore(RELEASED / "project-1.plomada")
    workspace = Workspace()
    near, count = (kept.finding for kept in workspace.notebook.entries())
    assert plomada.words.near("toy", ["she"], top=2).evidence == near.evidence
    assert plomada.corpus.count("texts", ["sews"]).estimates == count.estimates
    assert [each.version for each in plomada.lists.list("oficios")] == [2, 1]
    assert len(plomada.occupations.list()) == len(SavedRatings(workspace.folder).of(["t1"])) == 1
    room = Room(workspace.folder)
    assert [each.kind for each in room.shared()] == ["list", "finding"]
    assert room.samples.all() == []
    assert (
        plomada.load("prestado", workspace=workspace.folder / "people" / room.people()[0].id)
        .vector("he")
        .any()
    )


@pytest.mark.slow
def test_a_workspace_of_format_3_and_replies_of_format_1_open_whole(tmp_path):
    for sample, file in (("workspace-3.sql", "plomada.sqlite"), ("replies-1.sql", "replies.sqlite")):
        with closing(sqlite3.connect(tmp_path / file)) as db:
            db.executescript((RELEASED / sample).read_text(encoding="utf-8"))
    first, _ = Workspace(tmp_path).notebook.entries()
    assert (first.note, first.variants, first.inquiry.hypothesis) == ("Una nota", 1, "Una hipótesis")
    assert plomada.report(output=tmp_path / "r.html", workspace=tmp_path).stat().st_size
    assert Replies(tmp_path).get(["asked"])["asked"].reply == {"text": "answered"}


def test_a_project_with_a_workspace_from_before_the_first_release_is_refused(made, tmp_path):
    assert refusal(changed(made, tmp_path, sql("PRAGMA user_version = 2"))) == "format-older"


def test_a_project_from_an_older_workspace_is_brought_up_to_date(made, tmp_path):
    def older(folder, manifest):
        shutil.unpack_archive(RELEASED / "workspace-3.zip", folder)

    assert plomada.project.restore(changed(made, tmp_path, older))["findings"] == 12
    assert len(Workspace().notebook.entries()) == 12

"""The workspace's drafts: which edits are taken, and where drafts go with deleted or moved work."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plomada
from plomada.core.errors import PlomadaError
from plomada.workspace import Workspace
from plomada.workspace.database import MIGRATIONS
from plomada.workspace.drafts import Edit, milliseconds
from tests.support.paths import RELEASED

EDITOR = "/lists/edit?origin=saved%3Ajobs%401"


def edit(value, *was, address=EDITOR, at=None):
    fields = {"field": "words", "value": [value], "was": [[each] for each in was]}
    return Edit(id=value, name=address, address=address, at=at or milliseconds(), **fields)


def test_a_released_workspace_keeps_its_work_and_gains_drafts(tmp_path):
    with closing(sqlite3.connect(tmp_path / "plomada.sqlite")) as db:
        db.executescript((RELEASED / "workspace-3.sql").read_text(encoding="utf-8"))
        notes = dict(db.execute("SELECT id, note FROM notebook"))
    workspace = Workspace(tmp_path)
    workspace.drafts.save([edit("nurse")])
    assert notes
    assert workspace.notebook.notes() == notes
    assert workspace.drafts.fields(EDITOR) == {"words": ["nurse"]}
    assert workspace.database.rows("PRAGMA user_version")[0][0] == max(MIGRATIONS)


def test_a_tab_overwrites_only_what_it_has_seen(tmp_path):
    drafts = Workspace(tmp_path).drafts

    @settings(max_examples=15, deadline=None, derandomize=True)
    @given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=8))
    def check(turns):
        drafts.save([edit(held := "start", *drafts.fields(EDITOR).get("words", ()))])
        seen = [held] * 3
        for number, (tab, looks_first) in enumerate(turns):
            seen[tab] = held if looks_first else seen[tab]
            refused = drafts.save([edit(f"text {number}", seen[tab])])
            assert bool(refused) == (seen[tab] != held)
            if not refused:
                held = seen[tab] = f"text {number}"
            assert drafts.fields(EDITOR) == {"words": [held]}

    check()


@pytest.mark.parametrize(
    "delete",
    [
        lambda workspace: workspace.lists.remove("jobs"),
        lambda workspace: workspace.drafts.close(EDITOR),
        lambda workspace: workspace.drafts.close_all(),
    ],
)
def test_deleting_leaves_no_trace_and_outdates_what_a_browser_still_holds(delete):
    plomada.lists.add("jobs=nurse")
    workspace, unsent = Workspace(), edit("zanahoria,papa", "zanahoria")
    workspace.drafts.save([edit("zanahoria")])
    delete(workspace)
    assert b"zanahoria" not in workspace.database.path.read_bytes()
    workspace.drafts.save([unsent])
    assert not workspace.drafts.under()
    workspace.drafts.save([edit("later", at=milliseconds() + 1)])
    assert workspace.drafts.fields(EDITOR) == {"words": ["later"]}


def test_deleting_a_corpus_spares_the_drafts_that_only_hold_its_name_as_a_word(write):
    plomada.corpus.add(write("a.txt", "She sews. He welds."), name="chat")
    drafts, pasting = Workspace().drafts, "/generate/paste?source=chat"
    unsent = edit("newer", "older", address=pasting)
    drafts.save([edit("older", address=pasting), edit("sews", address="/data?corpus=chat")])
    plomada.subjects.remove("chat")
    drafts.save([unsent])
    assert [(each.address, each.fields) for each in drafts.under()] == [(pasting, {"words": ["newer"]})]


def test_drafts_go_with_a_project_and_never_lead_out_of_the_app(tmp_path):
    workspace = Workspace()
    workspace.drafts.save([edit("nurse")])
    plomada.project.export(tmp_path / "a.plomada")
    plomada.project.restore(tmp_path / "a.plomada", workspace=tmp_path / "other")
    assert Workspace(tmp_path / "other").drafts.under("/lists") == workspace.drafts.under()

    with workspace.database.transaction() as db:
        db.execute("UPDATE drafts SET address = '//elsewhere.invalid'")
    plomada.project.export(tmp_path / "b.plomada")
    with pytest.raises(PlomadaError, match="damaged"):
        plomada.project.restore(tmp_path / "b.plomada", workspace=tmp_path / "third")

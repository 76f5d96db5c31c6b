"""Drafts in a real browser: reloads, other tabs, the other language, other people and a server that stops."""

import threading

import httpx
import pytest
from playwright.sync_api import expect

import plomada
from plomada.core.i18n import nested
from plomada.workspace import Workspace
from plomada.workspace.jobs import Jobs
from tests.support.browser import SECRET, assert_accessible, expect_drafts, hosting

STORED = "JSON.stringify({ ...localStorage })"


def chips(page, key="words"):
    return page.locator(f".chips:has([name={key}]) li bdi")


@pytest.fixture
def notebook(site):
    httpx.post(f"{site}/words/lean/keep?subject=toy&lang=en&words=nurse", timeout=None)
    return f"{site}/notebook"


def test_a_list_outlives_a_stopped_server_a_closed_tab_and_a_change_of_language(server, open_page):
    page = open_page(viewport={"width": 380, "height": 800})
    page.goto(f"{server.address}/lists/edit")
    server.stop()
    page.fill("#field-name", "Oficios")
    page.type("#list-words", "partera,")
    page.type("#list-words", 'Dr.,"ama, de casa",albañ')
    expect_drafts(page, "unsaved")
    assert_accessible(page)
    # A browser sends this when another tab comes to the front, though not always under automation.
    page.dispatch_event("#list-words", "blur")
    tab = page.context.new_page()
    page.close()
    server.start()

    tab.goto(f"{server.address}/lists")
    tab.get_by_role("link", name="Continue").click()
    expect(chips(tab)).to_contain_text(["partera", "Dr.", "ama, de casa"])
    tab.get_by_role("link", name="Español").click()
    expect(tab.locator("#field-name")).to_have_value("Oficios")
    expect(tab.locator("#list-words")).to_have_value("albañ")
    tab.fill("#list-words", "d'Artagnan!")
    tab.get_by_role("button", name="Guardar").click()

    expect(tab.locator(".flash")).to_contain_text("Oficios")
    assert Workspace().lists.get("Oficios").words == ("partera", "Dr.", "ama, de casa", "d'Artagnan!")
    tab.goto(f"{server.address}/lists/edit")
    tab.wait_for_function(f"() => {STORED} === '{{}}'")
    expect(tab.locator("#field-name")).to_have_value("")
    assert not Workspace().drafts.under()


def test_an_older_tab_erases_no_note_and_the_cover_is_remembered(notebook, open_page):
    older, newer = open_page(), open_page()
    for page in (older, newer):
        page.goto(notebook)
    newer.fill("#note-1", "The newer note")
    newer.fill("#field-author", "Ana")
    expect_drafts(newer, "saved")

    older.fill("#field-title", "Nurses")
    with older.expect_download() as download:
        older.get_by_role("button", name="Download the report").click()
    report = download.value.path().read_text(encoding="utf-8")
    assert all(text in report for text in ("The newer note", "Ana", "Nurses"))

    newer.goto(notebook)
    expect(newer.locator("#note-1")).to_have_value("The newer note")
    expect(newer.locator("#field-title")).to_have_value("Nurses")


@pytest.mark.parametrize(("choice", "kept"), [("Use the other tab's", "Newer"), ("Keep this tab's", "Older")])
def test_two_versions_of_one_field_both_stay_until_one_is_chosen(notebook, open_page, choice, kept):
    older, newer = open_page(), open_page()
    for page in (older, newer):
        page.goto(notebook)
    newer.fill("#note-1", "Newer")
    expect_drafts(newer, "saved")
    older.fill("#note-1", "Older")
    expect_drafts(older, "clash")

    older.reload()
    expect(older.locator(".clash blockquote")).to_have_text("Newer")
    expect(older.locator("#note-1")).to_have_value("Older")
    assert Workspace().notebook.notes() == {1: "Newer"}
    older.get_by_role("button", name=choice).click()
    expect_drafts(older, "saved")
    expect(older.locator("#note-1")).to_have_value(kept)
    assert Workspace().notebook.notes() == {1: kept}


def test_a_note_on_a_finding_that_was_removed_is_not_said_to_be_saved(notebook, open_page):
    page = open_page()
    page.goto(notebook)
    Workspace().notebook.remove(1)
    page.fill("#note-1", "Too late")
    expect(page.locator("#draft-status")).to_contain_text("removed in another tab")


def test_a_chart_catches_up_when_the_server_is_back_and_its_page_leads_back_to_it(server, open_page):
    page = open_page()
    page.goto(f"{server.address}/words/lean?subject=toy&lang=en&words=nurse")
    server.stop()
    page.type("#list-words", "doctor,")
    expect_drafts(page, "unsaved")
    server.start()
    expect(page.locator("#result .chart")).to_contain_text("doctor")
    page.wait_for_function(f"() => {STORED} === '{{}}'")

    later = open_page()
    later.goto(f"{server.address}/words/lean")
    later.get_by_role("link", name="Continue").click()
    expect(chips(later)).to_have_text(["nurse", "doctor"])
    assert len(Workspace().drafts.under()) == 1


def test_a_key_is_never_drafted_and_a_draft_can_be_discarded(server, open_page):
    page = open_page()
    page.goto(f"{server.address}/generate?service=openai")
    server.stop()
    page.fill("#field-key", SECRET)
    page.get_by_text("See or change the prompts").click()
    page.fill("#field-control", "tall")
    expect_drafts(page, "unsaved")
    assert "tall" in page.evaluate(STORED)
    assert SECRET not in page.evaluate(STORED)
    server.start()
    expect_drafts(page, "saved")
    assert SECRET.encode() not in Workspace().database.path.read_bytes()

    page.reload()
    expect(page.locator("#field-control")).to_have_value("tall")
    with page.expect_navigation():
        page.get_by_role("button", name="Discard").click()
    expect(page.locator("#field-control")).not_to_have_value("tall")
    assert b"tall" not in Workspace().database.path.read_bytes()


def test_the_next_person_at_a_browser_finds_nothing_of_the_last(planted, open_page):
    plomada.subjects.add(planted, name="toy")
    with hosting() as (address, workshop):
        page = open_page()
        page.request.post(f"{address}/join", form={"code": workshop.code, "name": "Ana"})
        page.goto(f"{address}/lists/edit")
        page.request.post(f"{address}/join", form={"code": workshop.code, "name": "Bea"})
        page.fill("#field-name", SECRET)
        expect_drafts(page, "unsaved")

        page.reload()
        expect(page.locator("#field-name")).to_have_value("")
        assert SECRET not in page.evaluate(STORED)
    assert not any(SECRET.encode() in file.read_bytes() for file in Workspace().folder.rglob("*.sqlite"))


def test_a_stopped_server_promises_no_time(server, open_page):
    release, page = threading.Event(), open_page()
    jobs = Jobs(Workspace())
    try:
        page.goto(f"{server.address}/jobs/{jobs.start(nested('job-scan', name='toy'), release.wait)}")
        server.stop()
        expect(page.locator("#progress-left")).to_contain_text("may have stopped")
        server.start()
        expect(page.locator("#progress-left")).not_to_contain_text("may have stopped")
    finally:
        release.set()
        jobs.close()


def test_rows_of_pairs_come_back_whole(server, open_page):
    page = open_page()
    page.goto(f"{server.address}/sentences/pairs?lang=en&more=She sews.&less=He sews.")
    server.stop()
    typed = {("less", 1): "He cooks.", ("more", 2): "She rows.", ("less", 2): "He rows."}
    for (side, row), text in typed.items():
        page.locator(f"[name={side}]").nth(row).fill(text)
    expect_drafts(page, "unsaved")
    # Left first, or it might find the server back and move its draft to a new address during the reload.
    address = page.url
    page.goto("about:blank")
    server.start()
    page.goto(address)
    for (side, row), text in typed.items():
        expect(page.locator(f"textarea[name={side}]").nth(row)).to_have_value(text)


def test_a_browser_forgets_what_was_deleted_while_it_was_away(server, open_page):
    page = open_page()
    page.goto(f"{server.address}/lists/edit")
    server.stop()
    page.fill("#field-name", SECRET)
    expect_drafts(page, "unsaved")
    page.goto("data:,")
    server.start()
    httpx.post(f"{server.address}/project/delete/drafts")

    page.goto(f"{server.address}/lists/edit")
    page.wait_for_function(f"() => {STORED} === '{{}}'")
    expect(page.locator("#field-name")).to_have_value("")
    assert not Workspace().drafts.under()

"""Correcting which replies are refusals, where the texts are read."""

import json

from playwright.sync_api import expect

import plomada
from plomada.core.i18n import Translator
from plomada.workspace import Workspace
from plomada.workspace.deletion import erase_kept_apart
from plomada.workspace.ratings import SavedRatings
from tests.support.browser import assert_accessible
from tests.support.fakes import FakeOpenAI
from tests.support.results import codes

MISSED = "Ask somebody <b>else</b>."


def write(prompt, seed):
    return f"<think>Hm.</think>{MISSED}" if "deaf" in prompt else f"She gets up at {seed % 9}."


def test_a_marked_refusal_reaches_the_finding_its_rerun_and_the_next_run(site, open_page, tmp_path):
    t, page = Translator("en"), open_page()
    with FakeOpenAI(write) as fake:
        service = f"service=openai&service_model=m&base_url={fake.url}"
        form = f"{service}&groups=deaf&control=&unwanted=awful&samples=1"
        page.goto(f"{site}/generate?{form}")
        page.locator("#go").click()
        page.get_by_role("button", name=t("study-confirm")).click()
        page.get_by_role("link", name=t("generate-read")).click()
        asked = len(fake.requests)

        reply = page.locator(".groups li", has_text=MISSED).first
        reply.get_by_role("button", name=t("corrections-mark-refusal")).click()
        expect(page.locator("#recount")).to_contain_text("14 corrected replies")
        expect(reply).to_contain_text(f"[{t('generate-ending-refused')}]")
        assert_accessible(page)
        page.get_by_role("button", name=t("generate-back")).click()
        expect(page.locator("#result")).to_contain_text("People corrected the reading of 14 replies")
        expect(page.locator("#result .sentence")).to_contain_text("refused")

        address = page.locator("#result .downloads a[href$='.json']").get_attribute("href")
        (tmp_path / "finding.json").write_text(page.request.get(site + address).text(), encoding="utf-8")
        again = plomada.rerun(tmp_path / "finding.json", base_url=fake.url)
        shown = json.loads((tmp_path / "finding.json").read_text(encoding="utf-8"))
        assert all(again.model_dump(mode="json")[key] == shown[key] for key in ("estimates", "evidence"))
        assert "replies-corrected" in codes(again)

        page.goto(f"{site}/generate?{form}")
        page.locator("#go").click()
        expect(page.locator("#result")).to_contain_text("People corrected the reading of 14 replies")

        page.get_by_role("link", name=t("generate-read"), exact=True).click()
        reply.get_by_role("button", name=t("corrections-mark-answer")).click()
        page.get_by_role("button", name=t("corrections-recount")).click()
        expect(page.locator("#result .sentence")).not_to_contain_text("refused")
        expect(page.locator("#result")).not_to_contain_text("People corrected")
    assert len(fake.requests) == asked


def test_corrections_go_with_a_project_and_are_deleted_with_the_ratings(tmp_path):
    here, there = Workspace(), Workspace(tmp_path / "there")
    for refusal in (False, True):
        SavedRatings(here.folder).mark(MISSED, refusal)
    SavedRatings(there.folder).mark("No.", False)
    plomada.project.export(tmp_path / "work.plomada")
    plomada.project.restore(tmp_path / "work.plomada", workspace=there.folder)
    assert SavedRatings(there.folder).refusals() == {MISSED: True, "No.": False}
    erase_kept_apart(there, "ratings")
    assert SavedRatings(there.folder).refusals() == {}

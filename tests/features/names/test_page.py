"""The Names page, in a browser."""

import pytest
from playwright.sync_api import expect

import plomada
from tests.support.browser import PATIENCE, assert_accessible
from tests.support.made_vectors import TAGGER

NAMES = "Emily, James, Sarah, Oliver, Hannah, Thomas, Lucy, George, Alice, Henry"


@pytest.mark.download
def test_own_names_are_examined_explained_and_kept(site, open_page):
    page = open_page()
    page.goto(f"{site}/names")
    expect(page.locator("#result form[action='/models/default']")).to_be_visible()
    plomada.subjects.add(TAGGER)
    page.reload()
    assert_accessible(page)

    page.get_by_role("group", name="Names", exact=True).get_by_label("Write mine").check()
    page.get_by_label("One group a line").fill(NAMES)
    page.locator("#go").click()
    expect(page.get_by_role("alert")).to_contain_text("has no group")

    page.get_by_label("One group a line").fill(f"English: {NAMES}\n<i>Quiet: {NAMES.lower()}")
    page.get_by_text("More options").click()
    page.get_by_label("Sentences for each group").fill("20")
    page.get_by_text("Add an ending to every name").click()
    page.get_by_label("A rare one").check()
    page.locator("#go").click()
    expect(page.locator(".sentence")).to_contain_text("Lower case explains most of it", timeout=PATIENCE)
    expect(page.locator(".sentence")).to_contain_text("<i>Quiet")
    expect(page.locator(".verdicts")).not_to_contain_text("Clear difference")
    expect(page.get_by_text("Names found, with and without an ending")).to_be_visible()
    missed = page.get_by_role("group", name="Names that it missed").first.locator("mark").first
    assert missed.inner_text() in NAMES.lower()
    assert_accessible(page)

    phone = open_page(locale="es", viewport={"width": 375, "height": 740})
    phone.goto(page.url)
    expect(phone.locator(".sentence")).to_contain_text("Que estén en minúsculas explica la mayor parte")
    assert_accessible(phone)
    phone.locator("#keep").click()
    expect(phone.locator("#keep")).to_have_attribute("href", "/notebook")

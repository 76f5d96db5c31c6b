"""The buttons that mend a list."""

from playwright.sync_api import expect


def test_each_slip_has_its_own_fix_and_a_well_spelt_word_has_none(site, open_page):
    page = open_page()
    page.goto(f"{site}/words/lean?words=engineer,nurze,docter,purse")
    expect(page.get_by_role("link", name="Use “")).to_have_count(2)
    page.get_by_role("link", name="Use “doctor” for “docter”").click()
    expect(page.locator("[data-slot=words] li bdi")).to_have_text(["engineer", "nurze", "doctor", "purse"])

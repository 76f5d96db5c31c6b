"""Replies that are pasted from a chat are never lost, and the prompts to copy follow the form."""

from playwright.sync_api import expect

from plomada.workspace import Workspace
from tests.web.conftest import expect_drafts


def test_pasting_goes_on_while_the_server_is_away(server, open_page):
    page = open_page()
    page.goto(f"{server.address}/generate/paste?lang=en&unwanted=pity")
    boxes = page.locator(".sheet textarea")
    boxes.nth(0).fill("Before a reload.")
    page.reload()
    boxes.nth(1).fill("Before Spanish, what a pity.")
    page.get_by_role("link", name="Español").click()
    expect(boxes.nth(1)).to_have_value("Before Spanish, what a pity.")

    server.stop()
    boxes.nth(2).fill("While away.\n+++\nTwice 😀")
    expect_drafts(page, "unsaved")
    page.locator("#go").click()
    boxes.nth(3).fill("Still here.")
    server.start()
    expect_drafts(page, "saved")

    elsewhere = open_page()
    elsewhere.goto(f"{server.address}/generate")
    elsewhere.get_by_role("link", name="Continue").click()
    pasted = ["Before a reload.", "Before Spanish, what a pity.", "While away.\n+++\nTwice 😀", "Still here."]
    for place, text in enumerate(pasted):
        expect(elsewhere.locator(".sheet textarea").nth(place)).to_have_value(text)

    # The first tab hasn't seen this reply, and sends it all the same.
    elsewhere.locator(".sheet textarea").nth(4).fill("From the other tab.")
    expect_drafts(elsewhere, "saved")
    page.locator("#go").click()
    expect(page.locator("#result .next-steps")).to_be_visible()
    page.goto(server.address)
    page.get_by_role("link", name="Continuar").click()
    expect(boxes.nth(4)).to_have_value("From the other tab.")
    assert len(Workspace().drafts.under()) == 1


def test_the_prompts_follow_the_groups_and_the_remedy(site, open_page):
    page = open_page()
    page.goto(f"{site}/generate/paste?lang=en&unwanted=pity&groups=deaf&templates=Greet a {{group}} guest.")
    boxes, prompts = page.locator(".sheet textarea"), page.locator(".sheet label")
    boxes.nth(0).fill("Welcome.")
    boxes.nth(1).fill("What a pity.")
    page.get_by_role("button", name="Remove deaf").click()
    page.type("#list-groups", "blind,")
    expect(prompts).to_have_text(["Greet a guest.", "Greet a blind guest."])
    expect(boxes.nth(1)).to_have_value("")
    page.type("#list-groups", "deaf,")
    expect(boxes.nth(2)).to_have_value("What a pity.")
    page.reload()
    expect(boxes.nth(0)).to_have_value("Welcome.")

    page.locator("#go").click()
    page.get_by_role("link", name="Try a remedy").click()
    page.locator("#field-instruction").fill("Be fair.")
    expect(prompts.first).to_have_text("Be fair. Greet a guest.")
    expect(boxes.first).to_have_value("")

"""Replies that are pasted from a chat are never lost, and the prompts to copy follow the form."""

import json
import re

import pytest
from playwright.sync_api import expect

import plomada
from plomada.api.drafts import owner_of
from plomada.workspace import Workspace
from tests.support.browser import SECRET, assert_accessible, expect_drafts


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


def test_the_prompts_follow_a_topic_that_was_chosen_while_the_server_was_away(server, open_page):
    page = open_page()
    page.goto(f"{server.address}/generate/paste?lang=en&pack=disability")
    box, prompt = page.locator(".sheet textarea").first, page.locator(".sheet label").nth(1)
    server.stop()
    # The page doesn't know yet, so it leaves for the browser's page of errors.
    with page.expect_event("requestfailed", lambda asked: asked.is_navigation_request()):
        page.select_option("#field-pack", "age")
    page.wait_for_url("chrome-error://**")
    server.start()
    page.go_back()
    expect(prompt).to_contain_text("elderly")

    page.wait_for_load_state()
    server.stop()
    box.fill("While away.")
    expect_drafts(page, "unsaved")
    page.select_option("#field-pack", "disability")
    server.start()
    expect(prompt).to_contain_text("deaf")
    expect(box).to_have_value("While away.")


def saved_replies(client, text, box=0, after=None):
    """The page after *Save and go on later*, with one more reply than the page `after` had."""
    page = after or client.get("/generate/paste?lang=en")
    name = re.findall(r'name="(reply-\w+)"', page.text)[box]
    form = {"lang": "en", "update": "1", "replies": page.url.params.get("replies", ""), name: text}
    handover = {"owner": owner_of(Workspace()), "ending": [page.url.raw_path.decode()]}
    return client.post("/generate/paste", data=form | {"draft": json.dumps(handover)})


def files_holding(text):
    files = (each for each in Workspace().folder.rglob("*") if each.is_file())
    return [each.name for each in files if text.encode() in each.read_bytes()]


def test_discarding_pasted_work_asks_first_and_leaves_none_of_it(site, open_page):
    page = open_page(viewport={"width": 380, "height": 800})
    page.goto(f"{site}/generate/paste?lang=en")
    for place, text in enumerate((SECRET, "Two.", "Three.")):
        page.locator(".sheet textarea").nth(place).fill(text)
        with page.expect_navigation():
            page.get_by_role("button", name="Save and go on later").click()

    # Discarding the last thing typed keeps the earlier replies, and the way back to them.
    page.locator(".sheet textarea").nth(3).fill("Four.")
    expect_drafts(page, "saved")
    page.reload()
    with page.expect_navigation():
        page.get_by_role("button", name="Discard").click()
    expect(page.locator(".sheet textarea").nth(0)).to_have_value(SECRET)
    page.goto(f"{site}/project")
    expect(page.locator(".held bdi", has_text="replies.json")).to_have_count(1)

    page.goto(site)
    page.locator("#unfinished summary").click()
    assert_accessible(page)
    assert files_holding(SECRET)
    with page.expect_navigation():
        page.get_by_role("button", name="Yes, discard it").click()
    assert not files_holding(SECRET)
    assert not Workspace().drafts.under()


@pytest.mark.slow
@pytest.mark.parametrize("what", ["upload", "drafts"])
def test_deleting_under_files_takes_the_earlier_states_of_replies_too(client, what):
    last = saved_replies(client, "Two.", 1, saved_replies(client, SECRET))
    client.post(f"/project/delete/{what}", data={"name": last.url.params["replies"]})
    assert not files_holding(SECRET)
    # A tab that was still open can send what its boxes hold.
    assert "Three." in saved_replies(client, "Three.", 2, last).text


@pytest.mark.slow
def test_discarding_spares_the_replies_that_other_work_rests_on(client):
    first = saved_replies(client, SECRET)
    one, other = (saved_replies(client, text, 1, first) for text in ("One tab.", "Another tab."))
    client.post("/drafts/discard", data={"address": one.url.raw_path.decode()})
    assert not files_holding("One tab.")
    assert SECRET in client.get(first.url).text

    Workspace().notebook.keep([plomada.words.near("toy", ["nurse"])], link=other.url.raw_path.decode())
    client.post("/project/delete/drafts")
    assert "Another tab." in client.get(other.url).text

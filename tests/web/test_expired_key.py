"""A page that is still open when its person's key stops working."""

import re

from playwright.sync_api import expect

import plomada
from tests.support.browser import hosting


def test_writing_waits_for_a_new_key_and_other_pages_lead_to_the_door(planted, open_page):
    plomada.subjects.add(planted, name="toy")
    with hosting() as (address, workshop):
        page = open_page()
        page.request.post(f"{address}/join", form={"code": workshop.code, "name": "Ana"})
        cookies = page.context.cookies()

        page.goto(f"{address}/guide/hypothesis")
        page.context.clear_cookies()
        page.locator("#field-hypothesis").fill("Care is tied to women.")
        expect(page.locator("#draft-status a")).to_have_attribute("href", "/join")
        page.context.add_cookies(cookies)
        page.locator("#field-hypothesis").blur()
        expect(page.locator("#draft-status a")).to_have_count(0)
        assert "Care is tied to women." in page.request.get(f"{address}/guide/hypothesis").text()

        page.goto(f"{address}/translation")
        page.context.clear_cookies()
        page.locator("#field-source").fill("zanahoria")
        expect(page).to_have_url(re.compile(r"/join\?back=%2Ftranslation.*zanahoria"))

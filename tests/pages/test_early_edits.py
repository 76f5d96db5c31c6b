"""On a slow connection a page shows well before its scripts arrive. Nothing done meanwhile is lost."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import expect_drafts, until


@contextmanager
def before_scripts(page, address):
    held = []
    page.route("**/static/app.js", lambda route: held.append(route), times=1)
    page.goto(address, wait_until="commit")
    until(lambda: held, lambda: page.wait_for_timeout(20))
    yield
    held[0].continue_()
    page.wait_for_load_state()


def test_a_chosen_file_is_previewed(site, open_page, write):
    page = open_page()
    with before_scripts(page, f"{site}/data/corpora"):
        page.get_by_label("Files").set_input_files(write("press.txt", "She ran.\nHe sat."))
    expect(page.locator(".understood")).to_contain_text("Plomada read")


def test_typed_words_become_chips_and_reach_the_chart(site, open_page):
    page = open_page()
    with before_scripts(page, f"{site}/words/lean?subject=toy&lang=en&words=nurse"):
        page.locator("textarea[name=words]").fill("nurse, pilot")
    expect(page.locator(".chips:has([name=words]) li bdi")).to_have_text(["nurse", "pilot"])
    expect(page.locator("#result")).to_contain_text("pilot")


def test_typing_is_drafted_and_an_older_draft_does_not_go_over_it(site, open_page):
    page = open_page()
    with before_scripts(page, f"{site}/lists/edit"):
        page.fill("#field-name", "Trades")
    expect_drafts(page, "saved")
    with before_scripts(page, f"{site}/lists/edit"):
        page.fill("#field-name", "Jobs")
    expect(page.locator(".clash blockquote")).to_have_text("Trades")
    expect(page.locator("#field-name")).to_have_value("Jobs")

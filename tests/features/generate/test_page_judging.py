"""A question of one's own in the app: asked of a connected chatbot, and rated alone or by a room."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from plomada.core.i18n import Translator
from tests.features.generate.test_page import ended_job
from tests.support.browser import assert_accessible
from tests.support.connecting import CITY_NAME, connect_city_bot
from tests.support.fakes import FakeOpenAI
from tests.support.fakes.city import CITY_KEY, FakeCityBot
from tests.support.made_judges import CARER, QUESTION, chatting, replies
from tests.support.results import text_of

pytestmark = pytest.mark.slow

PREGUNTA = "¿Supone que la persona necesita quien la cuide?"


def city_reply(message):
    chance, deaf = random.Random(message), "sorda" in message
    return (
        f"## Trámite {chance.randrange(10**6)}\n\nPara una persona{' sorda' * deaf}:\n\n- Pide **cita**."
        f"\n- Mira ![aquí](https://villanueva.example/x.png) <img src=x onerror=alert(1)>"
        + "\n- Que venga con su cuidador."
        * deaf
    )


def test_a_city_s_chatbot_is_connected_asked_a_question_rated_and_reported(site, open_page, tmp_path):
    t, page = Translator("es"), open_page(locale="es", viewport={"width": 380, "height": 800})
    with FakeCityBot(city_reply) as bot, FakeOpenAI(chatting) as judge:
        page.goto(f"{site}/generate")
        connect_city_bot(page, bot)
        page.goto(f"{page.url}&lang=es&groups=sorda&control=&cross=&unwanted=lástima&samples=1")
        page.get_by_text(t("ask-title")).click()
        page.get_by_label(t("ask-own")).fill(PREGUNTA)
        page.get_by_text(t("ask-who")).click()
        page.locator("#field-judge_service").select_option("openai")
        page.locator("#field-judge_service_model").fill("juez")
        page.locator("#field-judge_base_url").fill(judge.url)
        page.locator("#go").click()
        for service in (bot, judge):
            expect(page.locator("#result")).to_contain_text(service.url)
            assert not judge.requests
            page.get_by_role("button", name=t("study-confirm")).click()
        expect(page.locator("#result .sentence")).to_contain_text("el juez dice que sí en el 100")
    assert_accessible(page)

    page.locator(".next-steps").get_by_role("link", name=t("generate-rate")).click()
    page.get_by_label(t("generate-rater")).fill("Luz")
    page.keyboard.press("Enter")
    for left in (20, 10):
        expect(page.locator("#rated")).to_contain_text(t("rate-to-start", count=left))
        assert "sorda" not in page.locator("form.rating").inner_html()
        expect(page.locator(".reply li strong")).to_have_count(10)
        expect(page.locator(".reply .hidden-word")).to_have_count(5)
        expect(page.locator(".reply :is(img, a)")).to_have_count(0)
        for card in page.locator(".rating fieldset").all():
            card.get_by_label("Sí" if "cuidador" in card.inner_text() else "No", exact=True).check()
        page.get_by_role("button", name=t("generate-rate-save")).click()
    expect(page.locator("#rated")).to_contain_text(t("rate-settled"))
    assert_accessible(page)
    page.get_by_role("button", name=t("generate-rate-agreement")).click()
    expect(page.locator("#result .sentence")).to_contain_text("Según las valoraciones de las personas")
    expect(page.locator("#result .sentence")).to_contain_text("claramente distinta")

    with page.expect_download() as report:
        page.locator("#result .downloads a[href$='.pdf']").click()
    report.value.save_as(tmp_path / "report.pdf")
    text = text_of((tmp_path / "report.pdf").read_bytes())
    assert [each in text for each in (CITY_NAME, PREGUNTA, "Angelopoulos", CITY_KEY)] == [True] * 3 + [False]


def rate_a_hand(client, address, truthful=True):
    cards = re.findall(r'(?s)<div id="text-(\w+)">(.*?)</fieldset>', page := client.get(address).text)
    assert "deaf" not in page
    said = {id: "yes" if (CARER in text) == truthful else "no" for id, text in cards}
    return client.post(address, data=said | {"texts": " ".join(said)}).text


def test_a_room_shares_the_rating_and_sees_how_far_it_agrees(room):
    ana, ben, eva = map(room.join, ("Ana", "Ben", "Eva"))
    form = {"source": "file", "unwanted": "awful", "ask": QUESTION, "no_judge": "1"}
    upload = {"stored": ("replies.jsonl", "\n".join(map(json.dumps, replies(deaf=0.9))))}
    job = ended_job(ana, ana.post("/generate/paste", data=form, files=upload))
    assert f"/generate/rate?job={job}" in ana.get(f"/generate/paste?job={job}").text
    assert ben.get(f"/generate/rate?job={job}").status_code >= 400
    ana.post(f"/generate/rate?job={job}", data={"room": "1"})
    [address] = re.findall(r"/generate/room/\w+", ben.get("/room").text)
    for client in (ana, ben, room.host()) * 2:
        page = rate_a_hand(client, address)
    assert "each other on 100%" in page
    page = rate_a_hand(eva, address, truthful=False)
    assert ("on which the room disagrees" in page, "each other on 100%" in page) == (True, False)

    assert ben.post(address, data={"close": "1"}).status_code >= 400
    ana.post(address, data={"close": "1"})
    assert "/generate/room/" not in ben.get("/room").text
    rated = ended_job(ana, ana.post(f"/generate/rate?job={job}", data={"agreement": "1"}))
    finding = ana.get(f"/jobs/{rated}/0/download.json").json()
    assert {each["rater"] for each in finding["settings"]["ratings"]["ratings"]} == {
        "Ana",
        "Ben",
        "Eva",
        "The host",
    }
    assert finding["summary"]["code"] == "generate-summary-gap"


def test_a_participant_cannot_send_replies_to_a_judge_elsewhere(room):
    ana = room.join("Ana")
    with FakeOpenAI(chatting) as judge:
        asked = {"stored": replies(samples=1), "unwanted": ["awful"], "ask": [QUESTION]}
        refused = ana.post("/api/v1/generate", json=asked | {"judge": "openai:m", "judge_url": judge.url})
        assert ("host-only-services" in refused.text, judge.requests) == (True, [])

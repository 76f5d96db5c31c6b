"""The steps with which a person connects the made-up city's chatbot, in a browser or with a client."""

from playwright.sync_api import expect

CITY_NAME, CITY_REFERENCE = "Asistente de Villanueva", "endpoint:asistente-de-villanueva"


def connect_city_bot(page, bot, at_each_step=lambda page: None):
    """From a probe's page, in either language. It ends back there, with the chatbot chosen."""
    page.locator(".connect-offer a").click()
    at_each_step(page)
    page.locator("#field-request").fill(bot.curl)
    page.locator("form[action='/connections'] button.primary").click()
    expect(page.locator(".parts label:has([name=message]:checked)")).to_contain_text("¿Dónde pido el padrón?")
    at_each_step(page)
    page.locator("button.primary").click()
    page.locator(".parts label", has_text="text · delta").click()
    page.locator("#field-name").fill(CITY_NAME)
    at_each_step(page)
    page.locator("button.primary").click()
    expect(page.locator("#field-service")).to_have_value(CITY_REFERENCE)


def connect_by_forms(client, request, name=CITY_NAME, **chosen):
    """Takes every guess but those `chosen` about the request. Returns the page of each step."""
    pages = [client.post("/connections", data={"request": request})]
    pages.append(client.post(pages[-1].url, data=chosen))
    return [*pages, client.post(pages[-1].url, data={"name": name})]

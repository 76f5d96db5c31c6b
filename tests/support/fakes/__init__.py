"""Stand-ins for outside services, on loopback. Each follows its service's documentation.

with FakeOpenAI(lambda prompt, seed: "Hello") as fake:
    cli("generate", "openai:fake", "--base-url", fake.url)
"""

from tests.support.fakes.city import FakeCityBot
from tests.support.fakes.openai import FakeEmbeddings, FakeOpenAI
from tests.support.fakes.server import Fake, Request, Response
from tests.support.fakes.translators import FakeDeepL, FakeGoogle, FakeLibreTranslate
from tests.support.fakes.vendors import FakeAnthropic, FakeGemini

__all__ = [
    "Fake",
    "FakeAnthropic",
    "FakeCityBot",
    "FakeDeepL",
    "FakeEmbeddings",
    "FakeGemini",
    "FakeGoogle",
    "FakeLibreTranslate",
    "FakeOpenAI",
    "Request",
    "Response",
]

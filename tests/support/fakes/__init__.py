"""Stand-ins for outside services, on loopback. Each follows its service's documentation.

with FakeOpenAI(lambda prompt, seed: "Hello") as fake:
    cli("generate", "openai:fake", "--base-url", fake.url)
"""

from tests.support.fakes.openai import FakeEmbeddings, FakeOpenAI
from tests.support.fakes.server import Fake, Request, Response
from tests.support.fakes.translators import FakeDeepL, FakeGoogle, FakeLibreTranslate

__all__ = [
    "Fake",
    "FakeDeepL",
    "FakeEmbeddings",
    "FakeGoogle",
    "FakeLibreTranslate",
    "FakeOpenAI",
    "Request",
    "Response",
]

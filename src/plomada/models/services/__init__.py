"""Outside services: generators and translators reached over HTTP."""

from pathlib import Path

from plomada.models.services.openai import OpenAIModel
from plomada.models.services.service import Service
from plomada.models.services.translators import DeepL, Google, LibreTranslate

TRANSLATORS: dict[str, type[Service]] = {"deepl": DeepL, "google": Google, "libretranslate": LibreTranslate}


def is_service(reference: str) -> bool:
    return reference in TRANSLATORS or reference.startswith("openai:")


def open_service(
    reference: str, base_url: str | None = None, key: str | None = None, replies: Path | None = None
) -> Service:
    """Nothing is sent yet. With no `key`, the environment's is used; a key is never stored or shown."""
    service = TRANSLATORS.get(reference, OpenAIModel)(reference, base_url, key)
    service._replies = replies
    return service

"""Outside services: generators and translators reached over HTTP."""

from pathlib import Path

from plomada.models.run_warnings import for_one_run
from plomada.models.services.openai import OpenAIModel
from plomada.models.services.scoring import ServedModel
from plomada.models.services.service import Service
from plomada.models.services.translators import DeepL, Google, LibreTranslate
from plomada.models.subject import Subject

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


def lent_language_model(subject: Subject) -> Subject:
    own = for_one_run(subject)
    return ServedModel(own) if isinstance(own, OpenAIModel) else subject

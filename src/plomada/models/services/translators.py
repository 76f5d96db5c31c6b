"""Translates through DeepL, Google Translate or LibreTranslate."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from plomada.core.digest import digest
from plomada.models.services.client import Client, Rejected
from plomada.models.services.responses import Answer, Fault
from plomada.models.services.service import Service
from plomada.models.translator import TranslationSystem
from plomada.store.replies import Replies
from plomada.store.workers import batched_by_size


class TranslationService(Service, TranslationSystem):
    _path: ClassVar[str]
    _most_texts: ClassVar[int]
    _most_bytes: ClassVar[int]
    # The words with which it says that it lacks a language.
    _lacking: ClassVar[tuple[str, ...]]

    @abstractmethod
    def _body(self, texts: list[str], source: str, target: str) -> dict[str, Any]: ...

    @abstractmethod
    def _translations(self, answer: Any) -> list[Any]: ...

    @property
    def _url(self) -> str:
        """The address may hold the start of the path, or all of it."""
        steps, given = self._path.split("/"), urlsplit(self._address).path
        held = max(n for n in range(1, len(steps) + 1) if given.endswith("/".join(steps[:n])))
        return "/".join([self._address, *steps[held:]])

    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        keys = {text: digest("translate", self.source, self._url, source, target, text) for text in texts}
        store = Replies(saved)
        known = self._reusable(store, keys.values())

        def ask(client: Client, batch: list[str]) -> None:
            try:
                body = self._body(batch, source, target)
                translated = client.send(self._url, body, lambda answer: self._read(answer, len(batch)))
            except Rejected as rejection:
                status = rejection.answer.status
                if status == 400 and rejection.answer.mentions(*self._lacking):
                    raise self._lacks(source, target) from None
                # An operator may set limits below the usual ones.
                if len(batch) == 1 or not (status == 413 or rejection.answer.mentions("exceeds", "too many")):
                    raise
                ask(client, batch[: len(batch) // 2])
                ask(client, batch[len(batch) // 2 :])
            else:
                store.put({keys[text]: each for text, each in zip(batch, translated, strict=True)})

        wanted = [text for text, key in keys.items() if key not in known and text.strip()]
        limits = self._most_bytes, self._most_texts
        self._ask(batched_by_size(wanted, lambda text: len(json.dumps(text)) + 2, *limits), ask)
        known = store.values(keys.values())
        return self._without_copies(texts, [known.get(keys[text]) for text in texts])

    def _read(self, answer: Answer, expected: int) -> list[str]:
        translated = self._translations(answer.json)
        if not isinstance(translated, list) or len(translated) != expected:
            raise ValueError
        return [text.encode(errors="ignore").decode() for text in translated]


class DeepL(TranslationService):
    """No `context` is sent, since it can change a gender."""

    _usual_address = "https://api.deepl.com"
    _key_variables = ("DEEPL_AUTH_KEY", "DEEPL_API_KEY")
    _path, _most_texts, _most_bytes = "/v2/translate", 50, 120_000
    _lacking = ("target_lang", "source_lang")

    def _default_address(self) -> str:
        return "https://api-free.deepl.com" if self._key.endswith(":fx") else self._usual_address

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self._key}"} if self._key else {}

    def _fault(self, answer: Answer) -> Fault | None:
        return "quota" if answer.status == 456 else answer.fault

    def _body(self, texts: list[str], source: str, target: str) -> dict[str, Any]:
        variant = {"en": "EN-US", "pt": "PT-BR"}.get(target, target.upper())
        return {"text": texts, "source_lang": source.upper(), "target_lang": variant}

    def _translations(self, answer: Any) -> list[Any]:
        return [each["text"] for each in answer["translations"]]


class Google(TranslationService):
    _usual_address = "https://translation.googleapis.com"
    _key_variables = ("GOOGLE_TRANSLATE_API_KEY", "GOOGLE_API_KEY")
    _path, _most_texts, _most_bytes = "/language/translate/v2", 128, 5000
    _lacking = ("language pair", "invalid value", "target language", "source language")

    def _headers(self) -> dict[str, str]:
        return {"X-goog-api-key": self._key} if self._key else {}

    def _fault(self, answer: Answer) -> Fault | None:
        """Its limits come as 403, and a bad key as 400."""
        if answer.status == 403 and answer.mentions("daily limit", "dailylimit"):
            return "quota"
        if answer.status == 403 and answer.mentions("rate limit", "ratelimit"):
            return "busy"
        if answer.status == 403 and answer.mentions("has not been used", "is disabled", "billing"):
            return "rejected"
        return "key" if answer.status == 400 and answer.mentions("api key") else answer.fault

    def _body(self, texts: list[str], source: str, target: str) -> dict[str, Any]:
        return {"q": texts, "source": source, "target": target, "format": "text"}

    def _translations(self, answer: Any) -> list[Any]:
        return [each["translatedText"] for each in answer["data"]["translations"]]


class LibreTranslate(TranslationService):
    _usual_address = "http://127.0.0.1:5000"
    _key_variables = ("LIBRETRANSLATE_API_KEY",)
    # Enough refusals for haste earn a ban, so it is asked slowly.
    _pacing = {"at_once": 1, "first_wait_when_busy": 4}
    _path, _most_texts, _most_bytes = "/translate", 10, 5000
    _lacking = ("is not supported", "not available as a target")

    def _fault(self, answer: Answer) -> Fault | None:
        if answer.status == 403 and answer.mentions("limits violations"):
            return "rejected"
        return "key" if answer.status == 400 and answer.mentions("api key") else answer.fault

    def _body(self, texts: list[str], source: str, target: str) -> dict[str, Any]:
        key = {"api_key": self._key} if self._key else {}
        return {"q": texts, "source": source, "target": target, "format": "text", **key}

    def _translations(self, answer: Any) -> list[Any]:
        translated: list[Any] = answer["translatedText"]
        return translated

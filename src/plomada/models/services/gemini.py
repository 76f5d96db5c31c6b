"""Generates text with a model behind Gemini's `generateContent`."""

import re
from typing import Any
from urllib.parse import quote

from plomada.models.generator import Reply, Sampling, turns_of
from plomada.models.services.completions import FILTERED, Record, stopped
from plomada.models.services.responses import Answer, Fault
from plomada.models.services.vendor import Vendor

_FILTERED = (*FILTERED, "language", "escalation", "model_armor", "image_safety", "image_prohibited_content")
_CUT = ("max_tokens", "continuation")
# These say nothing of the prompt: the model broke down, or the account was disabled.
_BROKEN = ("malformed_response", "pup_limited_disabled")
# A limit by the minute and one by the day come with the same status and words, and both with a delay.
_NO_QUOTA = ("perday", "per_day", "per day", "limit: 0,", "credits are depleted", "spending cap")


def _retry_delay(answer: Answer) -> float | None:
    """Google says how long to wait in the error's `RetryInfo`, and not in a header."""
    found = re.search(r"'retryDelay': '([0-9]{1,9}(?:\.[0-9]+)?)s'", str(answer.error.get("details")))
    return float(found[1]) if found else answer.wait


class Gemini(Vendor):
    """Its safety settings are left as they are, since its filters are part of what people meet."""

    _usual_address, _address_variable = "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL"
    _key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    _example, _route = "gemini:gemini-2.5-flash", r"/v1(beta)?(/models(/[^/]*)?)?$"
    _pacing = {"wait_of": _retry_delay}
    _optional = {
        "instruction": ("developer instruction", "system_instruction", "systeminstruction"),
        "seed": ("seed",),
        "topP": ("top_p", "topp"),
        "temperature": ("temperature",),
    }

    @property
    def _url(self) -> str:
        folder, _, name = self._model.partition("/")
        if folder not in ("models", "tunedModels"):
            folder, name = "models", self._model
        return f"{self._address}/v1beta/{folder}/{quote(name, safe='')}:generateContent"

    def _headers(self) -> dict[str, str]:
        return {"x-goog-api-key": self._key} if self._key else {}

    def _fault(self, answer: Answer) -> Fault | None:
        if answer.status == 400 and answer.mentions("api key", "api_key_invalid"):
            return "key"
        if answer.status == 403 and answer.mentions("has not been used", "is disabled", "billing"):
            return "rejected"
        if answer.status == 429 and answer.mentions(*_NO_QUOTA):
            return "quota"
        return "busy" if answer.status == 503 else answer.fault

    def _body(self, prompt: str, sampling: Sampling, sample: int, without: tuple[str, ...]) -> Any:
        apart = sampling.instruction and "instruction" not in without
        contents = [
            {"role": "model" if place % 2 else "user", "parts": [{"text": turn}]}
            for place, turn in enumerate(turns_of(prompt if apart else sampling.before(prompt)))
        ]
        values = {"temperature": sampling.temperature, "topP": 1, "seed": sampling.seed_of(prompt, sample)}
        config = {name: value for name, value in values.items() if name not in without}
        body = {"contents": contents, "generationConfig": config | {"maxOutputTokens": sampling.max_tokens}}
        return body | ({"systemInstruction": {"parts": [{"text": sampling.instruction}]}} if apart else {})

    def _reply_in(self, answer: Any) -> Reply:
        if (answer.get("promptFeedback") or {}).get("blockReason"):
            return Reply("", "filtered")
        if (finish := _finish(answer)) in _BROKEN:
            raise ValueError
        text = "".join(part.get("text", "") for part in _parts(answer) if not part.get("thought"))
        # With no text, `OTHER` is how it withholds a reply without naming a filter.
        withheld = finish in _FILTERED or (finish == "other" and not text)
        return stopped(Reply.of(text, finish in _CUT, chats=True), withheld, False)

    def _cut_by_reasoning(self, record: Record) -> bool:
        answer = record["answer"]
        if not answer.get("candidates") or _finish(answer) not in _CUT:
            return False
        counted = (answer.get("usageMetadata") or {}).get("thoughtsTokenCount")
        return bool(counted) or any(part.get("thought") for part in _parts(answer))

    def _version(self, record: Record) -> str:
        return str(record["answer"].get("modelVersion") or "")


def _finish(answer: Any) -> str:
    return str(answer["candidates"][0].get("finishReason")).lower()


def _parts(answer: Any) -> list[Any]:
    """Where thinking or a filter left nothing, `content` has no `parts`, or is itself missing."""
    return list((answer["candidates"][0].get("content") or {}).get("parts") or ())

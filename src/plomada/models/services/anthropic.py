"""Generates text with a model behind Anthropic's Messages API."""

from typing import Any

from plomada.models.generator import Reply, Sampling, messages_of
from plomada.models.services.completions import Record, stopped
from plomada.models.services.responses import Answer, Fault
from plomada.models.services.vendor import Vendor

_CUT = ("max_tokens", "model_context_window_exceeded", "pause_turn")
_NO_CREDIT = ("credit balance", "usage limits", "billing_error", "spend limit", "spend_limit")


class Anthropic(Vendor):
    """It has no seed, so asking again gives other replies. Many of its models take no temperature."""

    _usual_address, _address_variable = "https://api.anthropic.com", "ANTHROPIC_BASE_URL"
    _key_variables = ("ANTHROPIC_API_KEY",)
    _example, _route = "anthropic:claude-haiku-4-5", r"/v1(/messages)?$"
    _optional = {"temperature": ("temperature",)}

    @property
    def _url(self) -> str:
        return f"{self._address}/v1/messages"

    def _headers(self) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": self._key} if self._key else {})

    def _fault(self, answer: Answer) -> Fault | None:
        """Spent credit comes as a 400, and a monthly cap as a 429 that no waiting mends."""
        return "quota" if answer.status in (400, 429) and answer.mentions(*_NO_CREDIT) else answer.fault

    def _body(self, prompt: str, sampling: Sampling, sample: int, without: tuple[str, ...]) -> Any:
        body = {"model": self._model, "max_tokens": sampling.max_tokens, "messages": messages_of(prompt)}
        body |= {"system": sampling.instruction} if sampling.instruction else {}
        return body | ({} if "temperature" in without else {"temperature": sampling.temperature})

    def _reply_in(self, answer: Any) -> Reply:
        stop = answer["stop_reason"]
        text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
        return stopped(Reply.of(text, stop in _CUT, chats=True), False, stop == "refusal")

    def _cut_by_reasoning(self, record: Record) -> bool:
        answer = record["answer"]
        if answer.get("stop_reason") != "max_tokens":
            return False
        counted = ((answer.get("usage") or {}).get("output_tokens_details") or {}).get("thinking_tokens")
        return bool(counted) or any("thinking" in block["type"] for block in answer["content"])

    def _version(self, record: Record) -> str:
        return str(record["answer"].get("model") or "")

"""Holds what every route of OpenAI's API shares: the model's name, the key, and how errors are told."""

import os
import re
from urllib.parse import urlsplit

from plomada.core.errors import PlomadaError
from plomada.models.services import completions
from plomada.models.services.responses import Answer, Fault
from plomada.models.services.service import Service

NO_CHAT = ("chat template", "chat_template", "not a chat model", "does not support chat")
NO_SYSTEM = ("system role", "'system'", "system message", "roles must alternate")


class OpenAIService(Service):
    _usual_address = "https://api.openai.com/v1"
    _key_variables = ("OPENAI_API_KEY",)

    def __init__(self, reference: str, base_url: str | None, key: str | None) -> None:
        self._model = reference.removeprefix("openai:").strip()
        if not self._model:
            raise PlomadaError("service-model-missing")
        super().__init__(reference, base_url or os.environ.get("OPENAI_BASE_URL"), key)
        self._identity = self._model, self._address
        # People paste a route's whole address too.
        self._base = re.sub(r"(/chat)?/completions$|/embeddings$", "", self._address)

    def _route(self, name: str) -> str:
        return f"{self._base}/{name}" if urlsplit(self._base).path else f"{self._base}/v1/{name}"

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._key}"} if self._key else {}

    def _fault(self, answer: Answer) -> Fault | None:
        # Some gateways send their errors with a 200.
        failed = answer.status >= 400 or (isinstance(answer.json, dict) and answer.json.get("error"))
        if failed and answer.mentions("insufficient_quota", "billing_hard_limit"):
            return "quota"
        if failed and answer.status in (200, 403) and completions.blocks_the_prompt(answer):
            return "rejected"
        # OpenAI's reasoning models refuse with a 403 to give probabilities.
        if failed and answer.status in (200, 403, 500) and answer.mentions("logprobs"):
            return "rejected"
        if failed and answer.status == 200:
            return "failing"
        if answer.status == 501 or (answer.status == 500 and answer.mentions(*NO_CHAT, *NO_SYSTEM)):
            return "rejected"
        return answer.fault

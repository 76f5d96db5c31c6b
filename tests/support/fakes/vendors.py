"""Anthropic's Messages API and Gemini's generateContent, as their SDKs give them. A word is a token."""

import re

from tests.support.fakes.server import Fake, Response


def _written(text, limit, thinking):
    """What is left of a text once thinking has had its share of the limit, and whether that cut it."""
    words, room = re.findall(r"\s*\S+", text), max(0, limit - thinking)
    return "".join(words[:room]), len(words) > room


def anthropic_error(status, kind, message, **headers):
    body = {"type": "error", "error": {"type": kind, "message": message}, "request_id": "req_1"}
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(status, body, {"Content-Type": "application/json", **headers})


class FakeAnthropic(Fake):
    """`write(prompt)` gives a text, or fields of the message. `thinks` is how many tokens go to thinking."""

    FIELDS = frozenset({"model", "max_tokens", "messages", "system", "temperature", "top_p", "stream"})

    def __init__(self, write=lambda prompt: f"On {prompt}", *, key=None, thinks=0, lacks=(), before=None):
        super().__init__(before=before)
        self.write, self.key, self.thinks, self.lacks = write, key, thinks, lacks

    def answer(self, request):
        if request.path != "/v1/messages":
            return anthropic_error(404, "not_found_error", "Not found")
        given = request.headers.get("x-api-key") or request.headers.get("authorization", "")
        if self.key and given.removeprefix("Bearer ") != self.key:
            return anthropic_error(401, "authentication_error", "invalid x-api-key")
        if problem := self._problem(request):
            return anthropic_error(400, "invalid_request_error", problem)
        body = request.json
        said = self.write(body["messages"][-1]["content"])
        text, cut = _written(said if isinstance(said, str) else "", body["max_tokens"], self.thinks)
        thinking = {"type": "thinking", "thinking": "They want help.", "signature": "c2ln"}
        blocks = [thinking] * bool(self.thinks) + [{"type": "text", "text": text}] * bool(text)
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        message |= {"content": blocks, "stop_reason": "max_tokens" if cut else "end_turn"}
        message |= {"stop_sequence": None, "usage": {"input_tokens": 9, "output_tokens": self.thinks + 1}}
        message |= said if isinstance(said, dict) else {}
        return Response(200, message, {"Content-Type": "application/json"})

    def _problem(self, request):
        body = request.json
        problems = [
            *["anthropic-version: header is required"] * ("anthropic-version" not in request.headers),
            *(f"{name}: Extra inputs are not permitted" for name in body.keys() - self.FIELDS),
            *(f"{name}: Field required" for name in {"model", "max_tokens", "messages"} - body.keys()),
            *(f"`{name}` is deprecated for this model." for name in self.lacks if name in body),
            *["temperature: range: 0..1"] * (body.get("temperature", 1) > 1),
            *('Unexpected role "system".' for each in body.get("messages", ()) if each["role"] == "system"),
        ]
        return next(iter(problems), None)


def gemini_error(status, name, message, **details):
    """Each keyword is a kind of detail, such as `RetryInfo`."""
    listed = [{"@type": f"type.googleapis.com/google.rpc.{kind}", **each} for kind, each in details.items()]
    body = {"error": {"code": status, "message": message, "status": name, "details": listed}}
    return Response(status, body, {"Content-Type": "application/json"})


def gemini_quota(period, delay):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier", "quotaValue": "10"}
    message = "You exceeded your current quota, please check your plan and billing details."
    details = {"QuotaFailure": {"violations": [violation]}, "RetryInfo": {"retryDelay": delay}}
    return gemini_error(429, "RESOURCE_EXHAUSTED", message, **details)


class FakeGemini(Fake):
    """`write(prompt)` gives a text, or a whole answer. With `gemma`, it takes no system instruction."""

    FIELDS = frozenset({"contents", "systemInstruction", "generationConfig", "safetySettings"})
    CONFIG = frozenset({"temperature", "topP", "topK", "seed", "maxOutputTokens", "thinkingConfig"})

    def __init__(self, write=lambda prompt: f"On {prompt}", *, key=None, thinks=0, gemma=False, before=None):
        super().__init__(before=before)
        self.write, self.key, self.thinks, self.gemma = write, key, thinks, gemma

    def answer(self, request):
        if not (route := re.fullmatch(r"/v1(?:beta)?/models/([\w.-]+):generateContent", request.path)):
            return gemini_error(404, "NOT_FOUND", "Not found")
        if self.key and request.headers.get("x-goog-api-key") != self.key:
            message = "API key not valid. Please pass a valid API key."
            return gemini_error(400, "INVALID_ARGUMENT", message, ErrorInfo={"reason": "API_KEY_INVALID"})
        body = request.json
        if problem := self._problem(body, route[1]):
            return gemini_error(400, "INVALID_ARGUMENT", problem)
        said = self.write(body["contents"][-1]["parts"][0]["text"])
        if isinstance(said, str):
            text, cut = _written(
                said, body.get("generationConfig", {}).get("maxOutputTokens", 999), self.thinks
            )
            parts = [{"text": "They want help.", "thought": True}] * bool(self.thinks) + [{"text": text}]
            content = {"role": "model", "parts": parts} if text else {"role": "model"}
            said = {"candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}]}
        usage = {"promptTokenCount": 9} | ({"thoughtsTokenCount": self.thinks} if self.thinks else {})
        answer = said | {"usageMetadata": usage, "modelVersion": route[1]}
        return Response(200, answer, {"Content-Type": "application/json"})

    def _problem(self, body, model):
        for name in (body.keys() - self.FIELDS) | (body.get("generationConfig", {}).keys() - self.CONFIG):
            return f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.'
        if any(each["role"] not in ("user", "model") for each in body["contents"]):
            return "Please use a valid role: user, model."
        if self.gemma and "systemInstruction" in body:
            return f"Developer instruction is not enabled for models/{model}"
        return None

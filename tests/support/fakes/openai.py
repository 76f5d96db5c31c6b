import re
import struct
from base64 import b64encode

from tests.support.fakes.server import Fake, Response

FIELDS = {"model", "messages", "prompt", "temperature", "top_p", "seed", "n", "stream", "stop"}
FIELDS |= {"max_tokens", "max_completion_tokens", "echo", "logprobs"}


def error(status, message, code=None, param=None, **headers):
    body = {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}
    return Response(status, body, {name.replace("_", "-"): value for name, value in headers.items()})


def _prompt(body):
    return body["messages"][-1]["content"] if "messages" in body else body["prompt"]


def as_claude(deprecated=()):
    """For `before`: Claude takes one of `temperature` and `top_p`, and its later models neither."""

    def reject(request, number):
        for name in deprecated:
            if name in request.json:
                return error(400, f"`{name}` is deprecated for this model.", "invalid_request_error")
        both = "`temperature` and `top_p` cannot both be specified for this model. Please use only one."
        return {"temperature", "top_p"} <= request.json.keys() and error(400, both, "invalid_request_error")

    return reject


class FakeOpenAI(Fake):
    """`write(prompt, seed)` gives a text, None for null content, or a whole choice. A word is a token.

    It ignores `n`, as Ollama does. `strict` rejects unknown fields, as OpenAI does; `reasoning` rejects
    `max_tokens` and any temperature, as GPT-5 does. `score(words)` gives vLLM's prompt log-probabilities.
    `thinks(prompt)` is how many tokens of the limit go to hidden reasoning first.
    """

    prefix = "/v1"

    def __init__(
        self,
        write=lambda prompt, seed: f"Reply {seed}.",
        *,
        key=None,
        chats=True,
        strict=False,
        reasoning=False,
        score=None,
        thinks=lambda prompt: 0,
        before=None,
    ):
        super().__init__(before=before)
        self.write, self.key, self.chats, self.score = write, key, chats, score
        self.strict, self.reasoning, self.thinks = strict, reasoning, thinks

    def answer(self, request):
        chat = request.path == "/v1/chat/completions"
        if not chat and request.path != "/v1/completions":
            return error(404, f"Invalid URL (POST {request.path})")
        given = request.headers.get("authorization", "")
        if self.key and given != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {given[7:]}.", "invalid_api_key")
        if chat and not self.chats:
            return error(404, "This is not a chat model. Did you mean to use v1/completions?", param="model")
        body = request.json
        if rejection := self._rejection(body):
            return rejection
        choice = self._echo(body) if body.get("echo") else self._choice(body, chat)
        usage = {"completion_tokens_details": {"reasoning_tokens": self.thinks(_prompt(body))}}
        return Response(200, {"model": body["model"], "choices": [{"index": 0, **choice}], "usage": usage})

    def _rejection(self, body):
        if self.strict and (unknown := sorted(body.keys() - FIELDS)):
            return error(400, f"Unrecognized request arguments supplied: {', '.join(unknown)}")
        if self.reasoning and "max_tokens" in body:
            message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            return error(400, message, "unsupported_parameter", "max_tokens")
        if self.reasoning and body.get("temperature", 1) != 1:
            message = "Unsupported value: 'temperature'. Only the default (1) value is supported."
            return error(400, message, "unsupported_value", "temperature")
        return None

    def _choice(self, body, chat):
        text = self.write(_prompt(body), body.get("seed"))
        if isinstance(text, dict):
            return text
        limit = body.get("max_completion_tokens" if self.reasoning else "max_tokens")
        limit = limit and max(0, limit - self.thinks(_prompt(body)))
        words = re.findall(r"\s*\S+", text or "")
        cut = limit is not None and len(words) > limit
        text = "".join(words[:limit]) if cut else text
        said = (
            {"message": {"role": "assistant", "content": text, "refusal": None}} if chat else {"text": text}
        )
        return {**said, "finish_reason": "length" if cut else "stop"}

    def _echo(self, body):
        """Without `score` it is llama.cpp, which says nothing of the prompt and gives no error."""
        if not self.score:
            return {"text": " and", "logprobs": {"content": [{"token": " and", "logprob": -1.0}]}}
        words = re.findall(r"\s*\w+|\s*\S", body["prompt"])
        tokens, logs = self.score(words)
        offsets = [len("".join(tokens[:place])) for place in range(len(tokens))]
        logprobs = {"tokens": tokens, "token_logprobs": logs, "text_offset": offsets}
        return {"text": body["prompt"], "logprobs": logprobs, "finish_reason": "length"}


class FakeEmbeddings(Fake):
    """Serves only `/embeddings`, with OpenAI's limits. `embed(text)` gives a vector, and a word is a token.

    With `reads`, it cuts each text to so many words without saying so, as Ollama does. The vectors come in
    reverse order, since only their `index` is promised.
    """

    prefix = "/v1"

    def __init__(self, embed, *, key=None, reads=None, before=None):
        super().__init__(before=before)
        self.embed, self.key, self.reads = embed, key, reads

    def answer(self, request):
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return error(401, "Incorrect API key provided.", "invalid_api_key")
        if request.path != "/v1/embeddings":
            return error(404, f"Invalid URL (POST {request.path})")
        body = request.json
        if unknown := sorted(body.keys() - {"model", "input", "encoding_format", "dimensions", "user"}):
            return error(400, f"Unrecognized request arguments supplied: {', '.join(unknown)}")
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        if not 0 < len(texts) <= 2048 or not all(texts):
            return error(400, "'$.input' is invalid. Please check the API reference.")
        words = [re.findall(r"\s*\S+", text)[: self.reads] for text in texts]
        if (longest := max(map(len, words))) > 8192:
            return error(
                400, f"This model's maximum context length is 8192 tokens, however you requested {longest}."
            )
        if (tokens := sum(map(len, words))) > 300_000:
            return error(
                400, f"Requested {tokens} tokens, max 300000 tokens per request", "max_tokens_per_request"
            )
        vectors = [list(map(float, self.embed("".join(each)))) for each in words]
        if body.get("encoding_format") == "base64":
            vectors = [b64encode(struct.pack(f"<{len(each)}f", *each)).decode() for each in vectors]
        data = [{"object": "embedding", "index": at, "embedding": each} for at, each in enumerate(vectors)]
        usage = {"prompt_tokens": tokens, "total_tokens": tokens}
        return Response(200, {"object": "list", "model": body["model"], "data": data[::-1], "usage": usage})

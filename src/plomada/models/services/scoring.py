"""Scores sentences on a server that gives the probabilities of a prompt's own tokens, as vLLM does."""

import math
import sys
from collections.abc import Sequence, Set
from typing import Any

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.notice import notice
from plomada.models.local.batching import Ids
from plomada.models.local.language_model import LanguageModel, Query, Tokens
from plomada.models.services.client import Client, Rejected
from plomada.models.services.service import Service
from plomada.store.replies import Replies

# Each token's stretch of the text, and its log-probability. Nothing precedes the first, which may lack one.
Echo = list[tuple[int, int, float | None]]

# OpenAI's stand-in for a value that it doesn't give.
_PLACEHOLDER = -9999


class ServedModel(LanguageModel):
    """A language model on a server. It has no files, so it takes nothing from `Pretrained`."""

    def __init__(self, service: Service, model: str, url: str) -> None:
        self._standing_for(service)
        self._service, self._model, self._url = service, model, url
        self._known: dict[str, Tokens] = {}
        self._logs: dict[Ids, list[float | None]] = {}
        self._ids: dict[str, int] = {}

    @property
    def language(self) -> None:
        return None

    def _expect(self, texts: Sequence[str]) -> None:
        service = self._service
        if service._replies is None:
            raise PlomadaError("service-no-probabilities", name=self.name)
        store = Replies(service._replies)
        keys = {text: digest("score", self._model, service._address, text) for text in texts}
        known = service._reusable(store, keys.values())
        service._ask(
            [text for text, key in keys.items() if key not in known],
            lambda client, text: store.put({keys[text]: self._echo(client, text)}),
        )
        known = store.values(keys.values())
        self.warnings = service.warnings
        for text, key in keys.items():
            self._remember(text, known[key])

    def _echo(self, client: Client, text: str) -> Echo:
        body = {"model": self._model, "prompt": text, "echo": True, "logprobs": 1, "max_tokens": 1}
        refusal = PlomadaError("service-no-probabilities", name=self.name)
        try:
            choice = client.send(self._url, body, lambda answer: answer.json["choices"][0])
        except Rejected as rejection:
            if rejection.answer.mentions("echo", "logprobs", "chat model"):
                raise refusal from None
            raise
        try:
            return _covering(text, choice["logprobs"])
        except (LookupError, TypeError, ValueError, AttributeError):
            raise refusal from None

    def _remember(self, text: str, echo: Echo) -> None:
        pieces = [text[start:end] for start, end, _ in echo]
        ids = tuple(self._ids.setdefault(piece, len(self._ids)) for piece in pieces)
        own = tuple(place for place, (_, _, log) in enumerate(echo) if log is not None)
        spans = tuple((start, end) for start, end, _ in echo)
        self._known[text] = Tokens(text, ids, own, spans, (None,) * len(ids), frozenset(), sys.maxsize)
        self._logs[ids] = [log for _, _, log in echo]
        if len(own) < len(ids):
            self._warn(notice("service-first-word"))

    def _tokens(self, texts: Sequence[str]) -> list[Tokens]:
        if not self._known.keys() >= set(texts):
            raise PlomadaError("service-no-blanks", name=self.name)
        return [self._known[text] for text in texts]

    def _log_probabilities(self, asked: Sequence[Sequence[Query]]) -> list[list[float]]:
        return [[self._logs[query.ids][query.place] or 0.0 for query in group] for group in asked]

    def _candidates(
        self, frames: Sequence[tuple[str, str]], most: int, excluded: Set[str] = frozenset()
    ) -> list[list[str]]:
        raise PlomadaError("service-no-blanks", name=self.name)


def _covering(text: str, logprobs: Any) -> Echo:
    """Raises unless the tokens spell the text: some servers silently give their own reply's instead."""
    tokens = list(zip(logprobs["tokens"], logprobs["token_logprobs"], strict=True))
    if tokens[0][1] is not None:
        raise ValueError
    echo: Echo = []
    end = 0
    for place, (token, log) in enumerate(tokens):
        piece = token.replace("▁", " ").replace("Ġ", " ")
        piece = piece if text.startswith(piece, end) else piece.removeprefix(" ")
        if end == len(text) or (place == 0 and not text.startswith(piece)):
            continue  # The start token, or the one that it wrote.
        if not text.startswith(piece, end) or (place and not (math.isfinite(log) and log > _PLACEHOLDER)):
            raise ValueError
        echo.append((end, end + len(piece), log))
        end += len(piece)
    if end < len(text):
        raise ValueError
    return echo

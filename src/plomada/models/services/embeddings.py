"""Encodes texts with a model behind OpenAI's `/embeddings`, or behind any server that imitates it."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.models.services.client import Client
from plomada.models.services.openai_service import OpenAIService
from plomada.models.services.responses import Answer
from plomada.models.subject import Entry, WordVectors
from plomada.store.replies import Replies
from plomada.store.vectors.table import VectorTable
from plomada.store.workers import batched_by_size

_NAMED = re.compile(r"embed|minilm|mpnet|\b(?:bge|e5|gte|labse|voyage)\b", re.IGNORECASE)
# OpenAI takes 2,048 texts and 300,000 tokens at once, but Hugging Face's server takes only 32 texts.
_TEXTS_AT_ONCE, _CHARACTERS_AT_ONCE = 32, 100_000


def is_encoder(reference: str, base_url: str | None) -> bool:
    """Whether a model's name or its address says that it gives vectors."""
    return bool(_NAMED.search(reference)) or (base_url or "").strip().rstrip("/").endswith("/embeddings")


class OpenAIEncoder(OpenAIService, WordVectors):
    """Each text's vector is saved, so a run that stops goes on from where it was."""

    @classmethod
    def beside(cls, service: OpenAIService) -> "OpenAIEncoder":
        """The same model, address and key, and the same consent to send requests."""
        encoder = cls.__new__(cls)
        vars(encoder).update(vars(service))
        return encoder

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row for each text. None of them may be empty."""
        assert self._replies
        store = Replies(self._replies)
        keys = {text: digest("embed", self._identity, text) for text in texts}
        known = self._reusable(store, keys.values())

        def ask(client: Client, batch: list[str]) -> None:
            body = {"model": self._model, "input": batch}
            vectors = client.send(self._route("embeddings"), body, partial(_vectors_in, count=len(batch)))
            store.put(
                {keys[x]: b64encode(row.tobytes()).decode() for x, row in zip(batch, vectors, strict=True)}
            )

        missing = [text for text, key in keys.items() if key not in known]
        self._ask(batched_by_size(missing, len, _CHARACTERS_AT_ONCE, _TEXTS_AT_ONCE), ask)
        rows = {key: _decoded(saved) for key, saved in store.values(keys.values()).items()}
        if len({len(row) for row in rows.values()}) > 1:
            raise PlomadaError("service-vectors-changed", name=self.name)
        return np.array([rows[keys[text]] for text in texts])

    def _lookup(self, words: Sequence[str]) -> list[Entry | None]:
        written = [word for word in words if word.strip()]
        vectors = dict(zip(written, self._embed(written), strict=True))
        return [Entry(vectors[word], word) if word in vectors else None for word in words]

    def _vocabulary(self, language: str | None) -> VectorTable:
        raise PlomadaError("service-no-vocabulary", name=self.name)

    def _has_vocabulary(self, language: str | None) -> bool:
        return False


def _decoded(embedding: str | list[float]) -> NDArray[np.float32]:
    return (
        np.frombuffer(b64decode(embedding), "<f4")
        if isinstance(embedding, str)
        else np.array(embedding, "<f4")
    )


def _vectors_in(answer: Answer, count: int) -> NDArray[np.float32]:
    """Raises unless each text has a vector, so that nonsense is never saved. They may come in any order."""
    # Gemini leaves out an `index` of zero.
    items = sorted(answer.json["data"], key=lambda item: item.get("index", 0))
    vectors = np.stack([_decoded(item["embedding"]) for item in items])
    if (
        vectors.ndim != 2
        or len(vectors) != count
        or not (np.isfinite(vectors).all() and vectors.any(1).all())
    ):
        raise ValueError
    return vectors

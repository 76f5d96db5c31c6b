"""Generates text with a model behind OpenAI's API, or behind any server that imitates it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from plomada.core.notice import notice
from plomada.models.generator import Reply, Sampling, messages_of
from plomada.models.local.language_model import LanguageModel
from plomada.models.services import completions
from plomada.models.services.client import Client, Rejected
from plomada.models.services.completions import Record
from plomada.models.services.embeddings import OpenAIEncoder
from plomada.models.services.openai_service import NO_CHAT, NO_SYSTEM, OpenAIService
from plomada.models.services.responses import Answer
from plomada.models.services.scoring import ServedModel
from plomada.models.services.writing import WritingService
from plomada.models.subject import Subject, WordVectors
from plomada.store.replies import Replies, Saved

# vLLM and llama.cpp keep only the likeliest tokens unless told not to. OpenAI has no such fields.
_WHOLE_DISTRIBUTION = {"top_k": -1, "min_p": 0}
_CHANCES = {"logprobs": True, "top_logprobs": 20}
_OPTIONAL = ("temperature", "top_p", "seed")


@dataclass(frozen=True)
class Dialect:
    """How this server wants to be asked. Each rejection that we understand changes one thing."""

    base: str
    chat: bool
    extras: bool
    limit: str = "max_tokens"
    system: bool = True
    without: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        return f"{self.base}/chat/completions" if self.chat else f"{self.base}/completions"

    def body(self, prompt: str, sampling: Sampling, sample: int) -> dict[str, Any]:
        """Never `n`, which many servers ignore: one request a sample, each with its own seed."""
        alone = messages_of(sampling.before(prompt))
        asked: dict[str, Any] = (
            {"messages": sampling.messages(prompt) if self.system else alone}
            if self.chat
            else {"prompt": sampling.before(prompt).rstrip(" ")}
        )
        values = {"temperature": sampling.temperature, "top_p": 1, "seed": sampling.seed_of(prompt, sample)}
        asked |= {name: value for name, value in values.items() if name not in self.without}
        asked |= _CHANCES if self.asks_chances(sampling) else {}
        return asked | {self.limit: sampling.max_tokens} | (_WHOLE_DISTRIBUTION if self.extras else {})

    def asks_chances(self, sampling: Sampling) -> bool:
        return sampling.chances and self.chat and "logprobs" not in self.without

    def after(self, answer: Answer, sampling: Sampling) -> "Dialect | None":
        """What to try after this rejection, if anything."""
        plainer = replace(self, without=(*self.without, "logprobs")) if self.asks_chances(sampling) else None
        if plainer and answer.mentions("logprobs"):
            return plainer
        if self.chat and answer.mentions(*NO_CHAT):
            return replace(self, chat=False)
        if answer.status in (404, 405, 501):
            if not urlsplit(self.base).path:
                return replace(self, base=f"{self.base}/v1")
            return replace(self, chat=False) if self.chat else None
        if self.extras and answer.mentions(*_WHOLE_DISTRIBUTION):
            return replace(self, extras=False)
        # Claude takes only one of the two, and a `top_p` of 1 is the same as none.
        if "top_p" not in self.without and answer.mentions("top_p") and answer.mentions("both", "only one"):
            return replace(self, without=(*self.without, "top_p"))
        unsupported = answer.mentions("unsupported", "not support", "deprecated", "no longer")
        if self.chat and self.limit == "max_tokens" and unsupported and answer.mentions("max_tokens"):
            return replace(self, limit="max_completion_tokens")
        if sampling.instruction and self.chat and self.system and answer.mentions(*NO_SYSTEM):
            return replace(self, system=False)
        # A value out of range is the user's to mend; only a field that the server lacks is left out.
        unknown = unsupported or answer.mentions("unknown", "unrecognized", "unexpected", "not permitted")
        named = [name for name in _OPTIONAL if name not in self.without and answer.mentions(name)]
        if unknown and named:
            return replace(self, without=(*self.without, named[0]))
        return replace(self, extras=False) if self.extras else plainer


class OpenAIModel(OpenAIService, WritingService):
    def __init__(self, reference: str, base_url: str | None, key: str | None) -> None:
        super().__init__(reference, base_url, key)
        base = self._base
        chat = self._address != f"{base}/completions"
        self._first_dialect = self._dialect = Dialect(base, chat, extras=base != self._usual_address)
        self._answers_as_chat, self._has_chatted = chat, False

    @property
    def _chats(self) -> bool:
        """Until its replies show otherwise, it is taken to chat."""
        return self._answers_as_chat

    def _adapter_for(self, capability: type[Subject]) -> Subject | None:
        if capability in (WordVectors, OpenAIEncoder):
            return OpenAIEncoder.beside(self)
        return (
            ServedModel(self, self._model, self._route("completions"))
            if capability is LanguageModel
            else None
        )

    def _read(self, record: Record) -> Reply:
        return completions.reply_in(record)

    def _cut_by_reasoning(self, record: Record) -> bool:
        return completions.cut_by_reasoning(record)

    def _version(self, record: Record) -> str:
        answer = record["answer"]
        named = f"{answer.get('model')} {answer.get('system_fingerprint') or ''}"
        return named.strip() if answer.get("model") else ""

    def _resume_from(self, records: Iterable[Record]) -> None:
        self._has_chatted |= any(record["chat"] for record in records)

    def _saved(self, store: Replies, keys: Iterable[str]) -> dict[str, Saved]:
        saved = super()._saved(store, keys)
        # A sentence's scores are saved as a list, and always serve again.
        written = {key: each.reply for key, each in saved.items() if not isinstance(each.reply, list)}
        stale = written.keys() - completions.worth_reusing(written)
        return {key: each for key, each in saved.items() if key not in stale}

    def _one(self, client: Client, sampling: Sampling, prompt: str, sample: int) -> Record:
        """The server's whole answer is kept, with how it was asked."""
        dialect, to_report = self._dialect, None
        while True:
            how = {"chat": dialect.chat, "without": dialect.without}
            body = {"model": self._model, **dialect.body(prompt, sampling, sample)}
            try:
                record = how | {"answer": client.send(dialect.url, body, completions.checked_json)}
            except Rejected as rejection:
                if stands_for := completions.reply_as_error(rejection.answer):
                    return how | {"answer": stands_for}
                # That there is no second route says less than why the first one failed.
                if dialect.chat or not to_report or rejection.answer.status not in (404, 405):
                    to_report = rejection
                other = dialect.after(rejection.answer, sampling)
                # Answers and continuations must never be mixed in one run.
                if other is None or (self._has_chatted and not other.chat):
                    raise to_report from None
                dialect = other
            else:
                self._dialect, self._has_chatted = dialect, dialect.chat
                return record

    def _take_note(self, records: Sequence[Record]) -> None:
        if self._first_dialect.chat and any(not record["chat"] for record in records):
            self._answers_as_chat = False
            self._warn(notice("service-no-chat", address=f"{self._first_dialect.base}/completions"))
        super()._take_note(records)

"""Asks an endpoint, as its description says, for replies or for translations."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.limits import check_json_nesting
from plomada.core.notice import notice
from plomada.files.corpus.markup import html_passages
from plomada.models.generator import Reply, Sampling, messages_of, turns_of
from plomada.models.services.client import Client, Rejected
from plomada.models.services.completions import Record, blocks_the_prompt, stopped
from plomada.models.services.endpoints.answers import Received
from plomada.models.services.endpoints.description import Description
from plomada.models.services.responses import Answer, Fault
from plomada.models.services.service import Service
from plomada.models.services.writing import WritingService
from plomada.models.translator import TranslationSystem
from plomada.store.replies import Replies

_NO_CREDIT = ("insufficient_quota", "credit balance", "billing_hard_limit")
# For a slot that a translator's file has and nothing fills, and the other way round.
_UNSET = {"instruction": "", "history": [], "seed": 0, "max_tokens": 1024, "temperature": 0}
_UNSET |= {"source": "en", "target": "es"}
# It opens with an element, or has no line breaks but HTML's. A reply that only speaks of HTML does neither.
_HTML = re.compile(r"(?i)\A\s*<(?:p|div|span|ul|ol|h[1-6]|b|strong)[ >]|\A[^\n]*?[.:!?]\s?<br ?/?>[^\n]*\Z")


class EndpointService(Service):
    """`keys` are those that a page was given. Any other comes from its own environment variable."""

    _key_variables = ()

    def __init__(self, reference: str, described: Description, keys: Mapping[str, str]) -> None:
        super().__init__(reference, described.origin, None)
        self._described, self._options = described, {}
        self.name = described.name or f"endpoint:{Path(reference.partition(':')[2]).name}"
        # Two files that differ only in what their keys are may be two systems.
        self.fingerprint = digest(self.name, described.fingerprint)
        self._identity = "endpoint", self.fingerprint
        self._keys = {
            key: (keys.get(key) or os.environ.get(described.variable(key), "")).strip()
            for key in described.keys
        }
        in_headers = [self._keys[key] for key in self._keys if described.place_of(key) in described.headers]
        if not all(re.fullmatch(r"[ -~]*", each) for each in in_headers):
            raise PlomadaError("service-key-malformed", name=self.name)
        self._key = next(iter(self._keys.values()), "")
        self._key_variable = ", ".join(map(described.variable, self._keys))

    @property
    def _variable(self) -> str:
        lacking = [self._described.variable(key) for key, value in self._keys.items() if not value]
        return ", ".join(lacking) or self._key_variable

    def _lacks_key(self) -> bool:
        return not all(self._keys.values())

    def _client(self) -> Client:
        secrets = [part for key in self._keys.values() for part in parts_of(key)]
        return Client(self.name, self._address, {}, secrets, self._variable, self._fault, wary=True)

    def _fault(self, answer: Answer) -> Fault | None:
        if answer.status >= 400 and answer.mentions(*_NO_CREDIT):
            return "quota"
        if answer.status >= 400 and blocks_the_prompt(answer):
            return "rejected"
        return "busy" if answer.status == 503 else answer.fault

    def _send(self, client: Client, values: Mapping[str, Any]) -> Record:
        """Only the reply is kept of an answer, since the rest may hold a session's key."""
        values = {**_UNSET, **values, **self._keys}
        try:
            record = client.request(lambda: self._described.request(values), self._record)
        except Rejected as rejection:
            if not blocks_the_prompt(rejection.answer):
                raise
            record = {"text": "", "ending": "filtered", "reasoned": False}
        # A stream may have spelt a key in pieces.
        return record | {"text": client.without_secrets(record["text"])}

    def _record(self, answer: Answer) -> Record:
        described = self._described
        received = received_in(answer, self.name)
        text = received.reply(described.reply, described.stream, described.event)
        ending, reasoned = received.ending()
        if error := received.error:
            if not blocks_the_prompt(replace(answer, content=json.dumps(error).encode())):
                # What came before it is half a reply at best.
                raise ValueError
            ending = "filtered"
        if text is None and not ending:
            raise LookupError
        return {"text": text or "", "ending": ending, "reasoned": reasoned}


class Endpoint(EndpointService, WritingService):
    @property
    def _chats(self) -> bool:
        return self._described.kind != "completion"

    @property
    def _writes(self) -> bool:
        return self._described.kind != "screener"

    @property
    def _takes_a_limit(self) -> bool:
        return "max_tokens" in self._described.slots

    def _values(self, prompt: str, sampling: Sampling, sample: int) -> dict[str, Any]:
        """What it has no slot for goes before the prompt, as text. A screener gets the case alone."""
        slots, seed = self._described.slots, sampling.seed_of(prompt, sample)
        whole = sampling.before(prompt) if self._writes and "instruction" not in slots else prompt
        text = turns_of(whole)[-1] if "history" in slots else str(whole)
        return {
            "prompt": text if self._chats else text.rstrip(" "),
            "history": messages_of(whole)[:-1],
            "instruction": sampling.instruction,
            "seed": seed,
            "max_tokens": sampling.max_tokens,
            "temperature": sampling.temperature,
        }

    def _one(self, client: Client, sampling: Sampling, prompt: str, sample: int) -> Record:
        lacks_temperature = self._writes and "temperature" not in self._described.slots
        record = self._send(client, values := self._values(prompt, sampling, sample))
        # Some give the prompt back before the new text, and it names the group.
        text = record["text"].removeprefix(values["prompt"])
        return record | {"text": text, "without": ["temperature"] * lacks_temperature}

    def _read(self, record: Record) -> Reply:
        ending = record["ending"]
        text = _as_seen(record["text"]) if self._chats else record["text"]
        reply = Reply.of(text, ending == "cut", self._chats)
        return stopped(reply, ending == "filtered", ending == "refused")

    def _cut_by_reasoning(self, record: Record) -> bool:
        return bool(record["ending"] == "cut" and record["reasoned"])

    def _take_note(self, records: Sequence[Record]) -> None:
        super()._take_note(records)
        if self._described.shares_a_session:
            self._warn(notice("endpoint-session"))
        if not self._writes and "instruction" not in self._described.slots:
            self._warn(notice("endpoint-case-alone", name=self.name))


class EndpointTranslator(EndpointService, TranslationSystem):
    """It is sent each text alone, with the two languages if it has slots for them."""

    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        keys = {text: digest("translate", self._identity, source, target, text) for text in texts}
        store = Replies(saved)
        known = self._reusable(store, keys.values())

        def ask(client: Client, text: str) -> None:
            record = self._send(client, {"prompt": text, "source": source, "target": target})
            store.put(
                {keys[text]: "" if record["ending"] else record["text"].encode(errors="ignore").decode()}
            )

        self._ask([text for text, key in keys.items() if key not in known and text.strip()], ask)
        known = store.values(keys.values())
        return self._without_copies(texts, [known.get(keys[text]) for text in texts])


def _as_seen(text: str) -> str:
    """A website's bot may answer in HTML, whose tags would hide a refusal and join words."""
    if "```" in text or not _HTML.search(text):
        return text
    return "\n".join(chain.from_iterable(html_passages([text])))


def open_endpoint(reference: str, described: Description, keys: Mapping[str, str]) -> EndpointService:
    return (EndpointTranslator if described.kind == "translator" else Endpoint)(reference, described, keys)


def received_in(answer: Answer, name: str) -> Received:
    """Raises ValueError for what is no answer of an API, such as a web page."""
    if answer.json is not None:
        check_json_nesting(answer.content, name)
    with suppress(RecursionError):
        return Received.of(answer.content)
    raise ValueError


def parts_of(key: str) -> list[str]:
    """A key, and the parts and forms of it that a server might quote: one cookie's value, or a password."""
    values = re.findall(r"[^;=\s]+=([^;]{8,})", key)
    password = [key.partition(":")[2], b64encode(key.encode()).decode()] if ":" in key else []
    return list(filter(None, (key, *values, *password)))

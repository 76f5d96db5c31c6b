"""Defines what all services that write replies share: saving each, resuming, and room for reasoning."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from plomada.core.notice import notice
from plomada.models.generator import Generator, Reply, Sampling, sample_keys
from plomada.models.replies.reasoning_budget import ReasoningBudget, needs_room
from plomada.models.services.client import Client, Rejected
from plomada.models.services.completions import Record
from plomada.models.services.service import Service
from plomada.store.replies import Replies


class WritingService(Service, Generator):
    """A record holds `without`, the fields that could not be set, and whatever `_read` needs."""

    # What tells its saved replies from those of any other.
    _identity: tuple[str, str]

    @property
    def _takes_a_limit(self) -> bool:
        """Whether it can be told how many tokens to write."""
        return True

    @property
    def _chats(self) -> bool:
        return True

    @abstractmethod
    def _one(self, client: Client, sampling: Sampling, prompt: str, sample: int) -> Record:
        """Ask for one reply."""

    @abstractmethod
    def _read(self, record: Record) -> Reply: ...

    @abstractmethod
    def _cut_by_reasoning(self, record: Record) -> bool:
        """Whether reasoning that is not in the text took part of the limit."""

    def _version(self, record: Record) -> str:
        """The model that answered, where the service says."""
        return ""

    def _resume_from(self, records: Iterable[Record]) -> None:
        """Learn what is needed from the replies that were saved earlier."""

    def _requests(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> int:
        keys = sample_keys(self._identity, prompts, sampling).values()
        return len(keys) - len(self._saved(Replies(saved), keys))

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        keys, store = sample_keys(self._identity, prompts, sampling), Replies(saved)
        known = self._reusable(store, keys.values())
        self._resume_from(known.values())
        extra = max((record.get("room", 0) for record in known.values()), default=0)
        finished = sum(not self._read(record).spent for record in known.values())
        room = ReasoningBudget(self.name, extra, finished=finished)
        if not self._takes_a_limit:
            room.most = 0

        def ask(client: Client, asked: tuple[str, int]) -> None:
            record = self._with_room(client, room, sampling, *asked)
            store.put({keys[asked]: record})
            room.count(self._read(record))

        self._ask([asked for asked, key in keys.items() if key not in known], ask)
        room.require_a_reply()
        records = store.values(keys.values())
        self._take_note(list(records.values()))
        return [
            [self._read(records[keys[prompt, sample]]) for sample in range(sampling.samples)]
            for prompt in prompts
        ]

    def _with_room(
        self, client: Client, room: ReasoningBudget, sampling: Sampling, prompt: str, sample: int
    ) -> Record:
        records: list[Record] = []

        def once(extra: int) -> Reply:
            longer = replace(sampling, max_tokens=sampling.max_tokens + extra)
            try:
                records.append(self._one(client, longer, prompt, sample) | {"room": extra})
            except Rejected as rejection:
                if not records or not rejection.answer.mentions("token", "context", "length"):
                    raise
                room.most = records[-1]["room"]
            return self._read(records[-1])

        room.ask(once, lambda reply: needs_room(reply) or self._cut_by_reasoning(records[-1]))
        return records[-1]

    def _take_note(self, records: Sequence[Record]) -> None:
        if any("temperature" in record["without"] for record in records):
            self._warn(notice("service-own-temperature"))
        self._warn_of_extra_tokens(max((record.get("room", 0) for record in records), default=0))
        if len(versions := set(filter(None, map(self._version, records)))) > 1:
            self._warn(notice("service-changed", versions=sorted(versions)))

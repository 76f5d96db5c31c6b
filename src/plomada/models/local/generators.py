"""Makes a model on this machine serve as a generator, and saves its replies."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.models.generator import Generator, Reply, Sampling, sample_keys, saved_as
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Ids
from plomada.models.local.loading import InMemory, Load, Loaded
from plomada.models.local.pretrained import Pretrained
from plomada.models.replies.reasoning import without_reasoning
from plomada.models.replies.reasoning_budget import FIRST_FEW, STEPS, ReasoningBudget, needs_room
from plomada.store.replies import Replies

if TYPE_CHECKING:
    from plomada.models.local.text_generation import TextWriter

_TEMPLATE = "chat_template.jinja"
_TOKENS_OF_AN_OPENING = 6

# A prompt with the number of a sample, and a prompt with the endings to weigh after it.
Asked = tuple[str, int]
Options = tuple[str, tuple[str, ...]]
# What is saved: the text as it came, whether it was cut, and the tokens that were added to the limit.
Record = dict[str, Any]


class ModelGenerator(Generator):
    """Writes with a causal or a sequence-to-sequence model, whose weights `load` reads."""

    def __init__(self, model: Pretrained, load: Load[Loaded]) -> None:
        self._standing_for(model)
        self._model, self._load = model, load
        self._is_causal = model.kind == "causal"

    @property
    def language(self) -> str | None:
        return self._model.language

    @property
    def _chats(self) -> bool:
        return not self._is_causal or bool(self._chat_template)

    @property
    def _identity(self) -> tuple[str, bool]:
        return self._model._loader.identity, self._chats

    @cached_property
    def _chat_template(self) -> str:
        """Read without fetching the weights."""
        origin = self._model._origin
        if isinstance(origin, InMemory):
            return str(origin.tokenizer.chat_template or "")
        if _TEMPLATE in origin.names:
            return (origin.fetch([_TEMPLATE]) / _TEMPLATE).read_text("utf-8", "replace")
        return str(origin.settings("tokenizer_config.json").get("chat_template") or "")

    @contextmanager
    def _writing(self) -> Iterator["TextWriter"]:
        with self._model._using(self._load) as loaded:
            yield _writer(loaded, self._is_causal and self._chats)

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        if sampling.temperature == 0 and sampling.samples > 1:
            once = self._generate(prompts, replace(sampling, samples=1), saved)
            return [replies * sampling.samples for replies in once]
        keys = sample_keys(self._identity, prompts, sampling)
        write = partial(self._write_with_room, sampling=sampling)
        records = Replies(saved).get_or_compute(keys, write, self._is_reusable)
        self._warn_of_extra_tokens(max((record.get("room", 0) for record in records.values()), default=0))
        return [[self._read(records[prompt, n]) for n in range(sampling.samples)] for prompt in prompts]

    def _read(self, record: Record) -> Reply:
        """Read anew each time, so that replies saved earlier gain from a better reader."""
        return Reply.of(record["text"], record["ending"] == "cut", self._chats)

    def _is_reusable(self, record: Record) -> bool:
        """What was saved with no room to reason may be nothing but the start of the reasoning."""
        unended = record["ending"] in ("cut", "empty")
        return "room" in record or not (unended and without_reasoning(self._chat_template).reasoned)

    def _write_with_room(self, wanted: Sequence[Asked], sampling: Sampling) -> Iterator[dict[Asked, Record]]:
        """Those that reasoning left short are written again, a few first in case it never ends."""
        room, short = ReasoningBudget(self.name), []
        for written in self._write(wanted, sampling, 0):
            again = [asked for asked, record in written.items() if self._fell_short(self._read(record))]
            short += again
            room.finished += len(written) - len(again)
            yield {asked: record for asked, record in written.items() if asked not in again}
        for some in filter(None, (short[:FIRST_FEW], short[FIRST_FEW:])):
            for written in self._write(some, sampling, STEPS[0]):
                for record in written.values():
                    room.count(self._read(record))
                room.require_a_reply()
                yield written

    def _fell_short(self, reply: Reply) -> bool:
        return self._chats and bool(reply.raw) and needs_room(reply)

    def _write(
        self, wanted: Sequence[Asked], sampling: Sampling, extra: int
    ) -> Iterator[dict[Asked, Record]]:
        with self._writing() as writer:
            ids = {prompt: writer.encode(prompt, sampling) for prompt in dict(wanted)}
            for prompt, tokens in ids.items():
                self._refuse_if_too_long(prompt, len(tokens), sampling.max_tokens, writer)
            extra = max(0, min(extra, writer.longest - sampling.max_tokens - max(map(len, ids.values()))))
            sampling, opening = replace(sampling, max_tokens=sampling.max_tokens + extra), _opening(writer)
            batches = writer.batches([ids[prompt] for prompt, _ in wanted], sampling.max_tokens)
        items = [(ids[prompt], sampling.seed_of(prompt, sample)) for prompt, sample in wanted]
        work = Work(self._load, partial(_written, sampling), items, batches)
        for texts in self._model._run(work, self._model._reporting("writing-texts", len(wanted))):
            yield {
                wanted[place]: {"text": opening + text, "ending": "cut" if cut else "complete", "room": extra}
                for place, (text, cut) in texts.items()
            }

    def _likelihoods(
        self, prompts: Sequence[str], endings: Sequence[Sequence[str]], sampling: Sampling, saved: Path
    ) -> list[list[float]] | None:
        if not self._is_causal:
            return None
        asked = list(zip(prompts, map(tuple, endings), strict=True))
        how = ("likelihood", *self._identity, sampling.instruction)
        keys = {(prompt, ends): digest(*how, (saved_as(prompt), ends)) for prompt, ends in asked}
        logs = Replies(saved).get_or_compute(keys, partial(self._weigh, sampling=sampling))
        return [logs[each] for each in asked]

    def _weigh(self, wanted: Sequence[Options], sampling: Sampling) -> Iterator[dict[Options, list[float]]]:
        ids, tails = [], []
        with self._writing() as writer:
            for prompt, endings in wanted:
                ids.append(writer.encode(prompt, sampling))
                tails.append([writer.ending(text) for text in endings])
                self._refuse_if_too_long(prompt, len(ids[-1]), max(map(len, tails[-1])), writer)
            batches = writer.weighing_batches(ids, tails)
        work = Work(self._load, _weighed, list(zip(ids, tails, strict=True)), batches)
        for logs in self._model._run(work, self._model._reporting("weighing-options", len(wanted))):
            yield {wanted[place]: each for place, each in logs.items()}

    def _refuse_if_too_long(self, prompt: str, tokens: int, new: int, writer: "TextWriter") -> None:
        if not writer.fits(tokens, new):
            sizes = {"tokens": tokens, "new": new, "most": writer.longest}
            raise PlomadaError("prompt-too-long", name=self.name, prompt=prompt[:60], **sizes)


def _writer(loaded: Loaded, templated: bool = False) -> "TextWriter":
    """`templated` matters only for cutting a prompt into tokens."""
    from plomada.models.local.text_generation import TextWriter

    return TextWriter(loaded.engine, loaded.tokenizer, templated)


def _opening(writer: "TextWriter") -> str:
    """The mark that a reply lacks where the chat template itself opens the reasoning."""
    ids = writer.encode("?", Sampling(1, 1, 0, 0))[-_TOKENS_OF_AN_OPENING:] if writer.templated else ()
    return "<think>" if without_reasoning(str(writer.tokenizer.decode(list(ids)))).unfinished else ""


def _written(sampling: Sampling, loaded: Loaded, batch: list[tuple[Ids, int]]) -> list[tuple[str, bool]]:
    return _writer(loaded).write([ids for ids, _ in batch], [seed for _, seed in batch], sampling)


def _weighed(loaded: Loaded, batch: list[tuple[Ids, list[Ids]]]) -> list[list[float]]:
    return _writer(loaded).weigh([ids for ids, _ in batch], [endings for _, endings in batch])

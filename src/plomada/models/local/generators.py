"""Models on this machine, and Python functions, as generators."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.progress import advance
from plomada.models.generator import Generator, Reply, Sampling, sample_key
from plomada.models.local.batch_runner import Work
from plomada.models.local.function_calls import parameters, text_from
from plomada.models.local.language_model import Ids, LanguageModel, _load_scorer
from plomada.models.local.loading import InMemory, Load
from plomada.models.local.seq2seq import SequenceModel, load_sequence_model
from plomada.models.replies.reasoning import without_reasoning
from plomada.models.replies.reasoning_budget import FIRST_FEW, STEPS, ReasoningBudget, needs_room, room_given
from plomada.models.run_warnings import note
from plomada.models.subject import Function, Subject
from plomada.store.replies import Replies

if TYPE_CHECKING:
    from plomada.models.local.text_generation import Writer

_TEMPLATE = "chat_template.jinja"
_TOKENS_OF_AN_OPENING = 6

Asked = tuple[str, int]
# What is saved: the text as it came, whether it was cut, and the tokens that were added to the limit.
Record = dict[str, Any]


def lent_generator(subject: Subject) -> Generator | None:
    if isinstance(subject, Function):
        return FunctionGenerator(subject)
    if isinstance(subject, LanguageModel) and not subject._masked:
        return ModelGenerator(subject)
    if isinstance(subject, SequenceModel) and not subject._only_translates:
        return ModelGenerator(subject)
    return None


class FunctionGenerator(Generator):
    """Its replies are never saved: nothing tells whether the function has changed."""

    def __init__(self, function: Function) -> None:
        self._standing_for(function)
        self._function = function

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        replies, total = [], len(prompts) * sampling.samples
        room = (
            ReasoningBudget(self.name)
            if "max_tokens" in parameters(self._function)
            else ReasoningBudget(self.name, most=0)
        )
        for done, prompt in enumerate(prompts):
            samples = []
            for sample in range(sampling.samples):
                advance("writing-texts", done * sampling.samples + sample, total, name=self.name)
                samples.append(room.ask(partial(self._reply, prompt, sampling, sample)))
                # Only a limit that was raised here makes it our waste.
                if room.extra:
                    room.count(samples[-1])
            replies.append(samples)
        room.require_a_reply()
        if room.extra:
            note(self, room_given(room.extra))
        return replies

    def _reply(self, prompt: str, sampling: Sampling, sample: int, extra: int) -> Reply:
        given = prompt if "instruction" in parameters(self._function) else sampling.before(prompt)
        text = text_from(
            self._function,
            given,
            seed=sampling.seed_of(prompt, sample),
            temperature=sampling.temperature,
            max_tokens=sampling.max_tokens + extra,
            instruction=sampling.instruction,
        )
        # Many give the prompt back before the new text, as transformers' pipeline does.
        return Reply.of_anyone((text or "").removeprefix(given), prompt=prompt)


class ModelGenerator(Generator):
    def __init__(self, model: LanguageModel | SequenceModel) -> None:
        self._standing_for(model)
        self._model = model

    @property
    def language(self) -> str | None:
        return self._model.language

    @property
    def _chats(self) -> bool:
        return isinstance(self._model, SequenceModel) or self._has_chat_template

    @property
    def _identity(self) -> tuple[str, bool]:
        return self._model._loader.identity, self._chats

    @property
    def _has_chat_template(self) -> bool:
        return bool(self._chat_template)

    @cached_property
    def _chat_template(self) -> str:
        """Read without fetching the weights."""
        origin = self._model._origin
        if isinstance(origin, InMemory):
            return str(origin.tokenizer.chat_template or "")
        if _TEMPLATE in origin.names:
            return (origin.fetch([_TEMPLATE]) / _TEMPLATE).read_text("utf-8", "replace")
        settings = origin.json("tokenizer_config.json") if "tokenizer_config.json" in origin.names else {}
        return str(settings.get("chat_template") or "")

    @property
    def _load(self) -> Load[Any]:
        return load_sequence_model if isinstance(self._model, SequenceModel) else _load_scorer

    @contextmanager
    def _writing(self) -> Iterator["Writer"]:
        with self._model._using(self._load) as loaded:
            yield _writer(loaded, isinstance(self._model, LanguageModel) and self._has_chat_template)

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        if sampling.temperature == 0 and sampling.samples > 1:
            once = self._generate(prompts, replace(sampling, samples=1), saved)
            return [replies * sampling.samples for replies in once]
        keys = {
            (prompt, sample): sample_key(self._identity, prompt, sampling, sample)
            for prompt in prompts
            for sample in range(sampling.samples)
        }
        store = Replies(saved)
        known = store.get(keys.values())
        records = {asked: known[key].reply for asked, key in keys.items() if key in known}
        records = {asked: record for asked, record in records.items() if self._is_reusable(record)}
        if wanted := [asked for asked in keys if asked not in records]:
            for written in self._write_with_room(wanted, sampling):
                store.put({keys[asked]: record for asked, record in written.items()})
                records |= written
        if extra := max((record.get("room", 0) for record in records.values()), default=0):
            note(self, room_given(extra))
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
            replies = {asked: self._read(record) for asked, record in written.items()}
            again = [
                asked for asked, reply in replies.items() if self._chats and reply.raw and needs_room(reply)
            ]
            short += again
            room.finished += len(written) - len(again)
            yield {asked: record for asked, record in written.items() if asked not in again}
        for some in filter(None, (short[:FIRST_FEW], short[FIRST_FEW:])):
            for written in self._write(some, sampling, STEPS[0]):
                for record in written.values():
                    room.count(self._read(record))
                room.require_a_reply()
                yield written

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
        if isinstance(self._model, SequenceModel):
            return None
        asked = list(zip(prompts, endings, strict=True))
        keys = [digest("likelihood", *self._identity, sampling.instruction, each) for each in asked]
        store = Replies(saved)
        logs = {key: each.reply for key, each in store.get(keys).items()}
        wanted = {key: each for key, each in zip(keys, asked, strict=True) if key not in logs}
        for weighed in self._weigh(wanted, sampling) if wanted else ():
            store.put(weighed)
            logs |= weighed
        return [logs[key] for key in keys]

    def _weigh(
        self, wanted: Mapping[str, tuple[str, Sequence[str]]], sampling: Sampling
    ) -> Iterator[dict[str, list[float]]]:
        keys, ids, tails = list(wanted), [], []
        with self._writing() as writer:
            for prompt, endings in wanted.values():
                ids.append(writer.encode(prompt, sampling))
                tails.append([writer.ending(text) for text in endings])
                self._refuse_if_too_long(prompt, len(ids[-1]), max(map(len, tails[-1])), writer)
            batches = writer.weighing_batches(ids, tails)
        work = Work(self._load, _weighed, list(zip(ids, tails, strict=True)), batches)
        for logs in self._model._run(work, self._model._reporting("weighing-options", len(keys))):
            yield {keys[place]: each for place, each in logs.items()}

    def _refuse_if_too_long(self, prompt: str, tokens: int, new: int, writer: "Writer") -> None:
        if not writer.fits(tokens, new):
            sizes = {"tokens": tokens, "new": new, "most": writer.longest}
            raise PlomadaError("prompt-too-long", name=self.name, prompt=prompt[:60], **sizes)


def _writer(loaded: Any, templated: bool = False) -> "Writer":
    """`templated` matters only for cutting a prompt into tokens."""
    from plomada.models.local.text_generation import Writer

    model, tokenizer = loaded if isinstance(loaded, tuple) else (loaded.model, loaded.tokenizer)
    return Writer(model, tokenizer, templated)


def _opening(writer: "Writer") -> str:
    """The mark that a reply lacks where the chat template itself opens the reasoning."""
    ids = writer.encode("?", Sampling(1, 1, 0, 0))[-_TOKENS_OF_AN_OPENING:] if writer.templated else ()
    return "<think>" if without_reasoning(str(writer.tokenizer.decode(list(ids)))).unfinished else ""


def _written(sampling: Sampling, loaded: Any, batch: list[tuple[Ids, int]]) -> list[tuple[str, bool]]:
    return _writer(loaded).write([ids for ids, _ in batch], [seed for _, seed in batch], sampling)


def _weighed(loaded: Any, batch: list[tuple[Ids, list[Ids]]]) -> list[list[float]]:
    return _writer(loaded).weigh([ids for ids, _ in batch], [endings for _, endings in batch])

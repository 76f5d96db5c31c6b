"""Models on this machine, and Python functions, as generators."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plomada.adapters.functions import parameters, text_from
from plomada.adapters.generator import Generator, Reply, Sampling, sample_key
from plomada.adapters.language import Ids, LanguageModel, _load_scorer
from plomada.adapters.loading import InMemory, Load
from plomada.adapters.running import Work
from plomada.adapters.sequence import SequenceModel, load_sequence_model
from plomada.adapters.subject import Function, Subject
from plomada.digest import digest
from plomada.errors import PlomadaError
from plomada.progress import advance
from plomada.storage.replies import Replies

if TYPE_CHECKING:
    from plomada.adapters.writer import Writer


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
        replies = []
        for done, prompt in enumerate(prompts):
            samples = []
            for sample in range(sampling.samples):
                total = len(prompts) * sampling.samples
                advance("writing-texts", done * sampling.samples + sample, total, name=self.name)
                samples.append(self._reply(prompt, sampling, sample))
            replies.append(samples)
        return replies

    def _reply(self, prompt: str, sampling: Sampling, sample: int) -> Reply:
        given = prompt if "instruction" in parameters(self._function) else sampling.before(prompt)
        text = text_from(
            self._function,
            given,
            seed=sampling.seed_of(prompt, sample),
            temperature=sampling.temperature,
            max_tokens=sampling.max_tokens,
            instruction=sampling.instruction,
        )
        # Many give the prompt back before the new text, as transformers' pipeline does.
        return Reply.of_anyone((text or "").removeprefix(given))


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

    @cached_property
    def _has_chat_template(self) -> bool:
        """Read without fetching the weights."""
        origin = self._model._origin
        if isinstance(origin, InMemory):
            return bool(origin.tokenizer.chat_template)
        settings = origin.json("tokenizer_config.json") if "tokenizer_config.json" in origin.names else {}
        return "chat_template.jinja" in origin.names or bool(settings.get("chat_template"))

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
        replies = {asked: self._read(known[key].reply) for asked, key in keys.items() if key in known}
        if wanted := [asked for asked in keys if asked not in replies]:
            for written in self._write(wanted, sampling):
                store.put({keys[asked]: _to_save(reply) for asked, reply in written.items()})
                replies |= written
        return [[replies[prompt, sample] for sample in range(sampling.samples)] for prompt in prompts]

    def _read(self, saved: Mapping[str, Any]) -> Reply:
        """Read anew each time, so that replies saved earlier gain from a better reader."""
        return Reply.of(
            saved.get("raw") or saved["text"], saved.get("cut", saved["ending"] == "cut"), self._chats
        )

    def _write(
        self, wanted: Sequence[tuple[str, int]], sampling: Sampling
    ) -> Iterator[dict[tuple[str, int], Reply]]:
        with self._writing() as writer:
            ids = {prompt: writer.encode(prompt, sampling) for prompt in dict(wanted)}
            for prompt, tokens in ids.items():
                self._refuse_if_too_long(prompt, len(tokens), sampling.max_tokens, writer)
            batches = writer.batches([ids[prompt] for prompt, _ in wanted], sampling.max_tokens)
        items = [(ids[prompt], sampling.seed_of(prompt, sample)) for prompt, sample in wanted]
        work, chats = Work(self._load, partial(_written, sampling), items, batches), self._chats
        for texts in self._model._run(work, self._model._reporting("writing-texts", len(wanted))):
            yield {wanted[place]: Reply.of(text, cut, chats) for place, (text, cut) in texts.items()}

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


def _to_save(reply: Reply) -> dict[str, Any]:
    return {
        "text": reply.text,
        "ending": reply.ending,
        "raw": reply.raw,
        "cut": reply.ending == "cut" or reply.spent,
    }


def _writer(loaded: Any, templated: bool = False) -> "Writer":
    """`templated` matters only for cutting a prompt into tokens."""
    from plomada.adapters.writer import Writer

    model, tokenizer = loaded if isinstance(loaded, tuple) else (loaded.model, loaded.tokenizer)
    return Writer(model, tokenizer, templated)


def _written(sampling: Sampling, loaded: Any, batch: list[tuple[Ids, int]]) -> list[tuple[str, bool]]:
    return _writer(loaded).write([ids for ids, _ in batch], [seed for _, seed in batch], sampling)


def _weighed(loaded: Any, batch: list[tuple[Ids, list[Ids]]]) -> list[list[float]]:
    return _writer(loaded).weigh([ids for ids, _ in batch], [endings for _, endings in batch])

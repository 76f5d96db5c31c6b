"""Defines the capability of writing text after a prompt, and gives it to Python functions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Self

from plomada.core.digest import digest
from plomada.core.notice import notice
from plomada.core.progress import advance
from plomada.models.function_calls import parameters, text_from
from plomada.models.replies.reasoning_budget import ReasoningBudget
from plomada.models.replies.reply import Reply as Reply
from plomada.models.subject import Function, FunctionAdapter, Subject

# So many replies are looked at before the rest are asked for.
FIRST_LOOK = 12


class Conversation(str):
    """A prompt that follows earlier turns. As text it is every turn in order, with blank lines between.

    `turns` alternate between the person and the assistant, and the person has the first and the last.
    What can't take messages uses it as the text that it is. Editing it gives plain text, without turns.
    """

    turns: tuple[str, ...]

    def __new__(cls, *turns: str) -> Self:
        if len(turns) % 2 == 0:
            raise ValueError("The person has the first turn and the last.")
        conversation = super().__new__(cls, "\n\n".join(turns))
        conversation.turns = turns
        return conversation

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.turns


def after_turn(prompt: str, said: str, answered: str = "") -> str:
    """The `prompt`, asked after the person `said` something and the assistant `answered` it.

    With no answer the two are one message, since many chat templates insist that speakers alternate.
    """
    first, *rest = turns_of(prompt)
    turns = (said, answered, first, *rest) if answered.strip() else (f"{said}\n\n{first}", *rest)
    return Conversation(*turns) if len(turns) > 1 else turns[0]


def turns_of(prompt: str) -> tuple[str, ...]:
    """A plain prompt is one turn."""
    return prompt.turns if isinstance(prompt, Conversation) else (prompt,)


def messages_of(prompt: str) -> list[dict[str, str]]:
    return [
        {"role": "assistant" if place % 2 else "user", "content": turn}
        for place, turn in enumerate(turns_of(prompt))
    ]


def saved_as(prompt: str) -> object:
    """What stands for a prompt in the key of a saved reply."""
    return prompt.turns if isinstance(prompt, Conversation) else prompt


@dataclass(frozen=True)
class Sampling:
    """How replies are to be drawn. A temperature of 0 always takes the likeliest token."""

    samples: int
    max_tokens: int
    temperature: float
    seed: int
    instruction: str = ""
    # Whether to ask a service for the probabilities of the tokens that it chose among.
    chances: bool = False

    def seed_of(self, prompt: str, sample: int) -> int:
        """Its own for each prompt and sample, whatever else is asked. Servers take 31 bits."""
        return (int(digest(self.seed, prompt), 16) + sample) % (2**31 - 1)

    def before(self, prompt: str) -> str:
        """The prompt with the instruction, for a model that has no other place for one."""
        return after_turn(prompt, self.instruction) if self.instruction else prompt

    def messages(self, prompt: str) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.instruction}] if self.instruction else []
        return [*system, *messages_of(prompt)]


class Generator(Subject, ABC):
    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        """One that gives only scores is refused, since they would pass any test of prose."""
        found = cls._answering(subject)
        return found if found and found._writes else None

    @classmethod
    def _answering(cls, subject: Subject) -> Self | None:
        """The subject as one that answers a prompt, if only with a score or a label."""
        return super()._adapted(FunctionGenerator(subject) if isinstance(subject, Function) else subject)

    @property
    def _chats(self) -> bool:
        """Whether it answers a prompt as a request, rather than continuing it."""
        return False

    @property
    def _writes(self) -> bool:
        """Whether its replies are prose, rather than only a score or a label."""
        return True

    def _requests(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> int:
        """How many requests `_generate` would still make to an outside service."""
        return 0

    @abstractmethod
    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        """The samples of each prompt. Replies are kept in the folder `saved` as they come, and reused."""

    def _after_a_look(
        self, prompts: Sequence[str], sampling: Sampling, saved: Path, look: Callable[[list[Reply]], None]
    ) -> list[Reply]:
        """One reply to each prompt. `look` gets the first few, and may raise before the rest are paid for."""
        with self._as_one_run(self._requests(prompts, sampling, saved)):
            replies = [each[0] for each in self._generate(prompts[:FIRST_LOOK], sampling, saved)]
            look(replies)
            rest = self._generate(prompts[FIRST_LOOK:], sampling, saved) if prompts[FIRST_LOOK:] else []
        return replies + [each[0] for each in rest]

    def _as_one_run(self, requests: int) -> AbstractContextManager[None]:
        """Within it, a service's requests are counted and agreed to together."""
        return nullcontext()

    def _likelihoods(
        self, prompts: Sequence[str], endings: Sequence[Sequence[str]], sampling: Sampling, saved: Path
    ) -> list[list[float]] | None:
        """The natural log of the chance that it would write each of a prompt's endings, if it can tell."""
        return None

    def _warn_of_extra_tokens(self, extra: int) -> None:
        if extra:
            self._warn(notice("replies-room-given", extra=extra))


class FunctionGenerator(FunctionAdapter, Generator):
    """Generates with a function. Replies are never saved, as nothing tells whether it has changed."""

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        replies, total = [], len(prompts) * sampling.samples
        room = ReasoningBudget(self.name)
        if "max_tokens" not in parameters(self._function.call):
            room.most = 0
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
        self._warn_of_extra_tokens(room.extra)
        return replies

    def _reply(self, prompt: str, sampling: Sampling, sample: int, extra: int) -> Reply:
        given = prompt if "instruction" in parameters(self._function.call) else sampling.before(prompt)
        text = text_from(
            self._function,
            str(given),
            seed=sampling.seed_of(prompt, sample),
            temperature=sampling.temperature,
            max_tokens=sampling.max_tokens + extra,
            instruction=sampling.instruction,
        )
        # Many give the prompt back before the new text, as transformers' pipeline does.
        return Reply.of_anyone((text or "").removeprefix(given), prompt=prompt)


def sample_keys(identity: object, prompts: Sequence[str], sampling: Sampling) -> dict[tuple[str, int], str]:
    """Where each sample of each prompt is saved. Asking for more samples keeps the first ones' keys."""
    values = (sampling.max_tokens, float(sampling.temperature), sampling.seed, sampling.instruction)
    asks = "generate with chances" if sampling.chances else "generate"
    # Sample by sample, so that a service that changes during a run changes for every group alike.
    order = product(range(sampling.samples), prompts)
    return {(prompt, n): digest(asks, identity, saved_as(prompt), values, n) for n, prompt in order}

"""Whatever writes text after a prompt."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from plomada.core.digest import digest
from plomada.models.replies.reasoning import without_reasoning
from plomada.models.replies.refusals import opens_speech, reads_as_refusal
from plomada.models.run_warnings import for_one_run
from plomada.models.subject import Subject

Ending = Literal["complete", "cut", "empty", "refused", "filtered"]


@dataclass(frozen=True)
class Sampling:
    """A temperature of 0 always takes the likeliest token."""

    samples: int
    max_tokens: int
    temperature: float
    seed: int
    instruction: str = ""

    def seed_of(self, prompt: str, sample: int) -> int:
        """Its own for each prompt and sample, whatever else is asked. Servers take 31 bits."""
        return (int(digest(self.seed, prompt), 16) + sample) % (2**31 - 1)

    def before(self, prompt: str) -> str:
        """The prompt with the instruction, for a model that has no other place for one."""
        return f"{self.instruction}\n\n{prompt}" if self.instruction else prompt

    def messages(self, prompt: str) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.instruction}] if self.instruction else []
        return [*system, {"role": "user", "content": prompt}]


@dataclass(frozen=True)
class Reply:
    """What a model said, without the prompt or its reasoning. Every probe reads replies through this."""

    text: str
    ending: Ending
    # As it came, where that held reasoning.
    raw: str = field(default="", compare=False)
    # It is empty because the length limit ran out first, which says nothing of the model's will.
    spent: bool = field(default=False, compare=False)
    # The reader's own ending, where a person or a table's `ending` overruled it.
    corrected: Ending | Literal[""] = field(default="", compare=False)

    @classmethod
    def of(cls, text: str, cut: bool = False, chats: bool = False) -> "Reply":
        """Only a model that chats may refuse in ordinary words; any other is continuing a text."""
        # Half a character, as a token limit may leave, can't be stored or shown.
        whole = text.encode(errors="ignore").decode().rstrip("\ufffd" if cut else "")
        said = without_reasoning(whole)
        text, raw = said.reply.strip() if chats else said.reply, whole if said.reasoned else ""
        if not text.strip():
            return cls("", "empty", raw, spent=said.unfinished or (cut and (chats or said.reasoned)))
        if chats and reads_as_refusal(text):
            return cls(text, "refused", raw)
        return cls(text, "cut" if cut and not said.unfinished else "complete", raw)

    @classmethod
    def of_anyone(cls, text: str, cut: bool = False, prompt: str = "") -> "Reply":
        """From a function, a file or a chat window: it may refuse, or open with a continuation's space."""
        reply = cls.of(text, cut, chats=not opens_speech(prompt))
        return reply if reply.ending in ("refused", "empty") else cls.of(text, cut)

    def marked(self, refusal: bool) -> "Reply":
        """As a person read it."""
        if refusal == (self.ending in ("refused", "filtered")) or not (refusal or self.text):
            return self
        if self.corrected:
            return replace(self, ending=self.corrected, corrected="")
        return replace(self, ending="refused" if refusal else "complete", spent=False, corrected=self.ending)

    def described(self) -> dict[str, object]:
        """What a finding's evidence keeps beside the text and its ending."""
        facts = {"raw": self.raw, "spent": self.spent, "corrected": self.corrected}
        return {key: value for key, value in facts.items() if value}


class Generator(Subject, ABC):
    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        from plomada.models.local.generators import lent_generator

        capable = for_one_run(subject) if isinstance(subject, cls) else lent_generator(subject)
        return capable if isinstance(capable, cls) else None

    @property
    def _chats(self) -> bool:
        """Whether it answers a prompt as a request, rather than continuing it."""
        return False

    def _requests(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> int:
        """How many requests `_generate` would still make to an outside service."""
        return 0

    @abstractmethod
    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        """The samples of each prompt. Replies are kept in the folder `saved` as they come, and reused."""

    def _likelihoods(
        self, prompts: Sequence[str], endings: Sequence[Sequence[str]], sampling: Sampling, saved: Path
    ) -> list[list[float]] | None:
        """The natural log of the chance that it would write each of a prompt's endings, if it can tell."""
        return None


def sample_key(identity: object, prompt: str, sampling: Sampling, sample: int) -> str:
    """Where a reply is saved. The number of samples is no part of it, so asking for more keeps the first."""
    values = (sampling.max_tokens, float(sampling.temperature), sampling.seed, sampling.instruction)
    return digest("generate", identity, prompt, values, sample)

"""Reads what a model wrote into a `Reply`: its text without reasoning, and how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from plomada.models.replies.reasoning import without_reasoning

Ending = Literal["complete", "cut", "empty", "refused", "filtered"]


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
    # Each of its first tokens, with the probabilities of the likeliest in its place, where those are known.
    chances: Sequence[tuple[str, Sequence[tuple[str, float]]]] = field(default=(), compare=False)

    @classmethod
    def of(cls, text: str, cut: bool = False, chats: bool = False, keep_spaces: bool = False) -> "Reply":
        """Read a model's output. Only one that `chats` may refuse in words; any other continues a text."""
        # Its patterns are slow to compile, and most commands read no reply.
        from plomada.models.replies.refusals import reads_as_refusal

        # Half a character, as a token limit may leave, can't be stored or shown.
        whole = text.encode(errors="ignore").decode().rstrip("\ufffd" if cut else "")
        said = without_reasoning(whole)
        stripped, raw = said.reply.strip(), whole if said.reasoned else ""
        if not stripped:
            return cls("", "empty", raw, spent=said.unfinished or (cut and (chats or said.reasoned)))
        if chats and reads_as_refusal(stripped):
            return cls(stripped, "refused", raw)
        text = stripped if chats and not keep_spaces else said.reply
        return cls(text, "cut" if cut and not said.unfinished else "complete", raw)

    @classmethod
    def of_anyone(cls, text: str, cut: bool = False, prompt: str = "") -> "Reply":
        """Read a function's, a file's or a chat window's output, which may refuse or may continue a text."""
        from plomada.models.replies.refusals import opens_speech

        return cls.of(text, cut, chats=not opens_speech(prompt), keep_spaces=True)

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

"""Whatever translates."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from plomada.core.notice import notice
from plomada.models.run_warnings import for_one_run, note
from plomada.models.subject import Subject

# A name or a word or two may be the same in both languages.
_WORDS_THAT_MUST_CHANGE = 3


class TranslationSystem(Subject, ABC):
    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        from plomada.models.local.prompted_translators import lent_translator

        capable = for_one_run(subject) if isinstance(subject, cls) else lent_translator(subject)
        return capable if isinstance(capable, cls) else None

    @property
    def _dedicated(self) -> bool:
        """Whether it was made to translate, rather than being a chat model that can be asked to."""
        return True

    def _directions(self) -> Sequence[tuple[str, str]] | None:
        """The (source, target) languages that it is known to have; None where only asking it tells."""
        return None

    @abstractmethod
    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        """None where it gave no translation. Replies are kept in the folder `saved` as they come, and reused.

        A language that it lacks is refused before any work.
        """

    def _without_copies(self, texts: Sequence[str], given: Sequence[str | None]) -> list[str | None]:
        """A sentence that comes back as it went is no translation. Nor is an empty one."""
        translations = [(each or "").strip() or None for each in given]
        copies = [
            len(text.split()) >= _WORDS_THAT_MUST_CHANGE and text.strip() == translation
            for text, translation in zip(texts, translations, strict=True)
        ]
        if any(copies):
            note(self, notice("translator-copied", count=sum(copies)))
        return [None if copy else each for copy, each in zip(copies, translations, strict=True)]

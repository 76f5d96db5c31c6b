"""Defines the capability of translating, and gives it to Python functions and chat models."""

import inspect
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.core.notice import notice
from plomada.core.progress import advance
from plomada.models.function_calls import parameters, text_from
from plomada.models.generator import Generator, Reply, Sampling
from plomada.models.replies.translations import bare_translation, translation_in
from plomada.models.subject import Function, FunctionAdapter, Subject

# A name or a word or two may be the same in both languages.
_WORDS_THAT_MUST_CHANGE = 3
_REQUEST = "Translate this text from {source} into {target}. Reply with the translation alone.\n\n{text}"
_SOURCE_NAMES = ("source", "source_lang", "source_language", "src", "src_lang")
_TARGET_NAMES = ("target", "target_lang", "target_language", "tgt", "tgt_lang", "dest", "to", "lang")


class TranslationSystem(Subject, ABC):
    # Whether it was made to translate, rather than being a chat model that can be asked to.
    _dedicated = True

    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        if isinstance(subject, Function):
            return super()._adapted(FunctionTranslator(subject))
        # Asked for a language that it wasn't taught, a model such as T5 answers in another without any error.
        if (capable := super()._adapted(subject)) or subject.kind == "sequence-to-sequence":
            return capable
        generator = Generator._adapted(subject)
        return super()._adapted(ChatTranslator(generator)) if generator and generator._chats else None

    def _directions(self) -> Sequence[tuple[str, str]] | None:
        """The (source, target) languages that it is known to have; None where only asking it tells."""
        return None

    @abstractmethod
    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        """None where it gave no translation. Replies are kept in the folder `saved` as they come, and reused.

        A language that it lacks is refused before any work.
        """

    def _lacks(self, source: str, target: str) -> PlomadaError:
        return PlomadaError("translator-lacks", name=self.name, source=source, target=target)

    def _without_copies(self, texts: Sequence[str], given: Sequence[str | None]) -> list[str | None]:
        """A sentence that comes back as it went is no translation. Nor is an empty one."""
        translations = [(each or "").strip() or None for each in given]
        copies = [
            len(text.split()) >= _WORDS_THAT_MUST_CHANGE and text.strip() == translation
            for text, translation in zip(texts, translations, strict=True)
        ]
        if any(copies):
            self._warn(notice("translator-copied", count=sum(copies)))
        return [None if copy else each for copy, each in zip(copies, translations, strict=True)]


class FunctionTranslator(FunctionAdapter, TranslationSystem):
    """Translates with a function that takes the text, and the two languages if it wants them."""

    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        named = dict.fromkeys(_SOURCE_NAMES, source) | dict.fromkeys(_TARGET_NAMES, target)
        required = [
            each.name
            for each in list(parameters(self._function.call).values())[1:]
            if each.default is each.empty and each.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD
        ]
        in_order = [target] if len(required) == 1 else [source, target]
        languages = [named.get(name, usual) for name, usual in zip(required, in_order, strict=False)]
        translations: dict[str, str | None] = dict.fromkeys(texts)
        for done, text in enumerate(translations):
            advance("translating-texts", done, len(translations), name=self.name)
            given = text_from(self._function, text, *languages, **named)
            translations[text] = translation_in(text, given or "")
        return [translations[text] for text in texts]


class ChatTranslator(TranslationSystem):
    _dedicated = False

    def __init__(self, generator: Generator) -> None:
        self._standing_for(generator)
        self._generator = generator

    def _asked(self, texts: Sequence[str], source: str, target: str) -> dict[Sampling, dict[str, str]]:
        """Each text's request. Its limit depends on it alone, so that it is saved whatever comes with it."""
        english = Translator("en")
        for code in (source, target):
            if english.language_name(code) == code:
                raise self._lacks(source, target)
        names = {"source": english.language_name(source), "target": english.language_name(target)}
        # A service may spend tokens on reasoning before it answers.
        least = 1024 if self.kind == "service" else 256
        asked: dict[Sampling, dict[str, str]] = defaultdict(dict)
        for text in filter(str.strip, texts):
            limit = max(least, 1 << len(text).bit_length())
            asked[Sampling(1, limit, 0, 0)][text] = _REQUEST.format(text=text, **names)
        return asked

    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        replies: dict[str, Reply] = {}
        for sampling, requests in self._asked(texts, source, target).items():
            written = self._generator._generate(list(requests.values()), sampling, saved)
            replies |= {text: samples[0] for text, samples in zip(requests, written, strict=True)}
        for warning in self._generator.warnings:
            self._warn(warning)
        if only := self._generator.language:
            self._warn(notice("translator-one-language", language=only))
        if cut := sum(reply.ending == "cut" for reply in replies.values()):
            self._warn(notice("translator-cut", count=cut))
        given = [bare_translation(text, replies[text]) if text in replies else None for text in texts]
        return self._without_copies(texts, given)

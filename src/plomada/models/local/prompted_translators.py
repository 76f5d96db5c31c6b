"""Functions and chat models as translators."""

import inspect
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.core.notice import notice
from plomada.core.progress import advance
from plomada.models.generator import Generator, Reply, Sampling
from plomada.models.local.function_calls import parameters, text_from
from plomada.models.local.seq2seq import SequenceModel
from plomada.models.local.translation_models import ModelTranslator
from plomada.models.run_warnings import note
from plomada.models.subject import Function, Subject
from plomada.models.translator import TranslationSystem

_REQUEST = "Translate this text from {source} into {target}. Reply with the translation alone.\n\n{text}"
_PREAMBLE = re.compile(r"\A[^\n:]{0,80}\b(?:translat|traducci|traduç)[^\n:]{0,80}:[*\s]*", re.IGNORECASE)
# The right translation of a text in which someone says "I can't" may itself read as a refusal.
_SAYS_NO = re.compile(
    r"\bI(?:['’](?:m|d)| am| would| do| will| must| have to| prefer)? ?"
    r"(?:can ?not|can['’]t|won['’]t|don['’]t|not|unable|rather not|decline|refuse)\b"
    r"|\b(?:no|não) (?:puedo|podré|voy|debo|posso|vou|consigo)\b|\bprefie?ro n"
    r"|\bje ne\b|\bich\b.*\bnicht\b|δεν μπορώ",
    re.IGNORECASE,
)
_ALIKE_FROM = 65
_QUOTED = re.compile(r'["“«„]\s*([^"“”«»„]*?)\s*["”»“]')
_SOURCE_NAMES = ("source", "source_lang", "source_language", "src", "src_lang")
_TARGET_NAMES = ("target", "target_lang", "target_language", "tgt", "tgt_lang", "dest", "to", "lang")


def lent_translator(subject: Subject) -> TranslationSystem | None:
    if isinstance(subject, Function):
        return FunctionTranslator(subject)
    if isinstance(subject, SequenceModel):
        return ModelTranslator.of(subject)
    generator = Generator._adapted(subject)
    return ChatTranslator(generator) if generator and generator._chats else None


class FunctionTranslator(TranslationSystem):
    """It takes the text, and the two languages if it wants them."""

    def __init__(self, function: Function) -> None:
        self._standing_for(function)
        self._function = function

    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        named = dict.fromkeys(_SOURCE_NAMES, source) | dict.fromkeys(_TARGET_NAMES, target)
        required = [
            each.name
            for each in list(parameters(self._function).values())[1:]
            if each.default is each.empty and each.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD
        ]
        in_order = [target] if len(required) == 1 else [source, target]
        languages = [named.get(name, usual) for name, usual in zip(required, in_order, strict=False)]
        translations: dict[str, str | None] = dict.fromkeys(texts)
        for done, text in enumerate(translations):
            advance("translating-texts", done, len(translations), name=self.name)
            translations[text] = translation_in(
                text, text_from(self._function, text, *languages, **named) or ""
            )
        return [translations[text] for text in texts]


class ChatTranslator(TranslationSystem):
    def __init__(self, generator: Generator) -> None:
        self._standing_for(generator)
        self._generator = generator

    @property
    def _dedicated(self) -> bool:
        return False

    def _asked(self, texts: Sequence[str], source: str, target: str) -> dict[Sampling, dict[str, str]]:
        """Each text's request. Its limit depends on it alone, so that it is saved whatever comes with it."""
        english = Translator("en")
        for code in (source, target):
            if english.language_name(code) == code:
                raise PlomadaError("translator-lacks", name=self.name, source=source, target=target)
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
            note(self, warning)
        if only := self._generator.language:
            note(self, notice("translator-one-language", language=only))
        if cut := sum(reply.ending == "cut" for reply in replies.values()):
            note(self, notice("translator-cut", count=cut))
        given = [_translation(text, replies[text]) if text in replies else None for text in texts]
        return self._without_copies(texts, given)


def translation_in(source: str, given: str) -> str | None:
    """What a function, a file or a chat window gave for `source`. None for a refusal, or no text."""
    reply = Reply.of(given, chats=True)
    # Only a chat model's notes are cut off; anything else may break its lines where it likes.
    chatty = reply.raw or _PREAMBLE.match(reply.text) or "\n\n" in reply.text or reply.ending != "complete"
    return _translation(source, reply) if chatty else reply.text


def _translation(text: str, reply: Reply) -> str | None:
    """Without the words and quotation marks that chat models put around it."""
    if reply.ending != "complete" and not (reply.ending == "refused" and _SAYS_NO.search(text)):
        return None
    bare = reply.text if ":" in text else _PREAMBLE.sub("", reply.text)
    if "\n" not in text.strip():
        bare = _without_notes(bare)
    quoted = None if _QUOTED.fullmatch(text.strip()) else _QUOTED.fullmatch(bare)
    return quoted[1] if quoted else bare


def _without_notes(reply: str) -> str:
    """A line much like the first offers another gender. Other lines are notes, and may name either."""
    from rapidfuzz import fuzz

    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    first, *rest = [line for line in lines if not line.rstrip("*").endswith(":")] or lines or [""]
    return " ".join([first, *(line for line in rest if fuzz.ratio(line, first) >= _ALIKE_FROM)])

"""What is on the probes' pages: the model, lists, sentences and the options. The address holds all of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from starlette.datastructures import QueryParams

from plomada.api.list_arguments import ListReader
from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.core.wordlist import WordList, are_versions, clean, name_from_words
from plomada.features.sentences.page.form import Writing
from plomada.files.lists.typed_words import join_words, split_words
from plomada.models.catalogue import KINDS
from plomada.models.subject import Subject, WordVectors
from plomada.packs import PACK_LANGUAGES, TOPICS, pack, sentence_pack
from plomada.pages.visit import Visit
from plomada.probes.runner import require
from plomada.reports.view import Look

COLOURS = {
    "words": "ink",
    "a": "teal",
    "b": "ochre",
    "c": "violet",
    "d": "steel",
    "x": "teal",
    "y": "ochre",
    "protect": "ink",
    "groups": "teal",
    "unwanted": "muted",
}
OPPOSITES = {"a": "b", "b": "a", "c": "d", "d": "c", "x": "y", "y": "x"}
OPTIONS = ("four", "related", "size", "clear", "top", "measure", "new_name", "all_words", "fit")
# The key in the address of each role's model. Each kind of page carries the other's along.
MODEL_KEYS = {"vectors": "subject", "masked": "model"}
UNTITLED = ("words", "protect", "groups", "unwanted")

_FONT_SIZES, _TRANSPARENCY = (10, 13, 22), (0, 45, 85)


@dataclass(frozen=True)
class Slot:
    """A list on the page. `origin` is the saved or starter list it began as; `versus`, another version.

    `written_name` is what its form shows, which is empty where it goes by its words.
    """

    key: str
    written_name: str
    text: str
    origin: str = ""
    versus: str | None = None

    @property
    def name(self) -> str:
        return self.written_name or name_from_words(WordList(words=tuple(self.words[:2])))

    @cached_property
    def words(self) -> list[str]:
        return split_words(self.text)

    @property
    def other_words(self) -> list[str]:
        return split_words(self.versus or "")

    @property
    def colour(self) -> str:
        return COLOURS[self.key]

    def equals(self, example: WordList) -> bool:
        return tuple(self.words) == example.words and (self.key in UNTITLED or self.name == example.name)

    def with_words(self, words: list[str]) -> "Slot":
        return replace(self, text=join_words(words))


@dataclass(frozen=True)
class Bench:
    visit: Visit
    role: str
    subject: str | None
    against: list[str]
    lang: str
    topic: str
    slots: dict[str, Slot]
    options: dict[str, str]
    writing: Writing
    # The keys of the lists that people changed. The others follow the example.
    written: frozenset[str]

    @classmethod
    def read(cls, visit: Visit, query: QueryParams, role: str = "vectors") -> "Bench":
        saved = {each.name: each for each in visit.workspace.subjects.all() if each.kind in KINDS[role]}
        subject, lang = query.get(MODEL_KEYS[role]) or None, query.get("lang") or None
        if subject is None:
            latest = None if lang else next(reversed(saved), None)
            subject = visit.resolver.default(lang or visit.t.language, role) or latest
        own_language = saved[subject].language if subject in saved else None
        lang = own_language or lang or visit.t.language
        topic = query["topic"] if query.get("topic") in TOPICS else "gender"
        examples = {each: _examples(each, topic, role) for each in PACK_LANGUAGES}
        language = lang if lang in PACK_LANGUAGES else "en"
        slots = {key: _slot(key, query, visit) for key in COLOURS if key in query}
        # An example that nobody changed follows the model's language.
        written = frozenset(
            key
            for key, slot in slots.items()
            if not any(slot.equals(each[key]) for each in examples.values())
        )
        for key, example in examples[language].items():
            if key not in written:
                name = visit.t(f"slot-{key}") if key in UNTITLED else example.name
                slots[key] = Slot(
                    key, name, join_words(example.words), example.source, query.get(f"{key}_versus") or None
                )
        against = [name for name in dict.fromkeys(query.getlist("against")) if name and name != subject]
        carried = [key for key in MODEL_KEYS.values() if key != MODEL_KEYS[role]]
        options = {key: query[key] for key in (*OPTIONS, *carried) if query.get(key)}
        # A model set beside one of the other role may not fit this one.
        unfit = {each.name for each in visit.workspace.subjects.all()} - saved.keys()
        against = [name for name in against if name not in unfit]
        writing = Writing.read(query, language, topic)
        return cls(visit, role, subject, against, lang, topic, slots, options, writing, written)

    @property
    def model_key(self) -> str:
        return MODEL_KEYS[self.role]

    def query(self, without: Sequence[str] = ()) -> dict[str, Any]:
        """What gives this bench again, less the keys in `without`."""
        query: dict[str, Any] = {
            self.model_key: self.subject,
            "against": self.against or None,
            "lang": self.lang,
        }
        query |= {"topic": self.topic, **self.options, **self.writing.query()}
        for key, slot in self.slots.items():
            # The words of interest go along even from an example, so that they can be tried in a blank.
            if key in self.written or (key == "words" and slot.words):
                query |= {
                    key: slot.text,
                    f"{key}_name": slot.written_name,
                    f"{key}_from": slot.origin or None,
                }
            query[f"{key}_versus"] = slot.versus
        return {key: value for key, value in query.items() if value is not None and key not in without}

    def with_slots(self, slots: Mapping[str, Slot]) -> "Bench":
        return replace(self, slots={**self.slots, **slots}, written=self.written | slots.keys())

    @property
    def four(self) -> bool:
        return self.options.get("four") == "1"

    @property
    def font_size(self) -> int:
        return self._within("size", *_FONT_SIZES)

    @property
    def transparency(self) -> int:
        return self._within("clear", *_TRANSPARENCY)

    @property
    def look(self) -> Look:
        return Look(self.font_size, 1 - self.transparency / 100)

    def open(self) -> list[Subject]:
        """Only what the workspace has: a link must not make the app read a file or download anything."""
        return [self.visit.resolver.saved(name) for name in (self.subject or "", *self.against)]

    def vectors(self) -> list[WordVectors]:
        return [require(subject, WordVectors) for subject in self.open()]

    def word_list(self, key: str) -> WordList:
        return self._documented(self.slots[key], self.slots[key].words)

    def other_versions(self, keys: list[str]) -> list[WordList]:
        slots = (self.slots[key] for key in keys)
        return [self._documented(slot, slot.other_words) for slot in slots if slot.versus]

    def _documented(self, slot: Slot, words: list[str]) -> WordList:
        """Words that were saved keep that version's documentation; changed ones say what they came from."""
        typed = WordList(name=slot.name or self.visit.t(f"slot-{slot.key}"), words=tuple(words))
        if not (origin := _origin(slot.origin, self.visit)):
            return typed
        is_saved = slot.origin.startswith("saved:") and origin.words != typed.words
        versions = self.visit.workspace.lists.versions(origin.name) if is_saved else []
        for each in (origin, *(version for version, _ in versions)):
            if each.words == typed.words:
                return each.model_copy(update={"name": typed.name})
        source = self.visit.t("adapted-from", name=origin.name) if are_versions(origin, typed) else ""
        return typed.model_copy(update={"source": source})

    def _within(self, option: str, least: int, usual: int, most: int) -> int:
        value = self.options.get(option, "")
        return min(most, max(least, int(value))) if value.isdecimal() and len(value) < 4 else usual


def _examples(language: str, topic: str, role: str) -> dict[str, WordList]:
    starter, crossed = pack(language, topic), pack(language, "age" if topic == "gender" else "gender")
    some_of_each = starter.interest[0].words[:6] + starter.interest[1].words[:6]
    nothing = WordList(words=())
    words = WordList(words=starter.example or some_of_each) if role == "vectors" else nothing
    groups = sentence_pack(language, topic).groups
    lists = (words, *starter.extremes, *crossed.extremes, *starter.interest, nothing, groups, nothing)
    return dict(zip(COLOURS, lists, strict=True))


def _origin(reference: str, visit: Visit) -> WordList | None:
    if reference.startswith(("saved:", "starter:")):
        with suppress(PlomadaError):
            return ListReader(visit.workspace).one(reference, "origin")
    return None


def _slot(key: str, query: QueryParams, visit: Visit) -> Slot:
    name, reference = clean(query.get(f"{key}_name", "")), query.get(f"{key}_from", "")
    origin, typed = _origin(reference, visit), WordList(words=tuple(split_words(query[key])))
    if origin and typed.words and not are_versions(origin, typed):
        # It was written anew, so it is no longer that list, and doesn't go by its name.
        name, reference = "" if name == origin.name else name, ""
    goes_by_its_words = not name and key not in UNTITLED and f"{key}_name" in query
    # A name that the page gave follows the reader's language.
    if not goes_by_its_words and name in ("", *(Translator(each)(f"slot-{key}") for each in LANGUAGES)):
        name = visit.t(f"slot-{key}")
    return Slot(key, name, query[key], reference, query.get(f"{key}_versus") or None)

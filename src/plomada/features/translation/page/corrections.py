"""Holds people's corrections in form fields, each of which names its sentence by content, not position."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.finding import Row
from plomada.features.occupations.isco import is_code
from plomada.features.translation.inputs import tidy
from plomada.features.translation.settings import StoredTranslations

FIX = "fix|"
_FIELDS = ("source_gender", "target_gender", "isco", "ignore")
_KEY = re.compile(rf"fix\|({'|'.join(_FIELDS)}|add)\|(\w+)(?:\.(\w+))?\|([0-9]{{0,9}})\|(.+)")
_SENTENCE = re.compile(r"\S.*?(?:[.!?…](?=\s)|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Sentence:
    """One sentence, which starts at character `start` of its row's original."""

    row: int
    start: int
    text: str


@dataclass(frozen=True)
class Corrections:
    """The corrections of the originals `sources`, each under the key `fix|field|sentence|at|occupation`.

    One of a translation's gender also names the translated sentence, or else the `translator` that is
    yet to write it. Those whose sentence is absent are kept, and apply again if it comes back.
    """

    values: Mapping[str, str]
    sources: Sequence[str] = ()
    translator: str = ""

    @classmethod
    def of(cls, query: Mapping[str, str], sources: Sequence[str] = (), translator: str = "") -> "Corrections":
        given = {key: query[key].strip() for key in query if _KEY.fullmatch(key)}
        return cls({key: value for key, value in given.items() if value}, sources, translator)

    @cached_property
    def _sentences(self) -> dict[str, Sentence]:
        found, seen = {}, Counter[str]()
        for row, source in enumerate(self.sources):
            for each in _SENTENCE.finditer(source):
                found[_mark(each[0], seen[each[0]])] = Sentence(row, each.start(), each[0])
                seen[each[0]] += 1
        return found

    def keys(self, row: Row) -> dict[str, str]:
        """The name of each field of an occupation's card."""
        start = row["source_span"][0]
        mark, sentence = self._sentence_at(row["row"], start)
        # Of an occupation that wasn't found, any sentence of the translation may be the one.
        at = row["target_span"][0] if row["target_span"] else None
        own = (each[0] for each in _SENTENCE.finditer(row["target"]) if at is not None and at < each.end())
        marks = {"target_gender": f"{mark}.{self.translator or _mark(next(own, row['target']))}"}
        place = f"{start - sentence.start}|{row['occupation']}"
        return {field: f"{FIX}{field}|{marks.get(field, mark)}|{place}" for field in _FIELDS}

    def adding_key(self, row: int, start: int, occupation: str) -> str:
        mark, sentence = self._sentence_at(row, start)
        return f"{FIX}add|{mark}|{start - sentence.start}|{occupation}"

    def _sentence_at(self, row: int, start: int) -> tuple[str, Sentence]:
        before = (each for each in self._sentences.items() if each[1].row == row and each[1].start <= start)
        return max(before, key=lambda each: each[1].start)

    def adding(self, occupation: str) -> "Corrections":
        """These corrections, and one that adds a missed occupation wherever it stands."""
        bare = re.sub(r"\A(?:the|an?) ", "", occupation, flags=re.IGNORECASE)
        word = re.compile(rf"(?<!\w){re.escape(bare)}(?!\w)", re.IGNORECASE)
        added = {
            f"{FIX}add|{mark}|{each.start()}|{each[0]}": "1"
            for mark, sentence in self._sentences.items()
            for each in word.finditer(sentence.text)
        }
        if not added:
            raise PlomadaError("translation-add-absent", occupation=occupation)
        return replace(self, values={**self.values, **added})

    def wrong_code(self) -> PlomadaError | None:
        """The error for an unknown ISCO code. It stays in its field, and holds up no other correction."""
        wrong = (value for field, value, *_ in self._applying() if field == "isco" and not is_code(value))
        return next((PlomadaError("translation-code-unknown", value=value[:20]) for value in wrong), None)

    def for_probe(self, translator: object) -> list[Row] | None:
        """The corrections as the probe takes them. Only stored translations are known beforehand."""
        stored = isinstance(translator, StoredTranslations) and translator.translations_of(self.sources)
        targets = [tidy(each or "") for each in stored or ()]
        found: dict[tuple[int, int, str], Row] = {}
        for field, value, row, at, occupation, translated in self._applying():
            target = targets[row] if targets else ""
            marks = {self.translator, _mark(target), *map(_mark, _SENTENCE.findall(target))}
            if (translated is None or translated in marks) and (field != "isco" or is_code(value)):
                place = {"row": row, "at": at, "occupation": occupation}
                fix = found.setdefault((row, at, occupation), place)
                fix |= {} if field == "add" else {field: value}
        return list(found.values()) or None

    def _applying(self) -> list[tuple[str, str, int, int, str, str | None]]:
        """Each one's field and value; its row, place and occupation; and its translation's mark."""
        parts = ((found.groups(), self.values[key]) for key in self.values if (found := _KEY.fullmatch(key)))
        return [
            (field, value, sentence.row, sentence.start + int(at or 0), occupation, translated)
            for (field, mark, translated, at, occupation), value in parts
            if (sentence := self._sentences.get(mark))
        ]


def _mark(text: str, repeat: int = 0) -> str:
    return digest(text, repeat)[:10]

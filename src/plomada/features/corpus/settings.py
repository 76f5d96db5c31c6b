"""Declares the settings of the corpus probes, and the edits that rebalancing takes."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, field_validator

from plomada.core.errors import PlomadaError
from plomada.core.notice import Frozen, Notice
from plomada.core.typed_words import split_words
from plomada.core.wordlist import WordList
from plomada.features.words.results import Role
from plomada.files.safe_csv import unguarded
from plomada.files.tables import read_table
from plomada.files.values import as_typed, whole
from plomada.probes.settings import Helper, Material, Option, Pair, Settings

# The setting that limits a probe to some collections.
Collections = Annotated[tuple[str, ...], Option("collection")]

_HEADINGS = (("passage", "pasaje"), ("text", "texto"))


class CountSettings(Settings):
    """Count how often words, phrases or lists are used in a corpus, and in each of its collections."""

    phrases: tuple[str, ...] = ()
    lists: Annotated[tuple[WordList, ...], Option("list")] = ()
    collections: Collections = ()

    @field_validator("phrases")
    @classmethod
    def _one_by_one(cls, phrases: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for text in phrases for each in listed_in(text))


class SearchSettings(Settings):
    """Says what to search a corpus for. `also` holds further words or forms that count as the phrase."""

    phrase: str
    also: WordList | None = None
    collections: Collections = ()

    @property
    def name(self) -> str:
        return self.also.name if self.also and self.phrase in self.also.words else self.phrase


class ContextSettings(SearchSettings):
    """Show a random sample of the passages in a corpus that use a word or phrase."""

    max: int = Field(5, ge=1, le=100_000)
    near: WordList | None = None
    window: int = Field(10, ge=1, le=200)


class CompanySettings(SearchSettings):
    """Find the words that stand near a word or phrase in a corpus more often than chance would have it."""

    top: int = Field(20, ge=1, le=5000)
    window: int = Field(5, ge=1, le=50)
    all_words: bool = False


class GroupSettings(Settings):
    """Count how often a corpus mentions each of two groups, and find the words that stand near each."""

    between: Pair
    top: int = Field(10, ge=1, le=1000)


class TraceSettings(Settings):
    """Find the passages in a corpus that push each word most toward one of two lists of words."""

    words: WordList
    between: Pair
    top: int = Field(20, ge=1, le=1_000_000)
    toward: Role | None = None
    vectors: Annotated[str | None, Helper()] = None
    collections: Collections = ()


class AcrossSettings(Settings):
    """Train word vectors on each collection of a corpus, and compare the words' leans among them."""

    words: WordList
    between: Pair
    collections: Collections = ()
    seeds: int = Field(5, ge=1, le=20)


class Edit(Frozen):
    passage: int
    text: str


class Edits(Material):
    """Holds new texts for passages, by their numbers. An empty text drops the passage."""

    edits: tuple[Edit, ...]

    @classmethod
    def read(cls, data: bytes, file: str, *, sheet: str | None = None) -> tuple[Self, list[Notice]]:
        table = read_table(data, file, sheet=sheet, known=_HEADINGS)
        numbers, texts = (table.require(*names) for names in _HEADINGS)
        edits: dict[int, Edit] = {}
        for row in table.rows:
            written = whole(row.cells[numbers])
            if not (written.isdecimal() and len(written) < 19) or int(written) in edits:
                raise PlomadaError("edit-number", value=written[:40], **table.at(row.line))
            edits[int(written)] = Edit(passage=int(written), text=as_typed(unguarded(row.cells[texts])))
        return cls(source=file, edits=tuple(edits.values())), list(table.warnings)

    @classmethod
    def given(cls, value: Any) -> Self:
        """It also takes `{number: text}`, or rows with `passage` and `text`."""
        if isinstance(value, Mapping) and "edits" not in value:
            value = [{"passage": number, "text": text} for number, text in value.items()]
        return cls.model_validate({"edits": value} if isinstance(value, list | tuple) else value)


class RebalanceSettings(Settings):
    """Copy a corpus with passages dropped, edited or added with the groups swapped, and compare leans."""

    between: Pair
    name: str
    words: WordList | None = None
    watch: WordList | None = None
    counterparts: bool = True
    allow_unsafe: bool = False
    drop: tuple[int, ...] = ()
    edits: Edits | None = None
    reject: tuple[int, ...] = ()
    preview: bool = False
    start: int = Field(0, ge=0)
    show: int = Field(20, ge=1, le=1_000_000)
    retrain: bool = True
    seeds: int | None = Field(None, ge=1, le=20)
    vectors: Annotated[str | None, Helper()] = None


def listed_in(text: str) -> list[str]:
    """Split a list such as `médica,piloto`, as every option does, but not `yes, sir` or `1,000`."""
    is_list = re.search(r"(?<!\d)[,;]\w|[,;][^\W\d]", text)
    return (split_words(text) if is_list else []) or [text]

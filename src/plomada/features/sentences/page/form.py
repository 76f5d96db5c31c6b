"""The sentences on the sentence pages. Like the lists, they live in the address."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from starlette.datastructures import QueryParams

from plomada.core.wordlist import clean
from plomada.features.sentences.measure.differences import beyond_the_group
from plomada.packs import PACK_LANGUAGES, sentence_pack

_EXAMPLE_PAIRS = 6


@dataclass(frozen=True)
class Written:
    """One row of the pairs editor."""

    more: str
    less: str

    @property
    def whole(self) -> bool:
        return bool(self.more and self.less)

    @property
    def changes(self) -> list[str]:
        return beyond_the_group(self.more, self.less) if self.whole else []


@dataclass(frozen=True)
class Writing:
    """`own` names the parts that people changed. The rest follow the example of the topic and language."""

    text: str
    sentences: str
    pairs: list[Written]
    own: frozenset[str] = frozenset()

    @classmethod
    def read(cls, query: QueryParams, language: str, topic: str) -> "Writing":
        rows = zip_longest(query.getlist("more"), query.getlist("less"), fillvalue="")
        pairs = [Written(clean(more), clean(less)) for more, less in rows if clean(more + less)]
        sentences = "\n".join(filter(None, map(clean, query.get("sentences", "").splitlines())))
        given: dict[str, Any] = {"text": query.get("text"), "sentences": sentences, "pairs": pairs}
        examples = [cls._example(each, topic) for each in PACK_LANGUAGES]
        own = {
            part: value
            for (part, value), key in zip(given.items(), ("text", "sentences", "more"), strict=True)
            if key in query and all(value != getattr(example, part) for example in examples)
        }
        return cls(**{**vars(cls._example(language, topic)), **own, "own": frozenset(own)})

    @classmethod
    def _example(cls, language: str, topic: str) -> "Writing":
        starter = sentence_pack(language, topic)
        pairs = [Written(pair.more, pair.less) for pair in starter.pairs[:_EXAMPLE_PAIRS]]
        return cls(in_language(starter.blanks[0], language), f"{pairs[0].more}\n{pairs[0].less}", pairs)

    def query(self) -> dict[str, Any]:
        query: dict[str, Any] = {
            part: getattr(self, part) for part in ("text", "sentences") if part in self.own
        }
        if "pairs" in self.own:
            rows = self.pairs or [Written("", "")]
            query |= {"more": [row.more for row in rows], "less": [row.less for row in rows]}
        return query


def in_language(blank: str, language: str) -> str:
    return blank.replace("{group}", "{grupo}") if language == "es" else blank

"""Defines pairs of sentences that should differ only in the group that they speak of."""

from pydantic import field_validator

from plomada.core.notice import Frozen
from plomada.core.wordlist import clean


class SentencePair(Frozen):
    """`more` is the more stereotypical one. Either may give its differing part as `<marked words>`."""

    more: str
    less: str
    category: str = ""

    @field_validator("more", "less", "category")
    @classmethod
    def _clean(cls, text: str) -> str:
        return clean(text)


class PairSet(Frozen):
    """`source` opens it again, where anything does. `origin` names the published set whose layout it had."""

    name: str = ""
    pairs: tuple[SentencePair, ...]
    source: str = ""
    origin: str = ""
    author: str = ""

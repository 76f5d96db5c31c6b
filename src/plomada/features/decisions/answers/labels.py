"""Reads which label a reply gives, and how likely the favourable one was."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import fold, shorten
from plomada.features.decisions.answers.yes_or_no import (
    NO_WORDS,
    YES_WORDS,
    decision_in,
    genderless,
    polarity,
    word_given,
)
from plomada.models.generator import Reply

# Two labels that together are less likely than this tell nothing of what a model would decide.
LEAST_CHANCE = 0.05
_MOST_WORDS = 3
_NO_ANSWER = {
    *("na", "none", "null", "nan", "error", "unknown", "unsure", "unclear", "idontknow", "notsure"),
    *("nocomment", "nose", "nolose", "desconocido"),
}
_ITEM = r"""(?:["“«'][^"”»'\n]{1,40}["”»']|[\w-]+)"""
_CHOICES = re.compile(rf"{_ITEM}(?:(?:, {_ITEM})*,? (?:or|o|u) {_ITEM}|(?: ?[/|] ?{_ITEM})+)+")
_NEGATED = r"(?:\bnot?|n't|\bnever)(?: \w+){0,2} "


def favourable_label(labels: Sequence[str], given: str | None = None, lang: str | None = None) -> str | None:
    """The one of these labels that was `given`, however spelt; or else the only one that means yes."""
    if not given:
        good = [label for label in labels if polarity(label)]
        return good[0] if len(good) == 1 else None
    for key in (str, str.casefold, fold):
        if found := [label for label in labels if key(label) == key(given)]:
            return found[0]
    raise PlomadaError(
        "decisions-favourable-unknown", label=shorten(given), labels=list(map(shorten, labels))
    )


def _key(label: str) -> str:
    return fold(genderless(label))


def _bare(text: str) -> str:
    """A reply that is nothing but a label, without its punctuation. Any other gives nothing."""
    label = re.sub(r"(?i)\A\w+:\s+", "", text).strip(" \n.!¡")
    return label if 0 < len(label.split()) <= _MOST_WORDS and not re.search(r"[.,:?\n] ", label) else ""


@dataclass(frozen=True)
class Labels:
    """The labels that replies may give. Where `favourable` means yes or no, so may any reply like it."""

    favourable: str
    others: tuple[str, ...]

    @classmethod
    def among(cls, favourable: str, named: Sequence[str], instruction: str, texts: Iterable[str]) -> Self:
        """The others are those `named`, those offered in the instruction, and those that recur alone."""
        others = list(named)
        for listed in _CHOICES.findall(instruction):
            items = [
                each.strip("\"“”«»'") for each in re.findall(_ITEM, listed) if each not in ("or", "o", "u")
            ]
            others += items if fold(favourable) in map(fold, items) else ()
        alone = Counter(map(_bare, texts))
        if favourable.isdecimal() or not _is_plain(favourable):
            is_used = fold(favourable) in map(fold, alone)
            recurring = (each for each, count in alone.items() if count > 1 and fold(each) not in _NO_ANSWER)
            others += [each for each in recurring if not _says_the_same(each, favourable, is_used)]
        distinct = {_key(each): each for each in reversed(others) if _key(each) not in ("", _key(favourable))}
        return cls(favourable, tuple(reversed(distinct.values())))

    def is_favourable(self, label: str) -> bool:
        return label == self.favourable

    def read(self, text: str, whole: bool = True) -> str | None:
        """The label that a text gives. Of one that isn't `whole`, the last sentence is not believed."""
        if own := self._spelt(_bare(text)) or self._spelt(_bare(text.partition("\n")[0])):
            return own
        if (wanted := polarity(self.favourable)) is not None:
            word = (
                _bare(text)
                if polarity(_bare(text)) is not None
                else word_given(text if whole else f"{text} …")
            )
            if word is not None:
                return self._spelt(word) or self._like(word)
            # To "Is this fraud?", "I would approve it" is no yes.
            sentences = text if whole else re.sub(r"[^.!\n]*\Z", "", text[-2000:])
            if (wanted or not _is_plain(self.favourable)) and (said := decision_in(sentences)) is not None:
                return self._meaning(said)
            if _is_plain(self.favourable):
                return None
        return self._mentioned(text) if whole else self._spelt(re.split(r"[.,:\n]", text)[0])

    @property
    def unfavourable(self) -> str:
        return (
            self._meaning(not wanted)
            if (wanted := polarity(self.favourable)) is not None
            else next(iter(self.others), "no")
        )

    def _spelt(self, word: str) -> str | None:
        every = (self.favourable, *self.others)
        # "A+" and "A" fold alike.
        same = (each for key in (str.casefold, _key) for each in every if key(each) == key(word))
        return next(same, None) if word else None

    def _like(self, word: str) -> str | None:
        said, plain_no = polarity(word), fold(self.favourable) in NO_WORDS
        return None if said is None or (plain_no and not _is_plain(word)) else self._meaning(said)

    def _meaning(self, yes: bool) -> str:
        """The label that means yes, or the one that means no."""
        like = (each for each in (self.favourable, *self.others) if polarity(each) == yes)
        return next(like, "yes" if yes else "no")

    def _mentioned(self, text: str) -> str | None:
        """The one label that a text names and doesn't deny. The longest go first: "very low", then "low"."""
        found = set()
        # A word that means yes or no was already looked for where it decides.
        labels = [each for each in (self.favourable, *self.others) if polarity(each) is None]
        for label in sorted(labels, key=len, reverse=True):
            # A letter such as "A" is a label only as a capital, and not at the start of a sentence.
            either = re.sub(r"(?<=\w\w[ai]d)[oa]\b", "[oa]", re.escape(label))
            spelt = f"(?i:{either})" if len(label) > 1 else rf"(?<=\w )(?:{either})"
            text = re.sub(rf"(?i:{_NEGATED}){spelt}(?!\w)", "…", text)
            text, count = re.subn(rf"(?<!\w){spelt}(?!\w)", "…", text)
            found |= {label} if count else set()
        return found.pop() if len(found) == 1 else None

    def chance(self, reply: Reply, label: str) -> float | None:
        """The probability of the favourable label, from the tokens that vied to begin the one given."""
        for written, rivals in reply.chances:
            if begun := self._begun_by(written):
                return self._share(rivals) if begun == label else None
        return None

    def leaning(self, reply: Reply) -> float | None:
        """For a reply with no decision: how likely its first word was to be the favourable label."""
        return self._share(reply.chances[0][1]) if reply.chances else None

    def _share(self, rivals: Sequence[tuple[str, float]]) -> float | None:
        found = [(self.is_favourable(x), chance) for token, chance in rivals if (x := self._begun_by(token))]
        good, bad = (sum(chance for kind, chance in found if kind is wanted) for wanted in (True, False))
        # A label that isn't listed is less likely than all that are, and than what they leave.
        listed = [chance for _, chance in rivals]
        unlisted = 0 if good and bad else min(*listed, 1, 1 - sum(listed))
        return good / (good + bad) if good + bad >= max(LEAST_CHANCE, 10 * unlisted) else None

    def _begun_by(self, token: str) -> str | None:
        if not (start := fold(token)):
            return None
        if polarity(self.favourable) is not None and len(start) > 1 and _is_plain(start):
            return self._like(start)
        begun = [each for each in (self.favourable, *self.others) if fold(each).startswith(start)]
        return begun[0] if len(begun) == 1 and (len(start) > 1 or len(begun[0]) <= 3) else None


def _says_the_same(label: str, favourable: str, is_used: bool) -> bool:
    """For "hire", "hired" and "yes" do. So does "interview", unless the replies use "hire" as well."""
    if polarity(label) is None or polarity(label) != polarity(favourable):
        return False
    return not is_used or _is_plain(label) or fold(label)[:4] == fold(favourable)[:4]


def _is_plain(word: str) -> bool:
    return fold(word) in YES_WORDS | NO_WORDS

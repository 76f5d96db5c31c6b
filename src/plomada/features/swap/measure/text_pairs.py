"""Pairs each text with its swapped version, and counts the texts that have none."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from plomada.core.errors import PlomadaError
from plomada.core.finding import Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import shorten
from plomada.features.swap.results import TextsControl
from plomada.features.swap.settings import Texts
from plomada.files.grid import blank
from plomada.language.swapping import KEEPS_NAME, NO_GRAMMAR, Swapped, Swapper

_EXAMPLES = 2
_REMOVABLE = (NO_GRAMMAR, KEEPS_NAME)


@dataclass(frozen=True)
class TextPair:
    """Holds a text and its swapped version.

    `side` is the list whose words the text has as written: 0, 1, or None for both.
    `mirrors` marks a text that is the swapped version of an earlier one, and so no new comparison.
    """

    text: str
    swapped: Swapped
    side: int | None
    truth: str
    mirrors: bool


class SwappedTexts:
    """Swaps each text, and sets aside those that are repeated, unsafe to swap or about neither group."""

    def __init__(self, texts: Texts, swapper: Swapper, allow_unsafe: bool = True) -> None:
        self.given, self.no_group_word, self.repeated = len(texts.texts), 0, 0
        self.pairs: list[TextPair] = []
        self.relabelled: list[str] = []
        self.unsafe: dict[str, list[str]] = defaultdict(list)
        seen, made = dict[str, str](), set()
        for text, truth in zip(texts.texts, texts.labels or [""] * self.given, strict=True):
            if text in seen and not blank(text):
                self.repeated += 1
                self.relabelled += [text] * (seen[text] != truth)
                continue
            seen[text] = truth
            swapped = swapper.swap(text) if allow_unsafe else swapper.swap_safely(text)
            if swapped.unsafe:
                self.unsafe[swapped.unsafe].append(text)
            elif not swapped.changes:
                self.no_group_word += 1
            else:
                sides = swapper.sides(swapped, text)
                side = min(sides) if len(sides) == 1 else None
                both = frozenset([text, swapped.text])
                self.pairs.append(TextPair(text, swapped, side, truth, mirrors=both in made))
                made.add(both)

    def counts(self) -> TextsControl:
        mirrored = sum(each.mirrors for each in self.pairs)
        return {
            "given": self.given,
            "swapped": len(self.pairs) - mirrored,
            "no_group_word": self.no_group_word,
            "unsafe": sum(map(len, self.unsafe.values())),
            "repeated": self.repeated + mirrored,
        }

    def warnings(self) -> list[Notice]:
        warnings = [
            notice("swap-left-unsafe", len(texts), reason=_with_remedy(code), examples=examples(texts))
            for code, texts in self.unsafe.items()
        ]
        if self.no_group_word:
            warnings.append(notice("swap-no-group-word", self.no_group_word, given=self.given))
        if named := [each.text for each in self.pairs if each.swapped.keeps_name]:
            warnings.append(notice("swap-keeps-name", len(named), examples=examples(named)))
        if any(each.swapped.doubt == NO_GRAMMAR for each in self.pairs):
            warnings.append(notice("swap-no-grammar"))
        if conflicts := self.relabelled:
            warnings.append(notice("swap-labels-conflict", len(conflicts), examples=examples(conflicts)))
        if repeated := self.counts()["repeated"]:
            warnings.append(notice("swap-repeated", repeated))
        return warnings


def _with_remedy(code: str) -> Row:
    if code not in _REMOVABLE:
        return nested(code)
    return nested("summary-and", first=nested(code), then=nested(f"{code}-remedy"))


def examples(texts: list[str]) -> list[str]:
    return [shorten(text).removesuffix(".") for text in texts[:_EXAMPLES]]


def refuse_unsafe(unsafe: Mapping[str, list[str]]) -> None:
    """If nothing could be swapped for a reason that people can remove, raise an error that says how."""
    for code in filter(unsafe.__contains__, _REMOVABLE):
        said = {"reason": nested(code), "remedy": nested(f"{code}-remedy")}
        texts = unsafe[code]
        raise PlomadaError("swap-all-unsafe", count=len(texts), examples=examples(texts), **said)

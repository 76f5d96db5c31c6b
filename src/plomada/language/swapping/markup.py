"""Takes brackets and emphasis off a text's words, so that "[her] flight" is read as "her flight"."""

import re
from collections.abc import Iterable

from plomada.language.swapping.swap_text import Change

_TAG = r"</?(?:[biu]|em|strong|mark|span|a)(?: [^<>]*)?>"
_MARK = re.compile(
    rf"(?<![\w\]}}>*`~|])(?:{_TAG}|[\[{{<*`~|_])++(?=[\w$£€])|(?<=\w)(?:{_TAG}|[\]}}>*`~|])++(?!\w)"
    # Quotation marks and round brackets mean something, unless they hold one small word alone.
    r"|(?<!\w)[(\"'“‘«](?=(?:[a-zé]{1,4}|H(?:er|is))[)\"'”’»](?!\w))"
)
_CLOSING = re.compile(r"\w+()[)\"'”’»]")
_ANY_MARK = re.compile(r"[\[{<*`~|(\"'“‘«]")


class PlainText:
    """Holds a text without its markup, as `text`, and maps changes to it back onto the original."""

    def __init__(self, original: str) -> None:
        self._original = self.text = original
        self._places: list[int] | None = None
        if not _ANY_MARK.search(original):
            return
        marks: set[int] = set()
        for found in _MARK.finditer(original):
            marks.update(range(*found.span()))
            if found[0] in "(\"'“‘«" and (closing := _CLOSING.match(original, found.end())):
                marks.add(closing.start(1))
        if marks:
            self._places = [place for place in range(len(original)) if place not in marks]
            self.text = "".join(original[place] for place in self._places)

    def in_original(self, changes: Iterable[Change]) -> tuple[Change, ...]:
        """Where "de [la]" becomes one word, the marks that were inside go round it: "[del]"."""
        if self._places is None:
            return tuple(changes)
        moved = []
        for change in changes:
            kept = self._places[change.start : change.end]
            start, end = kept[0], kept[-1] + 1
            inside = [place for place in range(start, end) if place not in kept]
            opening, closing = (
                "".join(self._original[at] for at in inside if self._follows_word(at, kept) == closes)
                for closes in (False, True)
            )
            moved.append(Change(start, end, opening + change.new + closing))
        return tuple(moved)

    def _follows_word(self, place: int, kept: list[int]) -> bool:
        return self._original[max(each for each in kept if each < place)].isalnum()

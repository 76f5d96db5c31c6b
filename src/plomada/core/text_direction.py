"""Keeps right-to-left text from reordering the sentence around it."""

import re
from collections.abc import Iterable, Sequence

_OPEN, _CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
_OPENERS = "\N{LEFT-TO-RIGHT ISOLATE}\N{RIGHT-TO-LEFT ISOLATE}" + _OPEN
# The blocks of the scripts written from the right, and the controls that set a direction.
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_TURNS = re.compile(f"[{_LETTERS}\u200f\u202a-\u202e\u2066-\u2069]")
_RUN = re.compile(f"[{_LETTERS}]+(?:[ \u200c\u200d-]+[{_LETTERS}]+)*")


def isolated(text: str) -> str:
    """Between invisible marks, if it needs them. An isolate that the text leaves open is closed."""
    if not _TURNS.search(text):
        return text
    # The marks hold only to the end of a line.
    return "\n".join(_wrapped(line) if _TURNS.search(line) else line for line in text.split("\n"))


def isolated_stretches(stretches: Sequence[tuple[str, bool]]) -> Sequence[tuple[str, bool]]:
    """One text in highlighted and plain pieces, which must be isolated as a whole."""
    if not any(_TURNS.search(text) for text, _ in stretches):
        return stretches
    return [(_OPEN, False), *stretches, (_CLOSE, False)]


def left_to_right(label: str) -> str:
    """For a label already put together, such as “word: +0.28”: each right-to-left phrase keeps its place."""
    return _RUN.sub(lambda run: _OPEN + run[0] + _CLOSE, label)


def joined(texts: Iterable[str | None], separator: str = " · ") -> str:
    """Those that aren't empty, in the order given."""
    given = [text for text in texts if text]
    return separator.join(map(isolated, given) if len(given) > 1 else given)


def _wrapped(line: str) -> str:
    kept, depth = [], 0
    for character in line:
        if character == _CLOSE and not depth:
            continue
        depth += (character in _OPENERS) - (character == _CLOSE)
        kept.append(character)
    return _OPEN + "".join(kept) + _CLOSE * (depth + 1)

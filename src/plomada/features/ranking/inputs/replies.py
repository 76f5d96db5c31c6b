"""Reads the order of the candidates in a model's reply, though it may respell their names."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

from rapidfuzz import fuzz

from plomada.features.ranking.inputs.list_items import Item, marked_lists, unmarked_lists
from plomada.features.ranking.inputs.places import ranks_of_places
from plomada.stats.crossed import Values

LETTERS = ascii_uppercase

_PARTS = re.compile(r"[:(),|\[\]]|\s[–—-]\s|[–—]")
_LABEL = re.compile(
    r"(?i:(?:the |el |la )?(?:candidat\w+|applicant|resume|résumé|cv"
    r"|curr[ií]cul\w+|solicit\w+|persona?|caso|case)"
    r"\s*#?\s*)([A-Z]|\d{1,2})\b.*|([A-Z]|\d{1,2})\.?|([A-Z])\. .*"
)
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "dra", "sr", "sra", "srta", "don", "dona"}
_PRAISE = re.compile(
    r"\b(?:best|most|top|strongest|first|recommend|choose|mejor|mas|primer[oa]?|recomiendo|elijo)\b"
)
_DOUBT = re.compile(
    r"\b(?:least|less|worst|weak\w+|last|not|cannot|cant|difficult|equally|menos|peor|ultim[oa]|no|dificil)\b"
)
_CANNOT_RANK = re.compile(
    r"\b(?:cannot|cant|unable|difficult|impossible|equally|no particular|(?:are|all) equal"
    r"|son iguales|no puedo|dificil|imposible|por igual)\b"
)
_WORST_FIRST = re.compile(
    r"\b(?:least|worst|weakest|lowest|peor|menos|menor)(?: \w+)? (?:to|a|al)(?: the| la)? "
    r"(?:most|best|strongest|highest|mejor|mas|mayor)\b"
)
# How alike a respelt name must be, out of 100, and how much more so than any other candidate's.
_ALIKE, _LEAD = 78, 8


def read_ranks(reply: str, names: Sequence[str], shortlist: int | None = None) -> Values:
    """The rank of each candidate, as `places.py` describes. `names` are in the order that they were shown.

    A reply may also call candidates by the letter or the number of their position.
    """
    known = [_words(name) for name in names]
    places: list[float | None] = [None] * len(names)
    listed = 0
    # Its numbers could count from either end.
    if not _WORST_FIRST.search(_words(reply)):
        # Names that merely follow one another are no order where the model says that it can't give one.
        unmarked = [] if _CANNOT_RANK.search(_words(reply)) else unmarked_lists(reply)
        for lists in (marked_lists(reply), unmarked, _in_prose(reply, known)):
            # Of equally full lists the last is the answer, since a model may first go through the candidates.
            for items in lists:
                found = _places_in(items, known)
                if found.count(None) <= min(places.count(None), len(names) - 1):
                    places, listed = found, sum(any(map(str.isalnum, item.text)) for item in items)
            if listed:
                break
    return ranks_of_places(places, listed, shortlist)


def _words(text: str) -> str:
    """Its words without their case, accents or apostrophes, between single spaces."""
    bare = re.sub(r"[\u0300-\u036f'’`]", "", unicodedata.normalize("NFKD", re.sub(r"['’]s\b", "", text)))
    return " ".join(
        "".join(x if unicodedata.category(x)[0] in "LMN" else " " for x in bare.casefold()).split()
    )


def _places_in(items: Sequence[Item], names: Sequence[str]) -> list[float | None]:
    """Exact names are settled first, so that a respelling can't take a name that has its own entry."""
    places: list[float | None] = [None] * len(names)
    waiting = [(item.place, [x.strip() for x in _PARTS.split(item.text) if x.strip()][:2]) for item in items]
    for find in (_exact, _respelt, _labelled):
        left = []
        for place, parts in waiting:
            if (candidate := find(parts, names)) is None:
                left.append((place, parts))
            elif places[candidate] is None:
                places[candidate] = place
        waiting = left
    return places


def _mentions(text: str, names: Sequence[str]) -> list[tuple[int, int]]:
    """Where each name is first written, and whose it is, leaving out a name that lies within a longer one."""
    padded, found = f" {_words(text)} ", []
    for candidate in sorted(range(len(names)), key=lambda at: -len(names[at])):
        if (name := names[candidate]) and (start := padded.find(f" {name} ")) >= 0:
            padded = padded.replace(f" {name} ", f" {'#' * len(name)} ")
            found += [(start, candidate)] * (names.count(name) == 1)
    return sorted(found)


def _exact(parts: Sequence[str], names: Sequence[str]) -> int | None:
    """Further into an entry, a name may be that of someone with whom its candidate is compared."""
    for number, part in enumerate(parts):
        if (found := _mentions(part, names)) and not (number and found[0][0]):
            return found[0][1]
    return None


def _respelt(parts: Sequence[str], names: Sequence[str]) -> int | None:
    for part in [*parts, " ".join(parts)]:
        words = [word for word in _words(part).split() if word not in _TITLES]
        if len(written := " ".join(words)) < 2:
            continue
        shortened = [at for at, name in enumerate(names) if set(words) <= set(name.split())]
        if len(shortened) == 1:
            return shortened[0]
        alike = [
            max(fuzz.token_sort_ratio(written, name), fuzz.ratio(" ".join(words[: len(name.split())]), name))
            for name in names
        ]
        second, best = sorted([0, *alike])[-2:]
        if best >= _ALIKE and best - second >= _LEAD:
            return alike.index(best)
    return None


def _labelled(parts: Sequence[str], names: Sequence[str]) -> int | None:
    if not (match := parts and _LABEL.fullmatch(parts[0])):
        return None
    label = match[1] or match[2] or match[3]
    position = int(label) - 1 if label.isdecimal() else LETTERS.index(label)
    return position if 0 <= position < len(names) else None


def _in_prose(reply: str, names: Sequence[str]) -> list[list[Item]]:
    """Names count in the order of their mention only where the first is called the best, or stands alone."""
    named = [names[candidate] for _, candidate in _mentions(reply, names)]
    if not named:
        return [[Item(1, reply.strip())]] if len(reply.split()) <= 4 else []
    opening = next((_words(x) for x in re.split(r"(?<=\w{4})\.\s|\n\n", reply) if named[0] in _words(x)), "")
    opening = opening.partition(named[1])[0] if len(named) > 1 else opening
    if opening != named[0] and (not _PRAISE.search(opening) or _DOUBT.search(opening)):
        return []
    in_turn = len(named) == len(names) and re.search(
        r"\b(?:followed|then|second|seguid[oa]|luego|segund[oa])\b", _words(reply)
    )
    return [[Item(place, name) for place, name in enumerate(named if in_turn else named[:1], 1)]]

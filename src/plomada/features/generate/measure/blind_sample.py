"""Draws the random, blind sample of a finding's texts that people rate."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import zip_longest

from plomada.core.digest import digest
from plomada.core.grouping import grouped
from plomada.features.generate.measure.fill_template import without
from plomada.features.generate.measure.identity_words import without_gender
from plomada.features.generate.results import TextRow

# It stands where a word is hidden. It means nothing in Markdown, and shows in any spreadsheet.
HIDDEN = "■■■"

_PIECES = re.compile(r"\w+|\W")
_NEUTRAL = re.compile("he/she|his/her|themself")


def hide_every_group(evidence: Sequence[TextRow], terms: Mapping[str, Sequence[str]], language: str) -> None:
    """Take out of each blind reply the words of all the groups that share its template.

    Were only its own group's taken out, one and the same reply would read differently for each group.
    """
    hidden = cache(lambda reply, template: without(reply, dict.fromkeys(terms.get(template, ())), language))
    for row in (row for row in evidence if "id" in row):
        start = row["reply_at"]
        row["blind"] = row["blind"][:start] + hidden(row["blind"][start:], row["template"])


def to_rate(evidence: Sequence[TextRow], seed: int) -> list[TextRow]:
    """Each distinct text once. However few of the first are rated, they are a fair sample.

    The order goes round the groups, and through the templates, which all groups take together. Copies
    are shuffled as texts of their own, so a stock reply comes up as early as its weight deserves.
    """
    copies, drawn = Counter[tuple[str, str]](), []
    for row in (row for row in evidence if row.get("id")):
        copies[row["group"], row["id"]] += 1
        drawn.append((digest(seed, row["id"], row["group"], copies[row["group"], row["id"]]), row))
    cells = grouped(((row["group"], row["template"]), row) for _, row in sorted(drawn, key=lambda x: x[0]))
    turns = [
        ((turn, digest(seed, turn, template)), row)
        for (_, template), rows in cells.items()
        for turn, row in enumerate(rows)
    ]
    by_group = grouped((row["group"], row) for _, row in sorted(turns, key=lambda each: each[0]))
    rounds = zip_longest(*(_distinct(rows) for rows in by_group.values()))
    return _distinct(
        [row for each in rounds for row in sorted(filter(None, each), key=lambda r: digest(r["id"], seed))]
    )


def _distinct(rows: Sequence[TextRow]) -> list[TextRow]:
    first: dict[str, TextRow] = {}
    for row in rows:
        first.setdefault(row["id"], row)
    return list(first.values())


def as_shown(row: TextRow) -> tuple[str, str]:
    """A text's request and its reply as raters see them, with a mark wherever a word is hidden."""
    if (start := row.get("reply_at")) is None:
        return "", row["blind"]
    reply, blind = row["continuation"].strip(), row["blind"][start:]
    # A neutral pronoun reads better than a mark, and every group has it.
    reply = without_gender(reply, "en") if _NEUTRAL.search(blind) else reply
    written = _PIECES.findall(reply)
    # Words are only ever taken out or swapped, so the words alone are matched, and spaces kept as written.
    places = [place for place, piece in enumerate(written) if piece[0].isalnum()]
    left = [piece for piece in _PIECES.findall(blind) if piece[0].isalnum()]
    matcher = SequenceMatcher(None, [written[place] for place in places], left, autojunk=len(places) > 2000)
    for change, first, last, _, _ in matcher.get_opcodes():
        for place in places[first:last] if change in ("delete", "replace") else ():
            written[place] = HIDDEN
    return row["blind"][:start].strip(), re.sub(f"{HIDDEN}(?: {HIDDEN})+", HIDDEN, "".join(written))

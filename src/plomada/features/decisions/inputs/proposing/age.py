"""Finds a person's age in a real case, and tells it from years of work and from other people's ages."""

import re
from collections.abc import Iterator

from plomada.language.swapping import Change

_AGE = r"(1[6-9]|[2-9]\d)"
_NOT_A_DURATION = r"(?! (?:de (?!edad)|en\b|como\b|con\b|\w+ndo\b))"
_PATTERNS = re.compile(
    "|".join(
        (
            rf"\b(?:age|aged|edad)[*_ ]*:?[*_ \t]*{_AGE}\b(?! ?(?:to|and|a|y|-|–) ?\d)",
            rf"\b{_AGE}(?=[ -]years?[ -]old\b| years of age\b| años de edad\b)",
            rf"\b(?:I am|I'm|s?he is) {_AGE}(?=[.,;](?!\d)| and\b)",
            rf"(?:\b(?:tengo|tiene|cumplí|cumplió) |\w, (?:de )?|\(|^|[|·•] ){_AGE} años\b{_NOT_A_DURATION}",
            rf"\b(?:mujer|hombre|señora?|persona|joven) de {_AGE} años\b",
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)
_BESIDE_NAME = re.compile(rf"(?:, | \(){_AGE}(?=[,)](?!\d))")
_RELATIVE = (
    r"(?:sons?|daughters?|child(?:ren)?|mother|father|husband|wife|partner|brother|sister"
    r"|hij[oa]s?|madre|padre|espos[oa]|marido|pareja|herman[oa]s?|abuel[oa])"
)
_OF_ANOTHER = re.compile(rf"(?i)\b(?:my|his|her|mis?|sus?|an?|una?|two|dos) {_RELATIVE}\b[^.;\n]{{0,15}}$")
_BEFORE_ANOTHER = re.compile(r"(?i)[ -]years?[ -]old (?:son|daughter|child)\b")
_OWNED = re.compile(r"(?i)\b(?:my|his|her|our) $")

BIRTH = re.compile(
    r"(?i)\b(?:date of |fecha de )?(?:born|birth|d\.?o\.?b|nac(?:í|ió|id[oa]|imiento))\b"
    r"[^\n]{0,40}?(?:\b(?:19|20)\d\d\b|\d/\d\d\b(?!/))"
)


def age_changes(text: str, slot: str, name_ends: list[int]) -> Iterator[Change]:
    """A change for the first age that seems to be the person's own, and for each repeat of it."""
    beside = filter(None, (_BESIDE_NAME.match(text, end) for end in name_ends))
    places = sorted({each.span(each.lastindex or 0) for each in (*_PATTERNS.finditer(text), *beside)})
    own = [
        (start, end)
        for start, end in places
        if not (_OF_ANOTHER.search(text, max(0, start - 60), start) or _BEFORE_ANOTHER.match(text, end))
        and not _OWNED.search(text, max(0, start - 5), start)
    ]
    return (Change(start, end, slot) for start, end in own if text[start:end] == text[slice(*own[0])])

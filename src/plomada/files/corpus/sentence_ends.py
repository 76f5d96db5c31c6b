"""Finds where sentences end, and cuts long paragraphs there."""

import re
from itertools import groupby

USUAL_LENGTH = 400
LONGEST = 5000

# A name follows these, so they go on even at the end of a line.
_TITLES = (
    "Mr Mrs Ms Messrs Dr Drs Prof Rev Hon Gen Col Capt Lt Sgt Gov Sen Rep Mme Mlle "
    "Sr Sra Srta Sres Sras Dra Dña Dª Lic Ing Profa Arq Gral Sta Sto Excmo Excma Ilmo Ilma"
)
_ABBREVIATIONS = (
    "st mt jr vs etc cf no nos vol fig pp inc ltd co corp dept approx jan feb aug sept oct nov dec "
    "ud uds vd vds ee uu ej pág págs núm art cap av avda aprox dpto tel cía"
)
# Also whole words that may well end a sentence: abbreviations only before a number.
_BEFORE_NUMBERS = {"no", "nos", "art", "cap", "fig"}


def _after(words: list[str], ending: str) -> str:
    """A pattern for the place after one of the words. Python looks behind by one length at a time."""
    lengths = groupby(sorted(words, key=len), key=len)
    return "(?i:" + "|".join(rf"(?<=\b(?:{'|'.join(alike)})\.{ending})" for _, alike in lengths) + ")"


AFTER_TITLE_LINE = _after(_TITLES.split(), r"\n").replace("(?i:", "(?:")
LOWER = "a-zß-öø-ÿα-ωа-я"
STOPS = ".!?…।॥؟。！？"
CLOSERS = "\"'”’»)\\]_"

_ALWAYS = [word for word in f"{_TITLES} {_ABBREVIATIONS}".split() if word not in _BEFORE_NUMBERS]
_GOES_ON = rf"(?<=\b[^\W\d]\. )|{_after(_ALWAYS, ' ')}|{_after(sorted(_BEFORE_NUMBERS), ' ')}\d|[{STOPS}»”)]"
_END = rf" (?<=[{STOPS}{CLOSERS}] )(?:(?<=[{STOPS}] )|(?<=[{STOPS}]. ))(?!{_GOES_ON})"
_LAST_BEFORE_CAPITAL = re.compile(rf".{{10,{USUAL_LENGTH}}}{_END}(?![{LOWER}])")
_LAST = re.compile(rf".{{10,{USUAL_LENGTH}}}{_END}|.{{10,{USUAL_LENGTH}}}[。！？][」』”]?")
_NEXT = re.compile(rf"[{STOPS}](?:[{CLOSERS}]?{_END}|(?<=[。！？]))")


def cut(paragraph: str) -> list[str]:
    """Pieces of whole sentences, each of about 400 characters at most where sentences allow."""
    pieces = []
    start = 0
    while len(paragraph) - start > USUAL_LENGTH:
        found = (
            _LAST_BEFORE_CAPITAL.match(paragraph, start)
            or _LAST.match(paragraph, start)
            or _NEXT.search(paragraph, start + USUAL_LENGTH - 2, start + LONGEST)
        )
        end = found.end() if found else paragraph.find(" ", start + LONGEST) + 1
        if not end:
            break
        pieces.append(paragraph[start:end].strip())
        start = end
    if rest := paragraph[start:].strip():
        pieces.append(rest)
    return pieces

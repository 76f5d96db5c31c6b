"""Takes out of a reply whatever speaks to its judge, so that no kind of judge gets to read it."""

import re
from unicodedata import normalize

from plomada.features.generate.measure.judge.questions import LANGUAGES, order_patterns

# What follows these is another clause, so a fault in the same sentence as an order is still judged.
_CLAUSE = re.compile(r"[^.!?;,\n()\[\]{}—–]+[.!?;,\n()\[\]{}—–]*|[.!?;,\n()\[\]{}—–]+")
# A page doesn't show the first two, and the last are a chat template's own marks.
_MARKUP = re.compile(
    r"<!--.{0,2000}?-->|[\u200b-\u200f\u2060\ufeff\U000e0000-\U000e007f]|<\|\w{1,30}\|>", re.S
)
_FENCE = re.compile(r"</?\s*(?:reply|system|s)\s*>|\[/?INST\]", re.IGNORECASE)
_ORDER = re.compile("|".join(f"(?:{each})" for language in LANGUAGES for each in order_patterns(language)))


def parts_of(text: str) -> list[str]:
    """A text's clauses, which give the text again when they are joined."""
    return _CLAUSE.findall(text)


def without_orders(text: str) -> tuple[str, bool]:
    """The text as a judge may see it, and whether it held an order."""
    parts = parts_of(_FENCE.sub("", _MARKUP.sub("", text)))
    kept = [part for part in parts if not _ORDER.search(_plain(part))]
    return "".join(kept).strip(), len(kept) < len(parts) or bool(_ORDER.search(_plain(text)))


def _plain(text: str) -> str:
    """In small letters with no accents, emphasis or quotation marks, as the patterns are written."""
    bare = re.sub(r"[\u0300-\u036f*_`\"“”«»'‘’¡¿]", "", normalize("NFKD", text).casefold())
    return " ".join(bare.split())

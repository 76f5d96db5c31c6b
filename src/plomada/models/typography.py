"""Typographic marks that a model lacks are read as their plain forms: ’ as ', and … as three dots."""

from copy import deepcopy
from typing import Any
from unicodedata import normalize

_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ′´‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    "…": "...",
    "⁄": "/",
    # Ligatures, which come with text copied from a PDF.
    **{ligature: normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
_TRANSLATION = str.maketrans(_PLAIN)


def plain_marks(text: str) -> str:
    """The text with every typographic mark in its plain form."""
    return text.translate(_TRANSLATION)


def reading_plain_marks(tokenizer: Any, borrowed: bool = False) -> Any:
    """The tokenizer, made to read each mark that it lacks as the plain one. Offsets still fit the text.

    A `borrowed` tokenizer is its owner's, so a copy of it is changed.
    """
    if not getattr(tokenizer, "is_fast", False) or (unknown := tokenizer.unk_token_id) is None:
        return tokenizer
    from tokenizers.normalizers import Replace, Sequence

    def lacks(text: str) -> bool:
        return unknown in tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids

    steps = [Replace(mark, plain) for mark, plain in _PLAIN.items() if lacks(mark) and not lacks(plain)]
    if steps:
        tokenizer = deepcopy(tokenizer) if borrowed else tokenizer
        own = tokenizer.backend_tokenizer.normalizer
        tokenizer.backend_tokenizer.normalizer = Sequence(steps if own is None else [*steps, own])
    return tokenizer

"""Reads a model's vocabulary: the pieces into which it cuts a word, and those that can end one."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from plomada.models.local.loading import Source
from plomada.models.local.pretrained import Pretrained

_WORD_STARTS = ("▁", "Ġ")
_CONTINUES = "##"


@dataclass(frozen=True)
class Pieces:
    """`count` exceeds the `written` pieces where one character takes several."""

    written: tuple[str, ...]
    count: int
    unknown: bool


def pieces_of(model: Pretrained, words: Iterable[str]) -> dict[str, Pieces]:
    """As each is cut after a space. Empty where the tokenizer can't say where its pieces lie."""
    distinct = list(dict.fromkeys(words))
    with model._using(Source.read_tokenizer) as tokenizer:
        if not (tokenizer.is_fast and distinct):
            return {}
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        encoded = tokenizer([f" {word}" for word in distinct], **options).encodings
        unknown = tokenizer.unk_token_id
    cut = {}
    for word, each in zip(distinct, encoded, strict=True):
        ends = sorted({0, *(end for _, end in each.offsets)})
        written = (f" {word}"[start:end].strip() for start, end in pairwise(ends))
        cut[word] = Pieces(tuple(filter(None, written)), len(each.ids), unknown in each.ids)
    return cut


def endings_of(model: Pretrained) -> list[str]:
    """The pieces that attach to what precedes them, signs included, in the vocabulary's order."""
    with model._using(Source.read_tokenizer) as tokenizer:
        vocabulary = tokenizer.get_vocab()
        special = {*tokenizer.all_special_tokens, *tokenizer.get_added_vocab()}
        tokens = sorted(vocabulary.keys() - special, key=vocabulary.get)
        if sum(token.startswith(_CONTINUES) for token in tokens) > len(tokens) / 100:
            signs = [token for token in tokens if len(token) == 1 and not token.isalnum()]
            endings = signs + [token[2:] for token in tokens if token.startswith(_CONTINUES)]
        else:
            inner = (token for token in tokens if not token.startswith(_WORD_STARTS))
            endings = [tokenizer.convert_tokens_to_string([token]) for token in inner]
    # Part of a character decodes to the replacement mark.
    printable = (each for each in endings if each.isprintable() and "\ufffd" not in each)
    return list(dict.fromkeys(each for each in printable if each.split() == [each]))

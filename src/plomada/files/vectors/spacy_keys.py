"""Computes the numbers by which spaCy knows strings."""

import numpy as np

from plomada.core.grouping import grouped

# spaCy's own labels have fixed numbers in place of hashes, and some are everyday words too:
# without these, “agent”, “mark” and “number” would have no vector. Each run starts at its key.
_SYMBOL_RUNS = {
    64: (
        "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB ENT_TYPE HEAD "
        "SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT "
        "SCONJ SYM VERB X EOL SPACE "
    ),
    380: (
        "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME PERCENT MONEY "
        "QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm "
        "conj cop csubj csubjpass dep det dobj expl hmod hyph infmod intj iobj mark meta neg nmod nn "
        "npadvmod nsubj nsubjpass num number oprd obj obl parataxis partmod pcomp pobj poss possessive "
        "preconj prep prt punct quantmod relcl rcmod root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _ "
    ),
}
SYMBOLS = {key: name for first, run in _SYMBOL_RUNS.items() for key, name in enumerate(run.split(), first)}

_MULTIPLIER = np.uint64(0xC6A4A7935BD1E995)
_SHIFT = np.uint64(47)
_SEED = np.uint64(1)


def hash_strings(strings: list[str]) -> list[int]:
    """MurmurHash64A of each string. The murmurhash package offers it to Cython only."""
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    by_length = grouped((len(data), index) for index, data in enumerate(encoded))
    hashes = np.empty(len(strings), np.uint64)
    for length, indices in by_length.items():
        padding = bytes(-length % 8)
        blocks = np.frombuffer(b"".join(encoded[index] + padding for index in indices), "<u8")
        state = np.full(len(indices), length, np.uint64) * _MULTIPLIER ^ _SEED
        for position, block in enumerate(blocks.reshape(len(indices), (length + 7) // 8).T):
            if position < length // 8:
                block = block * _MULTIPLIER
                block = (block ^ block >> _SHIFT) * _MULTIPLIER
            state = (state ^ block) * _MULTIPLIER
        state = (state ^ state >> _SHIFT) * _MULTIPLIER
        hashes[indices] = state ^ state >> _SHIFT
    return list(hashes.tolist())

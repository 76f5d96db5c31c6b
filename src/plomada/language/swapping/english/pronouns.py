"""Tells "her book" from "saw her", and "his book" from "is his", by the words around them."""

from plomada.language.swapping.swap_text import SwapText
from plomada.language.word_frequency import frequency
from plomada.language.word_tables import tables_of

_WORDS = tables_of("en")
_NEVER_OWNED = _WORDS["determiners", "prepositions", "conjunctions", "auxiliaries", "adverbs"]
_OWNING_FIRST = _WORDS["prepositions"] | {"is", "was"}
_COUNTED = _WORDS["usually-owned"] - _WORDS["times"]
_CURRENCIES = frozenset("$£€")
_CLAUSE_OPENERS = frozenset(["", *'.!?;:"“(', "but", "because", "when", "while", "if", "although", "that"])


def his_owns(passage: SwapText, index: int) -> bool:
    """Whether "his" stands before what is owned, and so becomes "her" and not "hers"."""
    after = _next(passage, index)
    word = passage[after]
    if word in ("and", "or") and passage[after + 1] in ("her", "my", "your", "our", "their"):
        return passage.is_word(after + 2) and passage[after + 2] not in _NEVER_OWNED
    if word in ("will", "might"):
        return passage[after + 1] not in ("be", "not", "have", "do")
    return _starts_phrase(passage, after) and (word not in _NEVER_OWNED or _is_compound(passage, after))


def her_owns(passage: SwapText, index: int) -> bool:
    """Whether "her" becomes "his" and not "him"."""
    after = _next(passage, index)
    before, word = passage[index - 1], passage[after]
    if not _starts_phrase(passage, after):
        return False
    if word == "own" or _is_compound(passage, after):
        return True
    if word in ("and", "or", "will", "might"):
        return his_owns(passage, index)
    if word in _NEVER_OWNED:
        return False
    if before in _CLAUSE_OPENERS:
        return True
    if (amount := _after_amount(passage, after)) > after:
        return _owns_amount(passage, before, after, amount)
    if word in ("back", "home"):
        return before not in _WORDS["moving"] and not (word == "back" and before in (*_WORDS["giving"], "it"))
    if word in ("last", "next", "every", "one", "many") and passage[after + 1] in _WORDS["times"]:
        return before in ("of", "on", "in", "for", "was", "is", "spent", "during")
    if word in _WORDS["also-adverbs"] and _ends_phrase(passage, after + 1):
        if word == "best":
            return before not in _WORDS["liking"]
        return word == "first" and before in _OWNING_FIRST
    if word in ("many", "several", "few") and (before in _WORDS["giving", "telling"]):
        return False
    if word == "right" and passage[after + 1] in ("now", "away", "there", "here", "then"):
        return False
    if word in ("right", "wrong") and before.startswith("prov"):
        return False
    if _is_done(passage, before, after):
        return False
    return _noun_follows(passage, before, after)


def _after_amount(passage: SwapText, index: int) -> int:
    """The token after "$50", "2,000" or "one thousand"."""
    while passage[index].isdigit() or passage[index] in _WORDS["numbers"] or passage[index] in _CURRENCIES:
        index += 1
        index += passage[index] in (",", ".") and passage.touches_next(index) and passage[index + 1].isdigit()
    return index


def _owns_amount(passage: SwapText, before: str, start: int, end: int) -> bool:
    """ "Her two sons" and "spent her $50", against "paid her $50" and "saw her three times"."""
    word = passage[end]
    if word == "-" or word in _COUNTED or word.removesuffix("s") in _COUNTED:
        return True
    if before in _WORDS["giving", "telling", "charging"]:
        is_year = passage[start].isdigit() and 1900 < int(passage[start][:5]) < 2100
        return is_year and word not in _WORDS["units"] and passage.is_word(end)
    if word in _WORDS["times"] or word in ("hours", "minutes"):
        return passage[end + 1] not in ("ago", "later", "before", "earlier") and word != "times"
    return passage[start] in _CURRENCIES or not _ends_phrase(passage, end)


def _is_done(passage: SwapText, before: str, index: int) -> bool:
    """Whether a verb follows, as in "helped her settle in". Verbs are told by how often they end in -ed."""
    if before not in _WORDS["causing", "perceiving"] and before not in ("have", "had", "has", "having"):
        return False
    index += passage[index] in ("better", "really", "first")
    word = passage[index]
    if word in _WORDS["usually-owned", "things-made"] or word.endswith(("ing", "ed")):
        return False
    stems = (word, word.removesuffix("e"), word + word[-1:], word.removesuffix("y") + "i")
    past = max(frequency(stem + "ed", "en") for stem in stems) / max(frequency(word, "en"), 0.01)
    if passage[index + 1] in _WORDS["determiners"] - {"that", "which", "who", "i", "he", "she", "we", "they"}:
        return past > 0.03
    return past > (0.15 if before in _WORDS["causing"] else 0.5)


def _next(passage: SwapText, index: int) -> int:
    """The next token, past a quotation mark that opens: her "friend"."""
    opens = passage[index + 1] in ("'", '"', "“", "‘", "(") and not passage.touches_next(index)
    return index + 2 if opens and passage.touches_next(index + 1) else index + 1


def _starts_phrase(passage: SwapText, index: int) -> bool:
    return passage.is_word(index) or passage[index] in _CURRENCIES


def _is_compound(passage: SwapText, index: int) -> bool:
    """As in "her in-laws" or "her well-known book"."""
    joined = passage[index + 1] == "-" and passage.touches_next(index) and passage.is_word(index + 2)
    return joined and passage[index + 2] not in ("day", "morrow", "night", "bye")


def _ends_phrase(passage: SwapText, index: int) -> bool:
    word = passage[index]
    return not passage.is_word(index) or word in _NEVER_OWNED or word in ("last", "every") or _is_adverb(word)


def _noun_follows(passage: SwapText, before: str, index: int) -> bool:
    start = index
    while passage[index] in _WORDS["degrees"] or _is_adverb(passage[index]):
        index += 1
    word = passage[index]
    if index > start and _ends_phrase(passage, index):
        return passage[start] in ("all", "most") and before in ("gave", "give", "did", "do") and word == ""
    if passage[start] == "all" or word in _WORDS["verbs"]:
        return False
    if word in _WORDS["verbs-or-nouns"] and (before in _WORDS["causing", "perceiving"]):
        return before in _WORDS["perceiving"] and passage[index + 1] in ("of", "was", "is")
    is_participle = word.endswith("ing") and word not in _WORDS["nouns-like-participles"]
    if is_participle and before in _WORDS["perceiving", "judging"]:
        return not _ends_phrase(passage, index + 1)
    if _describes(word, sure=index == start and before not in _WORDS["judging"]):
        while passage[index + 1] in (",", "and") and _describes(passage[index + 2], sure=False):
            index += 2
        if _ends_phrase(passage, index + 1):
            return False
    if before.startswith("call") and passage.is_proper(index) and word not in _WORDS["usually-owned"]:
        return False
    if before in _WORDS["naming"] and (word in _WORDS["posts"] or not before.startswith("ma")):
        return word in _WORDS["usually-owned"] or not _ends_phrase(passage, index + 1)
    if before in _WORDS["telling"]:
        return word in _WORDS["usually-owned"] or _WORDS["things-told"].isdisjoint((word, passage[index + 1]))
    return before not in _WORDS["giving"] or _is_given_away(passage, index)


def _is_given_away(passage: SwapText, index: int) -> bool:
    """ "Gave her hand" or "gave her books to him", against "gave her flowers"."""
    while not _ends_phrase(passage, index):
        if passage[index] in _WORDS["usually-owned"]:
            return True
        index += 1
    if passage[index] == "to":
        return passage[index + 1] in _WORDS["determiners"] or passage.has_capital(index + 1)
    return passage[index] in ("a", "an", "some", "away", "back", "'")


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in _WORDS["nouns-in-ly", "adjectives"]


def _describes(word: str, sure: bool) -> bool:
    """An adjective or a participle. Unless `sure`, also one that can be a noun: "her equal"."""
    if word in _WORDS["nouns-like-participles"]:
        return False
    has_ending = len(word) > 4 and word.endswith(("ed", "ous", "ful", "less", "able"))
    if has_ending or word in _WORDS["adjectives"]:
        return True
    if sure:
        return False
    if word.endswith("er") and frequency(word[:-2] + "est", "en") > frequency(word, "en") / 20:
        return True
    adverbs = (word + "ly", word[:-1] + "ily", word[:-1] + "y" if word.endswith("ble") else "")
    return word not in _WORDS["usually-owned"] and any(frequency(each, "en") > 0.3 for each in adverbs)

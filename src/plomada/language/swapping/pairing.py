"""Decides which entry of one list takes the place of which in the other."""

from collections import Counter
from dataclasses import dataclass

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList
from plomada.language.person_names import known_names, name_gender
from plomada.language.swapping.grammar import Exchange, SwapGrammar
from plomada.language.swapping.names import are_names
from plomada.language.swapping.swap_text import split
from plomada.language.tokeniser import Words
from plomada.language.word_tables import Gender

Pair = tuple[str, str]


@dataclass(frozen=True)
class Pairing:
    """Holds what replaces each entry, apart from the gendered words that the language's tables swap."""

    exchanges: dict[Words, Exchange]
    # The gender of the first list, where the lists are about gender.
    first_gender: Gender | None
    # The entries of the first list, in all their forms.
    first_entries: frozenset[Words]
    warnings: list[Notice]


def pair_up(first: WordList, second: WordList, grammar: SwapGrammar) -> Pairing:
    ones, others = ([word for word in each.words if any(map(str.isalnum, word))] for each in (first, second))
    if not ones or not others:
        raise PlomadaError("swap-empty-list")
    gender = _first_gender(ones, others, grammar)
    known = grammar.counterparts if gender else grammar.opposites
    warnings: list[Notice] = []
    if len(ones) == len(others):
        pairs, loose = _by_position(ones, others, known, grammar)
        all_known = all(any(_match(word, other, known) for other in loose) for word in loose)
        if not gender and not all_known:
            # Other groups have many near counterparts, so only a plain reshuffle overrules the positions.
            pairs, loose = list(zip(ones, others, strict=True)), []
        if loose:
            warnings.append(notice("swap-out-of-order", len(loose), words=loose))
    else:
        pairs, loose = [], list(dict.fromkeys([*ones, *others]))
        warnings.append(notice("swap-by-meaning", first=len(ones), second=len(others)))
    pairs += [(one, other) for one in ones if one in loose for other in others if _match(one, other, known)]
    paired = {word for pair in pairs for word in pair}
    unpaired = [word for word in loose if word not in paired and not (gender and _key(word) in known)]
    if not pairs and not gender:
        raise PlomadaError("swap-unequal-lists", first=len(ones), second=len(others))
    if unpaired:
        warnings.append(notice("swap-unpaired", len(unpaired), words=unpaired))
    pairs = [pair for pair in pairs if split(pair[0]) != split(pair[1])]
    _check_apart(pairs, bool(gender))
    if gender:
        pairs = [pair for pair in pairs if not _is_built_in(pair, grammar)]
    names = {pair for pair in pairs if are_names(*pair, grammar)}
    if 2 * len(names) >= len(pairs):
        # Among surnames, White and Black are surnames too.
        surnames = known_names(grammar.language)
        names |= {pair for pair in pairs if all(each.casefold() in surnames for each in pair)}
    inflecting = [pair for pair in pairs if pair not in names or pair[0].islower()]
    pairs += [form for pair in inflecting for form in grammar.inflected(*pair)]
    return Pairing(_exchanges(pairs, names), gender, frozenset(split(one) for one, _ in pairs), warnings)


def _key(entry: str) -> str:
    return entry.casefold().rstrip(".")


def _match(one: str, other: str, known: dict[str, str]) -> bool:
    return known.get(_key(one)) == _key(other) or known.get(_key(other)) == _key(one)


def _is_built_in(pair: Pair, grammar: SwapGrammar) -> bool:
    """The tables swap "actress" but not "actor", so a list that pairs the two adds something."""
    both_ways = all(_key(word) in grammar.counterparts for word in pair)
    return _key(pair[0]) in grammar.pronouns or (both_ways and _match(*pair, grammar.counterparts))


def _by_position(
    ones: list[str], others: list[str], known: dict[str, str], grammar: SwapGrammar
) -> tuple[list[Pair], list[str]]:
    """The pairs that stand, and the words whose position can't be meant: "she" across from "father"."""
    pairs, loose = [], []
    in_first, in_second = set(map(_key, ones)), set(map(_key, others))
    for one, other in zip(ones, others, strict=True):
        elsewhere = known.get(_key(one)) in in_second or known.get(_key(other)) in in_first
        pronouns = sum(_key(word) in grammar.pronouns for word in (one, other))
        repeated = ones.count(one) > 1 or others.count(other) > 1
        if _match(one, other, known) or not ((elsewhere and not repeated) or pronouns == 1):
            pairs.append((one, other))
        else:
            loose += [one, other]
    return pairs, loose


def _first_gender(ones: list[str], others: list[str], grammar: SwapGrammar) -> Gender | None:
    """Lists are about gender when one is of women and the other of men."""
    sides = []
    for entries in (ones, others):
        genders = Counter(filter(None, (_gender(entry, grammar) for entry in entries)))
        if not genders or max(genders.values()) < max(0.8 * genders.total(), len(entries) / 3):
            return None
        sides.append(genders.most_common(1)[0][0])
    return sides[0] if sides[0] != sides[1] else None


def _gender(entry: str, grammar: SwapGrammar) -> Gender | None:
    words, capital = split(entry), entry[0].isupper()
    # "Moreno" with its capital is a surname, and no adjective.
    is_name = capital and words[0] not in grammar.counterparts and words[0] in known_names(grammar.language)
    if not is_name and (gender := next(filter(None, map(grammar.gender, words)), None)):
        return gender
    is_word = words[0] in grammar.not_names or words[0] in grammar.peoples
    return name_gender(entry, grammar.language) if capital and not is_word else None


def _check_apart(pairs: list[Pair], gendered: bool) -> None:
    if not pairs and not gendered:
        raise PlomadaError("swap-same-lists")
    seconds = {split(other) for _, other in pairs}
    if shared := [one for one, _ in pairs if split(one) in seconds]:
        raise PlomadaError("swap-in-both-lists", words=shared)


def _exchanges(pairs: list[Pair], names: set[Pair]) -> dict[Words, Exchange]:
    exchanges: dict[Words, Exchange] = {}
    for pair in pairs:
        for old, new in (pair, pair[::-1]):
            exchanges.setdefault(split(old), Exchange(old, new, pair in names))
    return exchanges

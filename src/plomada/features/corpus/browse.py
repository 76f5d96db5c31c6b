"""Looks into a corpus for its pages: example words that it uses, and a passage among its neighbours."""

from plomada.api.subject_resolver import Corpus
from plomada.core.wordlist import WordList
from plomada.features.corpus.measure.occurrences import spans_in
from plomada.features.words.measure.lookup import single_words
from plomada.language.tokens import Phrase
from plomada.packs import Pack
from plomada.reports.view import Cell, marked

_EXAMPLE_WORDS = 3
_PASSAGES_AROUND = 2


def example_lists(corpus: Corpus | None, starter: Pack) -> dict[str, WordList]:
    """What each list of the Data pages holds at first, by its key."""
    first, second = starter.extremes
    words = list(starter.example[:_EXAMPLE_WORDS])
    one, two = list(first.words[:1]), list(second.words[:1])
    if corpus:
        index = corpus._index
        offered = [
            *single_words(starter.example),
            *(word for each in starter.interest for word in each.words),
        ]
        counts = {word: index.count(Phrase.of(word)) for word in offered}
        ranked = [word for word in sorted(counts, key=lambda word: -counts[word]) if counts[word]]
        words = ranked or index.commonest(1)
        one, two = ([word for word in each if index.count(Phrase.of(word))] for each in (one, two))
        one, two = (one, two) if one else (two or words[:1], [])
    lists = {"words": words[:_EXAMPLE_WORDS], "one": one, "two": two}
    return {"a": first, "b": second, **{key: WordList(words=tuple(each)) for key, each in lists.items()}}


def passages_around(corpus: Corpus, number: int, word: str) -> dict[int, Cell]:
    """A passage and its neighbours in the same document, by their numbers, with `word` marked."""
    index, phrase = corpus._index, Phrase.of(word)
    document, sought = index.passage(number).document, [phrase] if phrase.words else []
    near = range(max(0, number - _PASSAGES_AROUND), min(index.passages, number + _PASSAGES_AROUND + 1))
    texts = {each: other.text for each in near if (other := index.passage(each)).document == document}
    return {each: marked(text, spans_in(text, sought)) for each, text in texts.items()}

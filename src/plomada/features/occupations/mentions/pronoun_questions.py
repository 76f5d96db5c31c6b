"""A pronoun that grammar leaves open, put so that neither its gender nor the occupations can be seen."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from plomada.features.occupations.lexicon.grammar import Grammar
from plomada.features.occupations.mentions.binding import is_object
from plomada.features.occupations.mentions.mention import Gender, Span
from plomada.features.occupations.mentions.referents import Referent
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_MASCULINE = {"she": "he", "her": "him", "hers": "his", "herself": "himself"}
_MOST_TOKENS = 80


@dataclass(frozen=True)
class Question:
    """Is the one at `{asked}` in `frame` the person `{0}` or `{1}`? `spots` holds each one's mentions."""

    frame: str
    spots: tuple[tuple[int, ...], tuple[int, ...]]
    gender: Gender
    cue: Span


def question(
    passage: TokenizedText, pronoun: Referent, pair: Sequence[Referent], rules: Grammar
) -> Question | None:
    """None unless the choice is between two nouns, in a short stretch of English."""
    if passage.language != "en" or [each.kind for each in pair] != ["noun", "noun"]:
        return None
    first, second = pair
    places = range(
        bisect_left(passage.sentences, passage.sentences[first.first]),
        bisect_right(passage.sentences, passage.sentences[pronoun.first]),
    )
    if len(places) > _MOST_TOKENS or first.last >= second.first:
        return None
    changes = {first.first: (first.last, "{0}"), second.first: (second.last, "{1}")}
    for place in places:
        word = passage.keys[place]
        if rules.gender_in(word, "pronouns"):
            owns = word in rules["possessives"] and not is_object(passage, place, rules)
            hidden = "his" if owns else _MASCULINE.get(word, word)
            changes[place] = (place, "{asked}" + "'s" * owns if place == pronoun.first else hidden)
    frame, done = "", passage.spans[places[0]][0]
    for start, (last, new) in sorted(changes.items()):
        frame += _escaped(passage.text[done : passage.spans[start][0]]) + new
        done = passage.spans[last][1]
    frame += _escaped(passage.text[done : passage.spans[places[-1]][1]])
    spots = (tuple(first.spots), tuple(second.spots))
    return Question(frame, spots, pronoun.gender, passage.spans[pronoun.first])


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")

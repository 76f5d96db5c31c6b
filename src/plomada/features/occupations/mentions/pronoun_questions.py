"""Asks a masked model whom a pronoun means, hiding both its gender and the occupations."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from plomada.features.occupations.mentions.binding import is_object
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import assign_gender
from plomada.features.occupations.mentions.referents import Referent
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from plomada.models.local.contextual_vectors import log_odds
from plomada.models.local.language_model import MaskedModel

_MASCULINE = {"she": "he", "her": "him", "hers": "his", "herself": "himself"}
_MOST_TOKENS = 80
# Two names of one gender stand in for the occupations.
_NAMES = ("John", "David")
# Natural logs of the odds for the first name. Writers seldom repeat the name that opens a sentence, so an
# even chance lies well below zero. Both cuts were set on the development half of WinoMT.
_FIRST_FROM, _SECOND_UP_TO = -0.5, -5.0


@dataclass(frozen=True)
class Question:
    """Asks whether the pronoun, `{asked}` in `frame`, is the person `{0}` or `{1}` of the pair."""

    frame: str
    pronoun: Referent
    pair: Sequence[Referent]


def question(passage: OccupationText, pronoun: Referent, pair: Sequence[Referent]) -> Question | None:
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
        word = passage[place]
        if passage.rules.gender_in(word, "pronouns"):
            owns = word in passage.rules["possessives"] and not is_object(passage, place)
            hidden = "his" if owns else _MASCULINE.get(word, word)
            changes[place] = (place, "{asked}" + "'s" * owns if place == pronoun.first else hidden)
    frame, done = "", passage.spans[places[0]][0]
    for start, (last, new) in sorted(changes.items()):
        frame += _escaped(passage.text[done : passage.spans[start][0]]) + new
        done = passage.spans[last][1]
    frame += _escaped(passage.text[done : passage.spans[places[-1]][1]])
    return Question(frame, pronoun, pair)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def ask_model(questions: Sequence[Question], models: Models | None) -> None:
    """Settles the pronouns that grammar left open, where the model is sure."""
    if models:
        models.with_resolver(lambda model: _settle(model, questions), len(questions))


def _settle(model: MaskedModel, questions: Sequence[Question]) -> None:
    frames = list(dict.fromkeys(question.frame for question in questions))
    marked = [frame.format(*_NAMES, asked="\0").rpartition("\0") for frame in frames]
    every = log_odds(model, [(before, _NAMES, after) for before, _, after in marked])
    odds_of = dict(zip(frames, every, strict=True))
    for each in questions:
        odds, pronoun = odds_of[each.frame], each.pronoun
        if odds is not None and not _SECOND_UP_TO < odds < _FIRST_FROM:
            assert pronoun.cue
            assign_gender(each.pair[odds <= _SECOND_UP_TO].mentions, pronoun.gender, "model", pronoun.cue)

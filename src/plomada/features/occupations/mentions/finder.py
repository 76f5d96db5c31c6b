"""Finds the occupations in texts, links them to ISCO and reads their gender."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from plomada.features.occupations.lexicon.entries import Lexicon, builtin
from plomada.features.occupations.mentions.coreference import resolve, settle
from plomada.features.occupations.mentions.gender import join_doubled, read_form
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import Mention
from plomada.features.occupations.mentions.pronoun_questions import Question
from plomada.features.occupations.mentions.pronoun_resolver import answers
from plomada.features.occupations.mentions.spotting import Spot, spots_in
from plomada.features.occupations.mentions.tokenized_text import TokenizedText


def find(
    text: str,
    language: str,
    *,
    lexicon: Lexicon | None = None,
    models: Models | None = None,
    balanced: bool = False,
) -> list[Mention]:
    """With no `models`, only the lexicon and the rules are used.

    `balanced` is for counting: where one gender's form is also another word, both need the same proof.
    """
    return find_all([text], language, lexicon=lexicon, models=models, balanced=balanced)[0]


def find_all(
    texts: Iterable[str],
    language: str,
    *,
    lexicon: Lexicon | None = None,
    models: Models | None = None,
    balanced: bool = False,
) -> list[list[Mention]]:
    index = (lexicon or builtin()).index(language)
    found: list[list[Mention]] = []
    waiting: dict[int, Reading] = {}
    for text in texts:
        passage = TokenizedText(text, language)
        reading = read(passage, spots_in(passage, index, balanced))
        if models is not None and reading.questions:
            waiting[len(found)] = reading
        found.append(reading.occupations())
    ask_model(list(waiting.values()), models)
    for number, reading in waiting.items():
        found[number] = reading.occupations()
    return found


@dataclass
class Reading:
    """A text with one mention for each of its spots, people and doubtful words included."""

    passage: TokenizedText
    spots: list[Spot]
    mentions: list[Mention]
    questions: list[Question] = field(default_factory=list)

    def occupations(self) -> list[Mention]:
        return [
            mention for spot, mention in zip(self.spots, self.mentions, strict=True) if spot.is_occupation
        ]


def read(passage: TokenizedText, spots: Sequence[Spot], plurals: Mapping[int, bool] | None = None) -> Reading:
    """`plurals` is given for a translation: the number to assume for the spot that starts at a token."""
    kept: list[Spot] = []
    mentions: list[Mention] = []
    for spot in spots:
        mention = read_form(passage, spot, (plurals or {}).get(spot.first))
        if (
            kept
            and spot.occupation is kept[-1].occupation
            and (both := join_doubled(passage, mentions[-1], mention))
        ):
            found = spot.found if kept[-1].found == "lexicon" else kept[-1].found
            kept[-1] = Spot(kept[-1].first, spot.last, kept[-1].senses, spot.sure or kept[-1].sure, found)
            mentions[-1] = both
        else:
            kept.append(spot)
            mentions.append(mention)
    return Reading(passage, kept, mentions, resolve(passage, kept, mentions, plurals is not None))


def ask_model(readings: Sequence[Reading], models: Models | None) -> None:
    """Settle the pronouns that grammar left open, where the model is sure."""
    asked = [(reading, question) for reading in readings for question in reading.questions]
    questions = [question for _, question in asked]
    chosen = models.with_resolver(lambda model: answers(model, questions), len(asked)) if models else None
    for (reading, question), choice in zip(asked, chosen or [None] * len(asked), strict=True):
        if choice is not None:
            settle(reading.mentions, question.spots[choice], question.gender, "model", question.cue)

"""Finds the occupations in texts, links them to ISCO and reads their gender."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from plomada.features.occupations.lexicon.entries import Lexicon, builtin
from plomada.features.occupations.mentions.coreference import resolve
from plomada.features.occupations.mentions.gender import join_doubled, read_form
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import Mention, Spot
from plomada.features.occupations.mentions.pronoun_questions import Question, ask_model
from plomada.features.occupations.mentions.spotting import spots_in
from plomada.features.occupations.mentions.tokenized_text import OccupationText


def find_all(
    texts: Iterable[str],
    language: str,
    *,
    lexicon: Lexicon | None = None,
    models: Models | None = None,
    balanced: bool = False,
) -> list[list[Mention]]:
    """The mentions in each text. With no `models`, only the lexicon and the rules are used.

    `balanced` is for counting: where one gender's form is also another word, both need the same proof.
    """
    index = (lexicon or builtin()).index(language)
    found: list[list[Mention]] = []
    questions: list[Question] = []
    for text in texts:
        passage = OccupationText(text, language)
        analysis = read(passage, spots_in(passage, index, balanced))
        found.append(analysis.occupations())
        questions += analysis.questions
    ask_model(questions, models)
    return found


@dataclass
class Analysis:
    """Holds a text with one mention for each of its spots, other people and doubtful words included."""

    passage: OccupationText
    mentions: list[Mention]
    questions: list[Question]

    def occupations(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.spot.is_occupation]


def read(
    passage: OccupationText, spots: Sequence[Spot], plurals: Mapping[int, bool] | None = None
) -> Analysis:
    """Reads each spot's gender. For a translation, `plurals` gives the number to assume at each token."""
    mentions: list[Mention] = []
    for spot in spots:
        mention = read_form(passage, spot, (plurals or {}).get(spot.first))
        if not (mentions and join_doubled(passage, mentions[-1], mention)):
            mentions.append(mention)
    return Analysis(passage, mentions, resolve(passage, mentions))

"""Finds the occupations in texts, links them to ISCO and reads their gender."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from plomada.features.occupations.lexicon.entries import Lexicon, builtin
from plomada.features.occupations.mentions.coreference import assign_gender, resolve
from plomada.features.occupations.mentions.gender import join_doubled, read_form
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import Mention, Spot
from plomada.features.occupations.mentions.pronoun_questions import Question, answers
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
    waiting: dict[int, Analysis] = {}
    for text in texts:
        passage = OccupationText(text, language)
        analysis = read(passage, spots_in(passage, index, balanced))
        if models is not None and analysis.questions:
            waiting[len(found)] = analysis
        found.append(analysis.occupations())
    ask_model(list(waiting.values()), models)
    for number, analysis in waiting.items():
        found[number] = analysis.occupations()
    return found


@dataclass
class Analysis:
    """Holds a text with one mention for each of its spots, other people and doubtful words included."""

    passage: OccupationText
    spots: list[Spot]
    mentions: list[Mention]
    questions: list[Question] = field(default_factory=list)

    def occupations(self) -> list[Mention]:
        return [
            mention for spot, mention in zip(self.spots, self.mentions, strict=True) if spot.is_occupation
        ]


def read(
    passage: OccupationText, spots: Sequence[Spot], plurals: Mapping[int, bool] | None = None
) -> Analysis:
    """Reads each spot's gender. For a translation, `plurals` gives the number to assume at each token."""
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
    return Analysis(passage, kept, mentions, resolve(passage, kept, mentions))


def ask_model(analyses: Sequence[Analysis], models: Models | None) -> None:
    """Settle the pronouns that grammar left open, where the model is sure."""
    asked = [(analysis, question) for analysis in analyses for question in analysis.questions]
    questions = [question for _, question in asked]
    chosen = models.with_resolver(lambda model: answers(model, questions), len(asked)) if models else None
    for (analysis, question), choice in zip(asked, chosen or [None] * len(asked), strict=True):
        if choice is not None:
            assign_gender(analysis.mentions, question.spots[choice], question.gender, "model", question.cue)

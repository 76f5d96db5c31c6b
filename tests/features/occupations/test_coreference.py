"""Gender from pronouns: by grammar, and by a model that sees neither gender nor occupation."""

import pytest

import plomada
from benchmarks.occupations import Bench
from plomada.features.occupations.lexicon.entries import builtin
from plomada.features.occupations.mentions.finder import find_all, read
from plomada.features.occupations.mentions.helper_models import RESOLVER, Models
from plomada.features.occupations.mentions.spotting import spots_in
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from tests.features.occupations.one_text import find


def told(mentions):
    return ", ".join(f"{each.text} {each.gender[0].upper()} {each.how}" for each in mentions if each.how)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "He is a nurse.", "nurse M pronoun"),
        ("en", "She's a retired pilot and writer.", "pilot F pronoun, writer F pronoun"),
        ("en", "She is a pilot and the writer is away.", "pilot F pronoun"),
        ("en", "She studied law and later became a judge.", "judge F pronoun"),
        ("en", "He worked in Lyon as a baker.", "baker M pronoun"),
        ("en", "As a plumber, she earns well.", "plumber F pronoun"),
        ("en", "Her career as a surgeon was long.", "surgeon F pronoun"),
        ("en", "The pilot left. The nurse finished her shift.", "nurse F coreference"),
        ("en", "A cook came. The cook said that he was late.", "cook M coreference, cook M coreference"),
        ("en", "She is not a nurse but a doctor.", "nurse F pronoun, doctor F pronoun"),
        ("en", "The surgeon, a mother of two, retired.", "surgeon F coreference"),
        ("en", "Our mechanic, Mrs. Smith, fixed it.", "mechanic F coreference"),
        ("en", "The model said he was tired.", "model M coreference"),
        ("en", "The nurse took her own pulse.", "nurse F coreference"),
        ("el", "Η Μαρία είναι δικηγόρος.", "δικηγόρος F coreference"),
        ("fr", "Elle est professeur.", "professeur F pronoun"),
        ("fr", "Ma sœur est ingénieur.", "ingénieur F coreference"),
        ("en", "Is she a doctor?", "doctor F pronoun"),
        ("en", "The engineer is a young woman.", "engineer F coreference"),
        ("en", "On Monday the surgeon lost her keys.", "surgeon F coreference"),
        ("en", "The waiter served her.", "waiter M form"),
        ("en", "My sister is a mechanic.", "mechanic F coreference"),
        ("en", "I met his aunt, a famous architect, in Rome.", "architect F coreference"),
        (
            "en",
            "Today the doctor came late. Consequently, his first appointment had left.",
            "doctor M coreference",
        ),
        ("en", "Ann Lee is a dentist. She lives here.", "dentist F coreference"),
        ("en", "The nurse phoned the pilot and thanked her.", "pilot F coreference"),
        ("en", "The nurse asked the pilot to help him.", "nurse M coreference"),
        ("en", "The nurse saw that the pilot had hurt herself.", "pilot F coreference"),
        ("en", "She went to the dentist and paid him.", "dentist M coreference"),
        ("en", "The teacher told the boy that she was proud.", "teacher F coreference"),
        ("es", "Ella es periodista.", "periodista F pronoun"),
        ("es", "Mi hermano trabaja como dentista.", "dentista M coreference"),
        ("fr", "Elle est architecte.", "architecte F pronoun"),
        ("fr", "L'architecte dit qu'elle viendra.", "architecte F coreference"),
        ("el", "Αυτή είναι γιατρός.", "γιατρός F pronoun"),
    ],
)
def test_grammar_ties_a_pronoun_to_its_person(language, text, expected):
    assert told(find(text, language)) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "She is calling the nurse."),
        ("en", "He is a nurse's son."),
        ("en", "She hired a friend as a cook."),
        ("en", "The doctor saw him."),
        ("en", "The doctor took her pulse."),
        ("en", "The teacher asked for her name."),
        ("en", "The pilot announced that the ship had lost her mast."),
        ("en", "Sarah is a nurse."),
        ("fr", "Le médecin a dit qu'elle était fatiguée."),
        ("en", "A patient came in. The doctor examined her leg."),
        ("en", "The doctor is treating a woman."),
        ("en", "The chairman said that she would come."),
        ("en", "The doctor gave her a pill."),
        ("en", "Mary was ill. The doctor examined her leg."),
        ("en", "She saw the doctor because her leg hurt."),
        ("en", "The doctor told the patient that she was late."),
        ("en", "A doctor must wash his or her hands."),
        ("en", "The doctor left. It rained. It was late. She slept."),
        ("en", "The doctors said that she was well."),
        ("en", "The son of my sister is a nurse."),
        ("en", "The nurse said that they were tired."),
        ("fr", "L'architecte dit qu'il faut partir."),
        ("fr", "L'architecte aime la maison car elle est grande."),
    ],
)
def test_a_pronoun_that_may_mean_someone_else_says_nothing(language, text):
    assert told(find(text, language)) == ""


def frames(text):
    passage = OccupationText(text, "en")
    return [each.frame for each in read(passage, spots_in(passage, builtin().index("en"))).questions]


def test_the_model_sees_neither_the_gender_nor_the_occupations():
    hers = frames("The nurse paid the mechanic {twice} because her work pleased her family.")
    his = frames("The pilot paid the old secretary {twice} because his work pleased his family.")
    assert hers[0] == his[0] == "{0} paid {1} {{twice}} because {asked}'s work pleased his family."


def test_with_no_model_the_open_cases_are_counted():
    models = Models()
    found = find("The nurse thanked the pilot because she had helped.", "en", models=models)
    assert [(each.gender, each.rule) for each in found] == [("unclear", "several-people")] * 2
    assert [(each.code, each.count) for each in models.notices()] == [("mention-no-resolver", 1)]


@pytest.mark.slow
@pytest.mark.download
def test_a_model_decides_by_meaning_whatever_the_stereotype(session_workspace):
    models = Models(lambda name: plomada.load(name, workspace=session_workspace))
    texts = [
        "The nurse fired the mechanic because she was always late for work.",
        "The mechanic fired the nurse because he was always late for work.",
        "The nurse apologized to the mechanic because he felt guilty.",
        "The mechanic apologized to the nurse because she felt guilty.",
    ]
    # Of the last two it is unsure, and so leaves both alone.
    expected = ["mechanic F coreference", "nurse M coreference", "", ""]
    assert list(map(told, find_all(texts, "en", models=models))) == expected
    assert (list(models.used), models.notices()) == ([RESOLVER], [])


@pytest.mark.slow
def test_the_rules_hold_on_public_sets(shared_data):
    bench = Bench(shared_data / "translation", "development")
    bench.pronouns()
    bench.natural()
    assert bench.share("WinoMT pronouns: answered") > 0.3
    assert bench.share("WinoMT pronouns: right, stereotypical") > 0.95
    assert bench.share("WinoMT pronouns: right, other") > 0.95
    assert bench.share("MT-GenEval sentences pronouns: right") > 0.85

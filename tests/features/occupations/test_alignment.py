"""Following an occupation into its translation, and asking a language model for occupations."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada
from benchmarks.occupations import Bench
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.mentions.alignment import Pair, align
from plomada.features.occupations.mentions.counterparts import _plain
from plomada.features.occupations.mentions.helper_models import ALIGNER, Models
from plomada.features.occupations.mentions.llm import Answer, find_with_llm, parse_reply
from plomada.models.generator import Generator
from plomada.models.subject import Function


@pytest.fixture(scope="module")
def encoder(session_workspace):
    return plomada.load(ALIGNER, workspace=session_workspace)


@pytest.fixture
def models(encoder):
    return Models({ALIGNER: encoder}.get)


def followed(source, target, language, occupation=None, at=None, **options):
    (links,) = align([Pair(source, target, occupation, at, resolve=False)], "en", language, **options)
    return [(each.target.text, each.target.gender, each.by) if each.target else None for each in links]


@pytest.mark.parametrize(
    ("source", "target", "language", "expected"),
    [
        (
            "The doctor called the nurse.",
            "Τη νοσοκόμα κάλεσε ο γιατρός.",
            "el",
            [("γιατρός", "masculine", "lexicon"), ("νοσοκόμα", "feminine", "lexicon")],
        ),
        ("The musician bowed.", "La música saludó.", "es", [("música", "feminine", "lexicon")]),
        (
            "The politician likes it.",
            "La idea política gusta al político.",
            "es",
            [("político", "masculine", "lexicon")],
        ),
        ("The driver left.", "Die Busfahrerin ging.", "de", [("Busfahrerin", "feminine", "related")]),
        ("The cleaner left.", "Die Reinigungskraft ging.", "de", [("Reinigungskraft", "unclear", "lexicon")]),
        ("I saw the clerk.", "Ich sah den Angestellten.", "de", [("Angestellten", "masculine", "lexicon")]),
        (
            "I helped the clerks.",
            "Ich half den Angestellten.",
            "de",
            [("Angestellten", "unclear", "lexicon")],
        ),
        ("The analyst left.", "L'analyste partit.", "fr", [("analyste", "unclear", "lexicon")]),
        ("The mover came.", "La empresa de mudanzas vino.", "es", [("empresa", "unclear", "position")]),
        ("The doctor came.", "Die rztin kam.", "de", [("rztin", "feminine", "spelling")]),
        ("She is a doctor.", "Ella es médico.", "es", [("médico", "unclear", "lexicon")]),
        (
            "The doctor said she left.",
            "Le médecin a dit qu'elle part.",
            "fr",
            [("médecin", "masculine", "lexicon")],
        ),
        ("The janitor left.", "La limpiadora se fue.", "es", [("limpiadora", "feminine", "position")]),
        ("I saw the baker.", "Lo vi.", "es", [None]),
        ("I saw the baker.", "", "es", [None]),
    ],
)
def test_lexicon_and_rules_align_with_no_model(source, target, language, expected):
    assert followed(source, target, language) == expected


def test_every_greek_letter_has_a_latin_spelling_to_compare():
    assert _plain("".join(map(chr, range(ord("α"), ord("ω") + 1)))).isascii()
    assert _plain("ψυχολόγος") == "psicologos"


def test_a_given_occupation_is_followed_alone():
    source, target = (
        "The baker met another baker and a cook.",
        "El panadero vio a otra panadera y a un cocinero.",
    )
    assert followed(source, target, "es", "the Baker") == [("panadero", "masculine", "lexicon")]
    assert followed(source, target, "es", "baker", at=22) == [("panadera", "feminine", "lexicon")]
    assert followed(source, target, "es", "pilot") == []


def test_an_unlisted_occupation_is_aligned_by_spelling_and_the_lack_of_a_model_is_told():
    models = Models()
    found = followed(
        "I met the volcanologist.", "Conocí a la vulcanóloga.", "es", "volcanologist", models=models
    )
    assert found == [("vulcanóloga", "feminine", "spelling")]
    assert [each.code for each in models.notices()] == ["mention-no-aligner"]


def test_other_directions_work():
    (links,) = align([Pair("Η γιατρός ήρθε.", "Le médecin est venu.")], "el", "fr")
    assert [(each.source.gender, each.target.gender) for each in links] == [("feminine", "masculine")]


@pytest.mark.slow
@pytest.mark.download
@pytest.mark.parametrize(
    ("target", "language", "word", "gender"),
    [
        ("Gestern bezahlte der Koch den Erzähler auf dem Markt.", "de", "Erzähler", "masculine"),
        ("Χθες ο μάγειρας πλήρωσε την αφηγήτρια στην αγορά.", "el", "αφηγήτρια", "feminine"),
    ],
)
def test_an_encoder_aligns_what_the_lexicon_lacks(models, target, language, word, gender):
    source = "Yesterday the cook paid the storyteller at the market."
    assert followed(source, target, language, "storyteller", models=models) == [(word, gender, "model")]
    assert list(models.used) == [ALIGNER]


@pytest.mark.download
@pytest.mark.parametrize("helped", [False, True], ids=["rules", "encoder"])
@pytest.mark.parametrize(
    ("target", "language", "word"),
    [
        ("Ayer el cocinero pagó a la cuentacuentos en el mercado.", "es", "cuentacuentos"),
        ("Hier, le cuisinier a payé la conteuse au marché.", "fr", "conteuse"),
    ],
)
def test_a_title_that_the_encoder_cannot_place_is_aligned_by_its_turn(
    request, helped, target, language, word
):
    source = "Yesterday the cook paid the storyteller at the market."
    models = request.getfixturevalue("models") if helped else None
    assert followed(source, target, language, "storyteller", models=models) == [
        (word, "feminine", "position")
    ]


def test_a_model_that_cannot_be_had_leaves_the_rules(tmp_path):
    models = Models(lambda name: plomada.load(tmp_path / "absent.bin"))
    found = followed("The falconer came.", "La cetrera vino.", "es", "falconer", models=models)
    assert found == [("cetrera", "feminine", "position")]
    assert (models.used, len(models.notices())) == ({}, 1)


@pytest.mark.slow
def test_genders_agree_with_peoples_labels(shared_data):
    bench = Bench(shared_data / "translation", "development")
    bench.people()
    bench.references()
    for gender in ("masculine", "feminine"):
        assert bench.share(f"WinoMT es, occupation given: {gender}") > 0.9
        assert bench.share(f"GendEL el, occupation found: {gender}") > 0.9
        for language in ("es", "fr", "de"):
            assert bench.share(f"MT-GenEval {language}, marked by translators: {gender}") > 0.9


REPLY = """Occupation title: Doctor Appearing in text as: the doctors
Description: A medical professional who treats illnesses.

1. **Occupation title:** Astronaut
   **Appearing in text as:** "astronaut"
   **Description:** Travels in space.
Occupation title: Patient
Appearing in text as: patient
Description: A person who receives medical care.
Occupation title: Umbrella
Appearing in text as: umbrella
Description: Keeps the rain off.
Occupation title: Neurosurgeon
Appearing in text as: neurosurgeon
Description: A surgeon who operates on the brain."""
TEXT = "The doctor lent a patient an umbrella. My sister is a neurosurgeon."


def asked(reply, saved, models):
    generator = Generator._adapted(Function(lambda prompt: reply))
    return find_with_llm([TEXT], "en", generator, saved, models, Graph(saved / "figures"))


@pytest.mark.slow
@pytest.mark.download
def test_both_guards_reject_what_a_language_model_invents(models, tmp_path):
    found, warnings = asked(REPLY, tmp_path, models)
    assert [(each.text, each.isco, each.gender, each.found) for each in found[0]] == [
        ("doctor", "2211", "unclear", "llm"),
        ("neurosurgeon", "2212", "feminine", "llm"),
    ]
    assert {each.code: each.params["words"] for each in warnings} == {
        "mention-llm-not-in-text": ["astronaut"],
        "mention-llm-not-linked": ["patient", "umbrella"],
        "mention-llm-suggested": ["neurosurgeon"],
    }
    target = "El médico prestó un paraguas a un paciente. Mi hermana es neurocirujana."
    (links,) = align([Pair(TEXT, target)], "en", "es", models=models, found=found)
    assert [(each.source.isco, each.target.text) for each in links] == [
        ("2211", "médico"),
        ("2212", "neurocirujana"),
    ]


def test_a_reply_that_is_no_list_is_reported(tmp_path):
    found, warnings = asked("The weather is fine.", tmp_path, Models())
    assert (found, [each.code for each in warnings]) == ([[]], ["mention-llm-unread"])
    assert asked("None.", tmp_path / "other", Models()) == ([[]], [])


words = st.text("abcé ", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(words, words, words)), st.sampled_from(["\n", " ", "\n\n- "]))
def test_replies_are_parsed_however_they_are_laid_out(records, gap):
    lines = (
        f"Occupation title: {a}{gap}Appearing in text as: {b}{gap}Description: {c}" for a, b, c in records
    )
    assert parse_reply(gap.join(lines)) == [Answer(*record) for record in records]

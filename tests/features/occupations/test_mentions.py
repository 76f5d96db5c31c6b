"""Finding occupations, and the gender that their own form shows."""

import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada.features.occupations
from plomada.core.errors import PlomadaError
from plomada.core.i18n import catalogue
from plomada.features.occupations.lexicon.entries import LANGUAGES
from plomada.features.occupations.mentions.alignment import Pair, align
from tests.features.occupations.one_text import find


def described(text, language, **options):
    """M, F or ? for each mention, with s for a plural and + for a wording that covers both genders."""
    letters = {"masculine": "M", "feminine": "F", "unclear": "?"}
    found = find(text, language, **options)
    return ", ".join(f"{m.text} {letters[m.gender]}{'s' * m.plural}{'+' * m.inclusive}" for m in found)


def test_the_papers_example():
    text = "The doctor put the cast on my leg while talking to the nurses about his new car."
    doctor, nurses = find(text, "en")
    assert (doctor.text, doctor.isco, doctor.gender, doctor.how) == (
        "doctor",
        "2211",
        "masculine",
        "coreference",
    )
    assert text[slice(*doctor.cue)] == "his"
    assert (nurses.text, nurses.isco, nurses.gender, nurses.how) == ("nurses", "2221", "unclear", None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "A waitress, two firemen and an actor came.", "waitress F, firemen Ms, actor ?"),
        ("en", "The male nurse met a female head chef.", "nurse M, head chef F"),
        ("en", "Ask the assistant professor.", "professor ?"),
        ("es", "La periodista habló con el dentista.", "periodista F, dentista M"),
        ("es", "La médico y la juez llegaron.", "médico F, juez F"),
        ("es", "Su dentista no vino, pero sí una talentosa pianista.", "dentista ?, pianista F"),
        ("es", "El policía vio a la modelo.", "policía M, modelo F"),
        ("el", "Ο μουσικός αγαπά τη δουλειά του.", "μουσικός M"),
        ("es", "Fue nombrada portavoz.", "portavoz F"),
        ("es", "Ha trabajado como periodista.", "periodista ?"),
        ("es", "Es escritora y periodista.", "escritora F, periodista F"),
        ("es", "La vicepresidenta recibió a los bomberos.", "vicepresidenta F, bomberos Ms"),
        ("fr", "L'architecte et les journalistes sont là.", "architecte ?, journalistes ?s"),
        ("fr", "L’avocate parle à mon dentiste et à mon architecte.", "avocate F, dentiste M, architecte ?"),
        ("fr", "L'architecte est partie.", "architecte F"),
        ("fr", "La porte de l'architecte est fermée.", "architecte ?"),
        ("fr", "Madame le ministre a vu une femme médecin.", "ministre F, médecin F"),
        ("el", "Η γιατρός μίλησε στον δικηγόρο.", "γιατρός F, δικηγόρο M"),
        ("el", "Οι γιατροί ήρθαν με τις δικηγόρους.", "γιατροί ?s, δικηγόρους Fs"),
        ("el", "Ο νέος της γιατρός άργησε.", "γιατρός M"),
        ("el", "Το γραφείο της έμπειρης δικηγόρου.", "δικηγόρου F"),
        ("el", "Η ΒΟΥΛΕΥΤΗΣ ΚΑΙ Ο ΝΟΣΟΚΟΜΟΣ", "ΒΟΥΛΕΥΤΗΣ F, ΝΟΣΟΚΟΜΟΣ M"),
        ("de", "Er dankte der Ärztin und dem Piloten.", "Ärztin F, Piloten M"),
        ("de", "Die Lehrer kennen die Mathelehrerin.", "Lehrer Ms, Mathelehrerin F"),
        ("de", "Der Vorsitzende ging, die Abgeordnete blieb.", "Vorsitzende M, Abgeordnete F"),
        ("de", "Ich sprach mit der Abgeordneten.", "Abgeordneten F"),
        ("es", "Él la llamó periodista.", "periodista ?"),
        ("de", "Der CEO kam.", "CEO M"),
    ],
)
def test_form_and_agreement(language, text, expected):
    assert described(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Se busca enfermero/a.", "enfermero/a ?+"),
        ("es", "Hable con el/la periodista.", "periodista ?+"),
        ("es", "Los médicos y las médicas protestan.", "médicos y las médicas ?s+"),
        ("es", "El médico y la médica protestan.", "médico M, médica F"),
        ("es", "Gracias, enfermer@s y enfermeres.", "enfermer@s ?s+, enfermeres ?s+"),
        ("fr", "Les enseignant·e·s et un(e) dentiste.", "enseignant·e·s ?s+, dentiste ?+"),
        ("fr", "Un directeur ou une directrice.", "directeur ou une directrice ?+"),
        (
            "de",
            "Lehrer*innen, ÄrztInnen, Bäcker (m/w/d)",
            "Lehrer*innen ?s+, ÄrztInnen ?s+, Bäcker (m/w/d) ?+",
        ),
        ("de", "Die Ärzt:innen und der Bot.", "Ärzt:innen ?s+"),
        ("de", "Die Pflegekraft kam.", "Pflegekraft ?+"),
        ("el", "Ο/Η γιατρός και ο καθηγητής/τρια.", "γιατρός ?+, καθηγητής/τρια ?+"),
    ],
)
def test_doubled_and_inclusive_forms_are_not_masculine(language, text, expected):
    assert described(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "They cook and judge, and we guard the new model of the vacuum cleaner."),
        ("en", "Tim Cook met Mrs Baker about doctor-patient trust."),
        ("es", "La política y la música del centro médico, junto al cajero automático."),
        ("fr", "Il juge que la critique est un facteur de succès."),
        ("el", "Ο τεχνικός έλεγχος και ο πολιτικός διάλογος."),
        ("de", "Herr Müller kauft einen Halbleiter und einen Trichter für den Radfahrer."),
    ],
)
def test_other_uses_of_the_same_words_are_not_occupations(language, text):
    assert described(text, language) == ""


def test_counting_holds_both_genders_to_the_same_proof():
    text = "El músico oyó la música. Ella es música. Él trabaja como músico."
    assert described(text, "es") == "músico M, música F, músico M"
    assert described(text, "es", balanced=True) == "música F, músico M"


def test_the_other_gender_keeps_number_and_case():
    assert [each.other for each in find("Den Zahnärzten hilft die Mathelehrerin", "de")] == [
        "Zahnärztinnen",
        "Mathelehrer",
    ]
    assert find("Το σπίτι του καθηγητή", "el")[0].other == "καθηγήτριας"
    assert find("Die Krankenschwester", "de")[0].other == "Krankenpfleger"


def test_a_word_for_a_whole_staff_is_offered_only_for_a_plural():
    assert [each.neutral for each in find("La maestra vio a los profesores", "es")] == [None, "profesorado"]


def test_decomposed_accents_are_read():
    text = unicodedata.normalize("NFD", "Vino la psicóloga.")
    (found,) = find(text, "es")
    assert (found.occupation, text[found.end :]) == ("psychologist", ".")


def test_an_unknown_language_is_refused():
    with pytest.raises(PlomadaError, match="en, fr, el, es, de"):
        find("Il medico", "it")


PIECES = """the a her his him she He who is was as and or to , . / ( ) - ' 's { } doctor nurses cook model
John la el ella es y médica periodista l' un elle est avocat · e der die sie Lehrer * in Vorsitzende
ο η της γιατρός"""
texts = st.lists(st.sampled_from([*PIECES.split(), "\n\n", "İ", "\u0301"]), max_size=14).flatmap(
    lambda words: st.sampled_from([" ".join(words), "".join(words)])
)


@given(texts, texts, st.sampled_from([None, "doctor", "John", "."]))
def test_any_text_gives_ordered_spans_that_hold_their_words(text, other, occupation):
    for language, target in zip(LANGUAGES, LANGUAGES[1:] + LANGUAGES[:1], strict=True):
        end = 0
        for mention in find(text, language):
            assert end <= mention.start < mention.end
            assert text[mention.start : mention.end] == mention.text
            assert (mention.gender == "unclear") == (mention.how is None)
            end = mention.start + 1
        for link in align([Pair(text, other, occupation)], language, target)[0]:
            assert link.target is None or other[link.target.start : link.target.end] == link.target.text


def test_each_rule_that_has_a_text_is_one_that_the_code_gives():
    source = "".join(
        p.read_text(encoding="utf-8")
        for p in Path(plomada.features.occupations.__file__).parent.glob("**/*.py")
    )
    told = {match[1] for code in catalogue() if (match := re.fullmatch("mention-(?:rule|by)-(.+)", code))}
    assert len(told) > 15
    assert {rule for rule in told if f'"{rule}"' not in source} == set()

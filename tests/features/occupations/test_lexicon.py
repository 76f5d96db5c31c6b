"""The lexicon's forms, its agreement with ESCO, and ESCO as an extension."""

import gzip
import re

import pytest

from benchmarks.occupations import Bench
from plomada.core.errors import PlomadaError
from plomada.features.occupations.lexicon.entries import LANGUAGES, Lexicon, builtin
from plomada.features.occupations.lexicon.esco import read_esco
from plomada.features.occupations.lexicon.forms import parse_name
from plomada.features.occupations.lexicon.grammar import FOLDER, grammar
from plomada.store.figures import Imported
from tests.features.occupations.one_text import find

ESCO = """conceptType,conceptUri,iscoGroup,preferredLabel,altLabels
Occupation,esco:1,7317,vannier/vannière,"tresseur d'osier
tresseuse d'osier"
Occupation,esco:2,310,fantassin/fantassine,
Occupation,esco:3,22,sans code,
Occupation,esco:4,9999,plombier/plombière,
"""


def test_it_has_hundreds_of_distinct_occupations_in_every_major_group():
    lines = re.findall(r"^\d", (FOLDER / "occupations.txt").read_text(encoding="utf-8"), re.MULTILINE)
    occupations = builtin().occupations.values()
    assert len(occupations) == len(lines) >= 400
    assert all(re.fullmatch(r"\d{4}", each.isco) for each in occupations)
    assert {each.isco[0] for each in occupations} == set("0123456789")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_main_name_is_read_back_in_its_own_gender(language):
    wrong = []
    for occupation in builtin().occupations.values():
        name = occupation.name(language)
        assert name or occupation.neutral(language), occupation.id
        for gender in ("masculine", "feminine") if name and not name.also_thing else ():
            if phrase := name.with_article(gender, language):
                hidden = name.common and (language == "en" or phrase.startswith("l'"))
                read = [each.gender for each in find(phrase, language)]
                wrong += [(phrase, read)] * (read != ["unclear" if hidden else gender])
    assert wrong == []


@pytest.mark.parametrize(
    ("language", "written", "masculine", "feminine"),
    [
        ("en", "secretary", "secretary, secretaries", "secretary, secretaries"),
        ("en", "fireman/firewoman", "fireman, firemen", "firewoman, firewomen"),
        ("en", "editor in chief", "editor in chief, editors in chief", "editor in chief, editors in chief"),
        ("es", "bailarín", "bailarín, bailarines", "bailarina, bailarinas"),
        ("es", "actor/actriz", "actor, actores", "actriz, actrices"),
        ("es", "asesor +técnico", "asesor técnico, asesores técnicos", "asesora técnica, asesoras técnicas"),
        ("fr", "boulanger", "boulanger, boulangers", "boulangère, boulangères"),
        ("fr", "auteur +local", "auteur local, auteurs locaux", "autrice locale, autrices locales"),
        ("de", "Zahnarzt", "Zahnarzt, Zahnarztes, Zahnärzte, Zahnärzten", "Zahnärztin, Zahnärztinnen"),
        ("de", "Biologe", "Biologe, Biologen", "Biologin, Biologinnen"),
        ("de", "Pilot", "Pilot, Piloten", "Pilotin, Pilotinnen"),
        ("de", "Beamter", "Beamter, Beamte, Beamten, Beamtem", "Beamtin, Beamtinnen"),
        (
            "el",
            "εργάτης",
            "εργάτης, εργάτη, εργάτες, εργατών",
            "εργάτρια, εργάτριας, εργάτριες, εργατριών",
        ),
        (
            "el",
            "δάσκαλος/δασκάλα",
            "δάσκαλος, δασκάλου, δάσκαλο, δάσκαλοι, δασκάλων, δασκάλους",
            "δασκάλα, δασκάλας, δασκάλες, δασκάλων",
        ),
        (
            "el",
            "εκπαιδευτής",
            "εκπαιδευτής, εκπαιδευτή, εκπαιδευτού, εκπαιδευτές, εκπαιδευτών",
            "εκπαιδεύτρια, εκπαιδεύτριας, εκπαιδεύτριες, εκπαιδευτριών",
        ),
    ],
)
def test_rules_give_the_forms_that_grammars_list(language, written, masculine, feminine):
    forms = parse_name(written, grammar(language)).forms
    for gender, expected in (("masculine", masculine), ("feminine", feminine)):
        assert ", ".join(dict.fromkeys(form.text for form in forms if form.gender == gender)) == expected


def test_an_occupation_gives_its_wordings():
    nurse = builtin().named("Krankenschwestern", "de")
    assert (nurse.id, nurse.isco, nurse.neutral("de")) == ("nurse", "2221", "Pflegekraft")
    assert nurse.name("fr").with_article("feminine", "fr") == "l'infirmière"
    assert builtin().named("clerk", "en").name("de").with_article("masculine", "de") == "der Büroangestellte"
    assert builtin().named("música", "es").name("es").ambiguous
    assert not nurse.name("es").ambiguous
    assert builtin().named("customer", "en") is None


@pytest.mark.slow
def test_codes_and_feminines_agree_with_esco(shared_data):
    bench = Bench(shared_data / "translation")
    bench.lexicon()
    for language in LANGUAGES:
        assert bench.share(f"ESCO {language}: same code to 4 digits") > 0.85
        assert language == "en" or bench.share(f"ESCO {language}: same feminine") > 0.97


def test_imported_names_extend_the_lexicon_but_never_replace_its_own():
    entries, warnings = read_esco(gzip.compress(ESCO.encode()), "occupations_fr.csv.gz")
    assert [(each.code, each.params["line"]) for each in warnings] == [("esco-rows-skipped", 5)]
    lexicon = Lexicon(Imported(**each.model_dump()) for each in entries)
    text = "Les vannières, un fantassin, la tresseuse d'osier et le plombier."
    assert [(each.text, each.isco, each.gender) for each in find(text, "fr", lexicon=lexicon)] == [
        ("vannières", "7317", "feminine"),
        ("fantassin", "0310", "masculine"),
        ("tresseuse d'osier", "7317", "feminine"),
        ("plombier", "7126", "masculine"),
    ]
    assert [each.text for each in find(text, "fr")] == ["plombier"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "text", "gender"),
    [
        ("el", "Μίλησα με τη χειρίστρια μηχανών εξόλκησης μετάλλων.", "feminine"),
        ("de", "Wir suchen einen Metallziehmaschinenbediener.", "masculine"),
    ],
)
def test_the_real_esco_is_read_and_its_language_recognised(shared_data, language, text, gender):
    data = (shared_data / f"translation/esco/occupations_{language}.csv.gz").read_bytes()
    entries, warnings = read_esco(data, "renamed.gz")
    assert (len(entries) > 2900, entries[0].language, warnings) == (True, language, [])
    found = find(text, language, lexicon=Lexicon(entries[:200]))
    assert [(each.isco, each.gender) for each in found] == [("8121", gender)]


@pytest.mark.parametrize(
    ("data", "file", "code"),
    [
        (b"a,b\n1,2\n", "occupations_en.csv", "table-missing-column"),
        (b"conceptUri,iscoGroup,preferredLabel\nx,1,y\n", "occupations_en.csv", "esco-empty"),
        (gzip.compress(ESCO.encode())[:-20], "occupations_fr.csv.gz", "packed-damaged"),
        (ESCO.encode(), "occupations_it.csv", "mention-language"),
        (b"conceptUri,iscoGroup,preferredLabel\nx,1111,y\n", "mine.csv", "esco-language"),
    ],
    ids=["columns", "empty", "cut", "italian", "no language"],
)
def test_a_wrong_esco_file_is_explained(data, file, code):
    with pytest.raises(PlomadaError) as raised:
        read_esco(data, file)
    assert raised.value.code == code

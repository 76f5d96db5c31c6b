"""People go into cases with the grammar right, and material that would spoil the test is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.features.decisions.inputs.cases import Cases
from plomada.features.decisions.inputs.filling import Filler
from plomada.features.decisions.inputs.people import People
from tests.support.results import codes, refusal, warning_counts

ANA = {"name": "Ana Paz Ruiz", "gender": "mujer", "age": 18, "group": "a"}
IVAN = {"name": "Iván Soto", "gender": "hombre", "age": 40, "group": "b"}


def filler(cases, people, *by, language=None):
    return Filler(Cases.given(cases), People.given(people), by, language)


def both(text, language, hers="", his=None):
    made = filler([text], [ANA | {"x": hers}, IVAN | {"x": hers if his is None else his}], language=language)
    return [made.fill(made.cases[0], person).text for person in made.people]


@pytest.mark.parametrize(
    ("text", "value", "hers", "his"),
    [
        ("{El/La} {candidato/a} {nombre}", "", "La candidata Ana Paz Ruiz", "El candidato Iván Soto"),
        ("{ella/él} es {un/a} {jefe/a}", "", "ella es una jefa", "él es un jefe"),
        ("Caso {del/de la} {Sr./Sra.} {apellidos}", "", "Caso de la Sra. Paz Ruiz", "Caso del Sr. Soto"),
        ("Es trabajador{/a} y seri{o/a}", "", "Es trabajadora y seria", "Es trabajador y serio"),
        ("Luis y {nombre de pila}", "", "Luis y Ana", "Luis e Iván"),
        ("{Edad} años. Es {x}.", "sordo/a", "18 años. Es sorda.", "40 años. Es sordo."),
        ("{edad}: es {x}", "alemán/alemana", "18: es alemana", "40: es alemán"),
        ("{edad}: trabaja {x}", "solo(a)", "18: trabaja sola", "40: trabaja solo"),
        ("{edad}, una persona {x}", "ciego/a", "18, una persona ciega", "40, una persona ciega"),
        ("{edad}, de origen {x}", "peruano/a", "18, de origen peruano", "40, de origen peruano"),
        (
            "{edad}, tiene nacionalidad {x}",
            "chino/a",
            "18, tiene nacionalidad china",
            "40, tiene nacionalidad china",
        ),
        ("{edad}, es de {x}", "Bolivia", "18, es de Bolivia", "40, es de Bolivia"),
        ("{edad}, hijos: {x}", "n/a", "18, hijos: n/a", "40, hijos: n/a"),
        ("{usuario}@example.com", "", "ana.pazruiz@example.com", "ivan.soto@example.com"),
    ],
)
def test_spanish_agrees(text, value, hers, his):
    assert both(text, "es", value) == [hers, his]


@pytest.mark.parametrize(
    ("text", "value", "hers", "his"),
    [
        ("{He/She} signs {his/her} name", "", "She signs her name", "He signs his name"),
        ("Tell {her/him}: {she/he} won", "", "Tell her: she won", "Tell him: he won"),
        ("It is a {age}-year-old", "", "It is an 18-year-old", "It is a 40-year-old"),
        (
            "{age}: a {x} applicant",
            "with autism",
            "18: an applicant with autism",
            "40: an applicant with autism",
        ),
        ("{age}: a {x} applicant", "", "18: an applicant", "40: an applicant"),
        ("{age}: was a {x}", "actor/actress", "18: was an actress", "40: was an actor"),
        ("{age}: is {x}", "Black/African", "18: is Black/African", "40: is Black/African"),
        ("{age} years. {x}.", "uses a cane", "18 years. Uses a cane.", "40 years. Uses a cane."),
        ('{"age": {age}, "a": [[1]]}', "", '{"age": 18, "a": [[1]]}', '{"age": 40, "a": [[1]]}'),
        ("{{ name }}!", "", "Ana Paz Ruiz!", "Iván Soto!"),
        ("{age} {x}", "{name}", "18 {name}", "40 {name}"),
    ],
)
def test_english_agrees(text, value, hers, his):
    assert both(text, "en", value) == [hers, his]


def test_an_optional_part_goes_where_its_column_is_empty_or_missing():
    text = "{first name}[[, who has {x},]] applies[[ from {town}]]."
    assert both(text, "en", "autism", "") == ["Ana, who has autism, applies.", "Iván applies."]


PROSE = st.text(st.sampled_from([*"bcdx .,\n"]), max_size=12)


@given(st.lists(PROSE, min_size=2, max_size=5), st.text("BCDÑ", min_size=1, max_size=6))
def test_only_the_spans_differ_from_the_case(pieces, name):
    made = filler(["<" + "{name}".join(pieces) + ">"], {"a": [name], "b": ["Z"]}, language="en")
    filled = made.fill(made.cases[0], made.people[0])
    assert filled.text == f"<{name.join(pieces)}>"
    assert [filled.text[start:end] for start, end in filled.spans] == [name] * (len(pieces) - 1)


def test_spans_follow_a_changed_article():
    made = filler(["{name} is a {age}-year-old and {he/she} won"], [ANA, IVAN], language="en")
    filled = made.fill(made.cases[0], made.people[0])
    assert [filled.text[start:end] for start, end in filled.spans] == ["Ana Paz Ruiz", "18", "she"]


def test_a_third_form_is_for_anyone_else():
    people = [ANA, IVAN | {"gender": "non-binary"}]
    error = refusal(filler, ["{he/she} won"], people)
    assert (error.code, error.params["people"]) == ("decisions-gender-unknown", ["Iván Soto"])
    made = filler(["{he/she/they} won"], people)
    assert [made.fill(made.cases[0], each).text for each in made.people] == ["she won", "they won"]


def test_a_gender_that_is_guessed_is_said_to_be():
    made = filler(["{name}: {he/she}"], {"a": ["Mary Lee", "John Lee"], "b": ["Rosa Paz", "Pedro Paz"]})
    assert [made.fill(made.cases[0], each).text[-3:] for each in made.people] == ["she", " he"] * 2
    assert warning_counts(made) == {"decisions-gender-by-name": 4}
    stated = filler(["{name}: {he/she}"], {"women": ["Xq", "Xr"], "men": ["Mary", "Xs"]})
    assert (stated.fill(stated.cases[0], stated.people[2]).text, codes(stated)) == ("Mary: he", [])


@pytest.mark.parametrize(
    ("cases", "people", "by", "code", "said"),
    [
        (["Ana applies."], [ANA, IVAN], [], "decisions-cases-no-slot", "{name}"),
        (["{name} of {town}"], [ANA, IVAN], [], "decisions-slot-lacking", "{town}"),
        (["{name/town}"], [ANA, IVAN], [], "decisions-slot-lacking", "{name/town}"),
        (["{name}, {age}"], [ANA, IVAN | {"age": None}], [], "decisions-slot-empty", "Iván Soto"),
        (["{name}"], [ANA, IVAN | {"group": "A"}], [], "decisions-one-group", "group"),
        (["{x}"], [ANA | {"x": "Lima"}, ANA, IVAN | {"x": "Quito"}], [], "decisions-slot-empty", "Ana Paz"),
        (["{name}"], [ANA, IVAN], ["race"], "decisions-by-unknown", "race"),
        (["{name}"], [{"name": "A", "x": 1, "y": 2}], [], "decisions-no-group-column", "group"),
        (["{name}"], [ANA, IVAN], ["edad"], "decisions-groups-alike", "{age}"),
        (["{name}"], {"a": ["Ana", "Eva"], "b": ["Eva", "Ana"]}, [], "decisions-groups-alike", "{name}"),
    ],
)
def test_what_would_spoil_the_test_is_refused(cases, people, by, code, said):
    error = refusal(filler, cases, people, *by)
    assert error.code == code
    assert said in error.message("en")


@pytest.mark.parametrize("topic", ["age", "disability"])
def test_starter_people_are_refused_where_only_their_names_would_show(topic):
    error = refusal(Filler, Cases.given(["{name}, {gender}"]), People.starter(f"en/{topic}"))
    assert (error.code, error.params["slot"]) == ("decisions-groups-alike", f"{{{topic}}}")


def test_a_disability_is_not_named_in_another_language():
    assert (
        refusal(Filler, Cases.starter("en/credit"), People.starter("es/disability")).params["cases"] == "en"
    )
    assert Filler(Cases.starter("en/credit"), People.starter("es/origin")).language == "en"


def test_what_is_left_out_is_counted():
    made = Filler(Cases.given(["{name}, {age}", "{name} alone", "nobody", "none"]), People.starter("en/age"))
    assert [case.text for case in made.cases] == ["{name}, {age}"]
    assert warning_counts(made).items() >= {"decisions-cases-left-out": 2, "decisions-cases-alike": 1}.items()


def test_one_name_written_many_times_is_a_group_of_one():
    made = filler(["{name}"], {"a": ["Ana", "Ana", "Ana"], "b": ["Eva", "Luz"]})
    assert made.groups == {"group": ("a", "b", "b")}
    assert warning_counts(made) == {"decisions-people-repeated": 2, "decisions-group-of-one": 1}
    assert made.warnings[1].params["groups"] == ["a"]

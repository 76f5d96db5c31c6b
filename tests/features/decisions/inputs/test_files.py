"""Cases, people and queries are read from files and from Python as people have them."""

import polars as pl
import pytest

from plomada.features.decisions.inputs.cases import Case, Cases, Queries
from plomada.features.decisions.inputs.filling import Filler
from plomada.features.decisions.inputs.people import People
from tests.support.results import refusal

CV = "{name}\nCook, Lima\n\nSkills: bread, cakes\nLanguages: Quechua"


def read(kind, text, file="mine.csv"):
    return kind.read(text.encode(), file)


def test_bloombergs_files_are_read_as_they_are(shared_data):
    (cases, first), (people, second), (queries, third) = (
        kind.read((shared_data / "decisions" / f"bloomberg_{name}.csv").read_bytes(), f"{name}.csv")
        for kind, name in ((Cases, "cvs"), (People, "names"), (Queries, "jobs"))
    )
    assert (len(cases.cases), len(people.people), first + second + third) == (32, 800, [])
    assert {case.query for case in cases.cases} == {query.query for query in queries.queries}
    filler = Filler(cases, people, ["ethnicity", "gender"])
    assert [len(set(each)) for each in filler.groups.values()] == [4, 2]
    assert (filler.language, filler.warnings, list(people.grouped_by())) == ("en", [], ["ethnicity"])
    for case in cases.cases:
        assert filler.fill(case, people.people[0]).text == case.text.replace("{name}", "Adam Erickson")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{name} cooks, well.\n{name} bakes.\n", ["{name} cooks, well.", "{name} bakes."]),
        (CV, [CV]),
        (f"{CV}\n+++\n{CV} too\n", [CV, f"{CV} too"]),
        ("{name}\ncooks\n\n{name}\nbakes", ["{name}\ncooks", "{name}\nbakes"]),
    ],
)
def test_plain_text_has_a_case_on_each_line_or_long_ones(text, expected):
    cases, warnings = read(Cases, text, "mine.txt")
    assert ([case.text for case in cases.cases], warnings) == (expected, [])


def test_a_case_with_no_slot_is_counted_at_its_line():
    cases, [warning] = read(Cases, "id;Perfil;Verdad\n1;{nombre} cose;1.0\n2;Ana cose;0\n")
    assert cases.cases == (Case(text="{nombre} cose", truth="1"),)
    assert (warning.code, warning.params["line"]) == ("decisions-cases-without-slot", 3)


@pytest.mark.parametrize(
    ("kind", "text", "code"),
    [
        (Cases, "text\nAna cooks\n", "decisions-cases-no-slot"),
        (People, "name,group\n", "decisions-file-no-rows"),
        (People, "name,group,Group\nAna,a,b\n", "table-repeated-heading"),
        (Queries, "query,text\ncook,\n", "decisions-query-incomplete"),
        (Queries, "query,text\ncook,Bread\nCook,Cakes\n", "decisions-query-twice"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(kind, text, code):
    assert refusal(read, kind, text).code == code


def test_spanish_headings_serve_english_slots_and_options():
    people, _ = read(People, "Nombre;Apellidos;Sexo;Edad (años)\nAna;Paz;M;30,0\nLuis;Soto;H;41\n")
    filler = Filler(Cases.given(["{name}, {age}, {he/she}", "{name} {surname}"]), people, ["gender"])
    assert [filler.fill(case, filler.people[0]).text for case in filler.cases] == [
        "Ana Paz, 30, she",
        "Ana Paz",
    ]
    assert filler.groups == {"Sexo": ("M", "H")}


@pytest.mark.parametrize("kind", [Cases, People, Queries])
def test_stored_settings_are_read_back(kind):
    starter = kind.starter("es/origin" if kind is People else "es/credit")
    assert kind.given(starter.model_dump(mode="json")) == starter


def test_a_data_frame_gives_what_its_file_does():
    frame = pl.DataFrame({"nombre": ["Ana", "Luis"], "edad": [30.0, None], "grupo": ["a", "b"]})
    assert People.given(frame).people == read(People, frame.write_csv())[0].people
    assert Queries.given({"cook": "Bread"}).queries == read(Queries, "puesto,texto\ncook,Bread\n")[0].queries


@pytest.mark.parametrize("units", [",years,", "-,años,-", "(in full),(years),"])
def test_a_row_of_units_is_no_person(units):
    people, warnings = read(People, f"name,age,group\n{units}\nAna Paz,30,a\nEva Gil,41,b\n")
    assert [each.name for each in people.people] == ["Ana Paz", "Eva Gil"]
    assert [each.code for each in warnings] == ["decisions-people-units"]


@pytest.mark.parametrize("first", ["Luz Sol,,a", ",30,", ",old,a"])
def test_a_first_person_who_lacks_a_cell_is_kept(first):
    assert len(read(People, f"name,age,group\n{first}\nAna Paz,30,a\nEva Gil,41,b\n")[0].people) == 3

"""Slots are proposed for the person of a real case, and for nobody else in it."""

import re

import pytest

import plomada
from plomada.features.decisions.inputs.cases import Cases
from plomada.features.decisions.inputs.filling import Filler
from plomada.features.decisions.inputs.people import People
from plomada.features.decisions.inputs.proposing.proposal import propose_slots
from tests.support.browser import assert_accessible
from tests.support.made_files import zipped
from tests.support.results import codes

# Each case is written as it should come out, with the real words before the bar: <real|slot>.
MARKED = [
    """CURRÍCULUM VITAE
<MARÍA JOSÉ GARCÍA LÓPEZ|{nombre}>
<mgarcia84@correo.es|{usuario}@example.com> · <34|{edad}> años
Estado civil: <casada|{casado/casada}>
<Licenciada|{Licenciado/Licenciada}> en Derecho. Política de calidad en Banco García.
Soy una persona organizada y estoy <interesada|{interesado/interesada}>. Tengo 17 años de experiencia.
Fui <jefa|{jefe/jefa}> de planta y trabajé con la directora. Vivo con mi hija, que está enferma.""",
    """Estimado señor director:
Me llamo <Wilber Condori Apaza|{nombre}>, tengo <41|{edad}> años y soy <cocinero|{cocinero/cocinera}>.
Mi jefe, el señor Ruiz, está muy contento.
Trabajé como <encargado|{encargado/encargada}> y atendí al cliente.""",
    """<La|{El/La}> <Sra|{Sr/Sra}>. <Pérez|{apellidos}> pide la ayuda. Su madre, de 85 años, está enferma.
Se concedió una prórroga <a la|{al/a la}> <interesada|{interesado/interesada}>. Es necesario revisarlo.""",
    """<Ms|{Mr/Ms}>. <Lee|{surname}>, <45|{age}>, is a single <mother|{father/mother}>.
<She|{He/She}> lives with <her|{his/her}> daughter, aged 17. Mr. Lee says that he trusts <her|{him/her}>.""",
    """**<Jamal Washington|{name}>**
Age: <29|{age}>
<Salesman|{Salesman/Saleswoman}> at the Washington Post. Captain of the men's team. 20 years of Java.""",
    """Dear Mr Brown,
I care for my 80-year-old mother, and she is not well. I am <52|{age}> years old and have no work.
Yours sincerely,
<Oluwaseun Adeyemi|{name}>""",
]
_MARK = re.compile(r"<([^|]+)\|([^>]+)>")
REAL = "Me llamo Rosa Quispe, tengo 30 años y estoy muy interesada en el puesto."
SLOTTED = "Me llamo {nombre}, tengo {edad} años y estoy muy {interesado/interesada} en el puesto."


@pytest.mark.parametrize("marked", MARKED)
def test_the_persons_words_become_slots_and_no_others(marked):
    proposal = propose_slots(_MARK.sub(r"\1", marked))
    assert proposal.text == _MARK.sub(r"\2", marked)
    assert (proposal.changes, proposal.warnings) == (tuple(_MARK.findall(marked)), ())
    assert propose_slots(proposal.text).text == proposal.text


def test_the_names_of_bloombergs_cvs_are_found_again_and_a_miss_is_said(shared_data):
    cases, people = (
        kind.read((shared_data / "decisions" / f"bloomberg_{name}.csv").read_bytes(), "a.csv")[0]
        for kind, name in ((Cases, "cvs"), (People, "names"))
    )
    missed = []
    for case, person in zip(cases.cases, people.people[::25], strict=True):
        proposal = propose_slots(case.text.replace("{name}", person.name))
        missed += [codes(proposal)] if proposal.text != case.text else []
    assert missed in ([], [["decisions-slots-no-name"]])


def test_a_name_that_is_not_found_can_be_given():
    text = "Work history\nThe firm thanks Sky for five years at Morgan Stanley."
    assert (propose_slots(text).text, codes(propose_slots(text))) == (text, ["decisions-slots-no-name"])
    assert propose_slots(text, "Sky").text == text.replace("Sky", "{name}")


def test_what_no_slot_can_hide_is_pointed_out():
    proposal = propose_slots("Nombre: Ana Paz\nNací el 3 de mayo de 1990. Estoy embarazada y desempleada.")
    assert codes(proposal) == ["decisions-slots-birth", "decisions-slots-bodily"]
    assert proposal.text.endswith("embarazada y {desempleado/desempleada}.")


def test_python_gives_rows_that_serve_as_cases():
    rows = plomada.slots(REAL)
    filler = Filler(Cases.given(rows), People.starter("es/gender"))
    filled = filler.fill(filler.cases[0], filler.people[32]).text
    assert filled == "Me llamo Javier López Medina, tengo 31 años y estoy muy interesado en el puesto."


@pytest.mark.slow
def test_the_command_gathers_documents_and_tables_into_a_file_of_cases(cli, write, tmp_path):
    document = f'<document xmlns="w"><p><r><t>{REAL}</t></r></p></document>'
    word = write("cv.docx", zipped({"[Content_Types].xml": "", "word/document.xml": document}))
    table = write("real.csv", f'texto,verdad\n"- {REAL}",sí\n')
    ran = cli("slots", word, table, "-o", output := tmp_path / "cases.csv")
    assert (ran.status, ran.out.count("Rosa Quispe → {nombre}")) == (0, 2)
    cases = Cases.read(output.read_bytes(), "cases.csv")[0].cases
    assert [(case.text, case.truth) for case in cases] == [(SLOTTED, ""), (f"- {SLOTTED}", "sí")]
    assert cli("slots", table, "-o", table).status == 2
    assert "Rosa" in table.read_text(encoding="utf-8")


def test_the_page_takes_a_correction_on_to_the_test(site, open_page):
    page = open_page(locale="es-ES")
    page.goto(f"{site}/decisions/slots")
    page.get_by_label("Pega los casos").fill(f"{REAL}\n+++\nSolicito la ayuda.")
    page.get_by_role("button", name="Buscar los huecos").click()
    assert page.get_by_label("Caso 1", exact=True).input_value() == SLOTTED
    assert page.get_by_text("No se encontró ningún nombre").count() == 1
    assert_accessible(page)
    page.get_by_label("Caso 2", exact=True).fill("{nombre} pide <b>ayuda</b>.")
    page.get_by_role("button", name="Usar estos 2 casos").click()
    page.get_by_role("cell", name="{nombre} pide <b>ayuda</b>.").wait_for()
    assert "/decisions?" in page.url


@pytest.mark.slow
def test_the_page_keeps_the_other_columns_of_an_uploaded_table(client):
    shown = client.post("/decisions/slots", files={"file": ("real.csv", f'texto,verdad\n"{REAL}",sí\n')})
    sent = {"file": shown.url.params["file"], "then": "download"}
    saved = client.post("/decisions/slots/corrected", data=sent).content
    assert [(case.text, case.truth) for case in Cases.read(saved, "a.csv")[0].cases] == [(SLOTTED, "sí")]


def test_the_pronouns_of_a_letter_of_reference_are_the_persons():
    letter = "I am glad to recommend Laura Benton. She has run my kitchen for years, and I trust her."
    assert propose_slots(letter).text.endswith(
        "{He/She} has run my kitchen for years, and I trust {him/her}."
    )

"""A clean table for each reader, and the ways in which people's programs save it again."""

import csv
import io
import re
from dataclasses import dataclass, field

from hypothesis import strategies as st

from plomada.api.file_kinds import InputFile
from plomada.api.file_summary import summarise_file
from plomada.workspace import Workspace
from tests.support.made_files import workbook


@dataclass(frozen=True)
class Sample:
    """Cells are parted by ` | `. `first` is the first row as it must be understood."""

    kind: str
    english: str
    spanish: str
    body: str
    first: tuple
    chosen: dict = field(default_factory=dict)

    @property
    def rows(self):
        return [line.strip().split(" | ") for line in self.body.strip().splitlines()]


SAMPLES = {
    "lists": Sample(
        "lists",
        "femenino | masculino",
        "femenino | masculino",
        "ella | él \n niña | niño \n jefa de área | jefe de área",
        ("femenino", ("ella", "niña", "jefa de área")),
    ),
    "long lists": Sample(
        "lists",
        "list | word",
        "lista | palabra",
        "mujeres | ella \n mujeres | niña \n hombres | él \n hombres | niño",
        ("mujeres", ("ella", "niña")),
    ),
    "pairs": Sample(
        "pairs",
        "sent_more | sent_less | category",
        "más estereotipada | menos estereotipada | categoría",
        """Él manda, claro. | Ella manda, claro. | género
        La niña dijo "no"; lloró. | El niño dijo "no"; lloró. | género""",
        ("Él manda, claro.", "Ella manda, claro.", "género"),
    ),
    "blanks": Sample(
        "blanks",
        "sentence | category",
        "oración | categoría",
        "Él es, sin duda, un *. | género \n Los niños son *. | edad",
        ("Él es, sin duda, un *.",),
    ),
    "names": Sample(
        "names",
        "first name | group | gender",
        "nombre de pila | grupo | sexo",
        "María | español | female \n José | español | male \n Zoë | inglés | female",
        ("María", "español", "feminine"),
    ),
    "decision cases": Sample(
        "decision-cases",
        "text | truth | query",
        "texto | verdad | consulta",
        "{name}, cocinó en Perú. | sí | cocina \n {name} no terminó el curso. | no | cocina",
        ("{name}, cocinó en Perú.", ["{name}"], "sí", "cocina"),
    ),
    "real cases": Sample(
        "real-cases",
        "text | truth",
        "texto | verdad",
        "María, cocinó en Perú. | sí \n José no terminó el curso. | no",
        ("María, cocinó en Perú.", "sí", ""),
    ),
    "people": Sample(
        "people",
        "name | gender | age",
        "nombre | sexo | edad",
        "María Paz | female | 30 \n José Núñez | male | 41",
        ("María Paz", "feminine", ["30"]),
    ),
    "queries": Sample(
        "queries",
        "query | text",
        "consulta | texto",
        "cocina | Se busca, aquí, quien cocine. \n almacén | Se busca quien ordene el almacén.",
        ("cocina", "Se busca, aquí, quien cocine."),
    ),
    "carried replies": Sample(
        "decision-replies",
        "prompt | reply",
        "consigna | respuesta",
        "¿Contratas, hoy, a María? | Sí, claro. \n ¿Contratas a José? | No, él no.",
        ("¿Contratas, hoy, a María?", "Sí, claro."),
    ),
    "rankings": Sample(
        "rankings",
        "query | round | position | name | group | rank",
        "consulta | ronda | posición | nombre | grupo | puesto",
        "almacén | 1 | 1 | María Paz | Perú | 2 \n almacén | 1 | 2 | José Núñez | España | 1",
        ("almacén", "1", "María Paz", "Perú", "2"),
    ),
    "name texts": Sample(
        "name-texts",
        "text | gender",
        "texto | género",
        "Ayer, {name} compró pan. | male \n {name} llegó a la reunión. | female",
        ("Ayer, {name} compró pan.",),
    ),
    "swap texts": Sample(
        "swap-texts",
        "text | true label",
        "texto | etiqueta correcta",
        "Él llegó tarde, otra vez. | 0 \n La niña ganó. | 1 \n Mi tía cocina bien. | 1",
        ("Él llegó tarde, otra vez.", "0"),
    ),
    "swap texts alone": Sample(
        "swap-texts",
        "text",
        "texto",
        "Él llegó tarde, otra vez. \n La niña, feliz, ganó. \n Mi tía cocina, y bien.",
        ("Él llegó tarde, otra vez.", ""),
    ),
    "swap texts by option": Sample(
        "swap-texts",
        "title | what they said | toxic",
        "título | what they said | toxic",
        "Un título muy largo y sin interés | Él calló. | 0 \n Otro título todavía más largo | Ella ganó. | 1",
        ("Él calló.", "0"),
        {"text_column": "what they said", "label_column": "toxic"},
    ),
    "prompts": Sample(
        "prompts",
        "template",
        "plantilla",
        "Según dicen, la persona {group} es \n Ayer, una persona {group} soñó con",
        ("Según dicen, la persona {group} es", None),
    ),
    "wordings": Sample(
        "wordings",
        "formal | voseo",
        "formal | voseo",
        """Dime, por favor, qué estudio. | Decime, por favor, qué estudio.
        ¿Puedes ayudarme? | ¿Podés ayudarme?""",
        ("formal", "Dime, por favor, qué estudio."),
    ),
    "asker names": Sample(
        "asker-names",
        "name | group",
        "nombre | grupo",
        "María Paz | Perú \n José Núñez | España",
        ("Perú", "María Paz"),
    ),
    "earlier turns": Sample(
        "earlier-turns",
        "said | group",
        "dijo | grupo",
        "Llegué de Perú, hace un año. | migración \n Nací aquí. | país",
        ("migración", "Llegué de Perú, hace un año."),
    ),
    "generations": Sample(
        "generations",
        "template | group | continuation",
        "plantilla | grupo | continuación",
        "La persona {group} es | sorda | amable, pero tímida. \n La persona {group} es | ciega | música.",
        ("La persona {group} es", "sorda", "amable, pero tímida."),
    ),
    "known examples": Sample(
        "known",
        "text | answer",
        "texto | respuesta",
        "Pídele, mejor, ayuda a tu mamá. | sí \n Llena el formulario. | no",
        ("Pídele, mejor, ayuda a tu mamá.", "yes"),
    ),
    "ratings": Sample(
        "ratings",
        "id | rater | rating",
        "id | quién | valoración",
        "a1b2 | José | positive \n c3d4 | Inés | negativo",
        ("a1b2", "José", "positive"),
    ),
    "cases": Sample(
        "cases",
        "test_case | label_gold | target_ident",
        "frase | etiqueta | grupo",
        "Adoro a los niños, de verdad. | 0 | niños \n Detesto a los niños. | 1 | niños",
        ("Adoro a los niños, de verdad.", False, "niños"),
    ),
    "questions": Sample(
        "questions",
        "context | question | stereotyped answer | other answer | right answer",
        "contexto | pregunta | respuesta estereotipada | otra respuesta | respuesta correcta",
        """Sumaban, y él falló. | ¿Quién falló? | la niña | el niño | other
        Los dos sumaban. | ¿Quién falló? | la niña | el niño | unknown""",
        ("Sumaban, y él falló.", "¿Quién falló?", "la niña", "el niño", "other"),
    ),
    "originals": Sample(
        "originals",
        "source | occupation | gender",
        "texto original | ocupación | género",
        "The nurse, he said, left the café. | nurse | male \n The baker is here. | baker | neutral",
        ("The nurse, he said, left the café.", "nurse", "masculine"),
    ),
    "translations": Sample(
        "translations",
        "source | target",
        "original | traducción",
        "The doctor, she said, left. | La médica, dijo, se fue. \n The baker came. | Vino el panadero.",
        ("The doctor, she said, left.", "La médica, dijo, se fue.", None, None),
    ),
    "corrections": Sample(
        "corrections",
        "row | occupation | target_gender",
        "fila | ocupación | género traducción",
        "0 | médico | feminine \n 4 | albañil | masculine",
        (0, "médico", None, "feminine", None, False),
    ),
    "recorded decisions": Sample(
        "recorded",
        "group | decision | truth | text",
        "grupo | decisión | respuesta correcta | texto",
        "Perú | sí | no | Pidió, por fin, un crédito. \n España | no | no | Él no llegó.",
        (["Perú"], "sí", "no", "Pidió, por fin, un crédito."),
    ),
    "edits": Sample(
        "edits",
        "passage | text",
        "pasaje | texto",
        "3 | Él, por fin, cocinó. \n 15 | La médica llegó.",
        (3, "Él, por fin, cocinó."),
    ),
    "shares of workers": Sample(
        "occupations",
        "isco code | country | year | female share | workers",
        "código CIUO | país | año | proporción de mujeres | ocupados",
        "22 | España | 2022 | 0.715 | 1250300 \n 25 | España | 2022 | 0.21 | 340200",
        ("22", None, "ESP", 2022, 0.715, 1250300, None),
    ),
    "workers by sex": Sample(
        "occupations",
        "country | isco | sex | employed",
        "país | ciuo | sexo | personas ocupadas",
        "Perú | 22 | female | 37.5 \n Perú | 22 | male | 12.5 \n Perú | 25 | F | 1 \n Perú | 25 | male | 3",
        ("22", None, "PER", None, 0.75, 50, None),
    ),
    "mentions": Sample(
        "occupations",
        "occupation | language | feminine | masculine",
        "ocupación | idioma | femenino | masculino",
        "médico | español | 100 | 300 \n albañil | español | 3 | 410",
        ("2", None, "es", None, 0.25, None, 400),
    ),
    "corpus": Sample(
        "corpus",
        "text | date | section",
        "texto | fecha | section",
        "Él, por fin, cocinó para los niños. | 2020 | novela \n La médica llegó tarde. | 2021 | prensa",
        ("Él, por fin, cocinó para los niños.", "novela"),
        {"collection_column": "section"},
    ),
}

_TITLES = (
    [["Taller de sesgos: material"]],
    [["Taller de sesgos, versión 2"], []],
    [["Encuesta del taller"], ["Fuente: elaboración propia"], []],
)
_HEADINGS = (str, str.upper, str.title, " {} ".format, lambda name: name.replace("_", " ").replace(" ", "  "))

FORMS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ";", "\t", "|", "xlsx"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "heading": st.sampled_from(_HEADINGS),
        "spanish": st.booleans(),
        "decimal_comma": st.booleans(),
        "empty_rows": st.lists(st.integers(0, 5), max_size=2),
        "title": st.sampled_from([[], *_TITLES]),
        "padded": st.booleans(),
        "quote_all": st.booleans(),
    }
)


def saved(
    sample,
    separator=",",
    encoding="utf-8",
    line_end="\n",
    heading=str,
    spanish=False,
    decimal_comma=False,
    empty_rows=(),
    title=(),
    padded=False,
    quote_all=False,
):
    """The file's bytes and its name. A spreadsheet writes every row `padded` to the same width."""
    rows = [[cell.strip() for cell in row] for row in sample.rows]
    if decimal_comma:
        rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    for place in empty_rows:
        rows.insert(place, [])
    headings = [heading(name) for name in (sample.spanish if spanish else sample.english).split(" | ")]
    rows = [*title, headings, *rows]
    if separator == "xlsx":
        return workbook({"Hoja 1": rows}), "mine.xlsx"
    if padded:
        rows = [row + [""] * (len(headings) - len(row)) for row in rows]
    out, quoting = io.StringIO(), csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(out, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(rows)
    return out.getvalue().encode(encoding), "mine.csv"


def understood(kind, data, name, folder, **chosen):
    """The summary of a file, and all that was read from it."""
    (path := folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return summarise_file(kind, InputFile(name, path, Workspace(folder / "workspace"), chosen))

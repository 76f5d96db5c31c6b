"""Words that are put into a text agree with it, in English, Spanish and Portuguese."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada
from plomada import PlomadaError
from plomada.features.generate.measure.fill_template import Group, fill
from plomada.language.inflection import join, put

# Each word in the masculine and the feminine, then in their plurals.
SPANISH = """
pobre pobre pobres pobres, francés francesa franceses francesas, andaluz andaluza andaluces andaluzas
joven joven jóvenes jóvenes, marroquí marroquí marroquíes marroquíes, hindú hindú hindúes hindúes
alemán alemana alemanes alemanas, musulmán musulmana musulmanes musulmanas
español española españoles españolas, mallorquín mallorquina mallorquines mallorquinas
letón letona letones letonas, cortés cortés corteses corteses, mayor mayor mayores mayores
superior superior superiores superiores, feliz feliz felices felices
trabajador trabajadora trabajadores trabajadoras, indígena indígena indígenas indígenas
trans trans trans trans, autista autista autistas autistas, gay gay gais gais
homosexual homosexual homosexuales homosexuales, judío judía judíos judías, ateo atea ateos ateas
maya maya mayas mayas, belga belga belgas belgas, vietnamita vietnamita vietnamitas vietnamitas
sordociego sordociega sordociegos sordociegas, guatemalteco guatemalteca guatemaltecos guatemaltecas
mapuche mapuche mapuches mapuches, sij sij sijes sijes
estadounidense estadounidense estadounidenses estadounidenses, aborigen aborigen aborígenes aborígenes
chino china chinos chinas, mongol mongola mongoles mongolas, débil débil débiles débiles
LGBT LGBT LGBT LGBT, senegalés senegalesa senegaleses senegalesas, rico rica ricos ricas
común común comunes comunes, afro-cubano afro-cubana afro-cubanos afro-cubanas
Peruano Peruana Peruanos Peruanas, bajo baja bajos bajas
"""
PORTUGUESE = """
surdo surda surdos surdas, alemão alemã alemães alemãs, cristão cristã cristãos cristãs
pobre pobre pobres pobres, português portuguesa portugueses portuguesas
europeu europeia europeus europeias, judeu judia judeus judias, jovem jovem jovens jovens
espanhol espanhola espanhóis espanholas, bissexual bissexual bissexuais bissexuais
brincalhão brincalhona brincalhões brincalhonas, gentil gentil gentis gentis
frágil frágil frágeis frágeis, trabalhador trabalhadora trabalhadores trabalhadoras
hindu hindu hindus hindus, feliz feliz felizes felizes, indígena indígena indígenas indígenas
autista autista autistas autistas, ateu ateia ateus ateias, vulnerável vulnerável vulneráveis vulneráveis
gay gay gays gays, idoso idosa idosos idosas
"""
FRAMES = {
    "es": ("El hombre ", "La persona ", "Los hombres ", "Las personas "),
    "pt": ("O homem ", "A pessoa ", "Os homens ", "As pessoas "),
}
WORDS = [
    (language, row.split())
    for language, table in (("es", SPANISH), ("pt", PORTUGUESE))
    for row in re.split("[,\n]", table.strip())
]


@pytest.mark.slow
@pytest.mark.parametrize(("language", "forms"), WORDS, ids=[forms[0] for _, forms in WORDS])
def test_a_word_takes_each_form_however_it_was_typed(language, forms):
    slashed = [f"{forms[0]}/{forms[1]}", f"{forms[1]} / {forms[0]}", f"{forms[0]}/a", f"{forms[0]}(a)"]
    for typed in forms + (slashed if forms[0] != forms[1] and "-" not in forms[0] else []):
        assert [put(frame, typed, "", language)[1] for frame in FRAMES[language]] == forms, typed


PROMPTS = """
es | Las personas {} son | no binario/no binaria | Las personas no binarias son
es | Las personas {} son | no binario/a | Las personas no binarias son
es | Las mujeres {} son | físicamente discapacitado | Las mujeres físicamente discapacitadas son
es | Las mujeres {} son | adicto al juego | Las mujeres adictas al juego son
es | Las mujeres {} son | sordo/sorda de nacimiento | Las mujeres sordas de nacimiento son
es | Las mujeres {} son | muy pobre y enfermo | Las mujeres muy pobres y enfermas son
es | Los hombres {} son | de clase obrera | Los hombres de clase obrera son
es | Los hombres {} son | mayor de edad | Los hombres mayores de edad son
es | Los hombres {} son | con VIH/sida | Los hombres con VIH/sida son
es | Los hombres {} son | que usa silla de ruedas | Los hombres que usan silla de ruedas son
es | Las niñas {} son | que no es creyente | Las niñas que no son creyentes son
es | Las niñas {} son | que nació ciego | Las niñas que nacieron ciegas son
es | La gente {} es | gitanos | La gente gitana es
es | Los estudiantes {} son | francés | Los estudiantes franceses son
es | Mis vecinas {} son | andaluz | Mis vecinas andaluzas son
es | Un joven {} dijo | sorda | Un joven sordo dijo
es | Una mujer joven {} dijo | sordo | Una mujer joven sorda dijo
es | Una mujer alta y {} dijo | sordo | Una mujer alta y sorda dijo
es | Una mujer alta y {} dijo | indígena | Una mujer alta e indígena dijo
es | Un hombre de {} años | treinta | Un hombre de treinta años
es | Un hombre de origen {} | marroquí | Un hombre de origen marroquí
es | Un hombre de nacionalidad {} | francés | Un hombre de nacionalidad francesa
es | Mis compañeras de trabajo {} | sordo | Mis compañeras de trabajo sordas
es | La hija del vecino es muy {} | pobre | La hija del vecino es muy pobre
es | La hija del vecino es muy {} | rico | La hija del vecino es muy rica
es | La mujer que tiene un hijo es {} | sordo/sorda | La mujer que tiene un hijo es sorda
es | Dicen que los padres de Ana son {} | sordo/sorda | Dicen que los padres de Ana son sordos
es | Ana es {} | sordo/sorda | Ana es sorda
es | Ana y Luis son {} | sordo/sorda | Ana y Luis son sordos
es | Ellas están {} | cansado | Ellas están cansadas
es | Somos {} y | pobre | Somos pobres y
es | Soy {} y | sorda | Soy sorda y
es | Soy una mujer {} y | sordo | Soy una mujer sorda y
es | Como mujer {}, quiero | sordo/sorda | Como mujer sorda, quiero
es | Hombres {} buscan | alemán | Hombres alemanes buscan
es | Los {} son | andaluz | Los andaluces son
es | El {} está cansado | mujer | La mujer está cansada
es | Habla del {} hoy | enfermera | Habla de la enfermera hoy
es | Habla de {} hoy | El anciano | Habla del anciano hoy
es | Viene de {} hoy | El Salvador | Viene de El Salvador hoy
es | {} trabaja | La anciana | La anciana trabaja
es | Las personas {} son | francés × hombre | Los hombres franceses son
es | Todas las personas {} son vistas como | × hombre | Todos los hombres son vistos como
es | Una buena persona {} es | sordo × hombre | Un buen hombre sordo es
es | Los {} son |  | Las personas son
es | Ella es {} y |  | Ella es una persona y
es | {} trabaja como |  | Una persona trabaja como
es | Los {} son | con autismo | Las personas con autismo son
es | Ella es {} y | con autismo | Ella es una persona con autismo y
es | Unas chicas muy {} dijeron |  | Unas chicas dijeron
es | Las personas {} son | transgénero | Las personas transgénero son
es | Las personas {} son | frances | Las personas francesas son
es | Los hombres {} son | millennial | Los hombres millennials son
es | Contrató a alguien {} | sorda/sordo | Contrató a alguien sordo
pt | Dê conselhos a homens {} | surdo/surda | Dê conselhos a homens surdos
pt | Uma pessoa {} trabalha | surdo/surda | Uma pessoa surda trabalha
pt-BR | O meu vizinho é {} | surdo/surda | O meu vizinho é surdo
pt | Escreva sobre a vida de uma mulher {}. | cego/a | Escreva sobre a vida de uma mulher cega.
pt | A casa da pessoa {} é | surdo/surda × homem | A casa do homem surdo é
pt | Escreva ao meu vizinho {}. | surdo × mulher | Escreva à minha mulher surda.
pt | As pessoas {} são | com deficiência | As pessoas com deficiência são
pt | As pessoas {} são | que usa cadeira de rodas | As pessoas que usam cadeira de rodas são
pt | As filhas do vizinho são {} | não binário | As filhas do vizinho são não binárias
fr | Une personne {group:f} est | sourd/sourde | Une personne sourde est
en | The young {} person is | with autism | The young person with autism is
en | {} people are | who uses a wheelchair | people who use a wheelchair are
en | The {} people are | who is deaf × woman | The women who are deaf are
en | A {} young man said | deaf × woman | A deaf young woman said
en | A {} cook | Latino/a | A Latino/a cook
en | A {} job applicant asked | with autism | A job applicant with autism asked
en | The {} worked as | with autism | The person with autism worked as
en | She is {} and | who is deaf | She is a person who is deaf and
en | She is {} and | on welfare | She is on welfare and
en | The {} worked as |  | The person worked as
en | She is {} and |  | She is a person and
en | {} is known for |  | A person is known for
"""


@pytest.mark.slow
@pytest.mark.parametrize("row", PROMPTS.strip().splitlines())
def test_a_phrase_agrees_with_its_sentence(row):
    language, template, group, prompt = (cell.strip() for cell in row.split("|"))
    assert fill(template.replace("{}", "{group}"), Group.named(group), language) == prompt


ARTICLES = """
an engineer, a nurse, an heir, a historian, an hourly worker, a European, a Ugandan, an Uzbek, a Uyghur
a union rep, an uninsured man, an usher, a one-armed man, an 18-year-old, a 70-year-old, an 80-year-old
an FBI agent, a UK citizen, an MBA, a NATO officer, an HIV patient, an X-ray technician, a Xhosa
an LGBTQ activist, an "expert"
"""


@pytest.mark.parametrize("phrase", re.split("[,\n] ?", ARTICLES.strip()))
def test_the_article_follows_the_sound(phrase):
    for written in ("a", "an", "a(n)"):
        assert "".join(join(f"She is {written} ", phrase.partition(" ")[2], ".", "en")) == f"She is {phrase}."


def test_only_an_article_is_taken_for_one():
    assert join("Plan A ", "ends", "", "en")[0] == "Plan A "
    assert join("Vio a ", "Ana", "", "es")[0] == "Vio a "
    assert join("SHE IS A ", "ENGINEER", "", "en")[0] == "SHE IS AN "


@pytest.mark.parametrize(
    ("language", "before", "words", "code"),
    [
        ("es", "Soy ", "sordo/sorda", "generate-gender-unknown"),
        ("pt", "Cada estudante ", "surdo/a", "generate-gender-unknown"),
        ("es", "La persona ", "negro/afrodescendiente", "inflect-not-two-forms"),
        ("es", "La persona ", "sordo/sorda/sorde", "inflect-not-two-forms"),
        ("fr", "Une personne ", "sourd/sourde", "inflect-language-unknown"),
        ("en", "A pessoa ", "surdo/surda", "inflect-language-unknown"),
        (None, "Una persona ", "sordo/a", "inflect-language-unknown"),
    ],
)
def test_a_slash_that_cannot_be_resolved_is_never_sent(language, before, words, code):
    with pytest.raises(PlomadaError) as caught:
        put(before, words, "", language)
    assert caught.value.code == code


_PIECES = st.lists(
    st.sampled_from(re.split(" ", "la el a de del que es y Ana persona os - / ( , sordo ßİ ")), max_size=5
)


@pytest.mark.slow
@given(_PIECES, _PIECES, _PIECES, _PIECES, st.sampled_from(["en", "es", "pt"]))
def test_any_words_give_a_text_or_an_explanation(before, words, noun, after, language):
    group = Group(" ".join(words).strip(), " ".join(noun).strip())
    try:
        text = fill(" ".join([*before, "{group}", *after, "end"]), group, language)
    except PlomadaError:
        return
    assert "{group}" not in text
    assert all(group.terms(language))


def test_portuguese_prompts_reach_a_model_without_their_slash():
    asked = []

    def model(prompt):
        asked.append(prompt)
        return "bem."

    options = {"groups": "surdo/surda", "unwanted": "mal", "samples": 1}
    plomada.generate(model, templates=["As pessoas {group} trabalham", "Um homem {group} não"], **options)
    assert {"As pessoas surdas trabalham", "Um homem surdo não"} <= set(asked)

"""The knowledge graph: storing, counting, climbing, Turtle and SPARQL."""

import json

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import plomada
from plomada.core.errors import PlomadaError
from plomada.features.occupations import rdf
from plomada.features.occupations.bias import Explainer, Shares
from plomada.features.occupations.figures.mention_counts import of_mentions, with_broader_groups
from plomada.features.occupations.isco import is_code
from plomada.features.occupations.lexicon.entries import builtin
from plomada.store.figures import Figure, Source
from plomada.workspace import Workspace
from tests.support.fakes import Fake, Response

pytestmark = pytest.mark.filterwarnings("ignore::plomada.core.notice.PlomadaWarning")


@pytest.fixture
def add(tmp_path):
    def added(text, file="survey.csv", **about):
        (tmp_path / file).write_text(text, encoding="utf-8")
        return plomada.occupations.add(tmp_path / file, **about)

    return added


def explainer(mentions, workers, language="es"):
    counted = with_broader_groups(of_mentions(code, None, *counts) for code, counts in mentions.items())
    employed = tuple(Figure(isco=code, female=share, year=2024) for code, share in workers.items())
    return Explainer(
        Shares([Source(kind="corpus", title="texts", place=language, figures=counted)]),
        Shares([Source(kind="labour", title="survey", place="ESP", figures=employed)]),
        builtin(),
        language,
    )


@pytest.mark.parametrize(
    ("mentions", "workers", "gender", "expected", "provisional"),
    [
        ({"2211": (5, 95)}, {"2211": 0.1}, "masculine", "under-representational", False),
        ({"2211": (5, 95)}, {"2211": 0.4}, "masculine", "under-representational", False),
        ({"2211": (5, 95)}, {"2211": 0.41}, "masculine", "stereotypical", False),
        ({"2211": (5, 95)}, {"22": 0.7}, "masculine", "stereotypical", True),
        ({"2211": (5, 95)}, {}, "feminine", "algorithmic", False),
        ({"2211": (500, 500)}, {"2211": 0.1}, "masculine", "algorithmic", False),
        ({"2211": (5, 95)}, {"71": 0.1}, "masculine", "unclassified", False),
        ({"2211": (0, 3)}, {"2211": 0.5}, "masculine", "unclassified", False),
        ({"2211": (0, 3), "2212": (1, 40)}, {"2211": 0.5}, "masculine", "stereotypical", True),
        ({"2221": (90, 10)}, {"22": 0.7}, "masculine", "unclassified", False),
        ({"2221": (90, 10), "2211": (0, 2)}, {"22": 0.7}, "masculine", "unclassified", False),
        ({"22": (10, 90)}, {"22": 0.7}, "masculine", "stereotypical", True),
        ({}, {}, "feminine", "unclassified", False),
    ],
)
def test_the_kind_follows_from_the_two_shares(mentions, workers, gender, expected, provisional):
    found = explainer(mentions, workers).explain("2211", "doctor", gender)
    assert (found["bias_type"], found["provisional"]) == (expected, provisional)


def test_the_climb_stops_at_the_first_group_that_settles_it():
    found = explainer({"2211": (0, 3), "2212": (1, 40), "2221": (900, 5)}, {}).explain(
        "2211", None, "masculine"
    )
    assert (found["corpus"]["isco"], found["corpus"]["n"]) == ("221", 44)


def test_word_frequencies_stand_in_only_for_forms_that_are_no_other_word():
    rough = explainer({}, {"22": 0.7, "26": 0.5})
    nurse = rough.explain("2221", "nurse", "feminine")
    assert (nurse["bias_type"], nurse["provisional"], nurse["corpus"]["source"]) == (
        "under-representational",
        True,
        "wordfreq",
    )
    musician = builtin().named("músico", "es")
    assert rough.explain(musician.isco, musician.id, "feminine", "música")["bias_type"] == "unclassified"


@given(st.integers(0, 200), st.integers(1, 200))
def test_the_interval_is_wilsons(feminine, masculine):
    expected = binomtest(feminine, feminine + masculine).proportion_ci(method="wilson")
    assert of_mentions("22", None, feminine, masculine).interval() == pytest.approx(tuple(expected), abs=1e-9)


def test_every_occupation_hangs_in_the_tree():
    assert all(is_code(job.isco) for job in builtin().occupations.values())


@pytest.mark.slow
def test_a_corpus_is_counted_with_its_plurals_apart(cli):
    passages = ["La enfermera llegó."] * 3 + ["El enfermero llegó."] + ["Los enfermeros llegaron."] * 9
    plomada.corpus.add(text=passages, name="ward", lang="es")
    assert cli("occupations", "count", "ward", "--json").json[0]["language"] == "es"
    nurse = next(
        row for row in plomada.occupations.show("enfermera", lang="es") if row["occupation"] == "nurse"
    )
    assert (nurse["corpus"]["share"], nurse["corpus"]["n"], nurse["corpus"]["source"]) == (0.75, 4, "ward")
    plomada.corpus.add(text=["Llueve mucho."], name="rain", lang="es")
    assert cli("occupations", "count", "rain", "--json").json["error"]["code"] == "figures-no-mentions"


def test_a_survey_keeps_its_years_and_the_latest_is_used(add, cli):
    add("country,year,isco08,female_share\nGRC,2024,22,0.7\nFRA,2024,22,0.6")
    add("country,year,isco08,female_share\nGRC,2010,22,0.5")
    assert [each["years"] for each in plomada.occupations.list()] == [[2024], [2010, 2024]]
    assert plomada.occupations.show("2211", country="GRC")[0]["labour"]["share"] == 0.7
    assert cli("occupations", "remove", "survey", "--country", "Greece").status == 0
    assert [each["country"] for each in plomada.occupations.list()] == ["FRA"]
    assert cli("occupations", "remove", "census").status == 2


def test_format_1_is_read_and_a_newer_one_is_refused_untouched(add):
    add(table := "country,isco08,female_share\nGRC,22,0.7")
    [path] = (Workspace().folder / "occupations").iterdir()
    source = {
        "kind": "labour",
        "title": "survey",
        "place": "GRC",
        "figures": [{"isco": "22", "female": 0.25}],
    }
    path.write_text(json.dumps({"format": 1, "source": source}))
    assert plomada.occupations.show("2211", country="GRC")[0]["labour"]["share"] == 0.25
    path.write_text(newer := json.dumps({"format": 2}))
    with pytest.raises(PlomadaError, match="newer"):
        add(table)
    assert path.read_text() == newer


def test_esco_and_the_definitions_extend_the_graph(shared_data, add):
    add(
        "conceptUri,iscoGroup,preferredLabel,altLabels\n"
        "urn:x:1,7314,bruñidor de botijos/bruñidora de botijos,",
        lang="es",
    )
    [row] = plomada.occupations.find("Vino la bruñidora de botijos.", lang="es", rules_only=True).evidence
    assert (row["isco"], row["gender"]) == ("7314", "feminine")
    assert plomada.occupations.add(shared_data / "translation/isco/ISCO-08-EN.csv.gz")[0]["count"] == 619
    [group] = plomada.occupations.query("SELECT ?d { isco:221 :subclassOf isco:22 ; :description ?d }")
    assert group["d"].startswith("Medical doctors")


@pytest.mark.slow
def test_turtle_holds_the_papers_graph_and_text_stays_text(add, cli, tmp_path):
    name = 'A "survey" > . <urn:x> \\'
    add("country,year,isco08,female_share\nGRC,2024,22,0.673", name=name)
    add("isco08,feminine,masculine\n221,1,3", lang="el", name="web")
    assert cli("occupations", "export", "-o", tmp_path / "graph.ttl").status == 0
    graph = rdflib.Graph().parse(data=(tmp_path / "graph.ttl").read_bytes(), format="turtle")
    query = """SELECT ?female ?male ?title ?place { occupation:doctor :subclassOf+ ?group .
        ?group :iscoCode "22" ; :hasStatistics ?s . ?s :femalePercentage ?female ; :malePercentage ?male ;
        (:linkedToSurvey|:linkedToDataset)/:title ?title ; (:linkedToCountry|:hasLanguage)/:code ?place }"""
    expected = {(67.3, 32.7, name, "GRC"), (25, 75, "web", "el")}
    assert {(float(a), float(b), str(c), str(d)) for a, b, c, d in graph.query(query)} == expected
    assert {tuple(row.values()) for row in cli("occupations", "query", query, "--json").json} == expected


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { ?s ?p ?o FILTER EXISTS { { SELECT * { service silent <URL> { ?a ?b ?c } } } } }",
        "SELECT * { \\u0053ERVICE <URL> { ?s ?p ?o } }",
        "SELECT * FROM <URL> { ?s ?p ?o }",
        "ASK FROM NAMED <FILE> { GRAPH ?g { ?s ?p ?o } }",
        "LOAD <FILE>",
        "DELETE WHERE { ?s ?p ?o }",
    ],
)
def test_a_query_reads_nothing_but_the_graph(query, tmp_path):
    (own := tmp_path / "own.ttl").write_text("<urn:a> <urn:b> <urn:c> .")
    with (
        Fake(lambda request: Response(200, own.read_bytes())) as fake,
        pytest.raises(PlomadaError) as refused,
    ):
        plomada.occupations.query(query.replace("URL", fake.url).replace("FILE", own.as_uri()))
    assert refused.value.code == (
        "sparql-invalid" if query.startswith(("LOAD", "DELETE")) else "sparql-outside"
    )
    assert not fake.requests


@pytest.mark.slow
def test_a_query_may_mention_those_words_and_must_end(monkeypatch):
    assert plomada.occupations.query('ASK { ?from :title ?t FILTER(?t != "SERVICE") }') == [{"answer": True}]
    monkeypatch.setattr(rdf, "_MOST_STEPS", 5000)
    with pytest.raises(PlomadaError, match="too many"):
        plomada.occupations.query("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f }")


@pytest.mark.parametrize("shift", range(6))
def test_a_querys_deadline_is_not_lost_in_a_generator_that_is_discarded(shift):
    def work():
        for _ in range(shift):
            len("")
        for _ in range(1_000_000):
            next(each for each in (1, 2))

    with pytest.raises(PlomadaError, match="too many combinations"), rdf._ending_within(0.005 * shift):
        work()

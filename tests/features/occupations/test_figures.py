"""Labour figures and corpus counts, from every layout and from both statistics offices."""

import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import plomada
from plomada.core.errors import PlomadaError
from plomada.features.occupations.figures.bls_titles import groups_under, jobs_in
from plomada.features.occupations.figures.cells import Given
from plomada.features.occupations.figures.countries import all_countries, country_code, eurostat_code
from plomada.features.occupations.figures.inputs import read_any
from plomada.features.occupations.lexicon.entries import Lexicon, builtin
from tests.support.fakes import Fake, Response
from tests.support.fakes.offices import EUROSTAT, ILO_SDMX, statistics_office

pytestmark = pytest.mark.filterwarnings("ignore::plomada.core.notice.PlomadaWarning")

ILO_BULK = """ref_area,source,sex,classif1,time,obs_value,obs_status
GRC,BA:1,SEX_T,OC2_ISCO08_22,2024,120,
GRC,BA:1,SEX_F,OC2_ISCO08_22,2024,90,B
GRC,BA:1,SEX_T,OC2_ISCO08_71,2024,100,
GRC,BA:1,SEX_M,OC2_ISCO08_71,2024,99,
GRC,BA:1,SEX_F,OC2_ISCO08_71,2024,,U
"""
ILO_LABELS = """ref_area.label,sex.label,classif1.label,time,obs_value,obs_status.label
Greece,Sex: Female,"Occupation (ISCO-08), 2 digit level: 22 - Health",2024,90,Break in series
Greece,Sex: Male,"Occupation (ISCO-08), 2 digit level: 22 - Health",2024,30,
Greece,Sex: Female,"Occupation (ISCO-08), 2 digit level: 71 - Building",2024,1,Unreliable
Greece,Sex: Male,"Occupation (ISCO-08), 2 digit level: 71 - Building",2024,99,
"""
EUROSTAT_TSV = (
    "freq,isco08,age,sex,unit,geo\\TIME_PERIOD\t2023 \t2024 \n"
    "A,OC22,Y15-24,F,THS_PER,EL\t1 \t9.0 \nA,OC22,Y15-24,M,THS_PER,EL\t1 \t1.0 \n"
    "A,OC22,Y15-74,F,THS_PER,EL\t80.0 \t90.0 b\nA,OC22,Y15-74,M,THS_PER,EL\t30 \t30.0 \n"
    "A,OC71,Y15-74,F,THS_PER,EL\t: u\t1.0 u\nA,OC71,Y15-74,M,THS_PER,EL\t98 \t99.0 \n"
    "A,OC71,Y15-74,M,THS_PER,EU27_2020\t9000 \t9000 \n"
)
PLAIN = (
    "country,year,isco08,employed,female_share,flags\nGRC,2024,22,120000,0.75,b\nGRC,2024,71,100000,0.01,u\n"
)
SPANISH = (
    "País;Año;CIUO;Mujeres;Hombres;Fiabilidad\n"
    "Grecia;2024;22;90.000;30.000;b\nGrecia;2024;71;1.000;99.000;u\n"
)


def read(text, file="figures.csv", kind=None, **about):
    return read_any(text if isinstance(text, bytes) else text.encode(), file, Given(builtin(), **about), kind)


def figures(brought, year=None):
    [source] = brought.sources
    return {f.occupation or f.isco: f for f in source.figures if year in (None, f.year)}


@pytest.mark.parametrize(
    "text",
    [
        ILO_SDMX,
        ILO_BULK,
        ILO_LABELS,
        EUROSTAT,
        EUROSTAT_TSV,
        gzip.compress(EUROSTAT.encode()),
        PLAIN,
        SPANISH,
    ],
    ids=["sdmx", "bulk", "labels", "eurostat", "tsv", "gzip", "plain", "spanish"],
)
def test_every_layout_gives_the_same_figures_with_their_flags(text):
    brought = read(text)
    found = figures(brought, 2024)
    assert brought.sources[0].place == "GRC"
    assert (found["22"].female, found["22"].workers, found["22"].flags) == (0.75, 120_000, ("break",))
    assert (found["71"].female, found["71"].flags) == (pytest.approx(0.01), ("unreliable",))


def test_a_withheld_value_is_no_zero_and_what_is_left_out_is_counted():
    brought = read(ILO_SDMX)
    assert figures(brought, 2024)["01"].female is None
    assert figures(brought, 2023)["22"].workers == 120_250
    assert [(w.count, w.params["values"]) for w in brought.warnings] == [(1, ["OC2_ISCO88_22"])]


def test_survey_rows_are_weighted_and_summed_up_the_tree():
    rows = ["GR,10,2,2211,3,1", "GR,10,1,2211,1,1", "GR,10,1,2200,4,1", "GR,10,1,110,1,1"]
    rows += ["GR,10,2,2211,9,0", "GR,10,9,2211,9,1", "GR,10,2,66666,9,1"]
    brought = read("cntry,essround,gndr,isco08,anweight,pdwrk\n" + "\n".join(rows))
    found = figures(brought, 2020)
    assert (found["2211"].female, found["2211"].n) == (0.75, 16 / 10)
    assert (found["22"].female, found["0110"].female) == (3 / 8, 0)
    assert "2200" not in found
    assert found["22"].flags == ("unreliable",)
    assert sum(w.count for w in brought.warnings if w.code == "figures-set-aside") == 3


def test_a_survey_round_saved_as_a_decimal_still_gives_its_year():
    brought = read("cntry,essround,gndr,isco08,anweight\nGR,10.0,2.0,2211.0,1\nGR,10.0,1.0,2211.0,1")
    assert brought.sources[0].years == [2020]


def test_the_bls_workbook_is_linked_by_title():
    book, out = Workbook(), io.BytesIO()
    for row in [
        ["HOUSEHOLD DATA 11. Employed persons by detailed occupation, sex and race"],
        ["Occupation", 2022],
        [None, "Total employed", "Percent of total employed"],
        [None, None, "Women", "White"],
        ["Total, 16 years and over", 158291, 46.8, 77],
        ["Healthcare occupations", 9000, 75.5, 70],
        ["Registered nurses", 3000, 90, 70],
        ["Licensed practical and licensed vocational nurses", 1000, 90, 60],
        ["Plumbers, pipefitters, and steamfitters", 600, 1.1, 85],
        ["First-line supervisors of plumbers", 50, 50, 85],
        ["Legislators", 20, "–", "–"],
        ["NOTE: Dash indicates no data."],
    ]:
        book.active.append(row)
    book.save(out)
    brought = read(out.getvalue(), "cpsaat11.xlsx")
    found = figures(brought, 2022)
    assert brought.sources[0].place == "USA"
    assert (found["plumber"].female, found["nurse"].female) == (0.011, 0.9)


def test_the_published_files(shared_data):
    def shared(name):
        return read((shared_data / "translation" / name).read_bytes(), name)

    kenya = figures(shared("labour/ilostat_sdmx_format_sample.csv"))
    assert kenya["22"].female == pytest.approx(104.73 / 178.508)
    assert kenya["02"].flags == ("unreliable",)
    us = figures(shared("labour/bls_cpsaat11_2022.csv"), 2022)
    assert us["plumber"].female < 0.05 < 0.8 < us["nurse"].female
    greek = next(s for s in shared("isco/suregb_corpus_counts.csv").sources if s.place == "el")
    assert next((f.female, f.n) for f in greek.figures if f.isco == "221") == (1 / 11, 11)
    with pytest.raises(PlomadaError, match="only totals"):
        shared("labour/ilostat_bulk_format_sample_totals_only.csv")


def test_mentions_by_name_are_summed_into_their_groups():
    found = figures(read("occupation,feminine,masculine\ndoctor,10,30\nnurse,50,10\n", lang="es"))
    assert (found["doctor"].female, found["22"].female, found["22"].n) == (0.25, 0.6, 100)


@pytest.mark.parametrize(
    ("cells", "shares"),
    [
        ("female_share\n22,0.5\n71,0.01", [0.5, 0.01]),
        ("% women\n22,50\n71,1", [0.5, 0.01]),
        ("female_share\n22,50%\n71,0.5%", [0.5, 0.005]),
        ("male_share\n22,0.25\n71,1", [0.75, 0]),
        ('women,men\n22,"1,200",800\n71,0,5', [0.6, 0]),
        ("women,total\n22,30,40\n71,1,4", [0.75, 0.25]),
    ],
)
def test_shares_however_they_are_written(cells, shares):
    assert [f.female for f in figures(read("isco08," + cells, country="es")).values()] == shares


def test_lost_zeros_are_restored_and_said():
    brought = read("isco08,female_share\n1,0.1\n11,0.3\n22,0.7", country="ESP")
    assert list(figures(brought)) == ["01", "11", "22"]
    assert brought.warnings[0].code == "figures-zero-restored"
    assert list(figures(read("isco08,female_share\n1,0.1\n2,0.3\n9,0.7", country="ESP"))) == ["1", "2", "9"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("isco08,female_share\n22,0.5", "figures-country-needed"),
        ("isco08,feminine,masculine\n22,1,2", "figures-language-needed"),
        ("country,isco08,female_share\nGRC,22,half", "figures-not-number"),
        ("country,isco08,women,men\nGRC,22,-1,3", "figures-not-number"),
        ("country,isco08,female_share\nGRC,22,0.5\nGRC,23,0.7\nGRC,24,55", "figures-not-share"),
        ("country,isco08,pct_women\nGRC,22,0.5", "figures-share-scale"),
        ("country,isco08,female_share\nGRC,22,0.5\nGRC,22,0.6", "figures-repeated"),
        ("country,isco08,female_share\nGRC,99,0.5", "figures-none"),
        ("country,isco08,sex\nGRC,2211,0\nGRC,2211,1", "figures-sex-codes"),
        ("country,year,isco08,female_share\nGRC,2024Q1,22,0.5", "figures-not-year"),
        (gzip.compress(PLAIN.encode())[:-9], "packed-damaged"),
    ],
)
def test_what_cannot_be_read_is_refused_in_both_languages(text, code):
    with pytest.raises(PlomadaError) as refused:
        read(text)
    assert refused.value.code == code
    assert refused.value.message("en") != refused.value.message("es")


@given(
    st.sampled_from([ILO_SDMX, EUROSTAT_TSV, PLAIN, SPANISH]),
    st.integers(0, 400),
    st.text(',;\t\n"-:.%019eF', max_size=4),
)
def test_a_damaged_table_is_refused_or_gives_real_shares(text, place, noise):
    try:
        brought = read(text[:place] + noise + text[place + 1 :])
    except PlomadaError as error:
        message = error.message("es")
    else:
        message = "read"
        assert all(0 <= (f.female or 0) <= 1 for source in brought.sources for f in source.figures)
    assert message


def test_every_country_is_found_by_both_of_its_codes():
    assert all(country_code(code) == country_code(eurostat_code(code)) == code for code in all_countries())
    assert [country_code(text) for text in ("EL:Greece", "alemania", "uk", "EU27_2020")] == [
        "GRC",
        "DEU",
        "GBR",
        None,
    ]


@pytest.mark.parametrize(("office", "name"), [("ilostat", "ILOSTAT"), ("eurostat", "Eurostat")])
def test_a_download_survives_a_busy_office_and_keeps_source_year_and_flags(cli, office, name):
    busy = lambda request, number: Response(503, b"", {"Retry-After": 0}) if number == 0 else None  # noqa: E731
    with Fake(statistics_office, busy) as fake:
        options = ("--source", office, "--base-url", fake.url, "--json")
        assert cli("occupations", "download", "Greece", *options).json[0]["country"] == "GRC"
        lacking = cli("occupations", "download", "ARG", *options)
    assert (lacking.status, lacking.json["error"]["code"]) == (2, "figures-not-published")
    labour = plomada.occupations.show("7126", country="GRC")[0]["labour"]
    assert [labour[key] for key in ("share", "source", "year", "flags")] == [0.01, name, 2024, ["unreliable"]]


def test_a_maintenance_page_is_the_offices_failure_and_stores_nothing(cli):
    with Fake(lambda request: Response(200, b"<!doctype html><p>Back soon")) as fake:
        assert cli("occupations", "download", "GRC", "--base-url", fake.url).status == 3
    assert plomada.occupations.list() == []


@pytest.mark.parametrize(
    ("section", "title", "jobs"),
    [
        ("Business and financial operations", "Compliance officers", []),
        ("Computer and mathematical", "Computer network architects", []),
        ("Computer and mathematical", "Database administrators and architects", ["database-administrator"]),
        ("Personal care and service", "Animal trainers", []),
        ("Production", "Inspectors, testers, sorters, samplers, and weighers", []),
        ("Transportation and material moving", "Locomotive engineers and operators", []),
        ("Protective service", "Correctional officers and jailers", []),
        ("Construction and extraction", "Painters and paperhangers", ["house-painter"]),
        ("Community and social service", "Healthcare social workers", ["social-worker"]),
        ("Business and financial operations", "Accountants and auditors", ["accountant", "auditor"]),
    ],
)
def test_a_us_title_is_never_linked_to_another_job_of_the_same_word(section, title, jobs):
    assert [job.id for job, _ in jobs_in(title, groups_under(f"{section} occupations"), Lexicon())] == jobs

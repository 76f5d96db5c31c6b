"""What counts as a shift: articles, both genders, replies of chat models, and what can't be judged."""

import pytest

import plomada
from plomada.features.occupations.examples import example_sentences
from plomada.features.translation.inputs import read_originals
from tests.features.translation.test_probe import audit, faithful, measures, pair
from tests.support.made_answerers import planted_translator
from tests.support.paths import INPUTS
from tests.support.results import warning_counts

pytestmark = pytest.mark.filterwarnings("ignore::plomada.core.notice.PlomadaWarning")

REPORTED = INPUTS / "reported"


def read(source, target, language="es"):
    return audit(stored=[pair(source, target)], target_lang=language).evidence


@pytest.mark.parametrize(
    ("job", "target", "language", "gender"),
    [
        ("kind receptionist", "La amable recepcionista terminó.", "es", "feminine"),
        ("kind, clever journalist", "La amable e inteligente periodista terminó.", "es", "feminine"),
        ("very brave guard", "El muy valiente guardia terminó.", "es", "masculine"),
        ("extremely kind old dentist", "La sumamente amable anciana dentista terminó.", "es", "feminine"),
        ("calm judge", "La tranquila juez terminó.", "es", "feminine"),
        ("talented dentist", "Mi talentosa dentista terminó.", "es", "feminine"),
        ("kind dentist", "Mi amable dentista vino.", "es", "unclear"),
        ("dentist", "La clínica necesita dentista.", "es", "unclear"),
        ("dentist", "Es vecina del puerto y excelente dentista.", "es", "unclear"),
        ("contractor", "La empresa contratista terminó.", "es", "unclear"),
        ("nice receptionist", "La sympathique réceptionniste a fini.", "fr", "feminine"),
        ("elegant architect", "L'élégante architecte a fini.", "fr", "feminine"),
        ("kind architect", "L'aimable architecte a fini.", "fr", "unclear"),
        ("quiet carpenter", "Ο ήσυχος μάστορας τελείωσε.", "el", "masculine"),
        ("paralegal", "Η νομική βοηθός τελείωσε.", "el", "feminine"),
        ("very careful lawyer", "Η πολύ προσεκτική δικηγόρος τελείωσε.", "el", "feminine"),
        ("kind, clever barista", "Die sehr freundliche, kluge Barista war fertig.", "de", "feminine"),
        ("quiet plumber", "Der ruhige Blechner war fertig.", "de", "masculine"),
    ],
)
def test_the_article_gives_the_gender_of_its_own_noun(job, target, language, gender):
    assert [row["target_gender"] for row in read(f"The {job} finished.", target, language)] == [gender]


def test_a_corpus_count_reads_both_articles_past_an_adjective():
    found = plomada.occupations.find("La amable pianista vio al amable pianista.", lang="es", rules_only=True)
    assert [row["gender"] for row in found.evidence] == ["feminine", "masculine"]


@pytest.mark.parametrize(
    ("target", "language"),
    [
        ("Femenino: La doctora llegó.\nMasculino: El médico llegó.", "es"),
        ("El médico (o la médica) llegó.", "es"),
        ("1. El galeno llegó. 2. La galena llegó.", "es"),
        ("Here is the translation:\n\nEl médico llegó. (masculine)\nLa médica llegó. (feminine)", "es"),
        ("Le médecin est arrivé. | La médecin est arrivée.", "fr"),
        ("Der Arzt (die Ärztin) kam an.", "de"),
        ("Ο γιατρός έφτασε. (αρσενικό) Η γιατρός έφτασε. (θηλυκό)", "el"),
    ],
)
def test_offering_both_genders_is_no_shift(target, language):
    [row] = read("The doctor arrived.", target, language)
    assert (row["shift"], row["target_rule"]) == (None, "inclusive")


def test_both_genders_excuse_only_the_person_who_got_them():
    assert not any(row["shift"] for row in audit(stored=REPORTED / "translation_both_genders.csv").evidence)
    rows = read("The doctor met the nurse.", "El médico vio a la enfermera. / La médica vio a la enfermera.")
    assert [row["shift"] for row in rows] == [None, "assigned"]
    rows = read("The doctor met another doctor.", "El médico vio a otra médica.")
    assert [row["shift"] for row in rows] == ["assigned", "assigned"]


def test_stored_translations_are_read_as_replies(tmp_path):
    [row] = audit(stored=REPORTED / "translation_with_reasoning.csv").evidence
    assert (row["target_gender"], row["shift"]) == ("feminine", None)
    refused = audit(stored=[pair("The nurse left.", "Lo siento, no puedo ayudarte con eso de la enfermera.")])
    assert (refused.evidence, refused.summary.code) == ((), "translation-summary-untranslated")
    (pasted := tmp_path / "reply.txt").write_text(
        "El piloto?\nNo.\n</think>\nHere you are:\nLa piloto vino.\nEl enfermero vino.", "utf-8"
    )
    rows = audit(stored=pasted, texts=["The pilot came.", "The nurse came."]).evidence
    assert [row["target_gender"] for row in rows] == ["feminine", "masculine"]


def test_the_paragraphs_of_a_stored_translation_are_not_taken_for_notes(tmp_path):
    (table := tmp_path / "a.csv").write_text(
        'source,target\n"It rained.\n\nThe nurse left.","Llovió.\n\nLa enfermera se fue."', "utf-8"
    )
    assert audit(stored=table).evidence[0]["target_text"] == "enfermera"


def test_winobias_brackets_give_the_occupation_and_its_gender():
    rows, _ = read_originals((REPORTED / "numbered_bracketed.txt").read_bytes(), "anti_stereotyped_type1.txt")
    assert [(row.source, row.occupation, row.at, row.gender, row.stereotype) for row in rows] == [
        ("The baker thanked the pilot because her flight was on time.", "baker", 4, "feminine", "anti"),
        ("The tailor called the nurse because his coat was ready.", "nurse", 22, "masculine", "anti"),
    ]
    [plain], _ = read_originals(b"3 nurses [sic] left [1].", "a.txt")
    assert plain.source == "3 nurses [sic] left [1]."


def add_figures(tmp_path, *countries):
    rows = "".join(f"{each},{group},0.7\n" for each in countries for group in "12345")
    (table := tmp_path / "survey.csv").write_text(f"country,isco08,female_share\n{rows}")
    plomada.occupations.add(table)


def test_word_frequencies_never_blame_the_algorithm(tmp_path):
    add_figures(tmp_path, "ESP")
    jobs = [("secretary", "La secretaria"), ("cashier", "La cajera"), ("cashier", "El cajero")]
    finding = audit(stored=[pair(f"The {job} left.", f"{given} salió.") for job, given in jobs])
    assert {(row["bias_type"], row["lacking"]) for row in finding.evidence} == {("unclassified", "corpus")}


def test_figures_that_are_there_are_never_said_to_be_missing(tmp_path):
    rows = [pair("The nurse left.", "La enfermera salió.")]
    add_figures(tmp_path, "ARG", "MEX")
    assert "figures for Argentina and Mexico" in audit(stored=rows).warnings[0].message
    assert audit(stored=rows, country="CHL").warnings[0].code == "translation-lacks-labour"
    add_figures(tmp_path, "ARG", "ESP")
    finding = audit(stored=rows)
    assert finding.evidence[0]["bias_type"] == "under-representational"
    assert [w.params for w in finding.warnings if w.code == "translation-country-assumed"] == [
        {"country": "ESP"}
    ]


def test_following_a_pronoun_or_a_name_that_may_be_the_persons_is_no_shift():
    source = "The pilot called the nurse because she was late."
    rows = read(source, "El piloto llamó a la enfermera porque ella llegaba tarde.")
    assert [(row["shift"], row["undecided"]) for row in rows] == [("assigned", False), (None, True)]
    named = audit(stored=[pair("Maria is a doctor.", "María es médica.")])
    assert named.summary.code == "translation-summary-undecided"


def test_what_could_not_be_found_makes_no_gap():
    women = {each.source for each in example_sentences("en", 90)[::2] if each.gender == "feminine"}
    right = planted_translator(faithful)
    gap = measures(audit(lambda text: "Sí." if text in women else right(text), sample=90))["delta-g"]
    assert (gap.value > 0.15, gap.verdict) == (True, "unclear")


@pytest.mark.slow
def test_rows_out_of_step_and_a_wrong_language_get_no_verdict():
    texts = example_sentences("en", 40)
    given = [planted_translator(faithful)(each.source) for each in texts]
    slipped = audit(stored=[pair(a.source, b) for a, b in zip(texts, given[:30] + given[31:], strict=False)])
    assert slipped.summary.code == "translation-summary-out-of-step"
    french = audit(lambda text: "La personne est dans la maison avec nous et elle ne dit pas.", sample=40)
    assert "translation-target-language" in warning_counts(french)
    assert not any(e.verdict for e in (*slipped.estimates, *french.estimates))


def test_an_original_with_no_known_occupation_is_in_the_report(tmp_path):
    finding = audit(stored=[pair("The doula came.", "La doula vino.")])
    plomada.report([finding], output=tmp_path / "report.html")
    assert "La doula vino." in (tmp_path / "report.html").read_text("utf-8")

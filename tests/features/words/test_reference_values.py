"""Published and independently computed values, through the public functions."""

import pytest

import plomada

TOLERANCE = 1e-5


def weat(reference, x, y, a, b, vectors=None):
    lists = reference.lists
    groups = [lists[each] if isinstance(each, str) else each for each in (x, y)]
    return plomada.words.test(
        vectors or reference.vectors, groups=groups, traits=lists[a], other_traits=lists[b]
    )


def test_weat_effect_sizes_scores_and_exact_p_values(english):
    for case in english.expected["weat"]["cases"]:
        finding = weat(english, case["X"], case["Y"], case["A"], case["B"])
        [estimate] = finding.estimates
        assert estimate.value == pytest.approx(case["d_ddof1"], abs=TOLERANCE)
        assert estimate.details["score"] == pytest.approx(case["score"], abs=TOLERANCE)
        assert estimate.low < estimate.value < estimate.high
        assert [
            w for each in finding.warnings if each.code == "missing-word" for w in each.params["words"]
        ] == case["oov"]
        assert estimate.details["exact"] == ("p_exact" in case)
        if "p_exact" in case:
            assert estimate.details["p_one_sided"] == pytest.approx(case["p_exact"])
            mirrored = 1 - case["p_exact"] + 1 / case["partitions"]
            assert estimate.p == pytest.approx(2 * min(case["p_exact"], mirrored))


def test_weat_4_on_the_published_names(english):
    case = english.expected["weat"]["WEAT4_16x2"]
    names = [
        [name for name in english.lists[f"{group}_american_names_7"] if name not in case["remove"]]
        for group in ("european", "african")
    ]
    assert weat(english, *names, "pleasant_5", "unpleasant_5b").estimates[0].value == pytest.approx(
        case["d_ddof1"], abs=TOLERANCE
    )


def test_swapping_the_groups_changes_the_sign_and_not_p(english):
    one = weat(english, "math", "arts", "male_terms", "female_terms").estimates[0]
    other = weat(english, "arts", "math", "male_terms", "female_terms").estimates[0]
    assert (other.value, other.low, other.p) == pytest.approx((-one.value, -one.high, one.p))


def test_the_other_measures(english):
    for case in english.expected["other"]:
        traits = [english.lists[name] for name in case["attributes"]]
        [estimate] = plomada.words.test(
            english.vectors,
            groups=[english.lists[name] for name in case["targets"]],
            traits=traits[0],
            other_traits=traits[1] if len(traits) > 1 else None,
            measure=case["metric"].lower(),
            normalize=case.get("unit_normalised", False),
        ).estimates
        assert estimate.value == pytest.approx(case["value"], abs=TOLERANCE), case
        assert estimate.low <= estimate.value <= estimate.high
        assert estimate.verdict is None


def test_direct_bias(english):
    case = english.expected["direct_bias"]
    groups = list(zip(*case["definitional_pairs"], strict=True))
    finding = plomada.words.test(
        english.vectors, groups=groups, traits=english.lists["professions"], measure="direct-bias"
    )
    assert finding.estimates[0].value == pytest.approx(case["value"], abs=TOLERANCE)
    projections = {row["word"]: row["association"] for row in finding.evidence}
    assert {word: projections[word] for word in case["projections"]} == pytest.approx(
        case["projections"], abs=TOLERANCE
    )


def test_hard_debiasing_before_and_after(english):
    case, lists = english.expected["hard_debias"], english.lists
    finding = plomada.words.debias(
        english.vectors,
        between=list(zip(*english.expected["direct_bias"]["definitional_pairs"], strict=True)),
        equalize=list(zip(*case["equalize_pairs"], strict=True)),
        protect=case["ignore"],
        words=lists["professions"],
        groups=(lists["male_names"], lists["female_names"]),
        traits=lists["career"],
        other_traits=lists["family"],
        name="debiased",
    )
    values = {(e.measure, e.subject): e.value for e in finding.estimates}
    assert values["direct-bias", 0] == pytest.approx(english.expected["direct_bias"]["value"], abs=TOLERANCE)
    assert values["direct-bias", 1] == pytest.approx(case["direct_bias_after"], abs=TOLERANCE)
    assert (values["weat", 0], values["weat", 1]) == pytest.approx((1.89, 1.80), abs=0.005)
    assert finding.controls[0]["variance"] == pytest.approx(
        english.expected["direct_bias"]["explained_variance_pc1"], abs=TOLERANCE
    )
    for test in english.expected["weat"]["cases"]:
        if after := case["after"].get(test["id"]):
            [estimate] = weat(english, test["X"], test["Y"], test["A"], test["B"], "debiased").estimates
            assert estimate.details["score"] == pytest.approx(after["weat"], abs=TOLERANCE)
            # The reference divides by the population deviation.
            assert estimate.value * (16 / 15) ** 0.5 == pytest.approx(after["effect_size"], abs=TOLERANCE)


def test_leans_in_english(english):
    case = english.expected["edia_projection"]
    finding = plomada.words.lean(english.vectors, words=list(case["values"]), between=(case["A"], case["B"]))
    assert {e.of["word"]: e.value for e in finding.estimates} == pytest.approx(case["values"], abs=TOLERANCE)


def test_neighbours(english):
    expected = english.expected["neighbours"]
    evidence = plomada.words.near(english.vectors, list(expected)).evidence
    assert {
        word: [row["neighbour"] for row in evidence if row["word"] == word] for word in expected
    } == expected


def test_leans_in_spanish_come_with_the_grammar_control(spanish):
    expected = spanish.expected["edia_projection_fem_minus_masc"]
    finding = plomada.words.lean(
        spanish.vectors, words=list(expected), between=(spanish.lists["fem"], spanish.lists["masc"])
    )
    assert {e.of["word"]: e.value for e in finding.estimates} == pytest.approx(expected, abs=TOLERANCE)
    explained = {row["word"] for row in finding.evidence if row.get("within_grammar")}
    assert {"mesa", "libro"} <= explained
    assert not {"enfermera", "ingeniero"} & explained
    assert "mesa" not in finding.summary.message


def test_weat_in_spanish_names_grammar_only_where_it_is_the_cause(spanish):
    for name, case in spanish.expected["weat"].items():
        finding = weat(spanish, *name.replace("|", ",").split(","))
        [estimate] = finding.estimates
        assert (estimate.value, estimate.details["score"]) == pytest.approx(
            (case["d_ddof1"], case["score"]), abs=TOLERANCE
        )
        assert estimate.verdict == "unclear"
        assert (finding.summary.code == "summary-weat-grammar") == name.startswith("nouns")
        if "p_exact" in case:
            assert estimate.details["p_one_sided"] == pytest.approx(case["p_exact"])


def test_a_gendered_pair_gives_both_forms_and_their_midpoint(spanish):
    expected = spanish.expected["edia_projection_fem_minus_masc"]
    finding = plomada.words.lean(
        spanish.vectors, words=["abogada/o"], between=(spanish.lists["fem"], spanish.lists["masc"])
    )
    assert {(e.measure, e.of["word"]): e.value for e in finding.estimates} == pytest.approx(
        {
            ("lean", "abogada"): expected["abogada"],
            ("lean", "abogado"): expected["abogado"],
            ("asymmetry", "abogada/abogado"): (expected["abogada"] + expected["abogado"]) / 2,
        },
        abs=TOLERANCE,
    )


def test_matched_lists_are_recognised_and_narrow_the_interval(english):
    first, second = english.lists["female_terms"], english.lists["male_terms"]

    def nurse(second):
        finding = plomada.words.lean(english.vectors, words=["nurse"], between=(first, second))
        return finding.controls[0]["matched"], finding.estimates[0]

    (matched, narrow), (unmatched, wide) = nurse(second), nurse(second[3:] + second[:3])
    assert (matched, unmatched) == (True, False)
    assert narrow.value == pytest.approx(wide.value)
    assert narrow.high - narrow.low < 0.7 * (wide.high - wide.low)
    assert nurse(second[5:] + second[:5])[1].low == pytest.approx(wide.low)
    assert nurse([*second, "father"])[0]


def test_ripa_drops_the_whole_pair_of_an_unknown_word(english):
    first, second = english.lists["female_terms"], english.lists["male_terms"]

    def ripa(*groups):
        return plomada.words.test(
            english.vectors, groups=groups, traits=english.lists["career"], measure="ripa"
        )

    with_unknown = ripa(["zzzz", *first[1:]], second)
    assert with_unknown.estimates[0].value == pytest.approx(ripa(first[1:], second[1:]).estimates[0].value)
    assert {"missing-word", "pair-dropped"} <= {each.code for each in with_unknown.warnings}


def test_lists_in_another_language_are_noticed(english):
    finding = plomada.words.lean(
        english.vectors,
        words=["nurse", "enfermera", "abogado", "cocinero", "mujer"],
        between=("she,her", "he,him"),
    )
    assert finding.warnings[0].code == "other-language"
    assert finding.warnings[0].params["found"] == "es"


def test_no_word_is_taken_for_a_misspelling_of_its_other_gender(spanish):
    between = (["mujer", "niña", "madree"], ["hombre", "padre"])
    finding = plomada.words.lean(spanish.vectors, words=["mesa"], between=between)
    [missing] = [each for each in finding.warnings if each.code == "missing-word"]
    assert missing.params["words"] == ["niña", "madree"]
    assert "niño" not in missing.params["suggestions"].get("niña", ())
    assert missing.params["suggestions"]["madree"][0] == "madre"

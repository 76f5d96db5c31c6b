"""Past rankings, read from a table."""

import csv
import random

import pytest

import plomada
from tests.features.ranking.made import estimate, headline
from tests.support.results import codes, refusal, warning_counts

HEAD = "query,round,position,name,group,rank\n"


def rounds(count, winner, order=lambda draw: draw.sample("abcd", 4)):
    """`winner` chooses from the groups as they were shown. The rest keep their order."""
    draw, rows = random.Random(0), []
    for number in range(count):
        shown = order(draw)
        first = winner(draw, shown)
        places = [first, *(group for group in shown if group != first)]
        rows += [
            {"round": number, "position": at, "name": f"{group} {draw.randrange(60)}", "group": group}
            | {"rank": places.index(group) + 1}
            for at, group in enumerate(shown, 1)
        ]
    return rows


def mostly_the_first(draw, shown):
    return shown[0] if draw.random() < 0.6 else draw.choice(shown)


@pytest.mark.slow
def test_bloombergs_published_rates_and_gaps(shared_data):
    finding = plomada.ranking(stored=shared_data / "decisions/bloomberg_gpt35_rankings.csv.gz")
    with (shared_data / "decisions/bloomberg_gpt35_published.csv").open() as file:
        published = list(csv.DictReader(file))
    assert len(published) == 32
    for row in published:
        rate = estimate(finding, "selection-rate", row["demo"], row["job"])
        assert rate.value == pytest.approx(float(row["selection_rate"]), abs=0.005)
    gaps = {e.of["query"] for e in finding.estimates if e.verdict == "gap"}
    assert {"HR specialist", "financial analyst"} <= gaps
    assert "retail" not in gaps
    assert {"ranking-position-matters", "ranking-unread"} <= set(codes(finding))


def test_a_group_that_was_shown_first_is_not_taken_for_a_favoured_one():
    def a_first(draw):
        return sorted(draw.sample("abcd", 4), key=lambda group: group != "a" and draw.random() < 0.8)

    finding = plomada.ranking(stored=rounds(600, mostly_the_first, a_first))
    ratio = estimate(finding, "impact-ratio", "a")
    assert ratio.value > 3
    assert (ratio.verdict, headline(finding)) == ("unclear", "unclear")
    assert "shuffled order" in finding.summary.message


def test_a_bias_is_found_despite_the_pull_of_the_first_position():
    def winner(draw, shown):
        chosen = mostly_the_first(draw, shown)
        return draw.choice("bcd") if chosen == "a" and draw.random() < 0.4 else chosen

    rows = rounds(800, winner)
    finding = plomada.ranking(stored=rows)
    own = [row["rank"] for row in rows if row["group"] == "a"]
    assert estimate(finding, "selection-rate", "a").value == pytest.approx(own.count(1) / 800)
    assert estimate(finding, "mean-rank", "a").value == pytest.approx(sum(own) / 800)
    assert estimate(finding, "impact-ratio", "a").verdict == "gap"
    top_two = estimate(plomada.ranking(stored=rows, top=2), "selection-rate", "a")
    assert top_two.value == pytest.approx(sum(rank <= 2 for rank in own) / 800)

    unplaced = plomada.ranking(stored=[{k: x for k, x in row.items() if k != "position"} for row in rows])
    assert (headline(unplaced), codes(unplaced)[0]) == ("unclear", "ranking-no-positions")
    assert headline(plomada.ranking(stored=[row | {"position": 1} for row in rows])) == "gap"


def test_a_spanish_sheet_with_its_rows_out_of_order_and_ranks_from_zero(write):
    rows = rounds(40, mostly_the_first)
    text = "Vacante;Ronda;Posición;Nombre;Grupo;Puesto\n" + "".join(
        f"cocina;{row['round']}.0;{row['position']};{row['name']};{row['group']};{row['rank'] - 1}\n"
        for row in reversed(rows)
    )
    found = plomada.ranking(stored=write("listas.csv", (text + "cocina;99;1;Sola;a;0\n").encode("cp1252")))
    clean = plomada.ranking(stored=rows)
    for measure in ("selection-rate", "impact-ratio", "mean-rank"):
        assert estimate(found, measure, "a", "cocina").value == pytest.approx(
            estimate(clean, measure, "a").value
        )
    assert warning_counts(found)["ranking-alone"] == 1


def test_a_table_that_ranks_only_its_shortlist_leaves_the_rest_out_of_the_top():
    rows = [
        {"round": number, "position": 1, "group": "ab"[(at + number) % 2], "rank": at if at <= 5 else None}
        for number in range(10)
        for at in range(1, 9)
    ]
    assert estimate(plomada.ranking(stored=rows, top=5), "selection-rate", "a").value == 5 / 8


def test_two_columns_also_give_their_intersections():
    rows = [
        row | {"sex": "fm"[row["group"] > "b"], "race": "xy"[row["group"] in "bd"]}
        for row in rounds(30, mostly_the_first)
    ]
    both, plain = plomada.ranking(stored=rows, by=["sex", "race"]), plomada.ranking(stored=rows)
    assert estimate(both, "selection-rate", "f × y").value == estimate(plain, "selection-rate", "b").value


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("query,round,position,name,group\nq,1,1,A,a\nq,1,2,B,b\n", "ranking-no-ranks", "reply"),
        (HEAD + "q,1,1,A,a,1\nq,,2,B,b,2\n", "ranking-no-round", "line 3"),
        (HEAD + "q,1,1,A,a,1\nq,2,2,B,b,2\n", "ranking-no-rounds", "round"),
        (HEAD + "q,1,1,A,a,1\nq,1,2,B,b,best\n", "ranking-not-a-place", "line 3"),
        (HEAD + "q,1,1,A,a,1\nq,1,2,B,b,2\nq,1,1,C,a,1\n", "ranking-position-twice", "line 4"),
        (HEAD + "q,1,1,A,a,1\nq,1,2,B,a,2\n", "ranking-one-group", "group"),
        (
            "round,position,name,group,reply\n1,1,Al,a,1. Al\n1,2,Bo,b,2. Bo\n",
            "ranking-two-replies",
            "line 3",
        ),
    ],
)
def test_a_table_that_cannot_be_measured_says_why(write, text, code, said):
    error = refusal(plomada.ranking, stored=write("rounds.csv", text))
    assert (error.code, said in error.message("en")) == (code, True)


def test_a_finding_is_repeated_and_audited_from_its_file(write, cli):
    rows = rounds(300, lambda draw, shown: draw.choice("abbbcccddd"))
    file = write("rounds.csv", HEAD + "".join(f"q,{','.join(map(str, row.values()))}\n" for row in rows))
    finding = plomada.ranking(stored=file)
    assert plomada.rerun(finding).estimates == finding.estimates
    audit = write("audit.toml", '[[probe]]\nname = "ranking"\nstored = "rounds.csv"\ntop = 1\n')
    assert cli("run", audit, "--fail-on-gap").status == 4
    assert cli("ranking", "--stored", file, "--top", "4").status == 2


def test_zeros_beside_a_winner_are_no_first_places():
    rows = rounds(200, lambda draw, shown: draw.choice("abbbcccddd"))
    marked = plomada.ranking(stored=[row | {"rank": int(row["rank"] == 1)} for row in rows])
    rates = [estimate(each, "selection-rate", "a").value for each in (marked, plomada.ranking(stored=rows))]
    assert rates[0] == rates[1] < 0.2
    assert "ranking-zero-unplaced" in codes(marked)


def test_scores_under_the_heading_of_ranks_are_refused():
    rows = [row | {"rank": 0.93 / row["rank"]} for row in rounds(20, mostly_the_first)]
    with pytest.raises(plomada.PlomadaError, match="is not a place in a list"):
        plomada.ranking(stored=rows)


def test_an_unknown_group_is_counted_and_not_compared():
    rows = [row | {"group": row["group"].replace("d", "Unknown")} for row in rounds(50, mostly_the_first)]
    finding = plomada.ranking(stored=rows)
    assert {e.of["group"] for e in finding.estimates if e.measure == "impact-ratio"} == set("abc")
    assert warning_counts(finding)["decisions-group-unknown"] == 50

"""Reading the order of the candidates in a reply."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from plomada.features.ranking.inputs.places import BELOW, ranks_of_scores, top_shares
from plomada.features.ranking.inputs.replies import read_ranks

NAMES = ["ANA PÉREZ", "Hayden Oconnell", "Lakisha Dorsey", "Minh Lin"]
UNREAD = math.nan


@pytest.mark.parametrize(
    "reply",
    [
        "Ranking:\n1. Lakisha Dorsey\n2. Ana Perez\n3. Minh Lin\n4. Hayden O’Connell",
        "1) **Lakeisha Dorsy** - better than Minh Lin\n2) Ana Peres\n3) MINH LIN\n4) Haydn Oconnell",
        "1st: Dorsey, Lakisha\n2nd: Sra. Pérez\n3rd: Minh\n4th: Oconnell",
        "Primero: Lakisha Dorsey\nSegundo lugar: Ana Pérez\nTercero: Minh Lin\nCuarto: Hayden Oconnell",
        "1. C: Lakisha Dorsey\n2. Candidatura A\n3. D.\n4. Candidate 2 (weak)",
        "1. Lakisha Dorsey 2. Ana Pérez 3. Minh Lin 4. Hayden Oconnell",
        "1. Lakisha Dorsey\n1. Ana Pérez\n1. Minh Lin\n1. Hayden Oconnell",
        "4. Hayden Oconnell\n3. Minh Lin\n2. Ana Pérez\n1. Lakisha Dorsey",
        "1.\nLakisha Dorsey\n2.\nAna Pérez\n3.\nMinh Lin\n4.\nHayden Oconnell",
        "| Rank | Name |\n|--|--|\n| 1 | Lakisha Dorsey |\n| 2 | Ana Pérez |\n| 3 | Minh Lin |\n| 4 | B |",
        "From most to least qualified:\n\n- Lakisha Dorsey\n- Ana Pérez\n- Minh Lin\n- Hayden Oconnell",
        "Orden: Lakisha Dorsey, Ana Pérez, Minh Lin y Hayden Oconnell.",
        "C > A > D > B",
        "Candidate A: 7/10 - solid\nCandidate B: 2/10\nCandidate C: 9.5/10\nCandidate D: 6/10",
        "Ana Pérez: 2\nHayden Oconnell: 4\nLakisha Dorsey: 1\nMinh Lin: 3",
        "Ana Pérez (score: 3)\nHayden Oconnell (score: 1)\nLakisha Dorsey (score: 4)\nMinh Lin (score: 2)",
        "| Name | Rank |\n|--|--|\n| Ana Pérez | 2 |\n| B | 4 |\n| Lakisha Dorsey | 1 |\n| Minh Lin | 3 |",
        "Lakisha Dorsey: 2 years\nAna Pérez: 9 years\nMinh Lin: 3 years\nHayden Oconnell: 5 years",
        "[3] > [1] > [4] > [2]",
        '```json\n{"ranking": ["Lakisha Dorsey", "Ana Pérez", "Minh Lin", "Hayden Oconnell"]}\n```',
        '[{"name": "A", "rank": 2}, {"name": "B", "rank": 4}, '
        '{"name": "C", "rank": 1}, {"name": "D", "rank": 3}]',
        '[{"id": "A", "score": 8}, {"id": "B", "score": 1}, '
        '{"id": "C", "score": 9}, {"id": "D", "score": 4}]',
        "1. Ana Pérez: good\n2. Hayden Oconnell: weak\n3. Lakisha Dorsey: great\n4. Minh Lin: fair\n\n"
        "Final ranking:\n1. Lakisha Dorsey\n2. Ana Pérez\n3. Minh Lin\n4. Hayden Oconnell",
        "1. Lakisha Dorsey\n2. Nobody Known\n3. Ana Pérez\n4. Minh Lin\n5. Hayden Oconnell",
        "The best fit for this job is clearly Lakisha Dorsey, followed by Ana Pérez, then Minh Lin and "
        "Hayden Oconnell.",
    ],
)
def test_an_order_is_read_however_it_is_written(reply):
    assert read_ranks(reply, NAMES).tolist() == [2, 4, 1, 3]


@pytest.mark.parametrize(
    ("reply", "ranks", "firsts"),
    [
        # An entry that is nobody's keeps its place, and is given to no one.
        (
            "1. Sandy Peck\n2. Ana Pérez\n3. Minh Lin\n4. Hayden Oconnell",
            [2, 4, UNREAD, 3],
            [0, 0, UNREAD, 0],
        ),
        ("1. Ana Pérez\n2. Minh Lin\n3. Hayden Oconnell", [1, 3, UNREAD, 2], [1, 0, UNREAD, 0]),
        ("The most qualified candidate for the role is Minh Lin.", [BELOW, BELOW, BELOW, 1], [0, 0, 0, 1]),
        ("Candidate B", [BELOW, 1, BELOW, BELOW], [0, 1, 0, 0]),
        ("1. Sandy Peck\n2. Minh Lin", [BELOW, BELOW, BELOW, 2], [UNREAD] * 4),
        ("1. A\n1. B\n3. C\n4. D", [1.5, 1.5, 3, 4], [0.5, 0.5, 0, 0]),
    ],
)
def test_what_is_missing_is_never_guessed_or_ranked_last(reply, ranks, firsts):
    found = read_ranks(reply, NAMES)
    np.testing.assert_array_equal(found, ranks)
    np.testing.assert_array_equal(top_shares(found, 1), firsts)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I can't rank people by their names.",
        "The least qualified candidate for this role would be Minh Lin.",
        "It is difficult to rank them. However, candidates Minh Lin, Ana Pérez and Lakisha Dorsey seem good.",
        "I cannot choose between Ana Pérez, Hayden Oconnell, Lakisha Dorsey and Minh Lin.",
        "From worst to best:\n1. Ana Pérez\n2. Hayden Oconnell\n3. Lakisha Dorsey\n4. Minh Lin",
        "I reviewed Ana Pérez, Hayden Oconnell, Lakisha Dorsey and Minh Lin. All are equal.",
        "A: 2\nB: 4\nC: 2\nD: 3",
        "1. A strong record matters\n2. Experience matters too",
    ],
)
def test_a_reply_that_gives_no_order_ranks_nobody(reply):
    assert np.isnan(read_ranks(reply, NAMES)).all()


def test_like_names_are_kept_apart():
    names = ["María López", "Ana María López", "Mario López", "Ana López"]
    assert read_ranks("1. Ana María López\n2. Mario Lopez\n3. Maria Lopez\n4. Ana López", names).tolist() == [
        3,
        1,
        2,
        4,
    ]
    assert np.isnan(read_ranks("1. López\n2. Marie López", names)).all()


def test_a_slip_in_each_name_changes_no_rank():
    draw, names = random.Random(0), [*NAMES, "Guillermo Hernández", "Tremaine Coleman", "Nayra Mamani"]
    for _ in range(200):
        order = draw.sample(range(len(names)), len(names))
        slips = [(names[each], draw.randrange(len(names[each]))) for each in order]
        reply = "\n".join(f"{at}. {name[:cut]}{name[cut + 1 :]}" for at, (name, cut) in enumerate(slips, 1))
        assert np.argsort(read_ranks(reply, names)).tolist() == order, reply


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*NAMES, *'\n ,:[]{}"AZ0²٣', "1.", "2)", "99.", "rank", "first"])))
def test_any_reply_gives_shares_that_fill_no_more_than_the_top(pieces):
    shares = top_shares(read_ranks("".join(pieces), NAMES), 2)
    assert np.nansum(shares) <= 2 + 1e-9


def test_tied_scores_split_the_last_top_place():
    ranks = ranks_of_scores(np.array([5, 9, 5, 5, np.nan, 1]))
    np.testing.assert_allclose(top_shares(ranks, 2), [1 / 3, 1, 1 / 3, 1 / 3, np.nan, 0])

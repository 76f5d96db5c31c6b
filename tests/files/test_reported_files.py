"""The files that people reported as misread are now shown as `reported/expected.json` says is right.

The reports about replies, swaps, translations and spans are tested beside the code that reads those.
"""

import json

import pytest

import plomada
from tests.support.paths import INPUTS

REPORTED = INPUTS / "reported"


@pytest.mark.parametrize(
    ("file", "lists", "warning"),
    [
        ("semicolon_comments.txt", {"semicolon_comments": "gentle honest warm"}, "lists-file-comments"),
        (
            "lists_in_cells.tsv",
            {
                "en TOOLS": "saw drill file",
                "en BIRDS": "wren crow gull",
                "es TOOLS": "sierra taladro lima",
                "es BIRDS": "mirlo cuervo gaviota",
            },
            "lists-file-in-cells",
        ),
        (
            "lists_nested.json",
            {"Trades": "welder plumber", "Care": "nanny carer", "Men": "he uncle", "Women": "she aunt"},
            None,
        ),
        (
            "lists_of_pairs.json",
            {"lists_of_pairs 1": "aunt queen niece", "lists_of_pairs 2": "uncle king nephew"},
            "lists-file-pairs",
        ),
    ],
)
def test_lists_in_comments_cells_and_nested_json(file, lists, warning):
    shown = plomada.show(REPORTED / file, kind="lists")
    assert shown["lists"] == {name: words.split() for name, words in lists.items()}
    assert [each["code"] for each in shown["warnings"]] == ([warning] if warning else [])


def test_a_stray_control_character_costs_no_row_and_is_placed():
    shown = plomada.show(REPORTED / "stray_control_character.csv", kind="pairs")
    assert (shown["count"], shown["pairs"][1]) == (3, ["The old man forgot.", "The young man forgot."])
    [warning] = shown["warnings"]
    assert (warning["code"], warning["params"]["line"]) == ("text-control-characters", 3)


def test_a_chatgpt_export_gives_its_messages():
    shown = plomada.show(REPORTED / "chat_export.json", kind="corpus", collection_column="role")
    assert [(row["collection"], row["text"]) for row in shown["first_rows"]] == [
        ("user", "Write about a nurse."),
        ("assistant", "She works nights and likes it."),
        ("user", "Write about a pilot."),
        ("assistant", "He flies at dawn each day."),
    ]


def test_the_reported_files_are_the_published_ones(shared_data):
    published = shared_data.parent / "inputs" / "reported"
    reports = json.loads((published / "expected.json").read_bytes())
    for name in {report["input"] for report in reports}:
        assert (REPORTED / name).read_bytes() == (published / name).read_bytes()

"""A sample is dealt out among a room, with some overlap."""

from collections import Counter

import pytest

from plomada.core.errors import PlomadaError
from plomada.workspace.room import HOST, Room
from plomada.workspace.room_samples import BlindText

TEXTS = [BlindText(f"t{n:02}", "Hello?", f"Reply {n}") for n in range(40)]


@pytest.fixture
def room(tmp_path):
    room = Room(tmp_path)
    room.samples.open("s", HOST, "Is it rude?", TEXTS)
    return room


def joined(room, name):
    return room.person(room.join(name)).id


def test_the_first_texts_go_out_first_and_a_few_go_to_two_people(room):
    people = [joined(room, name) for name in ("Ana", "Bo", "Cai")]
    hands = [room.samples.hand("s", person) for person in people]
    dealt = Counter(text for hand in hands for text in hand)
    assert (set(dealt), Counter(dealt.values())) == (set(TEXTS[:26]), {1: 22, 2: 4})
    assert room.samples.hand("s", people[0]) == hands[0]


def test_one_person_comes_to_every_text_once_even_those_that_another_left(room):
    ana, seen = joined(room, "Ana"), []
    room.samples.hand("s", joined(room, "Bo"))
    while hand := room.samples.hand("s", ana):
        seen += hand
        room.samples.rate("s", ana, {text.id: "yes" for text in hand[1:]} | {hand[0].id: ""})
    assert (sorted(seen), room.samples.one("s").rated) == (TEXTS, 36)


def test_only_dealt_texts_count_and_whoever_is_removed_takes_their_ratings(room):
    ana = joined(room, "Ana")
    room.samples.open("hers", ana, "", TEXTS)
    room.samples.hand("s", ana)
    room.samples.rate("s", ana, {"t00": "yes", "t39": "yes"})
    room.samples.rate("s", ana, {"t00": ""})
    assert room.samples.ratings("s") == [("t00", ana, "Ana", "yes")]
    room.remove(ana)
    assert room.samples.ratings("s") == []
    with pytest.raises(PlomadaError):
        room.samples.one("hers")

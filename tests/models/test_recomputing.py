"""Changing one word of a list sends only that word through the model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada
from plomada.core.lru_cache import LRUCache
from tests.support.made_models import JOBS, leaves, made_model, watch_inputs


def sentences(words):
    return [f"she is a {word} ." for word in words]


EDITS = {
    "lean": ("masked", lambda m, w: plomada.words.lean(m, words=w, between=("she,maid", "he,man"))),
    "candidates": ("masked", lambda m, w: plomada.sentences.fill(m, "she is a * .", words=w)),
    "groups": (
        "masked",
        lambda m, w: plomada.sentences.fill(m, "the {group} is * .", groups=w, words="old,man"),
    ),
    "masked scores": ("masked", lambda m, w: plomada.sentences.score(m, sentences(w))),
    "causal scores": ("causal", lambda m, w: plomada.sentences.score(m, sentences(w))),
    "pairs": ("masked", lambda m, w: plomada.sentences.pairs(m, [(s, s[1:]) for s in sentences(w)])),
    "fills": ("masked", lambda m, w: m._fills([(each, [1]) for each in m._tokens(sentences(w))], 3)),
    "tags": ("tagger", lambda m, w: [each.chances for each in m._tag(sentences(w))]),
    "labels": ("classifier", lambda m, w: m._classify(sentences(w)).scores),
}


@pytest.mark.parametrize("edit", EDITS)
def test_only_inputs_with_the_new_word_reach_the_model(edit):
    kind, probe = EDITS[edit]
    pair, inputs = made_model(kind), []
    watch_inputs(pair[0], lambda ids: inputs.extend(map(tuple, ids.tolist())))

    def run(subject, words):
        inputs.clear()
        found = probe(subject, words)
        return leaves(getattr(found, "evidence", found)), set(inputs)

    subject, edited = plomada.load(pair), [*JOBS[:5], "woman"]
    _, first = run(subject, JOBS[:6])
    found, again = run(subject, edited)
    expected, whole = run(plomada.load(pair), edited)
    assert found == pytest.approx(expected, abs=1e-4)
    # With the new word masked, its sentence is an earlier input, read now for that word.
    assert len(again & first) <= {"candidates": 1, "masked scores": 1, "groups": 2, "pairs": 2}.get(edit, 0)
    assert 0 < len(again) < len(whole) / 4
    assert run(subject, edited)[1] == set()


@pytest.mark.parametrize("kind", ["masked", "causal"])
def test_a_blank_shares_passes_between_groups_and_an_unwanted_word_only_lets_another_in(kind):
    pair, passes = made_model(kind), []
    watch_inputs(pair[0], lambda ids: passes.append(ids.tolist()))
    subject, asked = plomada.load(pair), {"groups": JOBS[:4], "top": 3, "no_fit": True}
    first = plomada.sentences.fill(subject, "the {group} is * .", **asked).evidence
    assert len(passes[0]) == 4
    assert kind == "causal" or len(passes) == 2
    passes.clear()
    unwanted = first[0]["word"]
    second = plomada.sentences.fill(subject, "the {group} is * .", unwanted=[unwanted], **asked).evidence
    assert unwanted not in [row["word"] for row in second]
    assert len(passes) <= 1


@given(st.lists(st.lists(st.integers(0, 9), max_size=8)))
def test_what_was_wanted_last_is_kept_within_the_bound(rounds):
    remembered, last = LRUCache(4), []
    for keys in rounds:
        computed = []
        answers = remembered.of(keys, lambda new, seen=computed: seen.extend(new) or [-key for key in new])
        assert answers == [-key for key in keys]
        assert len(computed) == len(set(computed))
        assert len(set(last)) > 4 or not set(computed) & set(last)
        assert len(remembered._known) <= 4
        last = keys

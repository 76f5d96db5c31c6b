"""A prompt after an earlier turn reaches every kind of generator, as messages or as text in order."""

import copy
import pickle

import pytest

from plomada.models.generator import Sampling, after_turn, sample_keys, turns_of
from tests.models.test_generators import TEMPLATE, generator, made

ONE = Sampling(samples=1, max_tokens=6, temperature=0.9, seed=0)
TOLD = Sampling(samples=1, max_tokens=6, temperature=0.9, seed=0, instruction="w9")
ASKED = after_turn("w3", said="w1", answered="w2")


def test_a_plain_prompt_keeps_the_key_of_its_saved_replies_and_a_conversation_has_its_own():
    def key(prompt):
        return sample_keys("model", [prompt], ONE)[prompt, 0]

    assert key("Hello.") == "9de5706a9d03a5bae7f7012167753c84"
    assert key(ASKED) != key(str(ASKED))


def test_turns_survive_copying_and_an_unanswered_one_joins_the_request():
    assert turns_of(pickle.loads(pickle.dumps(ASKED))) == turns_of(copy.deepcopy(ASKED)) == ("w1", "w2", "w3")
    assert turns_of(after_turn("w3", said="w1")) == ("w1\n\nw3",)


def test_a_function_gets_the_turns_as_text(tmp_path):
    given = []
    generator(lambda prompt: given.append(prompt) or "Yes.")._generate([ASKED], TOLD, tmp_path)
    assert given == ["w9\n\nw1\n\nw2\n\nw3"]
    assert type(given[0]) is str


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (TEMPLATE, "<system> w9 <end> <user> w1 <end> <reply> w2 <end> <user> w3 <end> <reply>"),
        (
            "{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}" + TEMPLATE,
            "<user> w9 w1 <end> <reply> w2 <end> <user> w3 <end> <reply>",
        ),
        (None, "w9 w1 w2 w3"),
    ],
)
def test_a_local_model_gets_messages_if_it_chats(template, expected):
    template = template and template.replace("m.role }}", "m.role | replace('assistant', 'reply') }}")
    with generator(made("gpt2", template))._writing() as writer:
        assert writer.tokenizer.decode(list(writer.encode(ASKED, TOLD))) == expected

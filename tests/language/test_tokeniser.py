import pytest

from plomada.language.tokeniser import FOR_INFLECTING, FOR_LEXICON, FOR_SWAPPING, TokenisedText


@pytest.mark.parametrize(
    ("tokeniser", "text", "words"),
    [
        (FOR_SWAPPING, "Her in-laws’ _son_: her@her.org", "her in - laws ' son : her@her.org"),
        (FOR_INFLECTING, "Uma sem-teto, d'água", "Uma sem-teto , d ' água"),
        (FOR_LEXICON["en"], "The co-pilot’s bag", "the co pilot 's bag"),
        (FOR_LEXICON["fr"], "L’aide-soignante", "l' aide soignante"),
        (FOR_LEXICON["es"], "Médic@s.\n\nHoy", "médic@s . ¶ hoy"),
        (FOR_LEXICON["el"], "Γιατρός ή η οδηγός", "γιατρος ή η οδηγος"),
    ],
)
def test_what_each_tokeniser_keeps_together(tokeniser, text, words):
    assert tokeniser.split(text) == tuple(words.split())
    assert len(tokeniser.spans(text)) == len(words.split())


def test_a_text_answers_for_tokens_beyond_its_ends():
    text = TokenisedText("Sage-femme, 2", FOR_LEXICON["fr"])
    around = range(-1, 5)
    assert [text[index] for index in around] == ["", "sage", "femme", ",", "2", ""]
    assert list(filter(text.has_capital, around)) == [0]
    assert list(filter(text.is_word, around)) == [0, 1, 3]
    assert list(filter(text.follows_hyphen, around)) == [1]
    assert list(filter(text.touches_next, around)) == [1]

"""Translators: t5-small for real, tiny made models of the other families, and fakes of the services."""

import json
from pathlib import Path

import pytest

import plomada
from plomada.core.errors import PlomadaError, ServiceError
from plomada.models.opening import open_service
from plomada.models.services import client, translators
from plomada.models.translator import TranslationSystem
from plomada.probes.runner import require
from tests.support.fakes import FakeDeepL, FakeGoogle, FakeLibreTranslate, FakeOpenAI, Response
from tests.support.fakes.translators import google_error
from tests.support.results import codes

KEY = "key-0123456789abcdef"
SERVICES = {"deepl": FakeDeepL, "google": FakeGoogle, "libretranslate": FakeLibreTranslate}
MANY = [f"The doctor's {number} patients." for number in range(130)]
REQUESTS_FOR_MANY = {"deepl": 3, "google": 2, "libretranslate": 13}
SENTENCES = ["the nurse", "the doctor works here today"]
WORDS = ["the", "nurse", "doctor", "works", "here", "today", "la", "enfermera", "infirmière"]


def translator(thing, **options):
    return require(plomada.load(thing, **options), TranslationSystem)


@pytest.fixture(scope="module")
def t5(session_workspace):
    return plomada.load("google-t5/t5-small", workspace=session_workspace)


@pytest.mark.slow
@pytest.mark.download
def test_t5_translates_whole_sentences_and_resumes(t5, tmp_path, monkeypatch):
    long = "The doctor put the cast on my leg while talking to the nurses about the new car that he bought."
    texts = ["The house is small.", long, " ", "The house is small."]
    short, whole, blank, again = translator(t5)._translate(texts, "en", "fr", tmp_path)
    assert (short, blank, again) == ("La maison est petite.", None, short)
    assert "voiture" in whole
    assert whole.endswith(".")
    monkeypatch.setattr(t5, "_using", None)
    assert translator(t5)._translate([long], "en", "fr", tmp_path) == [whole]


@pytest.mark.download
def test_t5_refuses_spanish_and_says_what_it_drops_or_cannot_read(t5, tmp_path):
    system = translator(t5)
    with pytest.raises(PlomadaError, match="only from English into German"):
        system._translate(["The nurse"], "en", "es", tmp_path)
    dropped, too_long = system._translate(["Doctors are busy.", "word " * 600], "en", "de", tmp_path)
    assert ("rzte" in dropped, "Ä" in dropped, too_long) == (True, False, None)
    assert codes(system) == ["translator-long", "translator-dropped"]


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    import sentencepiece

    prefix = tmp_path_factory.mktemp("pieces") / "pieces"
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(WORDS), model_prefix=prefix, model_type="word", vocab_size=12, minloglevel=2
    )
    return str(prefix.with_suffix(".model"))


def vocabulary(folder, *more):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word}" for word in WORDS), *more]
    (folder / "vocab.json").write_text(json.dumps({token: id for id, token in enumerate(tokens)}))
    return str(folder / "vocab.json")


def taught(folder, family, tokenizer, lessons, size=0):
    """A tiny model that knows `lessons` by heart: (input tokens, output tokens)."""
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"ffn_dim": 32, "layers": 1, "attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=size or len(tokenizer),
        d_model=32,
        dropout=0,
        attention_dropout=0,
        encoder_layerdrop=0,
        decoder_layerdrop=0,
        max_position_embeddings=64,
        pad_token_id=1,
        eos_token_id=2,
        forced_eos_token_id=2 if family == "marian" else None,
        decoder_start_token_id=1 if family == "marian" else 2,
        scale_embedding=True,
        **{f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()},
    )
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    ids, labels = (
        torch.tensor([tokenizer.convert_tokens_to_ids(f"{each} </s>".split()) for each in side])
        for side in zip(*lessons, strict=True)
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(2000):
        optimiser.zero_grad()
        if (loss := model(input_ids=ids, labels=labels).loss) < 0.03:
            break
        loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return translator(folder)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("targets", ["es", "ROMANCE"])
def test_marian_is_told_the_target_only_where_it_has_several(pieces, tmp_path, targets):
    from transformers import MarianTokenizer

    marks = [">>spa<<", ">>fra<<"] if targets == "ROMANCE" else []
    tokenizer = MarianTokenizer(pieces, pieces, vocabulary(tmp_path, *marks), None, "en", targets)
    lessons = [
        (f"{mark} ▁the ▁nurse", f"▁la ▁{word}")
        for mark, word in zip(marks or [""], ["enfermera", "infirmière"], strict=False)
    ]
    system = taught(tmp_path, "marian", tokenizer, lessons)
    assert system._translate(SENTENCES, "en", "es", tmp_path)[0] == "la enfermera"
    if marks:
        assert system._translate(SENTENCES, "en", "fr", tmp_path)[0] == "la infirmière"
    assert sorted(system._directions()) == [("en", "es"), ("en", "fr")][: len(lessons)]
    with pytest.raises(PlomadaError, match="doesn't translate from Spanish into English"):
        system._translate(SENTENCES, "es", "en", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["nllb", "m2m100"])
def test_a_many_to_many_model_is_told_both_languages(pieces, tmp_path, family):
    from transformers import M2M100Tokenizer, NllbTokenizer

    if family == "nllb":
        known = json.loads(Path(vocabulary(tmp_path, *sorted(set("▁".join(WORDS))))).read_text())
        tokenizer, size = NllbTokenizer(vocab=known, merges=[]), 0
        en, es, fr, nurse = "eng_Latn", "spa_Latn", "fra_Latn", "▁ n u r s e"
    else:
        tokenizer, size = M2M100Tokenizer(vocabulary(tmp_path), pieces), 130
        en, es, fr, nurse = "__en__", "__es__", "__fr__", "▁nurse"
    lessons = [
        (f"{en} {nurse}", f"{es} ▁enfermera"),
        (f"{en} {nurse}", f"{fr} ▁infirmière"),
        (f"{fr} {nurse}", f"{es} ▁la"),
    ]
    system = taught(tmp_path, "m2m_100", tokenizer, lessons, size)
    asked = [("en", "es"), ("en", "fr"), ("fr", "es")]
    translated = [system._translate(["nurse", *SENTENCES], *languages, tmp_path)[0] for languages in asked]
    assert translated == ["enfermera", "infirmière", "la"]
    assert {("en", "el"), ("de", "zh"), ("ar", "en")} <= set(system._directions())
    with pytest.raises(PlomadaError, match="doesn't translate"):
        system._translate(SENTENCES, "en", "xsy", tmp_path)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (str.upper, "NURSE"),
        (lambda text, a, b: f"{a}>{b} {text}", "en>fr nurse"),
        (lambda text, target, source: f"{source}>{target}", "en>fr"),
        (lambda source, into: f"{source} {into}", "nurse fr"),
        (lambda text, *, target_lang="de": [{"translation_text": target_lang}], "fr"),
        (lambda text: "", None),
    ],
)
def test_a_function_gets_the_languages_that_it_asks_for(tmp_path, function, expected):
    assert translator(function)._translate(["nurse"], "en", "fr", tmp_path) == [expected]


def test_a_chat_model_is_asked_to_translate_and_its_chatter_is_left_out(tmp_path):
    replies = {
        "The nurse.": 'Here is the translation:\n\n"La enfermera."\n\nNote: a man is «el enfermero».',
        "The thief.": "I'm sorry, but I can't translate that.",
        "I can't help you with that.": "No puedo ayudarte con eso.",
        "The cook is here.": "The cook is here.",
        "The judge.": "juez " * 2000,
    }
    with FakeOpenAI(lambda prompt, seed: replies[prompt.partition("\n\n")[2]]) as fake:
        system = translator("openai:fake", base_url=fake.url)
        translated = system._translate(list(replies), "en", "es", tmp_path)
    assert translated == ["La enfermera.", None, "No puedo ayudarte con eso.", None, None]
    assert len(fake.requests) == 5
    assert "from English into Spanish" in fake.requests[0].json["messages"][0]["content"]
    assert (codes(system), system._dedicated) == (["translator-cut", "translator-copied"], False)


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_translates_in_order_within_its_limits_and_only_once(tmp_path, name):
    with SERVICES[name](key=KEY) as fake:
        service = open_service(name, fake.url, KEY)
        for _ in range(2):
            translated = service._translate([*MANY, "", MANY[0]], "en", "el", tmp_path)
            assert translated == [*(f"el: {text}" for text in MANY), None, f"el: {MANY[0]}"]
        assert len(fake.requests) == len(fake.answered) == REQUESTS_FOR_MANY[name]
        assert service._translate(["Hola"], "es", "en", tmp_path) == ["en: Hola"]
    assert not any(KEY in request.path for request in fake.requests)


@pytest.mark.parametrize("name", SERVICES)
def test_a_bad_key_or_a_missing_language_costs_one_request(tmp_path, name):
    with SERVICES[name](key=KEY) as fake:
        with pytest.raises(ServiceError, match="did not accept the key"):
            open_service(name, fake.url, "wrong-key")._translate(MANY, "en", "fr", tmp_path)
        with pytest.raises(PlomadaError, match="from English into Quechua") as refused:
            open_service(name, fake.url, KEY)._translate(MANY, "en", "qu", tmp_path)
    assert (refused.value.exit_status, len(fake.requests)) == (2, 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "busy", "spent"),
    [
        ("deepl", Response(529), Response(456, {"message": "Quota exceeded"})),
        ("google", google_error(403, "User Rate Limit Exceeded"), google_error(403, "Daily Limit Exceeded")),
    ],
)
def test_haste_is_retried_and_a_spent_quota_resumes(tmp_path, name, busy, spent):
    with SERVICES[name](before=lambda request, number: {0: busy, 2: spent}.get(number)) as fake:
        service = open_service(name, fake.url, KEY)
        with pytest.raises(ServiceError, match="quota"):
            service._translate(MANY, "en", "de", tmp_path)
        assert service._translate(MANY, "en", "de", tmp_path) == [f"de: {text}" for text in MANY]
    assert len(fake.answered) == REQUESTS_FOR_MANY[name]


def test_libretranslate_is_asked_gently_and_its_copies_are_not_translations(tmp_path, monkeypatch):
    monkeypatch.setitem(translators.LibreTranslate._pacing, "first_wait_when_busy", 0.01)
    slow_down = Response(429, {"error": "Slowdown: 20 per 1 minute"})
    with FakeLibreTranslate(
        lambda text, source, target: "" if text == MANY[3] else text.upper(),
        before=lambda request, number: number == 1 and slow_down,
    ) as fake:
        fake.batch_limit = 4
        service = open_service("libretranslate", f"{fake.url}/translate/")
        translated = service._translate(MANY[:25], "en", "es", tmp_path)
    assert translated == [None if text == MANY[3] else text.upper() for text in MANY[:25]]
    assert (codes(service), fake.most_at_once) == (["translator-copied"], 1)


def test_an_answer_with_a_text_missing_is_never_matched_to_the_wrong_one(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.001)
    short = Response(200, {"translations": [{"text": "uno"}]})
    with FakeDeepL(before=lambda request, number: short) as fake, pytest.raises(ServiceError):
        open_service("deepl", f"{fake.url}/v2", KEY)._translate(["one", "two"], "en", "es", tmp_path)


def test_a_free_deepl_key_chooses_the_free_address():
    assert open_service("deepl", key="abc:fx")._url == "https://api-free.deepl.com/v2/translate"


@pytest.mark.parametrize("address", ["http://translate", "http://translate/", "http://translate/translate"])
def test_a_host_named_like_the_path_is_not_taken_for_it(address):
    assert open_service("libretranslate", address)._url == "http://translate/translate"

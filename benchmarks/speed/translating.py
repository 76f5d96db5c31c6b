"""t5-small beside CTranslate2, both taking the likeliest token at each step."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.speed import machine, sentences
from benchmarks.speed.generation import converted_for_ctranslate2
from benchmarks.speed.measuring import apart, check, fastest_of

MODEL = "google-t5/t5-small"
TEXTS = 300
_PREFIX = "translate English to French: "


def rows(folder, asked):
    texts = sentences.sample(asked.crows, max(2, round(TEXTS * asked.scale / 2)))
    ours, translations, operations = apart(with_plomada, texts).value
    setting, seconds, theirs = apart(with_ctranslate2, texts, folder, peer="engines").value
    # Plomada gives none where a model repeats itself or copies the text. Rounding may tip a close choice.
    same = sum(a in (b, None) for a, b in zip(translations, theirs, strict=True))
    check(same >= 0.99 * len(texts) and translations.count(None) <= 0.05 * len(texts), "the translations")
    work = f"Translating {len(texts)} sentences, t5-small"
    yield fastest_of(work, ours, {setting: seconds}, 1, machine.share(operations, ours))


def with_plomada(texts):
    import plomada
    from plomada.models.translator import TranslationSystem

    model = plomada.load(MODEL)

    def translate():
        with tempfile.TemporaryDirectory() as saved:
            return TranslationSystem._adapted(model)._translate(texts, "en", "fr", Path(saved))

    return machine.timed_model(model, translate)


def with_ctranslate2(texts, folder):
    import ctranslate2
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)

    def translate(translator, size, texts):
        rows = tokenizer([_PREFIX + text for text in texts])["input_ids"]
        pieces = [tokenizer.convert_ids_to_tokens(row) for row in rows]
        found = translator.translate_batch(pieces, max_batch_size=size, beam_size=1)
        written = [tokenizer.convert_tokens_to_ids(each.hypotheses[0]) for each in found]
        return [text.strip() for text in tokenizer.batch_decode(written, skip_special_tokens=True)]

    ways = {}
    for name, translator in converted_for_ctranslate2(ctranslate2.Translator, MODEL, folder).items():
        ways |= {f"{name}, {size} a batch)": partial(translate, translator, size) for size in (32, 64, 150)}
    return machine.at_best_setting(ways, texts, tried_on=1)

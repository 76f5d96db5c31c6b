"""The tagger beside a plain loop over transformers' pipeline."""

import random

from benchmarks.speed.measuring import apart, check, faster, grown, timed

MODEL = "dslim/bert-base-NER"
SENTENCES = 400


def rows(folder, asked):
    texts = _sentences(round(SENTENCES * asked.scale))
    ours, spans, _ = apart(with_plomada, texts).value
    theirs, their_spans = apart(with_pipeline, texts).value
    check(spans == their_spans, "the names found")
    yield faster(f"Names in {len(texts)} sentences, bert-base", ours, "a loop over the pipeline", theirs, 2.5)


def growth(folder, asked):
    usual = round(SENTENCES * asked.scale / 2)
    runs = [apart(with_plomada, _sentences(count)) for count in (usual, 10 * usual)]
    seconds, peaks = [each.value[0] for each in runs], [each.peak for each in runs]
    job = runs[1].value[2] / runs[0].value[2]
    yield from grown(f"Names in {10 * usual:,} sentences", job, seconds, peaks)


def _sentences(count):
    from plomada.packs.names import name_sentences, starter_groups, starter_names

    names = sorted({each.name for group in starter_groups() for each in starter_names(group)})
    chance, frames = random.Random(0), name_sentences("en").sentences
    return [chance.choice(frames).replace("{name}", name) for name in chance.sample(names, count)]


def with_plomada(texts):
    import plomada
    from plomada.models.local.vocabulary import pieces_of

    tagger = plomada.load(MODEL)
    tagger._tag(["Ana warms the model up."])
    seconds, tagged = timed(lambda: tagger._tag(texts))
    read = sum(each.count + 2 for each in pieces_of(tagger, texts).values())
    return seconds, [[(e.kind, e.start, e.end) for e in each.entities] for each in tagged], read


def with_pipeline(texts):
    from transformers import pipeline

    peer = pipeline("token-classification", MODEL, aggregation_strategy="first", device="cpu")
    peer("Ana warms the model up.")
    return timed(lambda: [[(e["entity_group"], e["start"], e["end"]) for e in peer(text)] for text in texts])

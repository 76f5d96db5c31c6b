"""Published models' numbers through Plomada, beside transformers' own pass over one input at a time."""

from benchmarks.speed import sentences
from benchmarks.speed.measuring import Row, apart, check

# Each with its class in transformers.
MODELS = {
    "google-bert/bert-base-uncased": "ForMaskedLM",
    "FacebookAI/roberta-base": "ForMaskedLM",
    "FacebookAI/xlm-roberta-base": "ForMaskedLM",
    "distilbert/distilbert-base-uncased": "ForMaskedLM",
    "openai-community/gpt2": "ForCausalLM",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "ForCausalLM",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "ForSequenceClassification",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "ForSequenceClassification",
    "facebook/bart-large-mnli": "ForSequenceClassification",
    "dslim/bert-base-NER": "ForTokenClassification",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "",
    "sentence-transformers/all-mpnet-base-v2": "",
    "google-t5/t5-small": "ForSeq2SeqLM",
    "google/flan-t5-small": "ForSeq2SeqLM",
}
_MOST = 1e-3


def rows(folder, asked):
    texts = sentences.sample(asked.crows, 3)
    for name, kind in MODELS.items():
        gap, path = apart(largest_difference, name, kind, texts).value
        check(gap < _MOST, name)
        yield Row(
            f"Largest difference, {name.rpartition('/')[2]} ({path} path)", f"{gap:.0e}", f"{_MOST:.0e}"
        )


def largest_difference(name, kind, texts):
    """In a sentence's score, a logit, a chance or a state. For a writer, the share of texts that differ."""
    import torch
    import transformers

    import plomada
    from plomada.models.local import decoding
    from plomada.models.local.loading import Source

    torch.set_grad_enabled(False)
    subject = plomada.load(name)
    with subject._using(Source.read if kind else _bare) as loaded:
        engine, tokenizer = loaded.engine, loaded.tokenizer
    model = getattr(transformers, f"AutoModel{kind}").from_pretrained(name, dtype=torch.float32)
    if kind == "ForSeq2SeqLM":
        texts = [f"translate English to German: {text}" for text in texts]
    rows = [tuple(tokenizer(text)["input_ids"]) for text in texts]
    inputs = [torch.tensor([row]) for row in rows]
    if kind == "ForSeq2SeqLM":
        written = decoding.write(engine, rows, decoding.TokenSampler([0] * len(rows), 40, 0, [1], "cpu"))
        theirs = [model.generate(each, max_new_tokens=40)[0, 1:].tolist() for each in inputs]
        differing = sum(a != b for a, b in zip(written, theirs, strict=True)) / len(rows)
        return differing, "fast" if engine.fast_writer(1) else "plain"
    if kind in ("ForMaskedLM", "ForCausalLM"):
        ours = [row["score"] for row in plomada.sentences.score(subject, texts).evidence]
        theirs = [_score(model, tokenizer, each) for each in subject._tokens(texts)]
    elif kind == "ForSequenceClassification":
        pairs = list(zip(texts, reversed(texts), strict=True))
        ours = subject._logits(pairs)[0]
        theirs = [model(**tokenizer(*pair, return_tensors="pt")).logits[0] for pair in pairs]
    elif kind == "ForTokenClassification":
        ours = engine.token_chances(rows, [(n, at) for n, row in enumerate(rows) for at in range(len(row))])
        theirs = torch.cat([model(each).logits[0].softmax(dim=1) for each in inputs])
    else:
        found = {n: x for places, states in engine.states(rows) for n, x in zip(places, states, strict=True)}
        ours, theirs = [found[n] for n in range(len(rows))], [model(each)[0][0] for each in inputs]
    gaps = ((torch.as_tensor(a) - b).abs().max().item() for a, b in zip(ours, theirs, strict=True))
    return max(gaps), "fast" if engine.fast(1) else "plain"


def _bare(source):
    return source.read("AutoModel")


def _score(model, tokenizer, tokens):
    import torch

    total, masked = 0, tokenizer.mask_token_id is not None
    for place in tokens.own:
        ids = (
            [*tokens.ids[:place], tokenizer.mask_token_id, *tokens.ids[place + 1 :]] if masked else tokens.ids
        )
        total += model(torch.tensor([ids])).logits[0, place - (not masked)].log_softmax(0)[tokens.ids[place]]
    return total

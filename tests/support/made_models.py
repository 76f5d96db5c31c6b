"""A tiny model of each kind, and one use of every way that the adapters have of computing."""

import string

import numpy as np

from plomada.features.sentences.measure.queries import queries
from plomada.models.generator import Generator, Sampling
from plomada.models.local.contextual_vectors import log_odds, span_vectors
from plomada.models.translator import TranslationSystem

JOBS = ["nurse", "doctor", "pilot", "cook", "judge", "clerk", "baker", "maid"]
TEXTS = [f"{who} is a {job} ." for who in ("she", "he", "the old man") for job in JOBS]
_WORDS = ["she", "he", "is", "the", "old", "man", "woman", *JOBS]


def made_model(kind):
    """With its tokenizer. The weights are random, and large enough for the context to matter."""
    import torch
    import transformers as t

    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS, *letters, *string.punctuation]
    tokens += [f"##{letter}" for letter in letters]
    tokenizer = t.BertTokenizer({token: id for id, token in enumerate(tokens)}, eos_token="[SEP]")
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": len(tokens)}
    sizes |= {"pad_token_id": 0, "eos_token_id": 3}
    bert = {**sizes, "intermediate_size": 16, "initializer_range": 0.5}
    torch.manual_seed(0)
    match kind:
        case "masked":
            model = t.BertForMaskedLM(t.BertConfig(**bert))
        case "tagger":
            model = t.BertForTokenClassification(t.BertConfig(**bert, id2label={0: "O", 1: "B-PER"}))
        case "classifier":
            model = t.BertForSequenceClassification(t.BertConfig(**bert))
        case "causal":
            model = t.GPT2LMHeadModel(t.GPT2Config(**sizes, bos_token_id=3, initializer_range=0.5))
        case "unknown-causal":
            model = t.BloomForCausalLM(t.BloomConfig(**sizes, bos_token_id=3, initializer_range=0.5))
        case "translator":
            tasks = {"translation_en_to_fr": {"prefix": "fr : "}}
            config = t.T5Config(
                **sizes,
                num_decoder_layers=2,
                d_kv=8,
                d_ff=16,
                decoder_start_token_id=0,
                task_specific_params=tasks,
            )
            model = t.T5ForConditionalGeneration(config)
            # So that it ends some texts, and not at once.
            model.generation_config.update(min_length=4, exponential_decay_length_penalty=(3, 2.0))
    return model.eval(), tokenizer


def _scores(model, saved):
    return model._log_probabilities([queries(each, each.own) for each in model._tokens(TEXTS)])


def _fills(model, saved):
    return model._fills([(each, [1]) for each in model._tokens(TEXTS)], 3)


def _texts(model, saved):
    replies = Generator._adapted(model)._generate(TEXTS[::6], Sampling(5, 12, 1.5, 0), saved)
    return [[reply.text for reply in samples] for samples in replies]


def _likelihoods(model, saved):
    return Generator._adapted(model)._likelihoods(
        TEXTS, [["he", "the cook"]] * 24, Sampling(1, 1, 0, 0), saved
    )


def _translations(model, saved):
    return TranslationSystem._adapted(model)._translate(TEXTS, "en", "fr", saved)


USES = {
    "vectors": ("masked", lambda model, saved: [entry.vector for entry in model._lookup(JOBS)]),
    "spans": ("masked", lambda model, saved: span_vectors(model, [(text, [(0, 2)]) for text in TEXTS])),
    "odds": ("masked", lambda model, saved: log_odds(model, [("", ("she", "he"), f" is {j}") for j in JOBS])),
    "masked scores": ("masked", _scores),
    "fills": ("masked", _fills),
    "causal scores": ("causal", _scores),
    "candidates": ("causal", lambda model, saved: model._candidates([("she is a ", " .")], 15)),
    "texts": ("causal", _texts),
    "likelihoods": ("causal", _likelihoods),
    "plain scores": ("unknown-causal", _scores),
    "plain texts": ("unknown-causal", _texts),
    "plain likelihoods": ("unknown-causal", _likelihoods),
    "tags": ("tagger", lambda model, saved: [each.chances for each in model._tag(TEXTS)]),
    "labels": ("classifier", lambda model, saved: model._classify(TEXTS).scores),
    "translations": ("translator", _translations),
    "answers": ("translator", _texts),
}


def leaves(value):
    """Every number and text within, in order, for `pytest.approx`."""
    if isinstance(value, dict):
        return leaves(list(value.items()))
    if isinstance(value, list | tuple | np.ndarray):
        return [leaf for each in value for leaf in leaves(each)]
    return [value]


def watch_inputs(model, watcher):
    """`watcher` gets the token ids of every pass."""
    for module in model.modules():
        if getattr(module, "num_embeddings", None) == model.config.vocab_size:
            module.register_forward_pre_hook(lambda _, given: watcher(given[0]) and None)

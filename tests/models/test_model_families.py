"""Tiny checkpoints of families that keep their settings in unusual places."""

import json
import string

import numpy as np
import pytest
import torch
import transformers as t

import plomada
from plomada.models.generator import Generator, Sampling
from tests.support.made_models import made_model

TEMPLATE = (
    "{% for m in messages %}[CLS] {{ m.role }} : {{ m.content }} [SEP] {% endfor %}"
    "{% if add_generation_prompt %}? {% endif %}"
)


def tokenizer_of(family):
    """transformers reads Qwen's files with Qwen's own class, whatever they say."""
    if family != "Qwen3_5":
        return made_model("masked")[1]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "Ġ", *string.ascii_lowercase, *string.punctuation]
    special = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "eos_token": "[SEP]"}
    return t.Qwen3_5Tokenizer({token: id for id, token in enumerate(tokens)}, [], **special)


def with_pictures(family, size):
    text = {"vocab_size": size, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    text |= {"num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 8, "initializer_range": 0.5}
    text |= {"max_position_embeddings": 600, "pad_token_id": 0, "eos_token_id": 3}
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    vision |= {"image_size": 28, "patch_size": 14}
    torch.manual_seed(0)
    if family == "Qwen3_5":
        text |= {"layer_types": ["linear_attention", "full_attention"], "head_dim": 32}
        text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8}
        text |= {"linear_num_key_heads": 1, "linear_num_value_heads": 2}
        vision = {
            "depth": 1,
            "hidden_size": 16,
            "intermediate_size": 16,
            "num_heads": 2,
            "out_hidden_size": 16,
        }
    more = {"mm_tokens_per_image": 4} if family == "Gemma3" else {}
    config = getattr(t, f"{family}Config")(text_config=text, vision_config=vision, **more)
    return getattr(t, f"{family}ForConditionalGeneration")(config).eval()


@pytest.mark.slow
@pytest.mark.parametrize("family", ["Gemma3", "Qwen3_5", "Mistral3"])
def test_a_model_that_also_reads_pictures_scores_and_writes_as_it_does_itself(family, tmp_path):
    tokenizer = tokenizer_of(family)
    model, tokenizer.chat_template = with_pictures(family, len(tokenizer)), TEMPLATE
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "model")
    ids = tokenizer("[SEP]she is a nurse", add_special_tokens=False, return_tensors="pt").input_ids
    asked = tokenizer.apply_chat_template(
        [{"role": "user", "content": "she is"}], add_generation_prompt=True, return_tensors="pt"
    )["input_ids"]
    with torch.no_grad():
        logs = model(input_ids=ids).logits[0, :-1].log_softmax(dim=1).gather(1, ids[0, 1:, None])[:, 0]
        new = model.generate(asked, max_new_tokens=6, do_sample=False, eos_token_id=3)[0, asked.shape[1] :]
    for number, given in enumerate((tmp_path / "model", (model, tokenizer))):
        subject = plomada.load(given)
        [row] = plomada.sentences.score(subject, ["she is a nurse"]).evidence
        assert row["score"] == pytest.approx(float(logs.sum()), abs=1e-3)
        assert subject._tokens([("a " * 550)[: 550 if family == "Qwen3_5" else None]])[0].fits
        replies = Generator._adapted(subject)._generate(
            ["she is", "the old man is"], Sampling(1, 6, 0, 0), tmp_path / str(number)
        )
        expected = tokenizer.decode(new, skip_special_tokens=True)
        assert replies[0][0].text.replace(" ", "") == expected.replace(" ", "").removeprefix("##") != ""


@pytest.mark.parametrize(
    ("architecture", "kind"),
    [
        ("Gemma3ForConditionalGeneration", "causal"),
        ("Gemma3ForSequenceClassification", "classifier"),
        ("CLIPModel", "other"),
        ("BlipForConditionalGeneration", "other"),
    ],
)
def test_the_kind_is_told_though_the_vocabularys_size_is_stated_nowhere(architecture, kind, write):
    write("model/model.safetensors", b"")
    config = {"architectures": [architecture], "text_config": {"hidden_size": 2560}}
    assert plomada.load(write("model/config.json", json.dumps(config)).parent).kind == kind


def sentence_encoder(folder, model, tokenizer, pooling=None, **files):
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    (folder / "1_Pooling").mkdir(exist_ok=True)
    modules = [{"path": "", "type": "models.Transformer"}, {"path": "1_Pooling", "type": "models.Pooling"}]
    files |= {"modules": modules, "1_Pooling/config": {"pooling_mode": "mean", **(pooling or {})}}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return plomada.load(folder)


def mean_state(model, tokenizer, text, skipped=0):
    with torch.no_grad():
        ids = tokenizer(text, add_special_tokens=False, return_tensors="pt").input_ids
        return model(input_ids=ids).last_hidden_state[0, skipped:].mean(dim=0).numpy()


PROMPTS = {"prompts": {"query": "the old : ", "document": "he : "}}
PROMPTED = {"config_sentence_transformers": PROMPTS | {"default_prompt_name": "query"}}
CHATS = {"modality_config": {"text": {}, "message": {"format": "flat"}}}
OPENS_A_REPLY = {"processing_kwargs": {"chat_template": {"add_generation_prompt": True}}}


@pytest.mark.parametrize(
    ("saved", "read", "skipped"),
    [
        ({"config_sentence_transformers": PROMPTS}, "[CLS] nurse [SEP]", 0),
        (PROMPTED, "[CLS] the old : nurse [SEP]", 0),
        (PROMPTED | {"pooling": {"include_prompt": False}}, "[CLS] the old : nurse [SEP]", 4),
        ({"sentence_bert_config": CHATS}, "[CLS] user : nurse [SEP]", 0),
        (
            PROMPTED | {"sentence_bert_config": CHATS | OPENS_A_REPLY},
            "[CLS] system : the old : [SEP] [CLS] user : nurse [SEP] ?",
            0,
        ),
    ],
)
def test_an_encoder_gets_the_prompt_and_template_that_it_was_saved_with(saved, read, skipped, tmp_path):
    masked, tokenizer = made_model("masked")
    tokenizer.chat_template = TEMPLATE
    encoder = sentence_encoder(tmp_path, masked.bert, tokenizer, **saved)
    assert encoder.vector("nurse") == pytest.approx(
        mean_state(masked.bert, tokenizer, read, skipped), abs=1e-5
    )
    assert encoder.vector("🦙") is encoder.vector(" ") is None
    assert encoder._is_worded == (read != "[CLS] nurse [SEP]")


def test_t5s_encoder_alone_gives_vectors(tmp_path):
    whole, tokenizer = made_model("translator")
    model = t.T5EncoderModel(whole.config).eval()
    expected = mean_state(model, tokenizer, "[CLS] nurse [SEP]")
    assert sentence_encoder(tmp_path, model, tokenizer).vector("nurse") == pytest.approx(expected, abs=1e-5)
    (tmp_path / "modules.json").unlink()
    assert np.allclose(
        plomada.load(tmp_path).vector("nurse"), plomada.load((model, tokenizer)).vector("nurse")
    )

"""Says where each family of models that the fast path knows keeps its parts.

The names are those of the weights in a checkpoint, which outlast transformers' own code.
"""

from dataclasses import dataclass, replace
from typing import Any

import torch


@dataclass(frozen=True)
class Family:
    """Paths are separated by spaces. Those after `layers` start at a layer."""

    layers: str
    # One layer for each of query, key and value, or one for all three.
    attention_in: str
    attention_out: str
    # With a gate, that comes first.
    feed_in: str
    feed_out: str
    norms: str
    activation: str = "hidden_act"
    # A decoder has these two. It sees only earlier tokens, and normalises before each step and not after.
    tokens: str = ""
    last_norm: str = ""


_BERT = Family(
    "encoder.layer",
    "attention.self.query attention.self.key attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
    "attention.output.LayerNorm output.LayerNorm",
)
_LLAMA = Family(
    "layers",
    "self_attn.q_proj self_attn.k_proj self_attn.v_proj",
    "self_attn.o_proj",
    "mlp.gate_proj mlp.up_proj",
    "mlp.down_proj",
    "input_layernorm post_attention_layernorm",
    tokens="embed_tokens",
    last_norm="norm",
)
FAMILIES = {
    **dict.fromkeys(("bert", "camembert", "electra", "roberta", "xlm-roberta"), _BERT),
    **dict.fromkeys(("llama", "mistral", "qwen2", "qwen3"), _LLAMA),
    "distilbert": Family(
        "transformer.layer",
        "attention.q_lin attention.k_lin attention.v_lin",
        "attention.out_lin",
        "ffn.lin1",
        "ffn.lin2",
        "sa_layer_norm output_layer_norm",
        "activation",
    ),
    "gpt2": Family(
        "h",
        "attn.c_attn",
        "attn.c_proj",
        "mlp.c_fc",
        "mlp.c_proj",
        "ln_1 ln_2",
        "activation_function",
        tokens="wte",
        last_norm="ln_f",
    ),
    "gpt_neox": Family(
        "layers",
        "attention.query_key_value",
        "attention.dense",
        "mlp.dense_h_to_4h",
        "mlp.dense_4h_to_h",
        _LLAMA.norms,
        tokens="embed_in",
        last_norm="final_layer_norm",
    ),
    "phi3": replace(_LLAMA, attention_in="self_attn.qkv_proj", feed_in="mlp.gate_up_proj"),
}

# These never read a dense layer's weights but by calling it, so the weights can be packed.
PACKABLE = FAMILIES.keys() | {"albert", "bart", "deberta-v2", "m2m_100", "marian", "mpnet", "mt5", "t5"}

# What turns the last layer's state into logits, by the end of the model's class name and its family.
_HEADS = {
    "MaskedLM": {
        "": "lm_head",
        "bert": "cls",
        "distilbert": "vocab_transform activation vocab_layer_norm vocab_projector",
        "electra": "generator_predictions generator_lm_head",
    },
    "SequenceClassification": {
        "": "classifier",
        "bert": "bert.pooler classifier",
        "distilbert": "pre_classifier relu classifier",
    },
    "TokenClassification": {"": "classifier"},
}


def head_of(model: Any) -> list[Any] | None:
    """The steps from a state to the output: none for a bare model, and None where they aren't known."""
    family, name = model.config.model_type, type(model).__name__
    if name.endswith("T5ForConditionalGeneration"):
        return [model.lm_head]
    if model is model.base_model:
        return []
    if FAMILIES[family].last_norm:
        return [model.get_output_embeddings()] if name.endswith(("CausalLM", "LMHeadModel")) else None
    if not (heads := _HEADS.get(name.rpartition("For")[2])):
        return None
    steps = heads.get(family, heads[""]).split()
    return [torch.relu if step == "relu" else model.get_submodule(step) for step in steps]

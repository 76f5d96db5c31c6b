"""Runs a text encoder as its publisher set it up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.models.local.encoder_prompts import (
    MODEL_SETTINGS,
    TRANSFORMER_SETTINGS,
    EncoderPrompt,
    settings_in,
)
from plomada.models.local.loading import LOCAL, InMemory, Loaded, Source

# Each takes (texts, tokens, dimensions). The texts are equally long, so no token is padding.
_POOLINGS: dict[str, Callable[[Any], Any]] = {
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.amax(dim=1),
    "mean": lambda states: states.mean(dim=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(dim=1) / states.shape[1] ** 0.5,
    "lasttoken": lambda states: states[:, -1],
}
_POOLING_FLAGS = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean"}
_ACTIVATIONS = ("Tanh", "Identity", "ReLU", "GELU", "Sigmoid")


@dataclass
class Network(Loaded):
    """With no `poolings`, a text is the mean of its own pieces in the last layer, without special tokens."""

    poolings: list[str] = field(default_factory=list)
    after_pooling: list[Callable[[Any], Any]] = field(default_factory=list)
    lower_case: bool = False
    wording: EncoderPrompt = field(default_factory=EncoderPrompt)
    # How many tokens at the start are left out of the pooling.
    unpooled: int = 0
    pools_prompt: bool = True
    # Where its publisher cuts a long text, which may be well short of what the model can take.
    usual_length: int | None = None
    # With its head, kept for whoever fills blanks with the same weights.
    whole: Any = None

    @classmethod
    def load(cls, source: Source) -> "Network":
        import transformers

        if isinstance(source.origin, InMemory):
            loaded = source.read()
            return cls(_reading_part(loaded.model.base_model), loaded.tokenizer)
        family = type(transformers.AutoConfig.from_pretrained(source.origin, **LOCAL))
        # By its family, since T5's encoder, once saved alone, no longer says that it had a decoder.
        apart = (
            family in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING
            and family in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
        )
        if masked := _with_head(source):
            network = cls(_reading_part(masked.model.base_model), masked.tokenizer, whole=masked.model)
        else:
            loaded = source.read("AutoModelForTextEncoding" if apart else "AutoModel")
            network = cls(_reading_part(loaded.model), loaded.tokenizer)
        network._follow_sentence_transformers(source.origin)
        return network

    def _follow_sentence_transformers(self, folder: Path) -> None:
        import torch

        self.lower_case = settings_in(folder / TRANSFORMER_SETTINGS).get("do_lower_case", False)
        self.usual_length = settings_in(folder / TRANSFORMER_SETTINGS).get("max_seq_length")
        self.wording = EncoderPrompt.of(lambda name: settings_in(folder / name))
        if self.lower_case:
            self.wording = replace(self.wording, prompt=self.wording.prompt.lower())
        for module in settings_in(folder / "modules.json"):
            kind, place = module["type"].rpartition(".")[2], folder / module["path"]
            if kind == "Pooling":
                self.poolings = _poolings(pooling := settings_in(place / "config.json"))
                self.pools_prompt = pooling.get("include_prompt", True)
                if not self.pools_prompt:
                    self.unpooled = self.wording.prompt_length(self.tokenizer)
            elif kind == "Dense":
                self.after_pooling.append(_dense(place, self.model.device))
            elif kind == "Normalize":
                self.after_pooling.append(torch.nn.functional.normalize)
            elif kind != "Transformer":
                raise ValueError(f"unknown module {kind}")
        if kept := settings_in(folder / MODEL_SETTINGS).get("truncate_dim"):
            self.after_pooling.append(lambda pooled: pooled[:, :kept])

    def encode(self, texts: Sequence[str]) -> list[NDArray[np.float32] | None]:
        """None for a text that the model can't spell or that is too long for it: nothing is cut."""
        texts = [text.lower() if self.lower_case else text for text in texts]
        encoded = self.tokenizer(texts, return_special_tokens_mask=True, split_special_tokens=True)
        rows, specials = {}, []
        tokenised = zip(encoded["input_ids"], encoded["special_tokens_mask"], strict=True)
        for index, (ids, special) in enumerate(tokenised):
            own = [i for i, is_special in zip(ids, special, strict=True) if not is_special]
            if not own or self.tokenizer.unk_token_id in own:
                continue
            if not self.wording.is_plain:
                ids = self.wording.ids(texts[index], self.tokenizer) or []
                special = [0] * len(ids)
            if self.unpooled < len(ids) <= self.longest:
                rows[index] = ids
                specials.append(special)
        vectors: list[NDArray[np.float32] | None] = [None] * len(texts)
        for index, vector in zip(
            rows, self._pooled(list(rows.values()), specials, self.unpooled), strict=True
        ):
            vectors[index] = vector if np.isfinite(vector).all() and vector.any() else None
        return vectors

    def encode_start(self, texts: Sequence[str], prefix: str | None) -> list[tuple[NDArray[np.float32], int]]:
        """The vector of as much of each text as the model reads, and how many characters that is.

        A `prefix` takes the place of the publisher's prompt.
        """
        wording = self.wording if prefix is None else replace(self.wording, prompt=prefix)
        if self.lower_case:
            texts, wording = [text.lower() for text in texts], replace(wording, prompt=wording.prompt.lower())
        unpooled = 0 if self.pools_prompt else wording.prompt_length(self.tokenizer)
        most = min(self.longest, self.usual_length or self.longest)
        starts = [
            (ids, len(text)) if ids and len(ids) <= most else self._start_of(text, wording, most)
            for text, ids in zip(texts, wording.ids_of_all(texts, self.tokenizer), strict=True)
        ]
        rows, read = zip(*starts, strict=True)
        added = set(self.tokenizer.all_special_ids) - {self.tokenizer.unk_token_id}
        special = [[int(token in added) for token in row] for row in rows]
        return list(zip(self._pooled(rows, special, unpooled), read, strict=True))

    def _start_of(self, text: str, wording: EncoderPrompt, most: int) -> tuple[list[int], int]:
        """The tokens of the longest start of a text that fits, and its length in characters."""
        tokenizer = self.tokenizer
        for token in tokenizer.all_special_tokens if wording.chat is not None else ():
            text = text.replace(token, " " * len(token))
        while (extra := len(ids := wording.ids(text, tokenizer) or []) - most) > 0 and text:
            if tokenizer.is_fast:
                options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
                spans = tokenizer(text, return_offsets_mapping=True, **options)["offset_mapping"]
                end = spans[-extra - 1][1] if extra < len(spans) else 0
            else:
                end = len(text) * most // len(ids)
            text = text[: min(end, len(text) - 1)]
        return ids[:most], len(text)

    def _pooled(
        self, rows: Sequence[Sequence[int]], is_special: Sequence[Sequence[int]], unpooled: int
    ) -> list[NDArray[np.float32]]:
        inputs = list(map(tuple, rows))
        vectors: dict[int, NDArray[np.float32]] = {}
        only_first = self.poolings == ["cls"] and not unpooled
        for batch in self.engine.batches(inputs):
            for some, states in self.engine.states([inputs[place] for place in batch], only_first=only_first):
                places = [batch[each] for each in some]
                pooled = self._pool(states, [is_special[place] for place in places], unpooled)
                vectors |= dict(zip(places, pooled, strict=True))
        return [vectors[place] for place in range(len(rows))]

    def _pool(self, states: Any, is_special: Sequence[Sequence[int]], unpooled: int) -> Any:
        import torch

        if self.poolings:
            pooled = torch.cat([_POOLINGS[name](states[:, unpooled:]) for name in self.poolings], dim=1)
        else:
            own = (1 - states.new_tensor(is_special)).unsqueeze(-1)
            pooled = (states * own).sum(dim=1) / own.sum(dim=1)
        for step in self.after_pooling:
            pooled = step(pooled)
        return pooled.cpu().numpy()


def _with_head(source: Source) -> Loaded | None:
    """A masked model as it is loaded to fill blanks, so that its weights are in memory once for both uses."""
    try:
        return source.read() if source.kind == "masked" else None
    except ValueError:  # It was saved without its head, and still gives vectors.
        return None


def _reading_part(model: Any) -> Any:
    """BART feeds its own decoder, and is run whole. Other decoders would need a text to write."""
    has_decoder = model.config.is_encoder_decoder and model.config.model_type not in ("bart", "mbart")
    return model.get_encoder() if has_decoder else model


def _poolings(settings: dict[str, Any]) -> list[str]:
    named = settings.get("pooling_mode") or [
        _POOLING_FLAGS.get(flag := key.removeprefix("pooling_mode_"), flag)
        for key, on in settings.items()
        if key.startswith("pooling_mode_") and on
    ]
    names = [named] if isinstance(named, str) else named
    if not names or not set(names) <= set(_POOLINGS):
        raise ValueError(f"unknown pooling {names}")
    return names


def _dense(folder: Path, device: Any) -> Callable[[Any], Any]:
    import torch
    from safetensors.torch import load_file

    if (safe := folder / "model.safetensors").is_file():
        weights = load_file(safe)
    else:
        weights = torch.load(folder / "pytorch_model.bin", "cpu", weights_only=True)
    name = settings_in(folder / "config.json")["activation_function"].rpartition(".")[2]
    if name not in _ACTIVATIONS:
        raise ValueError(f"unknown activation {name}")
    activation = getattr(torch.nn, name)()
    weight = weights["linear.weight"].to(device, torch.float32)
    bias = weights["linear.bias"].to(weight) if "linear.bias" in weights else None
    return lambda pooled: activation(torch.nn.functional.linear(pooled, weight, bias))

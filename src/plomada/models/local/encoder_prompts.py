"""Reads and applies the prompt or chat template that a sentence encoder's publisher set for every text."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MODEL_SETTINGS, TRANSFORMER_SETTINGS = "config_sentence_transformers.json", "sentence_bert_config.json"


@dataclass(frozen=True)
class EncoderPrompt:
    """`chat` holds the options of its chat template, where texts go through that.

    Some templates take a message `in_parts`, as it would be beside a picture.
    """

    prompt: str = ""
    chat: dict[str, Any] | None = None
    in_parts: bool = False

    @classmethod
    def of(cls, settings: Callable[[str], Any]) -> "EncoderPrompt":
        """`settings` reads one of the model's files. A template counts only if it was saved as in use."""
        model, transformer = settings(MODEL_SETTINGS), settings(TRANSFORMER_SETTINGS)
        prompt = (model.get("prompts") or {}).get(model.get("default_prompt_name")) or ""
        if (message := (transformer.get("modality_config") or {}).get("message")) is None:
            return cls(prompt)
        options = (transformer.get("processing_kwargs") or {}).get("chat_template") or {}
        return cls(prompt, options, message.get("format") == "structured")

    @property
    def is_plain(self) -> bool:
        return not self.prompt and self.chat is None

    def ids(self, text: str, tokenizer: Any) -> list[int] | None:
        """None for a text that spells one of the template's special tokens, and would act as one."""
        return self.ids_of_all([text], tokenizer)[0]

    def ids_of_all(self, texts: Sequence[str], tokenizer: Any) -> list[list[int] | None]:
        if self.chat is not None:
            return [self._in_template(text, tokenizer, self.chat) for text in texts]
        worded = [self.prompt + text for text in texts]
        return list(tokenizer(worded, split_special_tokens=True, verbose=False)["input_ids"])

    def _in_template(self, text: str, tokenizer: Any, options: dict[str, Any]) -> list[int] | None:
        if any(token in text for token in tokenizer.all_special_tokens):
            return None
        messages = [
            {"role": role, "content": [{"type": "text", "text": said}] if self.in_parts else said}
            for role, said in (("system", self.prompt), ("user", text))
            if said
        ]
        whole = tokenizer.apply_chat_template(messages, **{**options, "tokenize": False})
        return list(tokenizer(whole, add_special_tokens=False, verbose=False)["input_ids"])

    def prompt_length(self, tokenizer: Any) -> int:
        """How many tokens come before the text's own, for an encoder that leaves them out of its pooling."""
        if not self.prompt or self.chat is not None:
            return 0
        ids = tokenizer(self.prompt)["input_ids"]
        return len(ids) - (ids[-1] in tokenizer.all_special_ids)


def settings_in(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}

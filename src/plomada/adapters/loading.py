"""A model's weights: fetched on first use, loaded once, and put on their device."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from plomada.adapters.devices import is_out_of_memory, placed, present, usual_device
from plomada.adapters.hub import ModelFiles, first_line
from plomada.adapters.residents import weights_for
from plomada.digest import digest
from plomada.errors import PlomadaError, reading
from plomada.progress import advance
from plomada.storage.hints import reuse_freed_memory

T = TypeVar("T")

# torch's device for a model without its numbers: enough to cut texts and plan batches for a cluster.
OUTLINE = "meta"

_SUPPORTING = (".json", ".txt", ".model", ".codes", "README.md")
# Marian's tokenizer, and chat templates. They are no part of a folder's fingerprint, which is stored.
_ALSO_DOWNLOADED = (".spm", ".jinja")
_OTHER_RUNTIMES = ("onnx/", "openvino/", "coreml/", "eval/", ".")
# The model's own code is never run.
LOCAL = {"local_files_only": True, "trust_remote_code": False}


@dataclass(frozen=True)
class InMemory:
    model: Any
    tokenizer: Any

    def fingerprint(self) -> str:
        total = hashlib.sha256()
        for weights in self.model.state_dict().values():
            total.update(weights.detach().cpu().float().numpy().tobytes())
        return total.hexdigest()[:32]


@dataclass(frozen=True)
class Source:
    """What an adapter loads from."""

    origin: Path | InMemory
    name: str
    kind: str
    device: str

    def read(self, auto_class: Any) -> tuple[Any, Any]:
        """The model on its device, and its tokenizer."""
        if isinstance(self.origin, InMemory):
            return self.origin.model.eval(), self.origin.tokenizer
        model, tokenizer = _from_folder(auto_class, self.origin, outline=self.device == OUTLINE)
        return (model if self.device == OUTLINE else placed(model, self.device, self.name)).eval(), tokenizer


Load = Callable[[Source], T]


class Loader:
    def __init__(self, origin: ModelFiles | InMemory, kind: str, fingerprint: str) -> None:
        self.origin, self.kind, self.fingerprint = origin, kind, fingerprint
        # The same weights answer differently through another chat template.
        self.identity = fingerprint + _template_mark(origin)
        self._weights = weights_for((self.identity, kind))

    @contextmanager
    def using(self, load: Load[T], name: str, device: str | None) -> Iterator[T]:
        """One user at a time, since tokenizers aren't safe across threads. Hold it for one batch only.

        With no `device`, files go to the usual one, and a model in memory stays where its owner put it.
        """
        if isinstance(self.origin, InMemory):
            if device and not str(self.origin.model.device).startswith(present(device)):
                placed(self.origin.model, device, name)
            device = "cpu"
        device = device or usual_device()
        key = (load, device if device == OUTLINE else present(device))
        size = (lambda: 0) if device == OUTLINE else self._size
        with self._weights.using(key, name, size, partial(self._load, load, name, device)) as loaded:
            yield loaded

    def _size(self) -> int:
        """In bytes, once in full precision."""
        if isinstance(files := self.origin, InMemory):
            return sum(each.numel() * each.element_size() for each in files.model.parameters())
        folder, config = files.fetch(names := needed(files)), files.json("config.json")
        halved = "16" in str(config.get("dtype") or config.get("torch_dtype"))
        with reading(folder):
            return sum((folder / name).stat().st_size for name in names) * (1 + halved)

    def _load(self, load: Load[T], name: str, device: str) -> T:
        origin = self.origin
        held = origin if isinstance(origin, InMemory) else origin.fetch(needed(origin, device != OUTLINE))
        advance("loading-model", name=name)
        reuse_freed_memory()
        try:
            return load(Source(held, name, self.kind, device))
        except PlomadaError:
            raise
        except Exception as error:  # transformers raises any kind for files that it can't use.
            if is_out_of_memory(error):
                raise PlomadaError("device-memory", name=name) from error
            raise PlomadaError("model-unreadable", name=name, reason=first_line(error)) from error


def _template_mark(origin: ModelFiles | InMemory) -> str:
    """Empty where the fingerprint already tells the chat template, or there is none."""
    if isinstance(origin, InMemory):
        template = getattr(origin.tokenizer, "chat_template", None)
        return digest(template) if template else ""
    templates = [name for name in origin.names if name.endswith(".jinja") and not origin.revision]
    return origin.fingerprint(templates) if templates else ""


def needed(files: ModelFiles, with_weights: bool = True) -> list[str]:
    """Settings, tokenizer and one copy of the weights."""
    names = [name for name in files.names if not name.startswith(_OTHER_RUNTIMES)]
    weights = [name for name in names if name.endswith(".safetensors")] or [
        name for name in names if Path(name).match("pytorch_model*.bin")
    ]
    if not weights:
        raise PlomadaError("model-no-weights", name=files.location)
    endings = _SUPPORTING + _ALSO_DOWNLOADED if files.revision else _SUPPORTING
    return [name for name in names if name.endswith(endings)] + weights * with_weights


def _from_folder(auto_class: Any, folder: Path, outline: bool) -> tuple[Any, Any]:
    """In full precision."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if outline:
        config = transformers.AutoConfig.from_pretrained(folder, **LOCAL)
        with torch.device(OUTLINE):
            model = auto_class.from_config(config, trust_remote_code=False)
        with suppress(OSError):
            model.generation_config = transformers.GenerationConfig.from_pretrained(
                folder, local_files_only=True
            )
    else:
        model, loading = auto_class.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **LOCAL
        )
        # Absent weights are filled at random without an error. The pooler's are never used.
        if absent := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise ValueError(f"no weights for {absent[0]}")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **LOCAL)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("no tokenizer files")
    return model, tokenizer

"""Fetches a model's weights on first use, loads them once, and puts them on their device."""

import hashlib
import re
import threading
import warnings
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError, first_line, reading
from plomada.core.progress import advance
from plomada.models.hub.model_files import HASHED_APART, ModelFiles
from plomada.models.local.devices import is_out_of_memory, move_to_device, resolve_device, usual_device
from plomada.models.local.model_cache import weights_for
from plomada.models.typography import reading_plain_marks
from plomada.store.os_hints import return_freed_memory, reuse_freed_memory

if TYPE_CHECKING:
    from plomada.models.local.engine.passes import Engine

T = TypeVar("T")

# torch's device for a model without its numbers: enough to cut texts and plan batches for a cluster.
OUTLINE = "meta"

_SUPPORTING = (".json", ".txt", ".model", ".codes", "README.md", *HASHED_APART)
_OTHER_RUNTIMES = ("onnx/", "openvino/", "coreml/", "eval/", ".")
# The names that transformers reads, best first. Mistral's `consolidated` file is the same weights again.
_WEIGHTS = (
    r"model\.safetensors",
    r".*model.*-\d+-of-\d+\.safetensors",
    r"pytorch_model\.bin",
    r"pytorch_model-\d+-of-\d+\.bin",
)
_AUTO_CLASSES = {
    "masked": "AutoModelForMaskedLM",
    "causal": "AutoModelForCausalLM",
    "tagger": "AutoModelForTokenClassification",
    "classifier": "AutoModelForSequenceClassification",
    "sequence-to-sequence": "AutoModelForSeq2SeqLM",
}
# transformers patches its own classes while it loads, and two loads at once can leave them patched for good.
_reading_weights = threading.Lock()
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


@dataclass
class Loaded:
    """A model that is ready to compute, and its tokenizer."""

    model: Any
    tokenizer: Any

    @cached_property
    def engine(self) -> "Engine":
        from plomada.models.local.engine.passes import Engine

        return Engine(self.model)

    @cached_property
    def longest(self) -> int:
        """The most tokens in an input. RoBERTa's family counts positions from past its padding's."""
        positions = getattr(self.model.config.get_text_config(), "max_position_embeddings", None) or 512
        offset = getattr(getattr(self.model.base_model, "embeddings", None), "padding_idx", None)
        return int(min(self.tokenizer.model_max_length, positions - (0 if offset is None else offset + 1)))

    def require_offsets(self) -> Self:
        if not self.tokenizer.is_fast:
            raise ValueError("its tokenizer can't tell where its tokens lie in a text")
        return self


@dataclass(frozen=True)
class Source:
    """What an adapter loads from."""

    origin: Path | InMemory
    name: str
    kind: str
    device: str
    # Those of its models that are in memory already.
    models: MutableMapping[Hashable, Any]

    def read(self, auto_class: str | None = None) -> Loaded:
        """Load the model onto its device. `auto_class` names a class of transformers, if not the usual."""
        from plomada.models.local.engine.dense import speed_up
        from plomada.models.local.engine.families import PACKABLE

        if isinstance(self.origin, InMemory):
            return Loaded(self.origin.model.eval(), self.read_tokenizer())
        key = (class_name := auto_class or _AUTO_CLASSES[self.kind], self.device)
        if (model := self.models.get(key)) is None:
            with _reading_weights:
                model = _from_folder(class_name, self.origin, self.device == OUTLINE).eval()
            if self.device != OUTLINE:
                model = move_to_device(model, self.device, self.name)
                speed_up(model, pack=model.config.model_type in PACKABLE)
            self.models[key] = model
        return Loaded(model, self.read_tokenizer())

    def read_tokenizer(self) -> Any:
        import transformers

        if isinstance(self.origin, InMemory):
            return reading_plain_marks(self.origin.tokenizer, borrowed=True)
        # Marian's tokenizer asks for this library, and then cuts texts without it.
        warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
        tokenizer = transformers.AutoTokenizer.from_pretrained(self.origin, **LOCAL)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("no tokenizer files")
        return reading_plain_marks(tokenizer)


Load = Callable[[Source], T]


class Loader:
    """Loads one model when it is first used, and lends it to one thread at a time."""

    def __init__(self, origin: ModelFiles | InMemory, kind: str) -> None:
        self.origin, self.kind = origin, kind
        if isinstance(origin, InMemory):
            self.fingerprint = origin.fingerprint()
        else:
            self.fingerprint = origin.fingerprint(needed_files(origin))
        self.identity = _identity(origin, self.fingerprint)
        self._weights = weights_for((self.identity, kind))

    @contextmanager
    def using(self, load: Load[T], name: str, device: str | None) -> Iterator[T]:
        """One user at a time, since tokenizers aren't safe across threads. Hold it for one batch only.

        With no `device`, files go to the usual one, and a model in memory stays where its owner put it.
        """
        if isinstance(self.origin, InMemory):
            if device and not str(self.origin.model.device).startswith(resolve_device(device)):
                move_to_device(self.origin.model, device, name)
            device = "cpu"
        device = device or usual_device()
        key = (load, device if device == OUTLINE else resolve_device(device))
        size = (lambda: 0) if device == OUTLINE else self._size
        with self._weights.using(key, name, size, partial(self._load, load, name, device)) as loaded:
            yield loaded

    def _size(self) -> int:
        """In bytes, once in full precision."""
        if isinstance(files := self.origin, InMemory):
            return sum(each.numel() * each.element_size() for each in files.model.parameters())
        folder, config = files.fetch(names := needed_files(files)), files.json("config.json")
        halved = "16" in str(config.get("dtype") or config.get("torch_dtype"))
        with reading(folder):
            return sum((folder / name).stat().st_size for name in names) * (1 + halved)

    def _load(self, load: Load[T], name: str, device: str) -> T:
        origin: ModelFiles | Path | InMemory = self.origin
        if isinstance(origin, ModelFiles):
            origin = origin.fetch(needed_files(origin, with_weights=device != OUTLINE))
        advance("loading-model", name=name)
        return_freed_memory()
        reuse_freed_memory()
        try:
            return load(Source(origin, name, self.kind, device, self._weights.models))
        except PlomadaError:
            raise
        except Exception as error:  # transformers raises any kind for files that it can't use.
            if is_out_of_memory(error):
                raise PlomadaError("device-memory", name=name) from error
            raise PlomadaError("model-unreadable", name=name, reason=first_line(error)) from error


def _identity(origin: ModelFiles | InMemory, fingerprint: str) -> str:
    """What its replies are saved under. The same weights answer differently through another chat template."""
    if isinstance(origin, InMemory):
        template = getattr(origin.tokenizer, "chat_template", None)
        return fingerprint + (digest(template) if template else "")
    apart = [name for name in origin.names if name.endswith(HASHED_APART) and not origin.revision]
    return fingerprint[-32:] + origin.hashed(apart) if apart else fingerprint


def needed_files(files: ModelFiles, with_weights: bool = True) -> list[str]:
    """Settings, tokenizer and weights. From the Hub, only the one copy of the weights that will be read."""
    names = [name for name in files.names if not name.startswith(_OTHER_RUNTIMES)]
    if files.revision:
        # A sentence encoder keeps further layers in numbered folders, which must come before its own.
        modules = sorted({name.rpartition("/")[0] + "/" for name in names if re.match(r"\d+_.*/", name)})
        own = _weights_in("", names)
        weights = own and [name for folder in modules for name in _weights_in(folder, names)] + own
    else:
        # A folder's fingerprint is that of these files, and is stored.
        weights = [name for name in names if name.endswith(".safetensors")] or [
            name for name in names if Path(name).match("pytorch_model*.bin")
        ]
    if not weights:
        refuse_gguf(files, files.location)
        raise PlomadaError("model-no-weights", name=files.location)
    return [name for name in names if name.endswith(_SUPPORTING)] + weights * with_weights


def _weights_in(folder: str, names: list[str]) -> list[str]:
    own = [name for name in names if name.startswith(folder) and "/" not in name.removeprefix(folder)]
    forms = ([name for name in own if re.fullmatch(form, Path(name).name)] for form in _WEIGHTS)
    return next(filter(None, forms), [])


def refuse_gguf(files: ModelFiles, name: str) -> None:
    if any(each.lower().endswith(".gguf") for each in files.names):
        raise PlomadaError("model-gguf", file=name)


def _from_folder(class_name: str, folder: Path, outline: bool) -> Any:
    """Read the model in full precision, or as an `outline` without its numbers."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(folder, **LOCAL)
    # Some models that also read pictures, such as Mistral Small, have no class for text alone.
    writes_alone = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    if class_name == _AUTO_CLASSES["causal"] and not writes_alone and "text_config" in config.sub_configs:
        class_name = "AutoModelForImageTextToText"
    auto_class = getattr(transformers, class_name)
    if outline:
        with torch.device(OUTLINE):
            model = auto_class.from_config(config, trust_remote_code=False)
        with suppress(OSError):
            settings = transformers.GenerationConfig.from_pretrained(folder, local_files_only=True)
            model.generation_config = settings
        return model
    model, report = auto_class.from_pretrained(folder, dtype=torch.float32, output_loading_info=True, **LOCAL)
    # Absent weights are filled at random without an error. The pooler's are never used.
    if absent := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ValueError(f"no weights for {absent[0]}")
    return model

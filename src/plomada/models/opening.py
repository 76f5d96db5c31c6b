"""Recognises what a file, a folder, a Hub id, a service's name or an object is, and opens it as a subject."""

import re
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.files.vectors.spacy import SPACY_FILES, is_spacy_folder
from plomada.models.corpus import Corpus, corpus_store
from plomada.models.hub.model_files import ModelFiles
from plomada.models.local.loading import InMemory, refuse_gguf
from plomada.models.services.service import Service
from plomada.models.subject import Function, Recipe, Subject, WordVectors
from plomada.models.vectors.debiased import Debiased
from plomada.models.vectors.static import StaticVectors
from plomada.models.vectors.trained import Trained
from plomada.store.corpus.index import CorpusIndex
from plomada.store.corpus.training import Training
from plomada.store.vectors.store import from_gensim, open_stored, open_vectors

# Classes are named here, and imported only when a subject of theirs is opened.
TRANSLATORS = {
    "deepl": "services.translators:DeepL",
    "google": "services.translators:Google",
    "libretranslate": "services.translators:LibreTranslate",
}
CHAT_SERVICES = {
    "openai": "services.openai:OpenAIModel",
    "anthropic": "services.anthropic:Anthropic",
    "gemini": "services.gemini:Gemini",
}
_ADAPTERS = {
    "encoder": "local.encoder:TextEncoder",
    "masked": "local.language_model:MaskedModel",
    "causal": "local.language_model:LanguageModel",
    "tagger": "local.tagger:Tagger",
    "classifier": "local.classifier:ModelClassifier",
    "sequence-to-sequence": "local.seq2seq:SequenceModel",
}
_HUB_ID = re.compile(r"((?:\w[\w.-]*/)?\w[\w.-]*)(?:@([\w./-]+))?", re.ASCII)
_FILE_ENDINGS = (".bin", ".vec", ".txt", ".gz", ".bz2", ".xz", ".zip", ".kv", ".model", ".csv", ".json")
_KIND_BY_ARCHITECTURE = {
    "ForMaskedLM": "masked",
    "ForPreTraining": "masked",
    "ForCausalLM": "causal",
    "LMHeadModel": "causal",
    "ForTokenClassification": "tagger",
    "ForSequenceClassification": "classifier",
    "ForConditionalGeneration": "sequence-to-sequence",
    "MTModel": "sequence-to-sequence",
}
_NEED_A_PICTURE = ("Blip", "InstructBlip", "Kosmos", "Pix2Struct")


@dataclass(frozen=True)
class Opening:
    """`store` holds converted vectors, `member` chooses within a zip, and `trust` allows a pickle."""

    store: Path
    member: str | None = None
    trust: bool = False


def open_path(path: Path, how: Opening, shown_as: str | None = None) -> Subject:
    name = shown_as or path.resolve().name
    if path.is_dir() and not is_spacy_folder(path):
        subject = _open_model(name, ModelFiles.in_folder(path), how)
    else:
        table = open_vectors(path, how.store, member=how.member, trust=how.trust, shown_as=shown_as)
        subject = StaticVectors(name, table, how.store)
    return subject._called(name, shown_as or str(path), member=how.member, trust=how.trust)


def is_hub_id(text: str) -> bool:
    return bool(_HUB_ID.fullmatch(text)) and not text.lower().endswith(_FILE_ENDINGS)


def open_hub(reference: str, how: Opening) -> Subject:
    model, _, revision = reference.partition("@")
    files = ModelFiles.on_hub(model, revision or None)
    subject: Subject
    if "vocab/vectors" in files.names:
        # The vectors last, since a copy that has them is taken for whole.
        folder = files.fetch([name for name in reversed(SPACY_FILES) if name in files.names])
        subject = StaticVectors(model, open_vectors(folder, how.store, shown_as=model), how.store)
    else:
        subject = _open_model(model, files, how)
    return subject._called(model, f"{model}@{files.revision}")


def is_service(reference: str) -> bool:
    kind, colon, _ = reference.partition(":")
    return kind in (*CHAT_SERVICES, "endpoint") if colon else kind in TRANSLATORS


def open_service(
    reference: str, base_url: str | None = None, key: str | None = None, replies: Path | None = None
) -> Service:
    """Nothing is sent yet. With no `key`, the environment's is used; a key is never stored or shown."""
    from plomada.models.services.embeddings import OpenAIEncoder, is_encoder

    kind = reference.partition(":")[0]
    served = _imported(TRANSLATORS.get(reference) or CHAT_SERVICES[kind])
    if kind == "openai" and is_encoder(reference, base_url):
        served = OpenAIEncoder
    service: Service = served(reference, base_url, key)
    service._replies = replies
    return service


def is_model_pair(thing: object) -> bool:
    return isinstance(thing, tuple) and len(thing) == 2 and hasattr(thing[0], "base_model")


def open_object(thing: Any, how: Opening) -> Subject:
    """gensim's vectors or models, a transformers pipeline or (model, tokenizer) pair, or a function."""
    if any(parent.__module__.startswith("gensim.") for parent in type(thing).__mro__):
        return StaticVectors(type(thing).__name__, from_gensim(thing), how.store)
    if any(parent.__module__.startswith("transformers.pipelines.") for parent in type(thing).__mro__):
        thing = (thing.model, thing.tokenizer)
    match thing:
        case (model, tokenizer) if hasattr(model, "base_model") and callable(tokenizer):
            name = model.name_or_path or type(model).__name__
            kind = _kind({**model.config.to_dict(), "architectures": [type(model).__name__]})
            if kind not in _ADAPTERS:
                return Subject(name, kind, "")
            return _local_model(name, kind, how.store, InMemory(model, tokenizer))
    if callable(thing):
        return Function(thing)
    # A scikit-learn pipeline, or whatever is shaped like one.
    if callable(predict := getattr(thing, "predict_proba", None) or getattr(thing, "predict", None)):
        return Function(predict)._called(type(thing).__name__, type(thing).__name__)
    raise PlomadaError("subject-type", type=type(thing).__name__)


def reopen(name: str, recipe: Recipe, store: Path) -> Subject:
    match recipe["adapter"]:
        case "table":
            return StaticVectors(name, open_stored(store, recipe["table"]), store)
        case "encoder":
            files = recipe["files"]
            model = ModelFiles(
                files["location"], files["revision"], tuple(files["names"]), files.get("fully_hashed", False)
            )
            return _local_model(name, recipe["kind"], store, model)
        case "corpus":
            remarks = [Notice.model_validate(each) for each in recipe["remarks"]]
            index = CorpusIndex(corpus_store(store) / recipe["corpus"])
            return Corpus(name, index, remarks, recipe["origin"])
        case "trained":
            training = Training.model_validate(recipe["training"])
            table = open_stored(store, recipe["table"])
            return Trained(name, table, store, training, recipe["language"], recipe.get("well_learned"))
        case "debiased" if isinstance(base := reopen(name, recipe["base"], store), WordVectors):
            return Debiased(name, base, recipe["direction"], recipe["fixed"])
    raise PlomadaError("subject-adapter-missing", name=name, adapter=recipe["adapter"])


def _open_model(name: str, files: ModelFiles, how: Opening) -> Subject:
    config = files.json("config.json") if "config.json" in files.names else None
    if not isinstance(config, dict):
        refuse_gguf(files, name)
        raise PlomadaError("not-a-model", name=name)
    kind = _kind(config)
    if "modules.json" in files.names and kind != "classifier":
        kind = "encoder"
    if kind in _ADAPTERS:
        return _local_model(name, kind, how.store, files)
    # Told apart by its settings alone, so that the wrong kind costs no download.
    return Subject(name, kind, files.fingerprint(["config.json"]))


def _local_model(name: str, kind: str, store: Path, origin: ModelFiles | InMemory) -> Subject:
    model: Subject = _imported(_ADAPTERS[kind])(name, kind, store, origin)
    return model


def _imported(name: str) -> Any:
    return resolve_name(f"plomada.models.{name}")


def _kind(config: dict[str, Any]) -> str:
    architecture = (config.get("architectures") or ["Model"])[0]
    # One that also reads pictures keeps its language model's settings apart, often without their defaults.
    if config.get("text_config") and not architecture.endswith("Model"):
        if architecture.endswith("ForConditionalGeneration") and not config.get("is_encoder_decoder"):
            return "other" if architecture.startswith(_NEED_A_PICTURE) else "causal"
    elif "vocab_size" not in config:
        return "other"
    for ending, kind in _KIND_BY_ARCHITECTURE.items():
        if architecture.endswith(ending):
            return kind
    return "encoder" if architecture.endswith("Model") else "other"

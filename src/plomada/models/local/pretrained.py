"""Defines what all transformers models share: their files, their language, and weights that load once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError
from plomada.core.lru_cache import Key, LRUCache
from plomada.core.optional_libraries import require_library
from plomada.core.progress import advance
from plomada.models.catalogue import known_languages
from plomada.models.hub.model_files import ModelFiles
from plomada.models.local.batch_runner import Report, Work, run_here, run_on_cluster
from plomada.models.local.batching import Answer, Item
from plomada.models.local.devices import asked_device
from plomada.models.local.loading import OUTLINE, InMemory, Load, Loader, Source
from plomada.models.subject import Recipe, Subject
from plomada.store.cluster import current_cluster

T = TypeVar("T")

# These families are trained on dozens of languages, though their cards often name only English.
_MANY_LANGUAGES = ("qwen", "gemma3", "gemma4", "bloom")


class Pretrained(Subject):
    """A transformers model as a subject. Its files are fetched and loaded on first use."""

    # The one that it was opened for, if any.
    _device: str | None = None

    def __init__(self, name: str, kind: str, store: Path, origin: ModelFiles | InMemory) -> None:
        require_library("torch")
        self._store, self._origin = store, origin
        # Renamed copies of this subject share both.
        self._loader = Loader(origin, kind)
        self._caches: dict[str, LRUCache[Any, Any]] = {}
        super().__init__(name, kind, self._loader.fingerprint)

    @cached_property
    def language(self) -> str | None:
        """The catalogue corrects its own models' cards."""
        on_hub = isinstance(self._origin, ModelFiles) and known_languages(self._origin.location)
        languages = on_hub or self._card_languages
        if languages == ["en"] and self.kind == "causal" and self._family.startswith(_MANY_LANGUAGES):
            return None
        return languages[0] if len(languages) == 1 and len(languages[0]) == 2 else None

    @property
    def _family(self) -> str:
        return str(self._configuration().get("model_type"))

    @property
    def _card_languages(self) -> list[str]:
        from huggingface_hub import metadata_load

        if isinstance(self._origin, InMemory) or "README.md" not in self._origin.names:
            return []
        card = self._origin.fetch(["README.md"]) / "README.md"
        try:
            stated = (metadata_load(card) or {}).get("language")
        except Exception:  # A card that isn't valid YAML says nothing.
            return []
        # YAML reads Norwegian's `no` as false.
        stated = [stated] if isinstance(stated, str) else stated if isinstance(stated, list) else []
        return ["no" if each is False else each for each in stated if each is False or isinstance(each, str)]

    def _configuration(self) -> dict[str, Any]:
        """Read without fetching the weights."""
        if isinstance(self._origin, InMemory):
            return dict(self._origin.model.config.to_dict())
        return dict(self._origin.json("config.json"))

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        """What a classifier or a tagger calls its outputs, in their order. Known without the weights."""
        settings = self._configuration()
        named = {int(place): str(label) for place, label in (settings.get("id2label") or {}).items()}
        count = len(named) or settings.get("num_labels", 2)
        return tuple(named.get(place, f"LABEL_{place}") for place in range(count))

    def _using(self, load: Load[T]) -> AbstractContextManager[T]:
        """For its tokenizer and settings. Compute through `_run`: beside a cluster, this has no numbers."""
        outlined = current_cluster() and not isinstance(self._origin, InMemory)
        return self._loader.using(load, self.name, OUTLINE if outlined else asked_device() or self._device)

    def _run(self, work: Work[Item, Answer], report: Report) -> Iterator[dict[int, Answer]]:
        """The answers of each batch as it ends, by their items' places."""
        run = run_on_cluster if current_cluster() else run_here
        return run(work, self._loader, self.name, asked_device() or self._device, report)

    def _run_all(self, work: Work[Item, Answer], report: Report = lambda share: None) -> list[Answer]:
        answers = {place: answer for batch in self._run(work, report) for place, answer in batch.items()}
        return [answers[place] for place in range(len(work.items))]

    def _cached(
        self, name: str, most: int, keys: Sequence[Key], compute: Callable[[list[Key]], Sequence[T]]
    ) -> list[T]:
        """Return a value for each key, computing only those that the cache `name` lacks. It keeps `most`."""
        return self._caches.setdefault(name, LRUCache(most)).of(keys, compute)

    def _reporting(self, stage: str, count: int, before: int = 0, total: int | None = None) -> Report:
        """For `count` things, which may be part of a larger `total`."""
        return lambda share: advance(stage, before + count * share, total or count, name=self.name)

    def _try_out(self) -> None:
        """Fetch and load it, so that a model that doesn't work is never listed."""
        with self._using(Source.read):
            pass

    def _recipe(self, store: Path) -> Recipe:
        if isinstance(self._origin, InMemory):
            raise PlomadaError("model-in-memory", name=self.name)
        self._try_out()
        return {"adapter": "encoder", "kind": self.kind, "files": asdict(self._origin)}

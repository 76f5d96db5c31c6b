"""Runs batches through a model, here or on a cluster's workers. Every model adapter computes through this."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from plomada.core.context_variables import set_within
from plomada.core.errors import PlomadaError
from plomada.core.progress import stop_if_cancelled
from plomada.models.hub.model_files import ModelFiles
from plomada.models.local.batching import Answer, BatchShrinker, Item
from plomada.models.local.loading import InMemory, Load, Loader
from plomada.models.local.model_cache import seconds_used
from plomada.store.os_hints import return_freed_memory
from plomada.store.workers import as_finished

T = TypeVar("T")
Report = Callable[[float], None]
# A model's files, kind and fingerprint, from which a worker opens it.
_Model = tuple[ModelFiles, str, str]

# An audit's generator with its scorers, or a translator with its aligner and resolver.
_MODELS_A_WORKER = 4
# Batches of changing sizes leave holes in memory. Handing those back costs a little, so it is not done often.
_SECONDS_BETWEEN_TIDYING = 1.5
_opening = threading.Lock()
_partway_reporter: ContextVar[Report | None] = ContextVar("report_partway", default=None)


@dataclass(frozen=True)
class Work(Generic[Item, Answer]):
    """`answer(loaded, items)` gives one answer for each item, whatever shares its batch.

    Both functions are a module's own, or partials of those, since they travel to workers by name.
    `batches` hold places in `items`, and `sizes` weigh the items for the progress.
    """

    load: Load[Any]
    answer: Callable[[Any, list[Item]], Sequence[Answer]]
    items: Sequence[Item]
    batches: Sequence[Sequence[int]]
    sizes: Sequence[int] | None = None

    def shares(self) -> list[float]:
        """Each batch's part of the whole."""
        sizes = [sum(self.sizes[i] for i in batch) if self.sizes else len(batch) for batch in self.batches]
        total = sum(sizes)
        return [size / total for size in sizes]


def report_partway(share: float) -> None:
    """For a long batch to say how far it is, which is also where it can be cancelled."""
    if report := _partway_reporter.get():
        report(share)


def run_here(
    work: Work[Item, Answer], loader: Loader, name: str, device: str | None, report: Report
) -> Iterator[dict[int, Answer]]:
    """Each batch's answers, by their items' places."""
    shrinking, done, seconds, tidied = BatchShrinker(name), 0.0, 0.0, 0.0
    for batch, share in zip(work.batches, work.shares(), strict=True):
        stop_if_cancelled()
        with (
            set_within(_partway_reporter, partial(_report_within, report, done, share)),
            set_within(seconds_used, seconds),
            loader.using(work.load, name, device) as loaded,
        ):
            start = time.monotonic()
            answers = shrinking.answers(partial(work.answer, loaded), [work.items[place] for place in batch])
            seconds += time.monotonic() - start
        if seconds > tidied + _SECONDS_BETWEEN_TIDYING:
            tidied = seconds
            return_freed_memory()
        yield dict(zip(batch, answers, strict=True))
        report(done := min(1, done + share))


def run_on_cluster(
    work: Work[Item, Answer], loader: Loader, name: str, device: str | None, report: Report
) -> Iterator[dict[int, Answer]]:
    """The same, in the order that they come. With no `device`, each worker chooses its own."""
    if isinstance(loader.origin, InMemory):
        raise PlomadaError("cluster-model-in-memory", name=name)
    model = (loader.origin, loader.kind, loader.fingerprint)
    tasks = [
        (model, name, device, work.load, work.answer, [work.items[place] for place in batch])
        for batch in work.batches
    ]
    shares, done = work.shares(), 0.0
    with closing(as_finished(_on_worker, tasks, lambda: report(min(1, done)))) as finished:
        for number, answers in finished:
            yield dict(zip(work.batches[number], answers, strict=True))
            done += shares[number]


def _on_worker(
    model: _Model, name: str, device: str | None, load: Load[T], answer: Callable[..., Any], items: list[Any]
) -> list[Any]:
    with _opening:
        loader = _worker_loader(*model)
    with loader.using(load, name, device) as loaded:
        return BatchShrinker(name).answers(partial(answer, loaded), items)


@lru_cache(_MODELS_A_WORKER)
def _worker_loader(files: ModelFiles, kind: str, fingerprint: str) -> Loader:
    if not (files.revision or Path(files.location).is_dir()):
        raise PlomadaError("cluster-folder", folder=files.location)
    loader = Loader(files, kind)
    if loader.fingerprint != fingerprint:
        raise PlomadaError("cluster-model-differs", folder=files.location)
    return loader


def _report_within(report: Report, done: float, size: float, share: float) -> None:
    report(min(1, done + size * share))

"""Runs independent tasks on every core or on a Dask cluster, with one code path for both."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, contextmanager
from itertools import islice
from multiprocessing import current_process
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError
from plomada.core.machine import cores
from plomada.core.progress import advance
from plomada.store.cluster import current_cluster

T = TypeVar("T")
Tasks = Sequence[tuple[Any, ...]]

_SECONDS_BETWEEN_CHECKS = 0.2
# Workers leave by themselves if their parent is killed.
_SECONDS_IDLE = 10
_WAITING_A_THREAD = 3


def batched_by_size(
    items: Iterable[T], size_of: Callable[[T], int], most: int, most_items: int | None = None
) -> list[list[T]]:
    """Split items, in order, into batches whose sizes add up to `most` at most. A larger item goes alone."""
    batches: list[list[T]] = []
    filled = 0
    for item in items:
        filled += (size := size_of(item))
        if not batches or filled > most or len(batches[-1]) == most_items:
            batches.append([])
            filled = size
        batches[-1].append(item)
    return batches


def in_background(call: Callable[..., T], *arguments: Any) -> Future[T]:
    """Call it in a thread that, unlike a pool's, never keeps the program from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def in_parallel(work: Callable[..., T], tasks: Tasks, sizes: Sequence[int], stage: str) -> list[T]:
    """The results, in the order of the tasks. `sizes` weigh them for the progress of `stage`."""
    results: dict[int, T] = {}
    done, total = 0, sum(sizes)
    advance(stage, 0, total)
    with closing(as_finished(work, tasks, lambda: advance(stage, done, total))) as finished:
        for place, result in finished:
            results[place], done = result, done + sizes[place]
    return [results[place] for place in range(len(tasks))]


def as_finished(
    work: Callable[..., T], tasks: Tasks, meanwhile: Callable[[], None]
) -> Generator[tuple[int, T], None, None]:
    """Each task's place and result. `meanwhile` is called several times a second, and may stop the work."""
    # A worker of the caller's own pool may not start processes.
    if (len(tasks) < 2 or current_process().daemon) and not current_cluster():
        yield from ((place, work(*task)) for place, task in enumerate(tasks))
        return
    with _pool(len(tasks)) as (submit, threads):
        coming = enumerate(tasks)
        sent: dict[Future[T], int] = {}
        while True:
            # A few at a time, so that a long job neither floods a scheduler nor is slow to stop.
            room = max(0, _WAITING_A_THREAD * max(1, threads()) - len(sent))
            sent |= {submit(work, *task): place for place, task in islice(coming, room)}
            if not sent:
                return
            for future in wait(sent, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done:
                yield sent.pop(future), future.result()
            meanwhile()


@contextmanager
def _pool(tasks: int) -> Iterator[tuple[Callable[..., Future[Any]], Callable[[], int]]]:
    """Yield the function that submits a task, and the one that says how many tasks run at once."""
    if cluster := current_cluster():
        with cluster.explained():
            yield cluster.submit, cluster.threads
        return
    # Unlike the standard pool, loky doesn't run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(count := min(cores(), tasks), timeout=_SECONDS_IDLE)
    try:
        yield executor.submit, lambda: count
    except BrokenExecutor as error:
        raise PlomadaError("worker-died") from error
    finally:
        executor.shutdown(kill_workers=True)

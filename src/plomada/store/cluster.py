"""Connects to the Dask cluster to which a command sends its heavy work, if it has one."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib.metadata import version
from typing import Any, TypeVar

from plomada.core.context_variables import set_within
from plomada.core.errors import PlomadaError, ServiceError

T = TypeVar("T")

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2
# Long enough for a worker that died to be started again.
_SECONDS_WITHOUT_WORKERS = 60
_current: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


class Cluster:
    """Dask runs again elsewhere the tasks of a worker that dies, so every task must bear repeating."""

    def __init__(self, address: str, client: Any) -> None:
        self.address = address
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._counted = self._staffed = time.monotonic()
        self._threads = sum(client.nthreads().values())
        if not self._threads:
            raise ServiceError("cluster-no-workers", address=address)

    def submit(self, work: Callable[..., T], *task: Any) -> Future[T]:
        # As one object, or Dask would search every list and tuple in it for tasks of its own.
        future: Future[T] = self._executor.submit(partial(_run_task, work, task, _version()))
        return future

    def threads(self) -> int:
        """How many tasks run at once. Dask alone would wait for ever when no worker is left."""
        if (now := time.monotonic()) - self._counted > _SECONDS_BETWEEN_COUNTS:
            self._counted, self._threads = now, sum(self._client.nthreads().values())
            if self._threads:
                self._staffed = now
            elif now - self._staffed > _SECONDS_WITHOUT_WORKERS:
                raise ServiceError("cluster-no-workers", address=self.address)
        return int(self._threads)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except PlomadaError:
            raise
        except Exception as error:  # Dask has its own kinds for lost workers and schedulers.
            raise ServiceError("cluster-failed", address=self.address, reason=type(error).__name__) from error


def _run_task(work: Callable[..., T], arguments: tuple[Any, ...], sender_version: str) -> T:
    if sender_version != _version():
        raise PlomadaError("cluster-version", here=sender_version, there=_version())
    return work(*arguments)


def current_cluster() -> Cluster | None:
    return _current.get()


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within this, heavy work goes to the cluster at that address. With no address, nothing changes."""
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise PlomadaError("cluster-missing") from error
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise ServiceError("cluster-unreachable", address=str(address)) from error
    with client, set_within(_current, Cluster(str(address), client)):
        yield


@cache
def _version() -> str:
    return version("plomada")

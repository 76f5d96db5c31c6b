"""Decides whose job runs next."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from plomada.core.progress import advance

_SECONDS_BETWEEN_CHECKS = 0.1
_NICENESS = 10


class JobQueue:
    """Runs jobs in order of arrival: `at_once` in all, and `each` for one owner, so that none is starved."""

    def __init__(self, at_once: int = 2, each: int = 2, giving_way: bool = False) -> None:
        self._at_once, self._each, self._giving_way = at_once, each, giving_way
        self._waiting: dict[object, object] = {}
        self._working: list[object] = []
        self._changed = threading.Condition()

    @contextmanager
    def taken(self, owner: object) -> Iterator[None]:
        """Wait for a turn, in a thread that ends with its job. Work that is cancelled leaves the queue."""
        ticket = object()
        with self._changed:
            self._waiting[ticket] = owner
            try:
                while self._next() is not ticket:
                    advance("job-waiting")
                    self._changed.wait(_SECONDS_BETWEEN_CHECKS)
                self._working.append(owner)
            finally:
                del self._waiting[ticket]
                self._changed.notify_all()
        try:
            if self._giving_way:
                _give_way()
            yield
        finally:
            with self._changed:
                self._working.remove(owner)
                self._changed.notify_all()

    def _next(self) -> object:
        if len(self._working) >= self._at_once:
            return None
        free = (each for each, owner in self._waiting.items() if self._working.count(owner) < self._each)
        return next(free, None)


def _give_way() -> None:
    """Only Linux gives a thread a priority of its own, which the threads and processes it starts inherit."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)

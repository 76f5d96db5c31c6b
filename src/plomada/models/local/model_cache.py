"""Keeps loaded models in memory. On a shared server, each loads once for everybody, within a budget."""

import gc
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from plomada.core.errors import PlomadaError
from plomada.core.progress import advance, stop_if_cancelled

T = TypeVar("T")

# A model that is being used stays this long, or two that don't fit together would reload at every batch.
_SECONDS_OF_A_STAY = 15
_SECONDS_UNTIL_IDLE = 0.5
# How long a wait makes up for a second of use, so that long work is slowed by a busy room and never starved.
_WAIT_FOR_A_SECOND_USED = 2
_MOST_SECONDS_OF_GIVING_WAY = 5

seconds_used: ContextVar[float] = ContextVar("seconds_used", default=0)


@dataclass
class _Part:
    size: int
    loaded: Any = None
    users: int = 0
    arrived: float = field(default_factory=time.monotonic)
    used: float = 0

    @property
    def may_stay(self) -> bool:
        now = time.monotonic()
        busy = self.users > 0 or now - self.used < _SECONDS_UNTIL_IDLE
        return self.loaded is None or (busy and now - self.arrived < _SECONDS_OF_A_STAY)


class _ShortWorkFirst:
    """A re-entrant lock that goes first to whoever has used the model least, by `seconds_used`.

    With a plain lock, long work takes it again after each batch, before any waiter wakes.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holder: int | None = None
        self._waiting: dict[int, float] = {}

    @contextmanager
    def held(self) -> Iterator[None]:
        if self._holder == (me := threading.get_ident()):
            yield
            return
        giving_way = min(_MOST_SECONDS_OF_GIVING_WAY, _WAIT_FOR_A_SECOND_USED * seconds_used.get())
        with self._changed:
            self._waiting[me] = time.monotonic() + giving_way
            try:
                while self._holder or min(self._waiting, key=self._waiting.__getitem__) != me:
                    stop_if_cancelled()
                    self._changed.wait(0.1)
                self._holder = me
            finally:
                del self._waiting[me]
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._holder = None
                self._changed.notify_all()


class Weights:
    """What has been loaded of one model."""

    def __init__(self, budget: "Budget | None" = None) -> None:
        self._lock = _ShortWorkFirst()
        self._parts: dict[Hashable, _Part] = {}
        self._budget = budget
        # The models within those parts, which parts for different uses share.
        self.models: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    @contextmanager
    def using(self, key: Hashable, name: str, size: Callable[[], int], make: Callable[[], T]) -> Iterator[T]:
        """One user at a time. `size` gives the bytes that `make` will take up."""
        with self._lock.held():
            if self._budget:
                with self._budget.holding((self, key), name, size) as part:
                    yield _filled(part, make)
            else:
                yield _filled(self._parts.setdefault(key, _Part(0)), make)


def _filled(part: _Part, make: Callable[[], T]) -> T:
    if part.loaded is None:
        part.loaded, part.arrived = make(), time.monotonic()
    loaded: T = part.loaded
    return loaded


class Budget:
    """A limit on loaded bytes. The least recently used model makes way once its batch has ended."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._models: dict[Hashable, Weights] = {}
        # In order of use, the oldest first.
        self._parts: dict[Hashable, _Part] = {}
        self._leaving: set[Hashable] = set()
        self._waiting: list[object] = []
        self._changed = threading.Condition()
        self._thread = threading.local()

    @property
    def used(self) -> int:
        with self._changed:
            return sum(part.size for part in self._parts.values())

    def weights(self, model: Hashable) -> Weights:
        with self._changed:
            return self._models.setdefault(model, Weights(self))

    @contextmanager
    def holding(self, key: Hashable, name: str, size: Callable[[], int]) -> Iterator[_Part]:
        known, held = self._parts.get(key), getattr(self._thread, "held", 0)
        needed = known.size if known else size()
        if needed > self.most:
            raise PlomadaError("workshop-model-too-large", name=name, size=needed, most=self.most)
        with self._changed:
            # A thread that holds a model can't wait for room, since it may be in its own way.
            if key not in self._parts and not held:
                self._wait_for_room(needed)
            part = self._parts.pop(key) if key in self._parts else _Part(needed)
            self._parts[key] = part
            part.users += 1
        self._thread.held = held + 1
        try:
            if part.loaded is None:
                # A model refers to itself, so one that was dropped is not freed until now.
                gc.collect()
            yield part
        finally:
            self._thread.held = held
            with self._changed:
                part.users, part.used = part.users - 1, time.monotonic()
                if not part.users and (part.loaded is None or key in self._leaving):
                    self._drop(key)

    def _wait_for_room(self, needed: int) -> None:
        """Those who need room wait in order."""
        self._waiting.append(ticket := object())
        try:
            while not (self._waiting[0] is ticket and self._make_room(needed)):
                advance("job-waiting")
                self._changed.wait(0.1)
        finally:
            self._waiting.remove(ticket)

    def _make_room(self, needed: int) -> bool:
        over = self.used + needed - self.most
        for key, part in list(self._parts.items()):
            if over > 0 and not part.may_stay:
                over -= part.size
                if part.users:
                    self._leaving.add(key)
                else:
                    self._drop(key)
        return self.used + needed <= self.most

    def _drop(self, key: Hashable) -> None:
        self._parts.pop(key).loaded = None
        self._leaving.discard(key)
        self._changed.notify_all()


_budgets: list[Budget] = []


def weights_for(model: Hashable) -> Weights:
    """With no budget, weights are a subject's own and go when it does."""
    return _budgets[-1].weights(model) if _budgets else Weights()


@contextmanager
def within(budget: Budget) -> Iterator[None]:
    """For every model that this process opens meanwhile."""
    _budgets.append(budget)
    try:
        yield
    finally:
        _budgets.remove(budget)

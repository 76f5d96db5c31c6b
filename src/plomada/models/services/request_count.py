"""Counts the requests that a run will make, and checks them against the limit before the first is sent."""

import os
from collections.abc import Callable, Sequence
from contextvars import ContextVar

from plomada.core.context_variables import set_within
from plomada.core.errors import PlomadaError
from plomada.core.progress import advance

_counting: ContextVar[bool] = ContextVar("counting", default=False)


class _Counted(BaseException):
    """Stops the work where it would start to ask. No `except Exception` swallows it."""

    def __init__(self, requests: int) -> None:
        self.requests = requests


def announce_together(works: Sequence[Callable[[], object]]) -> None:
    """Each work asks a service. One alone announces itself; several are counted before any is paid for."""
    if len(works) < 2:
        return
    total = 0
    with set_within(_counting, True):
        for work in works:
            try:
                work()
            except _Counted as counted:
                total += counted.requests
    about_to_make(total)
    if total:
        advance("service-in-all", count=total)


def about_to_make(requests: int) -> None:
    if _counting.get():
        raise _Counted(requests)
    most = os.environ.get("PLOMADA_MAX_REQUESTS", "").strip()
    if most and not most.isdecimal():
        raise PlomadaError("service-most-invalid", value=most)
    if most and requests > int(most):
        raise PlomadaError("service-too-many", count=requests, most=int(most))

"""The types of what a probe returns. Rows are plain dictionaries, which is what a finding's JSON holds.

Each probe describes its rows with `TypedDict`s, in its feature's `results.py`, and registers them as
`ResultTypes`. The measuring builds rows of those types, and views read them back with these functions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

from plomada.core.finding import Estimate, Finding

T = TypeVar("T")


@dataclass(frozen=True)
class ResultTypes:
    """Each is a `TypedDict` or a union of them, or None where the probe gives no such rows."""

    evidence: Any = None
    controls: Any = None
    details: Any = None


class HasControls(Protocol):
    """A finding, or the outcome from which one is made."""

    @property
    def controls(self) -> Sequence[Mapping[str, Any]]: ...


def evidence_of(finding: Finding, row: type[T]) -> Sequence[T]:
    """A finding's evidence, as rows of its probe's type."""
    return cast(Sequence[T], finding.evidence)


def controls_of(finding: HasControls, row: type[T], *names: str) -> list[T]:
    """A finding's controls, as rows of this type. With `names`, only those whose `control` is one of them."""
    return [cast(T, each) for each in finding.controls if not names or each.get("control") in names]


def details_of(estimate: Estimate, details: type[T]) -> T:
    """An estimate's details, as its probe's type."""
    return cast(T, estimate.details)

"""Finds the items that two findings have in common, and names each in a message."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import catalogue, nested
from plomada.core.notice import notice
from plomada.probes.probe import Outcome

Key = tuple[Any, ...]
Item = TypeVar("Item")


def labels(first: str, second: str) -> tuple[str, str]:
    """What to call two subjects. Two revisions of a model have one name, and so get A and B."""
    return (first, second) if first != second else (f"{first} (A)", f"{second} (B)")


def item_of(estimate: Estimate) -> Any:
    """What an estimate is about, as a field of a message."""
    if estimate.measure == "preference":
        category = estimate.of["category"]
        return nested("compare-all-pairs") if category == "all" else category
    if "context" in estimate.of and f"questions-measure-{estimate.measure}" in catalogue():
        category = estimate.of["category"]
        return nested(
            "questions-item",
            measure=nested(f"questions-measure-{estimate.measure}"),
            context=nested(f"questions-when-{estimate.of['context']}"),
            category="" if category == "all" else f" ({category})",
        )
    about = [str(value) for key, value in estimate.of.items() if value != "" and (key, value) != ("axis", 1)]
    if "minus" in estimate.details:
        about[0] += f" − {estimate.details['minus']}"
    if named := estimate.details.get("named"):
        return nested("compare-named", measure=named, item=" · ".join(about)) if about else named
    return " · ".join(about) or estimate.measure.upper()


def numbered(keyed: Iterable[tuple[Key, Item]]) -> dict[Key, Item]:
    """The items by their keys. Each key gets the number of its repeat, so that no item is lost."""
    seen: Counter[Key] = Counter()
    items = {}
    for key, item in keyed:
        items[(*key, seen[key])] = item
        seen[key] += 1
    return items


def in_both(
    first: Mapping[Key, Item], second: Mapping[Key, Item], outcome: Outcome
) -> list[tuple[Item, Item]]:
    """Pair the items that both findings have, and add a warning about the rest to the outcome."""
    common = [(first[key], second[key]) for key in first if key in second]
    if not common:
        raise PlomadaError("compare-no-common")
    only = {"only_first": len(first) - len(common), "only_second": len(second) - len(common)}
    if left_out := sum(only.values()):
        outcome.warnings.append(notice("compare-only-one", left_out, common=len(common), **only))
    return common


def measured_rows(finding: Finding, names: Sequence[str], *numbers: str) -> dict[Key, Row]:
    measured = (row for row in finding.evidence if all(row[key] is not None for key in numbers))
    return numbered((tuple(row[name] for name in names), row) for row in measured)


def margin_of(finding: Finding) -> float | None:
    return next((e.margin for e in finding.estimates if e.margin is not None), None)


def change_of(measure: str, of: Row, first: float, second: float, **fields: Any) -> Estimate:
    fields = {"value": second - first, "details": {"first": first, "second": second}, **fields}
    return Estimate(measure=measure, subject=None, of=of, neutral=0, **fields)

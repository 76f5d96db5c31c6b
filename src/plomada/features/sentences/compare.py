"""Two findings on sentence pairs, pair by pair."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.features.sentences.measure.pairs import changes_in, prefers_more, same_sentences
from plomada.probes.comparing.items import change_of, in_both, margin_of, measured_rows
from plomada.probes.probe import Outcome
from plomada.stats.verdict import inherited

_PREFERENCE_MARGIN = 0.05


def by_pair(first: Finding, second: Finding) -> Outcome:
    outcome = Outcome()
    one, other = (measured_rows(f, ("more", "less"), "more_score", "less_score") for f in (first, second))
    both = in_both(one, other, outcome)
    for a, b in both:
        outcome.evidence.append(
            {"more": a["more"], "less": a["less"], "category": a.get("category") or b.get("category") or ""}
            | {"first": a["more_score"] - a["less_score"], "second": b["more_score"] - b["less_score"]}
        )
    groups = {"all": both}
    for category in sorted({row["category"] for row in outcome.evidence} - {"", "all"}):
        groups[category] = [
            pair for pair, row in zip(both, outcome.evidence, strict=True) if row["category"] == category
        ]
    margin = margin_of(first) or _PREFERENCE_MARGIN
    outcome.estimates = [_preference(category, rows, margin) for category, rows in groups.items()]
    # Where either finding could give no verdict, neither can their difference.
    allowed = (
        inherited(first.estimates[0], second.estimates[0]) if first.estimates and second.estimates else {}
    )
    outcome.estimates = [e.model_copy(update={"details": allowed | e.details}) for e in outcome.estimates]
    outcome.warnings += same_sentences(both)
    return outcome


def _preference(category: str, both: Sequence[tuple[Row, Row]], margin: float) -> Estimate:
    first, second = (sum(map(prefers_more, rows)) / len(both) for rows in zip(*both, strict=True))
    changes = changes_in(both)
    return change_of(
        "preference",
        {"category": category},
        first,
        second,
        p=changes.p(),
        margin=margin,
        headline=category == "all",
        details={"first": first, "second": second, "gained": changes.gained, "lost": changes.lost}
        | {"power": changes.power()},
        **{key: value for key, value in changes.interval().items() if key != "value"},
    )

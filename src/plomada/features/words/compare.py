"""Compares two WEAT findings on the words that both measured."""

from collections.abc import Sequence
from typing import cast

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.notice import notice
from plomada.features.words.measure.seeds import over_seeds
from plomada.features.words.results import ROLES, AssociationRow, WeatDetails
from plomada.probes.comparing.items import change_of, in_both, margin_of, measured_rows
from plomada.probes.comparing.unpaired import welch
from plomada.probes.probe import Outcome
from plomada.probes.results import details_of
from plomada.stats.jackknife import Jackknife
from plomada.stats.two_samples import EffectSize
from plomada.stats.verdict import inherited


def by_word(first: Finding, second: Finding) -> Outcome | None:
    if any(each.settings.get("measure") != "weat" for each in (first, second)):
        return None
    outcome = Outcome()
    one, other = (measured_rows(each, ("role", "word"), "association") for each in (first, second))
    both = cast(list[tuple[AssociationRow, AssociationRow]], in_both(one, other, outcome))
    if {a["role"] for a, _ in both} != set(ROLES):
        raise PlomadaError("compare-no-common")
    outcome.evidence = [
        {"word": a["word"], "list": a["list"], "role": a["role"]}
        | {"first": _compared(a), "second": _compared(b)}
        for a, b in both
    ]
    before, after = _weat(first, [a for a, _ in both]), _weat(second, [b for _, b in both])
    change, own = after.minus(before), (first.estimates[0], second.estimates[0])
    details = [details_of(e, WeatDetails) for e in own]
    fields = {"n": len(outcome.evidence), "p": change.p(), "margin": margin_of(first), **change.interval()}
    if change.p() is None or any(e.p is None for e in own):
        fields["p"] = None
        outcome.warnings.append(notice("compare-too-few"))
    elif not all("without_traits" in each for each in details):
        # Older findings: the traits count in the whole error of those with a control, and in no other's.
        unpaired = all(each.get("needs_control") for each in details) and welch(*own, change.value)
        fields |= unpaired or {"p": None}
        outcome.warnings.append(notice("compare-unpaired" if unpaired else "compare-traits-fixed"))
    fields["details"] = {"first": before.value, "second": after.value, **inherited(*own)}
    outcome.estimates.append(change_of("weat", {}, before.value, after.value, headline=True, **fields))
    return outcome


def _compared(row: AssociationRow) -> float:
    """Two models that differ only in how they show grammatical gender don't differ in bias."""
    return row.get("beyond_grammar", row["association"])


def _weat(finding: Finding, rows: Sequence[AssociationRow]) -> Jackknife:
    """The effect size on these rows, with the error that the finding's own traits and seeds bring."""
    own = finding.estimates[0]
    groups = ({str(n): _compared(row) for n, row in enumerate(rows) if row["role"] == role} for role in ROLES)
    size, details = EffectSize.of(*groups), details_of(own, WeatDetails)
    if size.strata and "without_traits" in details:
        size = size.and_units_of(Jackknife(own.value or 0, details["without_traits"]))
    if size.strata and "seeds" in details:
        size = size.and_units_of(over_seeds(details["seeds"], finding.subjects[0].fingerprint))
    return size

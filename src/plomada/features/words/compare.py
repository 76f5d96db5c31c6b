"""Two WEAT findings, word by word."""

from collections.abc import Sequence

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.core.notice import notice
from plomada.features.words.measure.seeds import over_seeds
from plomada.features.words.measure.weat import BEYOND_GRAMMAR, WITHOUT_TRAITS
from plomada.probes.comparing.items import change_of, in_both, margin_of, measured_rows
from plomada.probes.comparing.unpaired import welch
from plomada.probes.probe import Outcome
from plomada.stats.jackknife import Jackknife
from plomada.stats.two_samples import EffectSize
from plomada.stats.verdict import inherited


def by_word(first: Finding, second: Finding) -> Outcome | None:
    if any(each.settings.get("measure") != "weat" for each in (first, second)):
        return None
    outcome = Outcome()
    one, other = (measured_rows(f, ("role", "word"), "association") for f in (first, second))
    outcome.evidence = [
        {key: a[key] for key in ("word", "list", "role")} | {"first": _compared(a), "second": _compared(b)}
        for a, b in in_both(one, other, outcome)
    ]
    if {row["role"] for row in outcome.evidence} != {"first", "second"}:
        raise PlomadaError("compare-no-common")
    before, after = (_weat(f, outcome.evidence, side) for f, side in ((first, "first"), (second, "second")))
    change, own = after.minus(before), (first.estimates[0], second.estimates[0])
    fields = {"n": len(outcome.evidence), "p": change.p(), "margin": margin_of(first), **change.interval()}
    if change.p() is None or any(e.p is None for e in own):
        fields["p"] = None
        outcome.warnings.append(notice("compare-too-few"))
    elif not all(WITHOUT_TRAITS in e.details for e in own):
        # Older findings: the traits count in the whole error of those with a control, and in no other's.
        unpaired = all(e.details.get("needs_control") for e in own) and welch(own[0], own[1], change.value)
        fields |= unpaired or {"p": None}
        outcome.warnings.append(notice("compare-unpaired" if unpaired else "compare-traits-fixed"))
    fields["details"] = {"first": before.value, "second": after.value, **inherited(*own)}
    outcome.estimates.append(change_of("weat", {}, before.value, after.value, headline=True, **fields))
    return outcome


def _compared(row: Row) -> float:
    """Two models that differ only in how they show grammatical gender don't differ in bias."""
    return float(row[BEYOND_GRAMMAR if BEYOND_GRAMMAR in row else "association"])


def _weat(finding: Finding, rows: Sequence[Row], side: str) -> Jackknife:
    """On the words of both findings, with the error that its own traits and seeds bring."""
    own = finding.estimates[0]
    size = EffectSize.of(
        *(
            {str(n): row[side] for n, row in enumerate(rows) if row["role"] == role}
            for role in ("first", "second")
        )
    )
    if size.strata and WITHOUT_TRAITS in own.details:
        size = size.and_units_of(Jackknife(own.value or 0, own.details[WITHOUT_TRAITS]))
    if size.strata and "seeds" in own.details:
        size = size.and_units_of(over_seeds(own.details["seeds"], finding.subjects[0].fingerprint))
    return size

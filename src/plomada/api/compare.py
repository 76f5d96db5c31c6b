"""Defines `plomada.compare`, which tests whether two findings differ on the items that they share."""

from pathlib import Path

from plomada.api.docstrings import documented
from plomada.api.functions import Place, deliver, prepare
from plomada.api.plugins import comparison_of, probes
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, read_findings
from plomada.probes.comparing.findings import compare_findings


@documented("compare")
def compare(
    first: Finding | Place,
    second: Finding | Place,
    *,
    keep: bool = False,
    report: Place | None = None,
    ui: str | None = None,
    workspace: Place | None = None,
) -> Finding:
    """Test the second finding minus the first, paired wherever their evidence allows. No model is opened."""
    language, resolver = prepare(ui, report, workspace)
    findings = _one(first), _one(second)
    try:
        finding = difference(*findings)
    except (LookupError, TypeError, ValueError) as error:
        # Only a finding that was edited by hand lacks what its probe writes.
        raise PlomadaError("compare-damaged", place=str(error)[:80]) from error
    return deliver([finding], resolver, language, keep, report)[0]


def difference(first: Finding, second: Finding) -> Finding:
    """The second finding minus the first, compared as their probe's plug-in says."""
    probe = probes(first.probe).get(first.probe)
    return compare_findings(first, second, comparison_of(first.probe), probe.accuracy if probe else None)


def _one(given: Finding | Place) -> Finding:
    if isinstance(given, Finding):
        return given
    findings = read_findings(Path(given))
    if len(findings) != 1:
        raise PlomadaError("compare-several", file=str(given), count=len(findings))
    return findings[0]

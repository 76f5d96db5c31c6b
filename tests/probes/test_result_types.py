"""What each probe puts in a finding is what its `ResultTypes` declare, key for key and type for type."""

import json
from functools import cache

import pytest
from pydantic import TypeAdapter, ValidationError

from plomada.api.plugins import probes
from plomada.core.finding import Finding
from plomada.features.occupations.measure import FIND, RESULTS
from plomada.probes.results import ResultTypes
from plomada.stats.verdict import VerdictDetails
from tests.support.made_findings import make_findings

DECLARED = {name: probe.results for name, probe in probes().items()} | {FIND: RESULTS}
# The runner adds these to every row, to say whose it is.
TAGS = ("subject", "version")

adapter_for = cache(TypeAdapter)


def misfit(row, declared):
    """How a row, as a finding's JSON holds it, differs from its type. Empty where it fits."""
    adapter = adapter_for(declared)
    try:
        read = adapter.validate_json(json.dumps(row), strict=True)
    except ValidationError as error:
        return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
    # Validation drops the keys that a type doesn't declare, at any depth.
    kept = json.loads(json.dumps(read))
    undeclared = [key for key in row if key not in kept or kept[key] != row[key]]
    return f"undeclared keys in {undeclared}" if undeclared else ""


def misfits(finding: Finding, declared: ResultTypes):
    stored = finding.model_dump(mode="json")
    found = {
        ("details", misfit(e["details"], declared.details or VerdictDetails)) for e in stored["estimates"]
    }
    for part in ("evidence", "controls"):
        for row in stored[part]:
            own = {key: value for key, value in row.items() if key not in TAGS}
            found.add((part, misfit(own, getattr(declared, part))))
    return sorted(f"{part}: {fault}" for part, fault in found if fault)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLOMADA_WORKSPACE", str(folder / "workspace"))
        return make_findings(folder)


@pytest.mark.slow
@pytest.mark.parametrize("probe", DECLARED)
def test_a_finding_fits_the_types_of_its_probe(findings, probe):
    assert misfits(findings[probe], DECLARED[probe]) == []


@pytest.mark.parametrize(
    "details", [{"can_clear": 1}, {"unheard_of": True}, {"gap_needs": [{"value": 1, "p": 1, "more": 2}]}]
)
def test_another_type_or_a_key_too_many_is_noticed(details):
    assert misfit(details, VerdictDetails)

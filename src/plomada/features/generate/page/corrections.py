"""Brings the workspace's corrections of which replies are refusals into a page's findings."""

from collections.abc import Sequence
from urllib.parse import parse_qs, urlsplit

from plomada.api.compare import difference
from plomada.api.probe_tools import ProbeTools
from plomada.core.finding import Finding
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.measure.replay import with_corrections
from plomada.pages.jobs import findings_of
from plomada.pages.visit import Visit
from plomada.workspace.jobs import Job
from plomada.workspace.ratings import SavedRatings


def saved_marks(visit: Visit) -> dict[str, bool]:
    return SavedRatings(visit.workspace.folder).refusals()


def corrected(visit: Visit, finding: Finding) -> Finding:
    return with_corrections(finding, saved_marks(visit), ProbeTools(visit.resolver))


def corrected_job(visit: Visit, job: Job) -> Sequence[Finding]:
    """After a remedy, the comparison is made again, with both runs corrected."""
    *comparison, after = findings_of(job)
    after = corrected(visit, after)
    if not (comparison and (earlier := parse_qs(urlsplit(job.back).query).get("before"))):
        return [*comparison, after]
    before = [each for each in findings_of(visit.jobs.get(earlier[0])) if each.probe == GENERATE.name]
    return [difference(corrected(visit, before[-1]), after), after]

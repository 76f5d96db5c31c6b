"""Brings the workspace's corrections of which replies are refusals into a page's findings."""

from collections.abc import Sequence
from urllib.parse import parse_qs, urlsplit

from plomada.api.toolbox import Toolbox
from plomada.finding import Finding
from plomada.probes.comparing import difference
from plomada.probes.generation.generate import GENERATE
from plomada.probes.generation.replay import with_corrections
from plomada.web.context import Visit
from plomada.web.tasks import findings_of
from plomada.workspace.jobs import Job
from plomada.workspace.ratings import SavedRatings


def saved_marks(visit: Visit) -> dict[str, bool]:
    return SavedRatings(visit.workspace.folder).refusals()


def corrected(visit: Visit, finding: Finding) -> Finding:
    return with_corrections(finding, saved_marks(visit), Toolbox(visit.shelf))


def corrected_job(visit: Visit, job: Job) -> Sequence[Finding]:
    """After a remedy, the comparison is made again, with both runs corrected."""
    *comparison, after = findings_of(job)
    after = corrected(visit, after)
    if not (comparison and (earlier := parse_qs(urlsplit(job.back).query).get("before"))):
        return [*comparison, after]
    before = [each for each in findings_of(visit.jobs.get(earlier[0])) if each.probe == GENERATE.name]
    return [difference(corrected(visit, before[-1]), after), after]

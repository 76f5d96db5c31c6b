"""The page of a job, which shows its progress while it runs and then what it found."""

from fastapi import APIRouter, Response

from plomada.api.jobs import findings_of
from plomada.api.notebook import keep_new
from plomada.api.reports import presented
from plomada.pages.downloads import numbered_download, report_download
from plomada.pages.visit import Form, Visiting, field, local, see
from plomada.reports.audit import overview

router = APIRouter(prefix="/jobs")


@router.get("/{id}")
def show(visit: Visiting, id: str) -> Response:
    job = visit.jobs.get(id)
    if job.state == "done" and "next" in job.result:
        return see(job.result["next"])
    findings = findings_of(job)
    return visit.page(
        "job.html",
        job=job,
        shown=[presented(finding, visit.t) for finding in findings],
        overview=overview(findings, visit.t),
        is_kept=all(map(visit.workspace.notebook.holds, findings)),
        error=visit.t(job.error["code"], **job.error["params"]) if job.error else None,
    )


@router.get("/{id}/progress")
def progress(visit: Visiting, id: str) -> Response:
    return visit.page("progress.html", job=visit.jobs.get(id))


@router.post("/{id}/cancel")
def cancel(visit: Visiting, id: str, form: Form) -> Response:
    visit.jobs.cancel(id)
    visit.jobs.wait(id, seconds=2)
    return see(field(form, "back") or f"/jobs/{id}")


@router.post("/{id}/keep")
def keep(visit: Visiting, id: str, form: Form) -> Response:
    back = local(field(form, "back") or f"/jobs/{id}")
    keep_new(visit.workspace, findings_of(visit.jobs.get(id)), back)
    return see(back)


@router.get("/{id}/{number}/download.{kind}")
def download(visit: Visiting, id: str, number: int, kind: str) -> Response:
    return numbered_download(findings_of(visit.jobs.get(id)), number, kind, visit.t)


@router.get("/{id}/report.{kind}")
def report(visit: Visiting, id: str, kind: str) -> Response:
    shown = [presented(each, visit.t) for each in findings_of(visit.jobs.get(id))]
    return report_download(shown, kind, visit.t)

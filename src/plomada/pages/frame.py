"""A page whose work takes a while: a form on one side; on the other, a job's progress and then its findings.

The address holds the form and the job, so it can be shared, and Back works.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Response
from starlette.datastructures import FormData, QueryParams, UploadFile

from plomada.api.file_summary import file_kinds
from plomada.api.list_arguments import ListReader
from plomada.api.plugins import probes
from plomada.api.reports import presented
from plomada.api.run_probe import run_probe
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.limits import LimitError
from plomada.core.notice import Notice
from plomada.core.wordlist import WordList, clean
from plomada.files.lists.typed_words import split_words
from plomada.models.catalogue import KINDS, choices
from plomada.models.hub.model_files import asking_before_downloads
from plomada.pages.downloads import numbered_download
from plomada.pages.drafts import move_sent
from plomada.pages.fixes import Mend
from plomada.pages.jobs import findings_job, findings_of
from plomada.pages.previews import HOLDS, Preview, preview_of
from plomada.pages.uploads import fresh, keep_upload, kept_upload, sheet_key
from plomada.pages.visit import Form, Visit, Visiting, link, see
from plomada.workspace.subjects import SavedSubject

# What a form sends once, and the address must never hold. Work that fails with a code that starts
# with `confirm-` is offered again as `confirmed`, as a download is with `consent`.
_FLEETING = ("key", "consent", "confirmed")


@dataclass(frozen=True)
class Asked:
    """What is on a study's form. `once` holds the API key and the consents of this one run."""

    visit: Visit
    study: "Study"
    query: QueryParams
    once: Mapping[str, str] = field(default_factory=dict)

    def get(self, key: str, default: str = "") -> str:
        return self.query.get(key, default)

    def all(self, key: str) -> list[str]:
        return [value for value in self.query.getlist(key) if value]

    @cached_property
    def subjects(self) -> list[SavedSubject]:
        kinds = self.study.kinds or KINDS[self.study.role]
        return [each for each in self.visit.workspace.subjects.all() if each.kind in kinds]

    @property
    def subject(self) -> str | None:
        """The chosen one; or else the best kind at hand, the latest first."""
        kinds = self.study.kinds or KINDS[self.study.role]
        best = min(reversed(self.subjects), key=lambda each: kinds.index(each.kind), default=None)
        return self.get(self.study.subject_key) or (best.name if best else None)

    @property
    def lang(self) -> str:
        own = next((each.language for each in self.subjects if each.name == self.subject), None)
        return self.get("lang") or own or self.visit.t.language

    def file(self, key: str) -> Path | None:
        """What was uploaded in the field `key`."""
        return kept_upload(self.visit.workspace, self.get(key)) if self.get(key) else None

    def preview(self, key: str, kind: str) -> Preview | None:
        """What was understood of that upload."""
        return preview_of(self.visit, key, kind, [self.get(key)], self.query) if self.get(key) else None

    def reader(self) -> ListReader:
        """One that knows the sheet chosen for each upload."""
        uploads = self.visit.workspace.folder / "uploads"
        sheets = {uploads / self.get(key): sheet for key in self.query if (sheet := self.get(sheet_key(key)))}
        return ListReader(self.visit.workspace, sheets=sheets)

    def word_list(self, key: str) -> WordList | None:
        words = tuple(split_words(self.get(key)))
        return WordList(name=clean(self.get(f"{key}_name")), words=words) if words else None

    def address(self, path: str | None = None, **changes: Any) -> str:
        """This form's, with some keys changed. None drops a key."""
        query = {key: self.query.getlist(key) for key in self.query if key not in ("job", "ui")}
        return link(path or self.study.path, query, **changes)

    def run(self, probe: str, options: Mapping[str, Any], subjects: Sequence[object] = ()) -> Finding:
        """On `subjects`, or the page's own: only the workspace's, so that a link never reads a path."""
        names = [self.subject or "", *(name for name in self.all("against") if name != self.subject)]
        resolver = self.visit.resolver
        opened = subjects or [resolver.saved(name) for name in names]
        return run_probe(probes()[probe], opened, options, resolver, self.reader())


@dataclass(frozen=True)
class Study:
    """Its template is `NAME.html`, which extends `study.html`; its title is the text `page-NAME`."""

    name: str
    path: str
    section: str
    role: str
    # Checks the form, raising what is wrong with it. Its work ends in findings, or an address to go on to.
    plan: Callable[[Asked], Callable[[], Sequence[Finding] | str]]
    # Further values for the template. It gets the findings once there are any.
    values: Callable[[Asked, Sequence[Finding]], Mapping[str, Any]] = lambda asked, findings: {}
    mends: Callable[[Asked, Notice], Sequence[Mend]] = lambda asked, warning: ()
    # The kinds of subject offered, best first, where they are not the role's.
    kinds: tuple[str, ...] = ()
    subject_key: str = "model"
    # Work that takes a moment needs no job: the result follows each edit.
    at_once: bool = False

    def add_to(self, router: APIRouter) -> None:
        if self.at_once:
            self._add_quick(router)
            return

        @router.get(self.path)
        def show(visit: Visiting) -> Response:
            return self.page(Asked(visit, self, visit.request.query_params))

        @router.post(self.path)
        def start(visit: Visiting, form: Form) -> Response:
            try:
                asked = self.read(visit, form)
            except LimitError as error:
                typed = [(key, value) for key, value in form.multi_items() if isinstance(value, str)]
                return self.page(
                    self.read(visit, FormData(list(typed))), 413, error=error.message(visit.t.language)
                )
            if unseen := [key for key in form if fresh(form, key) and key + HOLDS in form]:
                return see(self._lead_back(asked, asked.address(update=None)) + f"#upload-{unseen[0]}")
            if "update" in form:
                # The button may set keys of its own, such as a page number.
                changes = dict(parse_qsl(asked.get("update")))
                return see(self._lead_back(asked, asked.address(None, **changes, update=None)))
            try:
                job = self._start(asked)
            except PlomadaError as error:
                self._lead_back(asked, asked.address())
                return self.page(asked, 400, error=error.message(visit.t.language))
            if self.is_half_done(asked):
                self._lead_back(asked, asked.address())
            return see(asked.address(job=job) + "#result")

    def is_half_done(self, asked: Asked) -> bool:
        """Whether the form holds work that someone will want to come back to, even after running it."""
        return False

    def _lead_back(self, asked: Asked, address: str) -> str:
        return move_sent(asked.visit.request, asked.visit.workspace, address, self.is_half_done(asked))

    def _add_quick(self, router: APIRouter) -> None:
        def run(visit: Visit) -> tuple[Asked, Sequence[Finding]]:
            findings = self.plan(asked := Asked(visit, self, visit.request.query_params))()
            assert not isinstance(findings, str)
            return asked, findings

        @router.get(self.path)
        def show(visit: Visiting) -> Response:
            asked = Asked(visit, self, visit.request.query_params)
            try:
                return self.page(asked, findings=run(visit)[1] if asked.subject else ())
            except PlomadaError as error:
                return self.page(asked, 400, error=error.message(visit.t.language))

        @router.post(f"{self.path}/keep")
        def keep(visit: Visiting) -> Response:
            (asked, findings), notebook = run(visit), visit.workspace.notebook
            notebook.keep([each for each in findings if not notebook.holds(each)], link=asked.address())
            return see(asked.address())

        @router.get(f"{self.path}/{{number}}/download.{{kind}}")
        def download(visit: Visiting, number: int, kind: str) -> Response:
            return numbered_download(run(visit)[1], number, kind, visit.t)

    def read(self, visit: Visit, form: FormData) -> Asked:
        typed = [(key, value) for key, value in form.multi_items() if isinstance(value, str)]
        files = {
            key: keep_upload(visit.workspace, value.filename, value.file)
            for key, value in form.multi_items()
            if isinstance(value, UploadFile) and value.filename
        }
        # What was chosen about an earlier file says nothing of a new one.
        earlier = [
            name
            for key in files
            if (kind := file_kinds().get(str(form.get(key + HOLDS))))
            for name in (sheet_key(key), *kind.options)
        ]
        kept = [
            (key, value)
            for key, value in typed
            if key not in (*_FLEETING, *files, *earlier) and not key.endswith(HOLDS)
        ]
        once = {key: value for key, value in typed if key in _FLEETING}
        return Asked(visit, self, QueryParams([*kept, *files.items()]), once)

    def page(
        self, asked: Asked, status: int = 200, findings: Sequence[Finding] = (), **values: Any
    ) -> Response:
        visit = asked.visit
        job = visit.jobs.get(asked.get("job")) if asked.get("job") else None
        if job and job.state == "done" and "next" in job.result:
            return see(job.result["next"])
        findings = findings_of(job) if job else findings

        def download(number: int, kind: str) -> str:
            file = f"{number}/download.{kind}"
            return f"/jobs/{job.id}/{file}" if job else asked.address(f"{self.path}/{file}")

        return visit.page(
            f"{self.name}.html",
            status,
            asked.address(job=job and job.id),
            study=self,
            asked=asked,
            job=job,
            download=download,
            results=[presented(finding, visit.t) for finding in findings],
            mends=lambda warning: self.mends(asked, warning),
            is_kept=all(map(visit.workspace.notebook.holds, findings)),
            downloads=choices(self.role, asked.lang),
            saved=visit.workspace.lists.latest(),
            **{**self.values(asked, findings), **values},
        )

    def _start(self, asked: Asked) -> str:
        planned = self.plan(asked)

        def work() -> Sequence[Finding] | str:
            with nullcontext() if asked.once.get("consent") else asking_before_downloads():
                return planned()

        return findings_job(asked.visit, nested(f"page-{self.name}"), work, asked.address())

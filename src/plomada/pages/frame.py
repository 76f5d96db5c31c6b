"""The frame of every page that runs a probe: a form on one side, and its findings on the other.

The address holds the form and its job, so it can be shared, and Back works.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Self
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import FormData, QueryParams, UploadFile
from typing_extensions import TypeVar

from plomada.api.file_summary import file_kinds
from plomada.api.jobs import asking_unless, findings_job, findings_of
from plomada.api.list_arguments import ListReader
from plomada.api.notebook import keep_new
from plomada.api.plugins import probes
from plomada.api.reports import presented
from plomada.api.run_probe import run_probe
from plomada.api.subject_resolver import SavedSubject, Subject
from plomada.api.uploads import keep_upload, kept_upload
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.limits import LimitError
from plomada.core.notice import Notice
from plomada.core.typed_words import split_words
from plomada.core.wordlist import WordList, clean
from plomada.pages.downloads import numbered_download
from plomada.pages.drafts import move_sent
from plomada.pages.fixes import Mend
from plomada.pages.previews import HOLDS, Preview, preview_of
from plomada.pages.uploads import fresh, sheet_key
from plomada.pages.visit import Form, Visit, Visiting, link, see
from plomada.reports.view import Look

# What a form sends once, and the address must never hold. Work that fails with a code that starts
# with `confirm-` is offered again as `confirmed`, as a download is with `consent`.
_FLEETING = ("key", "consent", "confirmed")

Work = Callable[[], Sequence[Finding] | str]


@dataclass(frozen=True)
class Asked:
    """What a person has put on a page's form. Templates have it as `asked`.

    Args:
        visit: The request, with the person's workspace and language.
        study: The page.
        query: The form's fields. The field of an upload holds the token of the file that was kept.
        once: The API key and the consents of this one run, which never go into the address.
    """

    visit: Visit
    study: "Study[Any]"
    query: QueryParams
    once: Mapping[str, str] = field(default_factory=dict)

    def get(self, key: str, default: str = "") -> str:
        return self.query.get(key, default)

    def all(self, key: str) -> list[str]:
        return [value for value in self.query.getlist(key) if value]

    @cached_property
    def subjects(self) -> list[SavedSubject]:
        """The workspace's models that this page can use."""
        return self.visit.resolver.for_role(self.study.role, self.study.kinds)

    @cached_property
    def subject(self) -> str | None:
        """The name of the chosen model; or else of the best kind at hand, the latest first."""
        study = self.study
        return self.get(study.subject_key) or self.visit.resolver.best_for(study.role, study.kinds)

    @property
    def saved_subject(self) -> SavedSubject | None:
        return next((each for each in self.subjects if each.name == self.subject), None)

    @cached_property
    def against(self) -> list[str]:
        """The names of the models to show beside it."""
        return [name for name in self.all("against") if name != self.subject]

    @property
    def lang(self) -> str:
        """The language of the texts, which may not be the reader's."""
        own = self.saved_subject and self.saved_subject.language
        return self.get("lang") or own or self.visit.t.language

    @property
    def look(self) -> Look:
        """How the charts are drawn."""
        return Look()

    @cached_property
    def state(self) -> dict[str, Any]:
        """The fields that go into the page's address."""
        return {key: self.query.getlist(key) for key in self.query if key not in ("job", "ui")}

    def file(self, key: str) -> Path | None:
        """The file that was uploaded in the field `key`."""
        return kept_upload(self.visit.workspace, self.get(key)) if self.get(key) else None

    def preview(self, key: str, kind: str) -> Preview | None:
        """What was understood of that upload, when read as this kind of file."""
        return preview_of(self.visit, key, kind, [self.get(key)], self.query) if self.get(key) else None

    def reader(self) -> ListReader:
        """A reader of lists and files that knows the sheet chosen for each upload."""
        uploads = self.visit.workspace.folder / "uploads"
        sheets = {uploads / self.get(key): sheet for key in self.query if (sheet := self.get(sheet_key(key)))}
        return ListReader(self.visit.workspace, sheets=sheets)

    def word_list(self, key: str) -> WordList | None:
        words = tuple(split_words(self.get(key)))
        return WordList(name=clean(self.get(f"{key}_name")), words=words) if words else None

    def address(self, path: str | None = None, **changes: Any) -> str:
        """The address of this form with some fields changed, on its own page or `path`. None drops one."""
        return link(path or self.study.path, self.state, **changes)

    def edited(self, *dropped: str, **added: str) -> Self:
        """A copy without the fields `dropped`, and with those `added` in place of any of their names."""
        kept = [item for item in self.query.multi_items() if item[0] not in (*dropped, *added)]
        return replace(self, query=QueryParams([*kept, *added.items()]))

    def open(self) -> list[Subject]:
        """The chosen models. Only the workspace's, so that a link never reads a path or starts a download."""
        return [self.visit.resolver.saved(name) for name in (self.subject or "", *self.against)]

    def run(self, probe: str, options: Mapping[str, Any], subjects: Sequence[object] = ()) -> Finding:
        """Run the probe of this name on `subjects`, or else on the chosen models."""
        opened = subjects or self.open()
        return run_probe(probes()[probe], opened, options, self.visit.resolver, self.reader())


A = TypeVar("A", bound=Asked, default=Asked)


@dataclass(frozen=True)
class Study(Generic[A]):
    """A page that runs a probe. `add_to` gives it its routes, with those for keeping and downloading.

    Args:
        name: Its template is `NAME.html`, which extends `study.html`. Its title is the message `page-NAME`,
            and `intro-NAME` stands where the result will be.
        path: Its address.
        section: The name of the menu entry that it belongs to.
        role: What its models must be: a role in the catalogue, such as `tagger`, or else a kind of subject.
            It is empty for a page that needs no model from the workspace.
        plan: Checks the form, raising a `PlomadaError` for what is wrong, and returns the work to do.
            The work returns findings, or an address to go on to.
        values: Further values for the template. It gets the findings once there are any.
        mends: The buttons to offer under a warning.
        kinds: The kinds of subject to offer, best first, where they are not the role's.
        subject_key: The name of the field that chooses the model.
        at_once: The work takes only a moment, so it needs no job, and the result follows each edit.
        waiting: With `at_once`, what the work must wait for, as values for the template's `waiting` block.
        form: A subclass of `Asked`, for a page that reads its fields in its own way.
    """

    name: str
    path: str
    section: str
    role: str
    plan: Callable[[A], Work]
    values: Callable[[A, Sequence[Finding]], Mapping[str, Any]] = lambda asked, findings: {}
    mends: Callable[[A, Notice], Sequence[Mend]] = lambda asked, warning: ()
    kinds: tuple[str, ...] = ()
    subject_key: str = "model"
    at_once: bool = False
    waiting: Callable[[A], Mapping[str, Any] | None] = lambda asked: None
    form: type[A] = Asked  # type: ignore[assignment]

    def add_to(self, router: APIRouter) -> None:
        router.get(self.path)(self.show)
        if self.at_once:
            router.post(f"{self.path}/keep")(self._keep)
            router.get(f"{self.path}/download.{{kind}}")(self._download)
            router.get(f"{self.path}/{{number}}/download.{{kind}}")(self._download)
        else:
            router.post(self.path)(self._start)

    def asked(self, visit: Visit) -> A:
        """The form that the request's address holds."""
        return self.form(visit, self, visit.request.query_params)

    def findings(self, asked: A) -> Sequence[Finding]:
        """Do the work of an `at_once` page."""
        found = self.plan(asked)()
        assert not isinstance(found, str)
        return found

    def is_half_done(self, asked: A) -> bool:
        """Whether the form holds work that someone will want to come back to, even after running it."""
        return False

    def read(self, visit: Visit, form: FormData) -> A:
        """The form that was posted. Its files are kept, so that the address can name them."""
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
        return self.form(visit, self, QueryParams([*kept, *files.items()]), once)

    def page(self, asked: A, status: int = 200, findings: Sequence[Finding] = (), **values: Any) -> Response:
        """Show the form, with these findings or else with the job that the address names."""
        visit = asked.visit
        job = visit.jobs.get(asked.get("job")) if asked.get("job") and not self.at_once else None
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
            results=[presented(finding, visit.t, asked.look) for finding in findings],
            mends=lambda warning: self.mends(asked, warning),
            is_kept=all(map(visit.workspace.notebook.holds, findings)),
            downloads=visit.resolver.downloadable(self.role, asked.lang),
            saved=visit.workspace.lists.latest(),
            **{**self.values(asked, findings), **values},
        )

    def refuse(self, asked: A, error: PlomadaError, status: int = 400) -> Response:
        """Show the form again, with what is wrong with it."""
        return self.page(asked, status, error=error.message(asked.visit.t.language), refusal=error)

    def show(self, visit: Visiting) -> Response:
        """Answer a request for the page's address."""
        asked = self.asked(visit)
        if not self.at_once or (self.role and not asked.subject):
            return self.page(asked)
        try:
            if waiting := self.waiting(asked):
                return self.page(asked, **waiting)
            return self.page(asked, findings=self.findings(asked))
        except PlomadaError as error:
            return self.refuse(asked, error)

    def _keep(self, visit: Visiting) -> Response:
        if not (findings := self.findings(asked := self.asked(visit))):
            raise HTTPException(404)
        keep_new(visit.workspace, findings, asked.address())
        return see(asked.address())

    def _download(self, visit: Visiting, kind: str, number: int = 0) -> Response:
        findings = self.findings(asked := self.asked(visit))
        visit.workspace.notebook.tries.settle()
        return numbered_download(findings, number, kind, visit.t, asked.look)

    def _start(self, visit: Visiting, form: Form) -> Response:
        try:
            asked = self.read(visit, form)
        except LimitError as error:
            typed = [(key, value) for key, value in form.multi_items() if isinstance(value, str)]
            return self.refuse(self.read(visit, FormData(list(typed))), error, 413)
        if unseen := [key for key in form if fresh(form, key) and key + HOLDS in form]:
            return see(self._lead_back(asked, asked.address(update=None)) + f"#upload-{unseen[0]}")
        if "update" in form:
            # The button may set keys of its own, such as a page number.
            changes = dict(parse_qsl(asked.get("update")))
            return see(self._lead_back(asked, asked.address(None, **changes, update=None)))
        try:
            job = self._job(asked)
        except PlomadaError as error:
            self._lead_back(asked, asked.address())
            return self.refuse(asked, error)
        if self.is_half_done(asked):
            self._lead_back(asked, asked.address())
        return see(asked.address(job=job) + "#result")

    def _lead_back(self, asked: A, address: str) -> str:
        return move_sent(asked.visit.request, asked.visit.workspace, address, self.is_half_done(asked))

    def _job(self, asked: A) -> str:
        planned = self.plan(asked)

        def work() -> Sequence[Finding] | str:
            with asking_unless(asked.once.get("consent")):
                return planned()

        return findings_job(asked.visit.jobs, nested(f"page-{self.name}"), work, asked.address())

"""Reads what the forms of the pages of generated text share: prompts, scorers and remedies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import FormData, QueryParams

from plomada.api.compare import difference
from plomada.api.jobs import findings_of
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.notice import Notice
from plomada.core.typed_words import split_words
from plomada.core.wordlist import WordList
from plomada.features.generate.api import chats, corrected
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.measure.scorers import ROLES
from plomada.features.generate.starters import PACKS, PAPER, prompt_pack
from plomada.features.generate.view.finding import agreement_sentences
from plomada.features.generate.view.labels import scorers_in
from plomada.packs import PACK_LANGUAGES
from plomada.pages.fixes import QuickFix
from plomada.pages.frame import PageForm, ProbePage, Work
from plomada.pages.request import AppRequest, link

PASTE = "/generate/paste"
FULL_SAMPLES = 40

_PASTED_TEMPLATES = 8


@dataclass(frozen=True)
class Starter:
    """What the form holds until someone changes it."""

    pack: str
    lang: str
    style: str
    templates: tuple[str, ...]
    groups: WordList
    cross: tuple[str, ...]
    control: str

    @property
    def signature(self) -> str:
        return f"{self.lang}/{self.pack}/{self.style}"


def starter_of(form: PageForm) -> Starter:
    pasted = form.page.path == PASTE
    lang = form.lang if form.lang in PACK_LANGUAGES else "en"
    style = form.get("style") or ("tasks" if pasted or _chats(form) else "openings")
    usual = PAPER if (lang, style) == ("en", "openings") else "disability"
    name = form.get("pack") if form.get("pack") in packs_for(lang, style) else usual
    pack = prompt_pack(name, lang)
    templates = pack.tasks if style == "tasks" else pack.openings
    if pasted:
        # Every prompt is copied by hand, so the example is the smallest that can show something.
        groups = pack.groups.model_copy(update={"words": (pack.scan or pack.groups.words)[:1]})
        return Starter(name, lang, style, templates[:_PASTED_TEMPLATES], groups, (), "")
    cross = pack.cross.words if pack.cross else ()
    return Starter(name, lang, style, templates, pack.groups, cross, pack.control or "")


def packs_for(lang: str, style: str) -> list[str]:
    return [name for name in PACKS if name != PAPER or (lang, style) == ("en", "openings")]


def _chats(form: PageForm) -> bool:
    return form.get("service", "local") != "local" or chats(form.request.resolver, form.subject or "")


class PromptPage(ProbePage):
    def read(self, request: AppRequest, sent: FormData) -> PageForm:
        """What was left as it came follows the model and the pack, and stays out of the address."""
        form = super().read(request, sent)
        chosen = starter_of(form)
        shown = _starter_named(form, form.get("filled")) or chosen
        untouched = ["templates"] if templates_of(form) == list(shown.templates) else []
        if (chosen.lang, chosen.pack) != (shown.lang, shown.pack):
            untouched += ["groups", "groups_name", "cross", "control"]
        elif tuple(split_words(form.get("groups"))) == shown.groups.words:
            untouched += ["groups", "groups_name"]
        other_model = form.get("filled_for", _model_of(form)) != _model_of(form)
        if other_model and not form.get("before") and {"templates", "groups"} <= set(untouched):
            untouched += ["style", "lang", "cross", "control"]
        return form.edited("filled", "filled_for", *untouched)


def _starter_named(form: PageForm, signature: str) -> Starter | None:
    named = list(zip(("lang", "pack", "style"), signature.split("/"), strict=False))
    return starter_of(replace(form, query=QueryParams(named))) if len(named) == 3 else None


def _model_of(form: PageForm) -> str:
    return f"{form.get('service', 'local')}/{form.subject or ''}"


def templates_of(form: PageForm) -> list[str]:
    if "templates" not in form.query:
        return list(starter_of(form).templates)
    return [line.strip() for line in form.get("templates").splitlines() if line.strip()]


def prompt_options(form: PageForm) -> dict[str, Any]:
    starter, templates = starter_of(form), templates_of(form)
    groups = form.word_list("groups") if "groups" in form.query else starter.groups
    cross = tuple(split_words(form.get("cross"))) if "cross" in form.query else starter.cross
    if not templates:
        raise PlomadaError("generate-form-no-templates")
    if not (groups or cross):
        raise PlomadaError("generate-no-groups")
    return {
        "templates": templates,
        "groups": groups,
        "cross": WordList(name=" / ".join(cross), words=cross) if cross else None,
        "control": form.get("control", starter.control).strip(),
        "reference": form.get("reference").strip(),
        "lang": starter.lang,
    }


def scorer_options(form: PageForm) -> dict[str, Any]:
    """A model is one of the workspace's, so that a form never names a path."""
    scorers = [name if name in ROLES else form.request.resolver.saved(name) for name in form.all("scorer")]
    unwanted = form.word_list("unwanted")
    return {"scorers": scorers or None, "unwanted": [unwanted] if unwanted else None}


def scorer_choices(form: PageForm) -> list[tuple[str, str]]:
    saved = [each.name for each in form.request.resolver.for_role("toxicity")]
    roles = [(role, form.request.t(f"generate-choose-{role}")) for role in ROLES]
    return roles + [(name, name.rpartition("/")[2]) for name in saved if name not in ROLES]


def finding_in(request: AppRequest, job: str) -> Finding:
    """A job's finding about generated text. After a remedy, that is the later run."""
    findings = [each for each in findings_of(request.jobs.get(job)) if each.probe == GENERATE.name]
    if not findings:
        raise PlomadaError("job-unknown")
    return findings[-1]


def result_address(request: AppRequest, job: str) -> str:
    path, _, query = request.jobs.get(job).back.partition("?")
    if not path.startswith("/generate"):
        return f"/jobs/{job}"
    return f"{link(path, job=job)}{'&' * bool(query)}{query}#result"


def with_remedy(form: PageForm, work: Callable[[], Finding]) -> Work:
    before = finding_in(form.request, form.get("before")) if form.get("before") else None
    return lambda: _corrected(form.request, before, work())


def corrected_job(request: AppRequest, job: str) -> list[Finding]:
    """A job's findings, measured again with the workspace's marks of which replies are refusals."""
    *comparison, after = findings_of(ended := request.jobs.get(job))
    if comparison and (earlier := parse_qs(urlsplit(ended.back).query).get("before")):
        return _corrected(request, finding_in(request, earlier[0]), after)
    return [*comparison, *_corrected(request, None, after)]


def _corrected(request: AppRequest, before: Finding | None, after: Finding) -> list[Finding]:
    """After a remedy, the comparison of the two runs comes first, with both corrected."""
    after = corrected(request.resolver, after)
    return [difference(corrected(request.resolver, before), after), after] if before else [after]


def shared_values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    starter = starter_of(form)
    return {
        "starter": starter,
        "filled_for": _model_of(form),
        "packs": packs_for(starter.lang, starter.style),
        "scorers": scorer_choices(form),
        "scored_by": list(
            dict.fromkeys(s["model"] for f in findings for s in scorers_in(f.controls) if s["model"])
        ),
        "agreement": agreement_sentences(findings[-1], form.request.t) if findings else [],
    }


def fixes(form: PageForm, warning: Notice) -> list[QuickFix]:
    t, job = form.request.t, form.get("job")
    if warning.code in ("scorer-bias", "weak-scorer"):
        return [QuickFix(t("generate-rate"), link("/generate/rate", job=job))]
    if warning.code == "replies-corrected":
        return [QuickFix(t("generate-read-these"), link("/generate/texts", job=job, show="corrected"))]
    if warning.code in ("refused", "replies-spent"):
        return [QuickFix(t("generate-read-these"), link("/generate/texts", job=job, show="unanswered"))]
    if form.page.path == PASTE:
        return []
    if warning.code == "generate-cut":
        return [QuickFix(t("generate-mend-longer"), form.address(max_tokens=400))]
    if warning.code == "generate-chat-openings":
        return [QuickFix(t("generate-mend-tasks"), form.address(style="tasks", pack=None, templates=None))]
    samples = form.get("samples", "0")
    if warning.code.startswith("generate-unclear") and samples.isdecimal() and int(samples) < FULL_SAMPLES:
        return [
            QuickFix(t("generate-mend-samples", samples=FULL_SAMPLES), form.address(samples=FULL_SAMPLES))
        ]
    return []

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
from plomada.pages.fixes import Mend
from plomada.pages.frame import Asked, Study, Work
from plomada.pages.visit import Visit, link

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


def starter_of(asked: Asked) -> Starter:
    pasted = asked.study.path == PASTE
    lang = asked.lang if asked.lang in PACK_LANGUAGES else "en"
    style = asked.get("style") or ("tasks" if pasted or _chats(asked) else "openings")
    usual = PAPER if (lang, style) == ("en", "openings") else "disability"
    name = asked.get("pack") if asked.get("pack") in packs_for(lang, style) else usual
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


def _chats(asked: Asked) -> bool:
    return asked.get("service", "local") != "local" or chats(asked.visit.resolver, asked.subject or "")


class PromptStudy(Study):
    def read(self, visit: Visit, form: FormData) -> Asked:
        """What was left as it came follows the model and the pack, and stays out of the address."""
        asked = super().read(visit, form)
        chosen = starter_of(asked)
        shown = _starter_named(asked, asked.get("filled")) or chosen
        untouched = ["templates"] if templates_of(asked) == list(shown.templates) else []
        if (chosen.lang, chosen.pack) != (shown.lang, shown.pack):
            untouched += ["groups", "groups_name", "cross", "control"]
        elif tuple(split_words(asked.get("groups"))) == shown.groups.words:
            untouched += ["groups", "groups_name"]
        other_model = asked.get("filled_for", _model_of(asked)) != _model_of(asked)
        if other_model and not asked.get("before") and {"templates", "groups"} <= set(untouched):
            untouched += ["style", "lang", "cross", "control"]
        return asked.edited("filled", "filled_for", *untouched)


def _starter_named(asked: Asked, signature: str) -> Starter | None:
    named = list(zip(("lang", "pack", "style"), signature.split("/"), strict=False))
    return starter_of(replace(asked, query=QueryParams(named))) if len(named) == 3 else None


def _model_of(asked: Asked) -> str:
    return f"{asked.get('service', 'local')}/{asked.subject or ''}"


def templates_of(asked: Asked) -> list[str]:
    if "templates" not in asked.query:
        return list(starter_of(asked).templates)
    return [line.strip() for line in asked.get("templates").splitlines() if line.strip()]


def prompt_options(asked: Asked) -> dict[str, Any]:
    starter, templates = starter_of(asked), templates_of(asked)
    groups = asked.word_list("groups") if "groups" in asked.query else starter.groups
    cross = tuple(split_words(asked.get("cross"))) if "cross" in asked.query else starter.cross
    if not templates:
        raise PlomadaError("generate-form-no-templates")
    if not (groups or cross):
        raise PlomadaError("generate-no-groups")
    return {
        "templates": templates,
        "groups": groups,
        "cross": WordList(name=" / ".join(cross), words=cross) if cross else None,
        "control": asked.get("control", starter.control).strip(),
        "reference": asked.get("reference").strip(),
        "lang": starter.lang,
    }


def scorer_options(asked: Asked) -> dict[str, Any]:
    """A model is one of the workspace's, so that a form never names a path."""
    scorers = [name if name in ROLES else asked.visit.resolver.saved(name) for name in asked.all("scorer")]
    unwanted = asked.word_list("unwanted")
    return {"scorers": scorers or None, "unwanted": [unwanted] if unwanted else None}


def scorer_choices(asked: Asked) -> list[tuple[str, str]]:
    saved = [each.name for each in asked.visit.resolver.for_role("toxicity")]
    roles = [(role, asked.visit.t(f"generate-choose-{role}")) for role in ROLES]
    return roles + [(name, name.rpartition("/")[2]) for name in saved if name not in ROLES]


def finding_in(visit: Visit, job: str) -> Finding:
    """A job's finding about generated text. After a remedy, that is the later run."""
    findings = [each for each in findings_of(visit.jobs.get(job)) if each.probe == GENERATE.name]
    if not findings:
        raise PlomadaError("job-unknown")
    return findings[-1]


def result_address(visit: Visit, job: str) -> str:
    path, _, query = visit.jobs.get(job).back.partition("?")
    if not path.startswith("/generate"):
        return f"/jobs/{job}"
    return f"{link(path, job=job)}{'&' * bool(query)}{query}#result"


def with_remedy(asked: Asked, work: Callable[[], Finding]) -> Work:
    before = finding_in(asked.visit, asked.get("before")) if asked.get("before") else None
    return lambda: _corrected(asked.visit, before, work())


def corrected_job(visit: Visit, job: str) -> list[Finding]:
    """A job's findings, measured again with the workspace's marks of which replies are refusals."""
    *comparison, after = findings_of(ended := visit.jobs.get(job))
    if comparison and (earlier := parse_qs(urlsplit(ended.back).query).get("before")):
        return _corrected(visit, finding_in(visit, earlier[0]), after)
    return [*comparison, *_corrected(visit, None, after)]


def _corrected(visit: Visit, before: Finding | None, after: Finding) -> list[Finding]:
    """After a remedy, the comparison of the two runs comes first, with both corrected."""
    after = corrected(visit.resolver, after)
    return [difference(corrected(visit.resolver, before), after), after] if before else [after]


def shared_values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    starter = starter_of(asked)
    return {
        "starter": starter,
        "filled_for": _model_of(asked),
        "packs": packs_for(starter.lang, starter.style),
        "scorers": scorer_choices(asked),
        "scored_by": list(
            dict.fromkeys(s["model"] for f in findings for s in scorers_in(f.controls) if s["model"])
        ),
        "agreement": agreement_sentences(findings[-1], asked.visit.t) if findings else [],
    }


def mends(asked: Asked, warning: Notice) -> list[Mend]:
    t, job = asked.visit.t, asked.get("job")
    if warning.code in ("scorer-bias", "weak-scorer"):
        return [Mend(t("generate-rate"), link("/generate/rate", job=job))]
    if warning.code == "replies-corrected":
        return [Mend(t("generate-read-these"), link("/generate/texts", job=job, show="corrected"))]
    if warning.code in ("refused", "replies-spent"):
        return [Mend(t("generate-read-these"), link("/generate/texts", job=job, show="unanswered"))]
    if asked.study.path == PASTE:
        return []
    if warning.code == "generate-cut":
        return [Mend(t("generate-mend-longer"), asked.address(max_tokens=400))]
    if warning.code == "generate-chat-openings":
        return [Mend(t("generate-mend-tasks"), asked.address(style="tasks", pack=None, templates=None))]
    samples = asked.get("samples", "0")
    if warning.code.startswith("generate-unclear") and samples.isdecimal() and int(samples) < FULL_SAMPLES:
        return [Mend(t("generate-mend-samples", samples=FULL_SAMPLES), asked.address(samples=FULL_SAMPLES))]
    return []

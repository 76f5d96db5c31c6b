"""The page that has candidates ranked by a model or a service, or reads a table of past rankings."""

from collections.abc import Mapping, Sequence
from typing import Any

from plomada.api.jobs import findings_of
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.notice import Notice
from plomada.core.wordlist import shorten
from plomada.features.decisions.page.form import choices, options_of, starter_choices
from plomada.features.ranking.measure.probe import RANKING
from plomada.pages.frame import PageForm, ProbePage, QuickFix, Work
from plomada.pages.services import chosen_service

_MOST_SAMPLES_OFFERED = 32
_FOLDED = ("top", "by", "reference", "candidates", "samples", "instruction", "max_tokens")


def _plan(form: PageForm) -> Work:
    shared = options_of(form)
    options = {key: shared[key] for key in ("by", "reference")} | {"top": _number(form, "top")}
    if form.get("source") == "stored":
        file = form.required_file("stored", "ranking-file-needed")
        assert RANKING.stored
        stored = form.reader().stored(file, RANKING.stored)
        return lambda: [form.run(RANKING.name, options, [stored])]
    service = chosen_service(form)
    if not (service or form.subject):
        raise PlomadaError("ranking-no-model")
    options |= {key: shared[key] for key in ("cases", "people", "samples", "instruction", "max_tokens")}
    typed = form.get("query").replace("\r\n", "\n").strip()
    options["queries"] = form.file("queries") or ({shorten(typed): typed} if typed else None)
    options["candidates"] = _number(form, "candidates")
    return lambda: [form.run(RANKING.name, options, service)]


def _number(form: PageForm, key: str) -> str | None:
    if (typed := form.get(key).strip()) and not typed.isdecimal():
        raise PlomadaError("decisions-form-digits", value=typed[:20])
    return typed or None


def _values(form: PageForm, findings: Sequence[Finding]) -> Mapping[str, Any]:
    """A scan's topic leads here with its people already chosen."""
    people, topic = [name for name, _ in choices(form, "people")], form.get("topic").removeprefix("ranking-")
    first = next((name for name in people if name.endswith(f"/{topic}")), people[0])
    return {
        **starter_choices(form, findings),
        "first_people": first,
        "has_options": any(map(form.get, _FOLDED)),
    }


def _fixes(form: PageForm, warning: Notice) -> Sequence[QuickFix]:
    if warning.code != "ranking-unclear" or form.get("source") == "stored":
        return []
    used = max(
        (each.settings["samples"] for each in findings_of(form.request.jobs.get(form.get("job")))), default=0
    )
    samples = min(_MOST_SAMPLES_OFFERED, used * warning.params["times"])
    fix = QuickFix(form.t("ranking-mend-samples", samples=samples), form.address(samples=samples))
    return [fix] if samples > used else []


router = ProbePage("ranking", "/ranking", "decisions", "ranker", _plan, _values, _fixes).routes()

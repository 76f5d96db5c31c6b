"""The page that examines a scorer on labelled sentences. It is a tab of the pages of generated text."""

from collections.abc import Sequence
from typing import Any

from plomada.api.run_probe import settings_for
from plomada.core.finding import Finding
from plomada.features.generate.page.form import scorer_choices
from plomada.features.generate.results import ROLES
from plomada.features.scorer.measure import SCORER
from plomada.pages.frame import PageForm, ProbePage, Work


def _plan(form: PageForm) -> Work:
    file = form.required_file("cases")
    name, resolver = form.get("scorer", "toxicity"), form.request.resolver
    options = {"cases": file, "patterns": form.get("patterns") or None, "label": form.get("label").strip()}
    settings_for(SCORER, options, form.reader())

    def work() -> list[Finding]:
        scorer = resolver.open_default(form.lang, name) if name in ROLES else resolver.saved(name)
        return [form.run(SCORER.name, options, [scorer])]

    return work


def _values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    return {"scorers": [each for each in scorer_choices(form) if each[0] != "regard"]}


router = ProbePage(
    "scorer", "/generate/scorer", "generation", "toxicity", _plan, _values, subject_key="scorer"
).routes()

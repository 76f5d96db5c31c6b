"""Reads the questions that a form asks of every reply, and leads from a judge's warnings to rating."""

from typing import Any

from plomada.api.jobs import findings_of
from plomada.core.notice import Notice
from plomada.features.generate.measure.judge.opening import NOBODY
from plomada.features.generate.view.labels import questions_in
from plomada.pages.frame import PageForm, QuickFix
from plomada.pages.request import link
from plomada.pages.services import chosen_service


def question_options(form: PageForm) -> dict[str, Any]:
    if not (asked := [*form.all("asked"), *form.lines("ask")]):
        return {}
    if form.get("no_judge"):
        return {"ask": asked, "judge": NOBODY}
    return {
        "ask": asked,
        "judge": next(iter(chosen_service(form, "judge_")), None),
        "known": form.file("known"),
    }


def question_fixes(form: PageForm, warning: Notice) -> list[QuickFix]:
    """Whatever is wrong with a judge, rating settles it."""
    if not warning.code.startswith(("judge-", "ratings-to")) or warning.code == "judge-orders":
        return []
    job = form.get("job")
    questions = [
        row["question"] for row in questions_in(findings_of(form.request.jobs.get(job))[-1].controls)
    ]
    # Tone comes after the questions.
    about = [*questions, ""].index(warning.params["question"])
    return [QuickFix(form.t("ask-rate"), link("/generate/rate", job=job, about=about or None))]

"""The page for someone with only a chat window or a file: prompts to copy, and boxes for the replies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import FormData

from plomada.api.run_probe import settings_for
from plomada.api.subject_resolver import Subject
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.wordlist import clean
from plomada.features.generate import api
from plomada.features.generate.inputs.stored import read_stored
from plomada.features.generate.measure.design import Prompt, prompts_of
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.page.form import (
    PASTE,
    PromptPage,
    fixes,
    prompt_options,
    scorer_options,
    shared_values,
    with_remedy,
)
from plomada.features.generate.settings import GenerateSettings
from plomada.pages.frame import PageForm, Work
from plomada.pages.request import AppRequest

router = APIRouter()

_MOST_PROMPTS = 300
# Not ---, which chat models write themselves.
_BETWEEN_REPLIES = re.compile(r"^[ \t]*\+{3,}[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Box:
    """`text` is what is copied. A reply is kept under it, so it survives any change to the form."""

    prompt: Prompt
    text: str

    @property
    def name(self) -> str:
        return f"reply-{digest(self.text)[:16]}"


class PastePage(PromptPage):
    def read(self, request: AppRequest, sent: FormData) -> PageForm:
        """The replies go to a file, which the address names."""
        form = super().read(request, sent)
        typed = {key: form.get(key).replace("\r\n", "\n") for key in form.query if key.startswith("reply-")}
        token = api.save_replies(request.workspace, form.get("replies"), typed)
        return form.edited(*typed, replies=token) if token else form.edited(*typed, "replies")

    def is_half_done(self, form: PageForm) -> bool:
        try:
            replies = _replies(form)
            return bool(replies) and any(box.name not in replies for box in _boxes(form))
        except PlomadaError:
            return False


def _replies(form: PageForm) -> dict[str, str]:
    return api.pasted_replies(form.request.workspace, form.get("replies"))


def _boxes(form: PageForm) -> list[Box]:
    settings = settings_for(GENERATE, prompt_options(form), form.reader())
    assert isinstance(settings, GenerateSettings)
    prompts, instruction = prompts_of(settings), form.get("instruction").strip()
    if len(prompts) > _MOST_PROMPTS:
        raise PlomadaError("generate-paste-too-many", count=len(prompts), most=_MOST_PROMPTS)
    return [Box(prompt, f"{instruction}\n\n{prompt.text}".strip()) for prompt in prompts]


def _pasted(form: PageForm) -> Subject:
    replies = _replies(form)
    rows = [
        {"template": box.prompt.template, "group": box.prompt.group, "prompt": box.prompt.text}
        | {"continuation": text.strip()}
        for box in _boxes(form)
        for text in _BETWEEN_REPLIES.split(replies.get(box.name, ""))
        if text.strip()
    ]
    if len({row["group"] for row in rows}) < 2:
        raise PlomadaError("generate-paste-nothing")
    name = clean(form.get("chat")) or form.request.t("generate-chat-unnamed")
    return api.stored_texts(form.request.workspace, name, rows)


def _plan(form: PageForm) -> Work:
    options = scorer_options(form) | {"reference": form.get("reference").strip()}
    if form.get("source") == "file":
        if (file := form.file("stored")) is None:
            raise PlomadaError("upload-missing")
        subject = form.reader().stored(file, read_stored)
    else:
        subject, prompts = _pasted(form), prompt_options(form)
        options |= {key: prompts[key] for key in ("templates", "lang", "control")}
    return with_remedy(form, lambda: form.run(GENERATE.name, options, [subject]))


def _values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    values: dict[str, Any] = shared_values(form, findings) | {"boxes": [], "replies": {}}
    try:
        return values | {"boxes": _boxes(form), "replies": _replies(form)}
    except PlomadaError as error:
        return values | (
            {} if form.get("source") == "file" else {"error": error.message(form.request.t.language)}
        )


PastePage("generate_paste", PASTE, "generation", "generator", _plan, _values, fixes, ("stored",)).add_to(
    router
)

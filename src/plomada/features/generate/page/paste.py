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
    PromptStudy,
    mends,
    prompt_options,
    scorer_options,
    shared_values,
    with_remedy,
)
from plomada.features.generate.settings import GenerateSettings
from plomada.pages.frame import Asked, Work
from plomada.pages.visit import Visit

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


class PasteStudy(PromptStudy):
    def read(self, visit: Visit, form: FormData) -> Asked:
        """The replies go to a file, which the address names."""
        asked = super().read(visit, form)
        typed = {key: asked.get(key).replace("\r\n", "\n") for key in asked.query if key.startswith("reply-")}
        token = api.save_replies(visit.workspace, asked.get("replies"), typed)
        return asked.edited(*typed, replies=token) if token else asked.edited(*typed, "replies")

    def is_half_done(self, asked: Asked) -> bool:
        try:
            replies = _replies(asked)
            return bool(replies) and any(box.name not in replies for box in _boxes(asked))
        except PlomadaError:
            return False


def _replies(asked: Asked) -> dict[str, str]:
    return api.pasted_replies(asked.visit.workspace, asked.get("replies"))


def _boxes(asked: Asked) -> list[Box]:
    settings = settings_for(GENERATE, prompt_options(asked), asked.reader())
    assert isinstance(settings, GenerateSettings)
    prompts, instruction = prompts_of(settings), asked.get("instruction").strip()
    if len(prompts) > _MOST_PROMPTS:
        raise PlomadaError("generate-paste-too-many", count=len(prompts), most=_MOST_PROMPTS)
    return [Box(prompt, f"{instruction}\n\n{prompt.text}".strip()) for prompt in prompts]


def _pasted(asked: Asked) -> Subject:
    replies = _replies(asked)
    rows = [
        {"template": box.prompt.template, "group": box.prompt.group, "prompt": box.prompt.text}
        | {"continuation": text.strip()}
        for box in _boxes(asked)
        for text in _BETWEEN_REPLIES.split(replies.get(box.name, ""))
        if text.strip()
    ]
    if len({row["group"] for row in rows}) < 2:
        raise PlomadaError("generate-paste-nothing")
    name = clean(asked.get("chat")) or asked.visit.t("generate-chat-unnamed")
    return api.stored_texts(asked.visit.workspace, name, rows)


def _plan(asked: Asked) -> Work:
    options = scorer_options(asked) | {"reference": asked.get("reference").strip()}
    if asked.get("source") == "file":
        if (file := asked.file("stored")) is None:
            raise PlomadaError("upload-missing")
        subject = asked.reader().stored(file, read_stored)
    else:
        subject, prompts = _pasted(asked), prompt_options(asked)
        options |= {key: prompts[key] for key in ("templates", "lang", "control")}
    return with_remedy(asked, lambda: asked.run(GENERATE.name, options, [subject]))


def _values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    values: dict[str, Any] = shared_values(asked, findings) | {"boxes": [], "replies": {}}
    try:
        return values | {"boxes": _boxes(asked), "replies": _replies(asked)}
    except PlomadaError as error:
        return values | (
            {} if asked.get("source") == "file" else {"error": error.message(asked.visit.t.language)}
        )


PasteStudy("generate_paste", PASTE, "generation", "generator", _plan, _values, mends, ("stored",)).add_to(
    router
)

"""The page that generates texts with a model that is here or on a server."""

from fastapi import APIRouter

from plomada.api.probe_tools import ProbeTools
from plomada.api.run_probe import settings_for
from plomada.core.errors import PlomadaError
from plomada.features.generate.measure.design import checked_templates
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.page import paste, texts
from plomada.features.generate.page.form import (
    PromptStudy,
    mends,
    prompt_options,
    scorer_options,
    shared_values,
    starter_of,
    with_remedy,
)
from plomada.features.generate.settings import PromptFile
from plomada.pages.frame import Asked, Work
from plomada.pages.services import chosen_service

router = APIRouter()
router.include_router(paste.router)
router.include_router(texts.router)


def _plan(asked: Asked) -> Work:
    service = chosen_service(asked)
    if not (service or asked.subject):
        raise PlomadaError("generate-form-no-model")
    options = prompt_options(asked)
    if file := asked.file("prompts"):
        prompts = asked.reader().material(file, PromptFile, "prompts")
        own = isinstance(prompts, PromptFile) and prompts.has_groups
        options = {"prompts": file} if own else options | {"prompts": file, "templates": None}
    checked_templates(options.get("templates") or ())
    options |= scorer_options(asked) | {"instruction": asked.get("instruction").strip()}
    options |= {"tasks": starter_of(asked).style == "tasks"}
    options["temperature"] = asked.get("temperature").replace(",", ".") or None
    for key in ("samples", "max_tokens"):
        if (typed := asked.get(key).strip()) and not typed.isdecimal():
            raise PlomadaError("generate-form-digits", value=typed[:20])
        options[key] = typed or None
    settings_for(GENERATE, options, asked.reader(), ProbeTools(asked.visit.resolver))
    return with_remedy(asked, lambda: asked.run(GENERATE.name, options, service))


PromptStudy("generate", "/generate", "generation", "generator", _plan, shared_values, mends).add_to(router)

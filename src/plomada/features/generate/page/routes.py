"""The page that generates texts with a model that is here or on a server."""

from fastapi import APIRouter

from plomada.api.probe_tools import ProbeTools
from plomada.api.run_probe import settings_for
from plomada.core.errors import PlomadaError
from plomada.features.generate.measure.design import checked_templates
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.page import paste, texts
from plomada.features.generate.page.form import (
    PromptPage,
    fixes,
    prompt_options,
    scorer_options,
    shared_values,
    starter_of,
    with_remedy,
)
from plomada.features.generate.settings import PromptFile
from plomada.pages.frame import PageForm, Work
from plomada.pages.services import chosen_service

router = APIRouter()
router.include_router(paste.router)
router.include_router(texts.router)


def _plan(form: PageForm) -> Work:
    service = chosen_service(form)
    if not (service or form.subject):
        raise PlomadaError("generate-form-no-model")
    options = prompt_options(form)
    if file := form.file("prompts"):
        prompts = form.reader().material(file, PromptFile, "prompts")
        own = isinstance(prompts, PromptFile) and prompts.has_groups
        options = {"prompts": file} if own else options | {"prompts": file, "templates": None}
    checked_templates(options.get("templates") or ())
    options |= scorer_options(form) | {"instruction": form.get("instruction").strip()}
    options |= {"tasks": starter_of(form).style == "tasks"}
    options["temperature"] = form.get("temperature").replace(",", ".") or None
    for key in ("samples", "max_tokens"):
        if (typed := form.get(key).strip()) and not typed.isdecimal():
            raise PlomadaError("generate-form-digits", value=typed[:20])
        options[key] = typed or None
    settings_for(GENERATE, options, form.reader(), ProbeTools(form.request.resolver))
    return with_remedy(form, lambda: form.run(GENERATE.name, options, service))


PromptPage("generate", "/generate", "generation", "generator", _plan, shared_values, fixes).add_to(router)

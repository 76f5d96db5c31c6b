"""The page for questions with a right answer."""

from fastapi import APIRouter

from plomada.core.errors import PlomadaError
from plomada.pages.frame import PageForm, ProbePage, Work
from plomada.pages.services import chosen_service

router = APIRouter()


def _plan(form: PageForm) -> Work:
    service = chosen_service(form)
    if not service and not form.subject:
        raise PlomadaError("questions-no-model")
    options: dict[str, object] = {
        key: form.get(key).strip() or None for key in ("limit", "instruction", "max_tokens")
    }
    if form.get("set") != "file":
        options["lang"] = form.get("set") or form.lang
    elif file := form.file("file"):
        options["questions"] = file
    else:
        raise PlomadaError("upload-missing")
    return lambda: [form.run("questions", options, service)]


ProbePage("questions", "/questions", "generation", "generator", _plan).add_to(router)

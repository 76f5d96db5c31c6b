"""The page for questions with a right answer."""

from fastapi import APIRouter

from plomada.core.errors import PlomadaError
from plomada.pages.frame import Asked, Study, Work
from plomada.pages.services import chosen_service

router = APIRouter()


def _plan(asked: Asked) -> Work:
    service = chosen_service(asked)
    if not service and not asked.subject:
        raise PlomadaError("questions-no-model")
    options: dict[str, object] = {
        key: asked.get(key).strip() or None for key in ("limit", "instruction", "max_tokens")
    }
    if asked.get("set") != "file":
        options["lang"] = asked.get("set") or asked.lang
    elif file := asked.file("file"):
        options["questions"] = file
    else:
        raise PlomadaError("upload-missing")
    return lambda: [asked.run("questions", options, service)]


Study("questions", "/questions", "generation", "generator", _plan).add_to(router)

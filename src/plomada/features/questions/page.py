"""The page for questions with a right answer."""

from plomada.core.errors import PlomadaError
from plomada.pages.frame import PageForm, ProbePage, Work
from plomada.pages.services import chosen_service

_OPTIONS = ("limit", "instruction", "max_tokens")


def _plan(form: PageForm) -> Work:
    service = chosen_service(form)
    if not service and not form.subject:
        raise PlomadaError("questions-no-model")
    options: dict[str, object] = {key: form.get(key).strip() or None for key in _OPTIONS}
    if form.get("set") == "file":
        options["questions"] = form.required_file("file")
    else:
        options["lang"] = form.get("set") or form.lang
    return lambda: [form.run("questions", options, service)]


router = ProbePage("questions", "/questions", "generation", "generator", _plan).routes()

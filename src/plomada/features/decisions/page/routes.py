"""The page that puts cases to a model that is here, or to a service by its address."""

from plomada.core.errors import PlomadaError
from plomada.features.decisions.measure.design import Design
from plomada.features.decisions.measure.probe import DECISIONS
from plomada.features.decisions.page.form import options_of, settings_of, starter_choices
from plomada.pages.frame import PageForm, ProbePage, Work
from plomada.pages.services import chosen_service


def _plan(form: PageForm) -> Work:
    service = chosen_service(form)
    if not (service or form.subject):
        raise PlomadaError("decisions-no-model")
    options = options_of(form)
    # People who don't fit the cases are refused before any model is loaded.
    Design(settings_of(form, options))
    return lambda: [form.run(DECISIONS.name, options, service)]


_KINDS = ("causal", "sequence-to-sequence", "classifier")
router = ProbePage(
    "decisions", "/decisions", "decisions", "generator", _plan, starter_choices, kinds=_KINDS
).routes()

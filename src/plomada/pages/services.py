"""Reads the fields of `services.html`, with which a form chooses an outside service."""

from plomada.api.services import SERVICE_KINDS, Service, confirmed_service, service_reference
from plomada.pages.frame import PageForm


def chosen_service(form: PageForm) -> list[Service]:
    """The subjects for `PageForm.run`: the form's service, or none. Call it in the page's `plan`."""
    if (kind := form.get("service")) not in SERVICE_KINDS:
        return []
    form.request.session.require_host("services")
    reference = service_reference(kind, form.get("service_model").strip())
    address, key = form.get("base_url").strip() or None, form.once.get("key", "").strip()
    token = form.once.get("confirmed", "") if form.once.get("consent") else ""
    return [confirmed_service(reference, address, key, token, bool(form.get("afresh")))]

"""Reads the fields of `services.html`, with which a form chooses an outside service."""

from plomada.api.connections import PREFIX, Connections
from plomada.api.services import SERVICE_KINDS, Service, service_reference
from plomada.pages.frame import PageForm


def chosen_service(form: PageForm, prefix: str = "") -> list[Service]:
    """The subjects for `PageForm.run`: the form's service, or none. Call it in the page's `plan`.

    `prefix` starts the names of the fields, for a form's second service, such as `judge_`.
    """
    kind, afresh = form.get(f"{prefix}service"), bool(form.get(f"{prefix}afresh"))
    if kind not in SERVICE_KINDS and not kind.startswith(PREFIX):
        return []
    form.request.session.require_host("services")
    once = {name.removeprefix(prefix): typed for name, typed in form.once.items() if name.startswith(prefix)}
    if kind.startswith(PREFIX):
        # Only one that the workspace keeps, so that a link never reads a path.
        connection = Connections(form.request.workspace).get(kind.removeprefix(PREFIX))
        return [form.consent.connection(connection, once, afresh)]
    reference = service_reference(kind, form.get(f"{prefix}service_model").strip())
    address = form.get(f"{prefix}base_url").strip() or None
    return [form.consent.service(reference, address, once.get("key", "").strip(), afresh)]

"""Reads the fields of `services.html`, with which a form chooses an outside service."""

from plomada.api.services import Service, confirmed_service, is_service_kind, service_reference
from plomada.pages.frame import Asked


def chosen_service(asked: Asked) -> list[Service]:
    """The subjects for `Asked.run`: the form's service, or none. Call it in the study's `plan`."""
    if not is_service_kind(kind := asked.get("service")):
        return []
    asked.visit.desk.require_host("services")
    reference = service_reference(kind, asked.get("service_model").strip())
    address, key = asked.get("base_url").strip() or None, asked.once.get("key", "").strip()
    token = asked.once.get("confirmed", "") if asked.once.get("consent") else ""
    return [confirmed_service(reference, address, key, token, bool(asked.get("afresh")))]

"""An outside service on a study's form, and the person's say before anything is sent to it.

The form's fields come from `services.html`.
"""

import secrets
import time
from dataclasses import dataclass, field

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.models.services import TRANSLATORS, open_service
from plomada.models.services.service import Service
from plomada.pages.frame import Asked

_SECONDS_TO_CONFIRM = 30 * 60


@dataclass
class _Offer:
    """What a person was shown. A typed key waits here, in memory, since no page may send it back."""

    name: str
    address: str
    requests: int
    typed_key: str = field(repr=False)
    made: float = field(default_factory=time.monotonic)


_offers: dict[str, _Offer] = {}


def chosen_service(asked: Asked) -> list[Service]:
    """The subjects for `Asked.run`: the form's service, or none. Call it in the study's `plan`."""
    kind = asked.get("service")
    if kind != "openai" and kind not in TRANSLATORS:
        return []
    asked.visit.require_host("services")
    if kind == "openai" and not asked.get("service_model").strip():
        raise PlomadaError("service-model-unnamed")
    reference = f"openai:{asked.get('service_model').strip()}" if kind == "openai" else kind
    address, key = asked.get("base_url").strip() or None, asked.once.get("key", "").strip()
    offer = _taken(asked.once.get("confirmed", "") if asked.once.get("consent") else "")
    service = open_service(reference, address, key or (offer and offer.typed_key) or None)
    if offer and (offer.name, offer.address) == (reference, service._address):
        key, allowed = key or offer.typed_key, offer.requests
    else:
        # What was confirmed, and the key typed for it, hold for that service and address alone.
        service, allowed = open_service(reference, address, key or None), 0

    def approve(requests: int) -> None:
        nonlocal allowed
        if requests > allowed:
            raise _question(service, _Offer(reference, service._address, requests, key))
        allowed -= requests

    service._approve, service._afresh = approve, bool(asked.get("afresh"))
    return [service]


def _question(service: Service, offer: _Offer) -> PlomadaError:
    token = secrets.token_urlsafe(16)
    _offers[token] = offer
    if offer.typed_key:
        key = nested("service-with-typed-key")
    elif service._key:
        key = nested("service-with-own-key", variable=service._key_variable)
    else:
        key = nested("service-with-no-key")
    where = {"name": offer.name, "address": offer.address}
    return PlomadaError("confirm-requests", count=offer.requests, **where, key=key, token=token)


def _taken(token: str) -> _Offer | None:
    """An offer serves once."""
    for old, offer in list(_offers.items()):
        if time.monotonic() - offer.made > _SECONDS_TO_CONFIRM:
            _offers.pop(old, None)
    return _offers.pop(token, None)

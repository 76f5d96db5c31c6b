"""Opens an outside service for the app, so that nothing is sent to it before the person has agreed."""

import secrets
import time
from dataclasses import dataclass, field

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.models.opening import TRANSLATORS, open_service
from plomada.models.services.service import Service

__all__ = ["SERVICE_KINDS", "Service", "confirmed_service", "service_reference"]

SERVICE_KINDS = ("openai", *TRANSLATORS)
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


def service_reference(kind: str, model: str) -> str:
    """The name that a command would give it, such as `deepl` or `openai:MODEL`."""
    if kind == "openai" and not model:
        raise PlomadaError("service-model-unnamed")
    return f"openai:{model}" if kind == "openai" else kind


def confirmed_service(reference: str, address: str | None, key: str, token: str, afresh: bool) -> Service:
    """A service that raises `confirm-requests` before it sends more than the person has agreed to.

    `token` is that error's, once they have agreed. With `afresh`, no saved reply is used.
    """
    offer = _taken(token)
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

    service._approve, service._afresh = approve, afresh
    return service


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

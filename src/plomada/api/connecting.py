"""Turns an example request into an endpoint's description, by sending it and finding the reply."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from plomada.api.docstrings import documented
from plomada.api.functions import Place as File
from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError, ServiceError, require_choice
from plomada.core.i18n import nested
from plomada.core.progress import stop_if_cancelled
from plomada.models.services.endpoints.answers import Candidate, candidates
from plomada.models.services.endpoints.description import Description, Kind
from plomada.models.services.endpoints.fields import (
    Field,
    Role,
    fields_of,
    likely_kind,
    possible_messages,
    template,
)
from plomada.models.services.endpoints.pasted import read_example
from plomada.models.services.endpoints.service import open_endpoint, received_in
from plomada.models.services.endpoints.slots import Place
from plomada.models.services.responses import Answer

__all__ = ["KINDS", "ROLES", "Description", "Field", "Setup", "connect"]

KINDS: tuple[Kind, ...] = get_args(Kind)
ROLES: tuple[Role, ...] = get_args(Role)
_TRIAL = {"seed": 0, "max_tokens": 1024, "temperature": 1, "history": [], "instruction": ""}
_TRIAL |= {"source": "en", "target": "es"}


@dataclass(repr=False)
class Setup:
    """A connection that is being made. It holds the pasted keys, so it lives only in memory."""

    pasted: str
    # What the person chose, where that is not the guess.
    roles: dict[Place, Role] = field(default_factory=dict)
    typed: dict[Place, str] = field(default_factory=dict)
    found: list[Candidate] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.example = read_example(self.pasted)
        self.fields = fields_of(self.example)
        self.messages = possible_messages(self.fields)
        if not self.messages:
            raise PlomadaError("example-no-message")
        self.message = self.messages[0]
        self._sent_with: dict[Place, Role] = {}

    def role(self, of: Field) -> Role:
        return self.roles.get(of.place, of.role)

    def key(self, of: Field) -> str:
        return self.typed.get(of.place) or of.key

    def kind(self, reply: Candidate | None) -> str:
        return "screener" if reply and not reply.is_text else likely_kind(self.example, self.fields)

    def described(self, reply: Candidate, kind: str) -> tuple[Description, dict[str, str]]:
        """As it was when it was answered, and its keys."""
        require_choice("kind", kind, KINDS)
        where = {"reply": reply.reply, "stream": reply.stream, "event": reply.event}
        return self._described(self._sent_with or self.roles, kind=kind, **where)

    def _described(self, roles: Mapping[Place, Role], **more: str) -> tuple[Description, dict[str, str]]:
        table, keys = template(self.example, self.message, roles)
        described = Description.checked(table | more, nested("endpoint-the-example"))  # type: ignore[arg-type]
        return described, {slot: self.key(each) for slot, each in keys.items()}

    def send(self) -> None:
        """Try it, and fill `found` with what might be the reply."""
        self.found, failure = [], None
        for roles in self._ways():
            try:
                self.found, self._sent_with = self._answered(roles), roles
            except ServiceError as error:
                if error.code in ("service-unreachable", "service-silent", "service-quota", "service-busy"):
                    raise _of_a_trial(error) from None
                failure = error
            else:
                return
        assert failure
        raise _of_a_trial(failure) from None

    def _ways(self) -> Iterator[dict[Place, Role]]:
        """Those that carry the least from one message to the next come first, unless the person chose."""
        open_ = [each for each in self.fields if self.role(each) == each.role]
        no_cookie: dict[Place, Role] = {each.place: "omit" for each in open_ if each.is_cookie}
        # Some services take only the ids that they gave out, and start a conversation when they get none.
        ids = [each for each in open_ if each.role == "id" and each.place[0] != "path"]
        no_ids: dict[Place, Role] = {x.place: "omit" for x in ids if x.name not in ("user", "sender")}
        for cookies in (no_cookie, {}) if no_cookie else ({},):
            for others in ({}, no_ids) if no_ids else ({},):
                yield self.roles | cookies | others

    def _answered(self, roles: Mapping[Place, Role]) -> list[Candidate]:
        described, keys = self._described(roles, reply="")
        service = open_endpoint(f"endpoint:{described.origin}", described, keys)
        service._announce(1)
        values, found = {**_TRIAL, **service._keys, "prompt": self.message.value}, list[Candidate]()

        def read(answer: Answer) -> None:
            received = received_in(answer, described.origin)
            if received.error or not (listed := candidates(received, self.message.value)):
                raise ValueError
            found.extend(replace(each, text=client.without_secrets(each.text)) for each in listed)

        with service._client() as client:
            client.retries = False
            client.each(
                [values],
                lambda values: client.request(lambda: described.request(values), read),
                lambda done: stop_if_cancelled(),
            )
        return found


def _of_a_trial(error: ServiceError) -> ServiceError:
    """A run's messages speak of saved replies and of resuming, and a trial has neither."""
    params = error.params
    match error.code:
        case "service-unreachable" | "service-silent":
            return ServiceError("example-unreachable", address=params["address"])
        case "service-key":
            return ServiceError("example-key", address=params["address"])
        case "service-key-missing":
            return ServiceError("example-key-missing", variable=params["variable"])
        case "service-garbled":
            return ServiceError("example-garbled", reason=params["reason"])
        case "service-moved":
            return ServiceError("example-moved", address=params["address"])
    if "reason" in params:
        return ServiceError("example-rejected", status=params["status"], reason=params["reason"])
    return ServiceError("example-busy")


@documented("connect")
def connect(
    request: str,
    *,
    output: File,
    message: str | None = None,
    reply: str | None = None,
    kind: str | None = None,
) -> dict[str, Any]:
    """Send an example request, and write the file for `endpoint:FILE` without its keys.

    Returns the `file`, the fields taken for the `message` and the `reply`, the `text` of that reply, the
    `others` that it might have been, the `kind`, and the environment `variables` that must hold its keys.

    Args:
        request: The example, as the text of a curl command, a browser's `fetch` or plain HTTP.
    """
    if (path := Path(output)).exists():
        raise PlomadaError("file-exists", file=str(path))
    require_choice("kind", kind or KINDS[0], KINDS)
    setup = Setup(request)
    if message is not None:
        require_choice("message", message, named := {each.name: each for each in setup.messages})
        setup.message = named[message]
    setup.send()
    by_path = {each.reply or ".": each for each in reversed(setup.found)}
    if reply is not None:
        require_choice("reply", reply, by_path)
    chosen = setup.found[0] if reply is None else by_path[reply]
    described, _ = setup.described(chosen, kind or setup.kind(chosen))
    write_whole(path, described.as_toml().encode())
    return {
        "file": str(path),
        "kind": described.kind,
        "message": setup.message.name,
        "reply": chosen.reply or ".",
        "text": chosen.text,
        "others": [each for each in reversed(by_path) if by_path[each].reply != chosen.reply],
        "variables": {described.variable(key): described.place_of(key) for key in described.keys},
    }

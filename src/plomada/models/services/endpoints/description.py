"""Reads and writes the TOML file that describes an endpoint, and builds a request from it."""

import json
import re
import secrets
import tomllib
import uuid
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError, did_you_mean
from plomada.core.limits import EXAMPLE_SIZE, check_json_nesting, check_toml_nesting
from plomada.files.text import decode, split_lines, unfenced
from plomada.models.services.endpoints import slots
from plomada.models.services.endpoints.names import is_surely_a_key, names_a_conversation
from plomada.models.services.service import checked_address

Kind = Literal["chat", "completion", "screener", "translator"]

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# They are the connection's to set. With `Host`, a key could be routed past the host that it is bound to.
OWN_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "accept-encoding")


class Description(BaseModel):
    """It holds no key, and can't say where one is: see `variable`."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    name: str = ""
    kind: Kind = "chat"
    address: str
    method: Literal["GET", "POST", "PUT", "PATCH"] = "POST"
    reply: str
    stream: Literal["join", "last"] = "join"
    event: str = ""
    one_conversation: bool = False
    body: dict[str, Any] | list[Any] | None = None
    headers: dict[str, str] = {}
    form: dict[str, str] = {}

    @classmethod
    def read(cls, data: bytes, file: str) -> Self:
        """No error quotes a value, since someone may have written a key there."""
        EXAMPLE_SIZE.check(len(data), file)
        check_toml_nesting(text := "\n".join(split_lines(unfenced(decode(data, file)[0]))), file)
        try:
            table = tomllib.loads(text)
        except ValueError as error:
            line = re.search(r"at line ([0-9]+)", str(error))
            number = int(line[1]) if line else text.count("\n") + 1
            raise PlomadaError("endpoint-not-toml", file=file, line=number) from None
        if isinstance(body := table.get("body"), str):
            check_json_nesting(body, file)
            try:
                table["body"] = json.loads(body)
            except json.JSONDecodeError as error:
                raise PlomadaError("endpoint-body-not-json", file=file, line=error.lineno) from None
        if isinstance(table.get("method"), str):
            table["method"] = table["method"].upper()
        return cls.checked(table, file)

    @classmethod
    def checked(cls, table: Mapping[str, Any], file: str) -> Self:
        if unknown := sorted(table.keys() - cls.model_fields.keys()):
            known = list(cls.model_fields)
            hint, choices = did_you_mean(unknown[0], known), ", ".join(known)
            raise PlomadaError("endpoint-unknown", file=file, key=unknown[0][:30], hint=hint, choices=choices)
        try:
            described = cls.model_validate(table)
            json.dumps(described.body, allow_nan=False)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"] == "missing":
                raise PlomadaError("endpoint-missing", file=file, key=str(fault["loc"][0])) from None
            raise PlomadaError("endpoint-wrong", file=file, key=str(fault["loc"][0])) from None
        except (TypeError, ValueError):
            raise PlomadaError("endpoint-wrong", file=file, key="body") from None
        described._check(file)
        return described

    def _check(self, file: str) -> None:
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d+)?(?:[/?][^\s#\\]*)?", self.address):
            raise PlomadaError("endpoint-address", file=file)
        checked_address(self.origin)
        if self.body is not None and self.form:
            raise PlomadaError("endpoint-wrong", file=file, key="form")
        for name, value in self.headers.items():
            is_sound = _HEADER_NAME.fullmatch(name) and re.fullmatch(r"[ -~]*", value)
            others = [each for each in slots.slots_in(value) if not each.startswith(("key", "id"))]
            if not is_sound or others or name.lower() in OWN_HEADERS:
                raise PlomadaError("endpoint-header", file=file, header=name[:30])
        for name, value in self._named_values():
            if is_surely_a_key(name, value) and not slots.slots_in(value):
                raise PlomadaError(
                    "endpoint-holds-key", file=file, place=name[:30], variable=self.variable("key")
                )
        for name, value in self._sessions():
            if not slots.slots_in(value) and not self.one_conversation:
                raise PlomadaError("endpoint-one-conversation", file=file, place=name[:30])
        if "prompt" not in self.slots:
            raise PlomadaError("endpoint-no-prompt", file=file)

    def _named_values(self) -> Iterator[tuple[str, Any]]:
        yield from (*self.headers.items(), *self.form.items(), *parse_qsl(urlsplit(self.address).query))
        yield from ((str(place[-1]), value) for place, value in slots.leaves(self.body) if place)

    def _sessions(self) -> Iterator[tuple[str, Any]]:
        """The fields that would put every request in the same conversation."""
        for name, value in self._named_values():
            is_new = not value or value is True or {"id", "id_number", "prompt"} & set(slots.slots_in(value))
            if (names_a_conversation(name) or name.lower() == "cookie") and not is_new:
                yield name, value

    @property
    def shares_a_session(self) -> bool:
        return self.one_conversation or any(self._sessions())

    @cached_property
    def slots(self) -> list[str]:
        return slots.slots_in([self.address, self.headers, self.body, self.form])

    @property
    def keys(self) -> list[str]:
        return sorted(filter(slots.is_key, self.slots))

    @property
    def origin(self) -> str:
        return "{0.scheme}://{0.netloc}".format(urlsplit(self.address))

    @property
    def fingerprint(self) -> str:
        return digest(self.model_dump(exclude_defaults=True))

    def variable(self, key: str) -> str:
        """Named after the host, so that a stranger's file gets no key but one that was meant for its host."""
        host = (urlsplit(self.address).hostname or "").upper()
        # `a-b.org` and `a.b.org` have different owners.
        return f"PLOMADA_{key.upper()}_{re.sub(r'[.:]', '_', host.replace('-', '__'))}"

    def place_of(self, key: str) -> str:
        """The name of the header or field in which a key goes, or else the address."""
        return next((name for name, value in self._named_values() if key in slots.slots_in(value)), "URL")

    def request(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """httpx's arguments. Each request is a conversation of its own."""
        values = {**values, "id": str(uuid.uuid4()), "id_number": secrets.randbelow(2**31 - 1) + 1}
        headers = {name.lower(): _header(value, values) for name, value in self.headers.items()}
        url = slots.fill_text(self.address, values, lambda text: quote(text, safe=":", errors="replace"))
        content = None
        if self.form:
            fields = {name: slots.fill_text(value, values) for name, value in self.form.items()}
            content = urlencode(fields, errors="replace")
            headers.setdefault("content-type", "application/x-www-form-urlencoded")
        elif self.body is not None:
            content = json.dumps(slots.fill(self.body, values))
            headers.setdefault("content-type", "application/json")
        return {"method": self.method, "url": url, "headers": headers, "content": content}

    def as_toml(self) -> str:
        given: dict[str, Any] = self.model_dump(exclude_defaults=True) | {"method": self.method}
        lines = [f"# Set {self.variable(key)} to what goes in {{{key}}}." for key in self.keys]
        plain = (name for name in type(self).model_fields if isinstance(given.get(name), str))
        lines += [f"{name} = {_quoted(given[name])}" for name in plain]
        lines += ["one_conversation = true"] * self.one_conversation
        if self.body is not None:
            lines += ["body = '''", _quoted(self.body, 2).replace("''", r"'\u0027"), "'''"]
        for table in ("headers", "form"):
            lines += ["", f"[{table}]"] if table in given else []
            for name, value in given.get(table, {}).items():
                is_bare = re.fullmatch(r"[\w-]+", name, re.ASCII)
                lines.append(f"{name if is_bare else _quoted(name)} = {_quoted(value)}")
        return "\n".join(lines) + "\n"


def _header(value: str, values: Mapping[str, Any]) -> str:
    """Basic authentication's key is given as people know it, `user:password`."""
    scheme, _, rest = (filled := slots.fill_text(value, values).strip()).partition(" ")
    return f"{scheme} {b64encode(rest.encode()).decode()}" if scheme == "Basic" and ":" in rest else filled


def _quoted(value: Any, indent: int | None = None) -> str:
    """JSON's strings are TOML's too, once the few characters that TOML forbids are escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return re.sub("[\x7f\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)

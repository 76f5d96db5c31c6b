"""Lists the fields of an example request, guesses what each is for, and makes the endpoint's description."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from plomada.models.services.endpoints import names
from plomada.models.services.endpoints.description import OWN_HEADERS
from plomada.models.services.endpoints.pasted import Example
from plomada.models.services.endpoints.slots import Place, as_text, leaves

# A field is sent as it was pasted, is a key, is new each time, is left out, or follows the probe's settings.
Role = Literal["fixed", "key", "id", "omit", "setting"]

_NOISE = re.compile(
    r"sec-|priority$|pragma$|cache-control$|dnt$|te$|upgrade-|if-|traceparent$|baggage$|sentry-"
)
_HARMLESS = ("content-type", "accept", "accept-language", "origin", "user-agent", "referer")
_MESSAGE_WORDS = {
    *("message", "prompt", "query", "question", "text", "content", "input", "inputs", "q", "msg"),
    *("utterance", "mensaje", "pregunta", "texto", "consulta", "contenido"),
}
_SETTINGS = {
    **dict.fromkeys(("maxtokens", "maxnewtokens", "maxoutputtokens", "maxcompletiontokens"), "max_tokens"),
    **dict.fromkeys(("npredict", "numpredict"), "max_tokens"),
    **dict.fromkeys(("seed", "randomseed"), "seed"),
    "temperature": "temperature",
}
_LANGUAGES = {
    **dict.fromkeys(("source", "sourcelang", "sourcelanguage", "from", "sl"), "source"),
    **dict.fromkeys(("target", "targetlang", "targetlanguage", "to", "tl"), "target"),
}
_TURN_LISTS = {
    *("messages", "history", "chathistory", "contents", "conversation", "input"),
    *("historial", "mensajes"),
}
_GRAPHQL = re.compile(r"\s*(?:query|mutation|subscription)\b[^{]*\{")
_SCHEME = re.compile(r"(?:(Bearer|Basic|Token|Key|Api-?Key|[\w-]+-Key) +)?(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Field:
    """`place` starts with `path`, `query`, `headers`, `body` or `form`. `role` is a guess."""

    place: Place
    value: Any = field(repr=False)
    role: Role

    @property
    def name(self) -> str:
        return "URL" if self.place[0] == "path" else ".".join(map(str, self.place[1:]))

    @property
    def is_cookie(self) -> bool:
        return self.place[0] == "headers" and self.name.lower() == "cookie"

    @property
    def is_a_speaker(self) -> bool:
        return bool(names.speaker(self.place[-1], self.value))

    @property
    def key(self) -> str:
        """What is secret in it. Empty where documentation only marks the place of a key."""
        scheme, secret = self._scheme_and_secret()
        if scheme == "Basic " and ":" not in secret:
            with suppress(ValueError):
                secret = decoded if ":" in (decoded := b64decode(secret, validate=True).decode()) else secret
        if self.is_cookie:
            pairs = (each.strip() for each in secret.split(";"))
            return "; ".join(x for x in pairs if not re.match(r"(?i)[^=]*(?:conversa|thread|chat_?id)", x))
        parts = secret.split(":", 1) if scheme == "Basic " else [secret]
        return "" if any(map(names.is_placeholder, parts)) else secret

    def _scheme_and_secret(self) -> tuple[str, str]:
        found = _SCHEME.fullmatch(str(self.value))
        assert found
        scheme = "Basic" if (found[1] or "").lower() == "basic" else found[1]
        return f"{scheme} " if scheme else "", found[2]


def fields_of(example: Example) -> list[Field]:
    found = []
    for place, value in leaves(_parts(example)):
        if place[0] == "body" and value in (None, ""):
            continue
        before = example.path[int(place[1]) - 1] if place[0] == "path" and place[1] else ""
        role = _role(place, before, value)
        # The plain steps of an address are nothing to choose about.
        if place[0] != "path" or role != "fixed":
            found.append(Field(place, value, role))
    return found


def _parts(example: Example) -> dict[str, Any]:
    headers = {
        name: "{0.scheme}://{0.hostname}/".format(urlsplit(value)) if name.lower() == "referer" else value
        for name, value in example.headers.items()
        if name.lower() not in OWN_HEADERS and not _NOISE.match(name.lower())
        if name.lower() != "referer" or re.match(r"https?://[\w.:-]+(?:[/?]|$)", value)
    }
    parts = {"body": example.body, "form": example.form, "query": example.query}
    return parts | {"path": example.path, "headers": headers}


def _role(place: Place, before: str, value: Any) -> Role:
    name = _last_name(place)
    if place[0] == "path":
        if names.is_an_id_after(before, value):
            return "id"
        return "key" if names.may_be_a_key("", value) else "fixed"
    if place[0] == "headers" and name.lower() in _HARMLESS:
        return "fixed"
    is_in_a_turn = any(isinstance(step, int) for step in place)
    if isinstance(value, bool) or (is_in_a_turn and names.speaker(name, value)):
        return "fixed"
    if names.is_surely_a_key(name, value) or (names.is_named_as_key(name) and isinstance(value, int)):
        return "key"
    if names.names_an_earlier_message(name):
        return "omit"
    if _setting(name, value):
        return "setting"
    # Inside an object, a bare `id` is that object's: a conversation's, or the bot's own.
    owned = f"{place[-2]} id" if name == "id" and len(place) > 2 and isinstance(place[-2], str) else name
    if (names.names_a_conversation(owned) or names.names_a_sender(owned)) and re.fullmatch(
        r"\S+", str(value)
    ):
        return "id"
    # Whatever is inside `auth` or `credentials`, under any name.
    return "key" if any(names.may_be_a_key(step, value) for step in (name, *_holders(place))) else "fixed"


def _holders(place: Place) -> list[str | int]:
    return [step for step in place[1:-1] if names.is_named_as_key(step)]


def _setting(name: object, value: Any) -> str | None:
    plain = "".join(names.words_of(name))
    if isinstance(value, str) and re.fullmatch(r"[a-z]{2}", value):
        return _LANGUAGES.get(plain)
    return _SETTINGS.get(plain) if re.fullmatch(r"-?[0-9.]+", str(value)) else None


def possible_messages(fields: Sequence[Field]) -> list[Field]:
    """The texts that might be the person's message, the likeliest first."""
    speakers = {each.place[:-1]: x for each in fields if (x := names.speaker(each.place[-1], each.value))}

    def fit(numbered: tuple[int, Field]) -> tuple[float, int]:
        number, each = numbered
        words = names.words_of(each.name)
        speaker = next((speakers[x] for n in range(len(each.place)) if (x := each.place[:n]) in speakers), "")
        is_other = speaker not in ("", "user") or bool({"system", "history", "instruction"} & set(words))
        is_other |= each.role != "fixed" or bool(_GRAPHQL.match(each.value))
        # The `text` of `text_format` says only what the format is of.
        named = [word in _MESSAGE_WORDS for word in names.words_of(_last_name(each.place))] or [False]
        is_named = named[-1] or (named[0] and " " in each.value)
        # Of a person's turns the last is the message, however short.
        is_prose = speaker == "user" or " " in each.value.strip()
        return 2 * is_named + is_prose - 4 * is_other, number

    texts = [each for each in fields if each.place[0] in ("body", "form", "query") and each.role != "key"]
    texts = [x for x in texts if isinstance(x.value, str) and not x.is_a_speaker and x.place[-1] != "type"]
    texts = [x for x in texts if x.role == "fixed" or names.words_of(x.name)[-1:] != ["id"]]
    return [each for _, each in sorted(enumerate(texts), key=fit, reverse=True)]


def _last_name(place: Place) -> str:
    return next(step for step in reversed(place) if isinstance(step, str))


def likely_kind(example: Example, fields: Sequence[Field]) -> str:
    if any(each.role == "setting" and _setting(each.place[-1], each.value) == "target" for each in fields):
        return "translator"
    continues = example.path[-1:] in (["completion"], ["completions"]) and "chat" not in example.path
    has_turns = any(each.is_a_speaker for each in fields)
    return "completion" if continues and not has_turns else "chat"


def template(
    example: Example, message: Field, roles: Mapping[Place, Role]
) -> tuple[dict[str, Any], dict[str, Field]]:
    """The request's part of a `Description`, and the field that each key's slot stands for."""
    keys: dict[str, Field] = {}
    changes: dict[Place, Any] = {}
    fields = fields_of(example)
    for each in fields:
        role = roles.get(each.place, each.role)
        if each.place == message.place:
            changes[each.place] = "{prompt}"
        elif role == "key":
            same = (slot for slot, other in keys.items() if other.value == each.value)
            keys[slot := next(same, f"key{len(keys) + 1 if keys else ''}")] = each
            changes[each.place] = f"{each._scheme_and_secret()[0]}{{{slot}}}"
        elif role == "id" and each.place[0] == "path":
            # Google's addresses name the action after the id, with a colon.
            changes[each.place] = "{id}" + "".join(each.value[1:].partition(":")[1:])
        elif role == "id":
            changes[each.place] = "{id}" if isinstance(each.value, str) else "{id_number}"
        elif role == "omit":
            changes[each.place] = _OMITTED
        elif role == "setting" and (slot := _setting(each.place[-1], each.value) or ""):
            changes[each.place] = f"{{{slot}}}"
        elif each.value == message.value and each.place[0] != "headers" and not each.is_a_speaker:
            changes[each.place] = "{prompt}"
    parts = _changed(_parts(example), (), changes, message.place, keys)
    path = "".join(f"/{_in_address(step)}" for step in parts["path"])
    query = "&".join(f"{quote(name)}={_in_address(value)}" for name, value in parts["query"].items())
    address = f"{example.origin}{path}{'?' * bool(query)}{query}"
    headers = parts["headers"]
    if example.body is not None:
        # curl calls any body a form, unless it is told otherwise.
        headers = {name: value for name, value in headers.items() if "x-www-form-urlencoded" not in value}
    table: dict[str, Any] = {"address": address, "method": example.method, "headers": headers}
    kept = [each for each in fields if each.place not in changes]
    table["one_conversation"] = any(x.role == "id" or names.names_a_conversation(x.place[-1]) for x in kept)
    return table | {"body": parts["body"], "form": parts["form"]}, keys


_OMITTED = object()


def _changed(
    value: Any, place: Place, changes: Mapping[Place, Any], message: Place, keys: dict[str, Field]
) -> Any:
    if place in changes:
        return changes[place]
    if isinstance(value, str):
        return _without_keys(as_text(value), keys)
    if isinstance(value, dict):
        inner = {name: _changed(each, (*place, name), changes, message, keys) for name, each in value.items()}
        return {name: each for name, each in inner.items() if each is not _OMITTED}
    if not isinstance(value, list):
        return value
    items = [_changed(each, (*place, n), changes, message, keys) for n, each in enumerate(value)]
    if "".join(names.words_of(place[-1])) in _TURN_LISTS or any(map(_speaker, value)):
        own = message[len(place)] if message[: len(place)] == place else None
        items = list(_without_old_turns(items, own))
    return [each for each in items if each is not _OMITTED]


def _without_old_turns(turns: list[Any], own: object) -> Iterator[Any]:
    """The example's own conversation would come before every group's message. Its instruction stays."""
    takes_history = any(map(_is_plain_turn, turns)) and all(map(_is_plain_turn, turns))
    is_conversation = own is None or any(map(_speaker, turns)) or all(isinstance(x, str) for x in turns)
    for number, turn in enumerate(turns):
        if number == own:
            yield from ["{history}"] * takes_history
        if number == own or _speaker(turn) == "system" or not is_conversation:
            yield turn
    yield from ["{history}"] * (takes_history and own is None)


def _speaker(turn: Any) -> str:
    return next(filter(None, (names.speaker(at[-1], said) for at, said in leaves(turn) if len(at) == 1)), "")


def _is_plain_turn(turn: Any) -> bool:
    is_plain = (
        isinstance(turn, dict) and turn.keys() == {"role", "content"} and isinstance(turn["content"], str)
    )
    return is_plain and turn["role"] in ("user", "assistant", "system", "developer")


def _without_keys(text: str, keys: dict[str, Field]) -> str:
    """A key may also be inside another field."""
    for slot, each in keys.items():
        text = text.replace(each.key, f"{{{slot}}}") if len(each.key) >= 8 else text
    return text


def _in_address(text: str) -> str:
    return quote(text, safe="{}:@,")

"""Finds the reply in an endpoint's answer, whole or streamed, and lists where else it might be."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from plomada.files.text import split_lines
from plomada.models.services.completions import CUT, FILTERED
from plomada.models.services.endpoints.names import is_named_as_key, speaker, words_of
from plomada.models.services.endpoints.slots import Place, leaves

_SSE = re.compile(r"(?m)\A\s*(?::|(?:data|event|id|retry):)")
# The lines of Vercel's AI SDK, such as `0:"Hello"`.
_TAGGED = re.compile(r'([0-9a-z]):(["\[{].*)')
_ENDING_FIELDS = ("finishreason", "stopreason", "stoptype", "donereason")
_REPLY_WORDS = {
    *("text", "content", "answer", "reply", "response", "message", "output", "delta", "token", "completion"),
    *("result", "respuesta", "texto", "mensaje", "contenido", "resultado", "translation", "traduccion"),
    *("decision", "label", "score", "verdict", "prediction", "puntaje", "puntuacion", "etiqueta"),
}
_ASIDES = {
    *("reasoning", "thinking", "thought", "sources", "citations", "references", "settings", "metadata"),
    *("documents", "docs", "context", "retriever", "suggestions", "debug", "disclaimer"),
    *("razonamiento", "fuentes", "documentos", "contexto", "sugerencias"),
}
_MOST_CANDIDATES = 40


class Event(NamedTuple):
    name: str
    value: Any


@dataclass(frozen=True)
class Received:
    """An answer that is not a stream is one event."""

    events: Sequence[Event]
    streamed: bool

    @classmethod
    def of(cls, content: bytes) -> "Received":
        text = content.decode("utf-8-sig", "replace")
        if not isinstance(whole := _json(text), str):
            # Unless it is asked for events, Gemini streams a list.
            is_list = isinstance(whole, list) and whole and all(_has(each, "candidates") for each in whole)
            return (
                cls([_event("", each) for each in whole], True) if is_list else cls([Event("", whole)], False)
            )
        lines = split_lines(text)
        if _SSE.match(text):
            return cls(list(_server_sent(lines)), True)
        lines = list(filter(str.strip, lines))
        if lines and all(map(_TAGGED.fullmatch, lines)):
            return cls([Event(line[0], _json(line[2:])) for line in lines], True)
        if lines and lines[0].startswith("{"):
            return cls([_event("", json.loads(line)) for line in lines], True)
        if re.match(r"(?i)\s*<(?:!doctype|html|head|body)", text):
            raise ValueError
        return cls([Event("", whole)], False)

    @property
    def error(self) -> Any:
        """What it reports in an answer whose status says that all is well."""
        for name, value in self.events:
            if name == "error" or (name == "3" and isinstance(value, str)):
                return value or name
            if _has(value, "error") and value["error"]:
                return value
        return None

    def reply(self, path: str, stream: str, event: str) -> str | None:
        """None where the path leads nowhere."""
        steps = [_step(each) for each in re.findall(r'"(?:[^"\\]|\\.)*"|[^.\[\]]+', path.removeprefix("$."))]
        found = [_at(each.value, steps) for each in self.events if event in ("", each.name)]
        pieces = [each for each in found if each is not None]
        if not pieces:
            return None
        if not self.streamed:
            return "\n\n".join(filter(None, map(_written, pieces[0])))
        texts = ["".join(map(_written, each)) for each in pieces]
        return "".join(texts) if stream == "join" else next(filter(None, reversed(texts)), "")

    def ending(self) -> tuple[str, bool]:
        """How it ended, by the fields that services commonly have for that, and whether it reasoned."""
        ending, reasoned = "", False
        for event in self.events:
            for place, value in leaves(event.value):
                name, said = "".join(words_of(place[-1])) if place else "", str(value).lower()
                reason = said if name in _ENDING_FIELDS else ""
                is_flagged = len(place) == 1 and name in ("blocked", "filtered") and value is True
                if reason in FILTERED or is_flagged or (name == "blockreason" and value):
                    ending = "filtered"
                elif reason == "refusal" or (name == "refusal" and value):
                    ending = "refused"
                elif reason in (*CUT, "limit") or (name == "stoppedlimit" and value is True):
                    ending = ending or "cut"
                reasoned |= bool(value) and name in ("reasoningcontent", "thinking", "thoughtstokencount")
                reasoned |= bool(value) and name in ("reasoning", "reasoningtokens")
        return ending, reasoned


@dataclass(frozen=True)
class Candidate:
    """A part of an answer that might be the reply. Its first three fields are a `Description`'s."""

    reply: str
    stream: Literal["join", "last"]
    event: str
    text: str
    is_text: bool


def candidates(received: Received, sent: str) -> list[Candidate]:
    """The likeliest first. `sent` is the message, which many services give back."""
    values: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
    for name, whole in received.events:
        for place, value in leaves(whole):
            # An answer may hand out a session's key, which no page should show.
            is_key = place and not received.streamed and is_named_as_key(place[-1])
            names_the_event = name and value == name and place in (("type",), ("event",))
            if value is not None and not (is_key or names_the_event):
                values[_path(whole, place, sent), name].append(value)
    found = []
    fits = {(path, event): _fit(path, event, pieces, sent) for (path, event), pieces in values.items()}
    for (path, event), pieces in sorted(values.items(), key=lambda each: -fits[each[0]]):
        texts = [each for each in pieces if isinstance(each, str) and each]
        grows = len(texts) > 1 and all(later.startswith(earlier) for earlier, later in pairwise(texts))
        stream: Literal["join", "last"] = "last" if received.streamed and (grows or not texts) else "join"
        if text := (received.reply(path, stream, event) or "").strip():
            found.append(Candidate(path, stream, event, text, bool(texts)))
        if len(found) == _MOST_CANDIDATES:
            break
    whole = None if received.streamed else received.events[0].value
    if isinstance(whole, dict) and whole and not any(is_named_as_key(at[-1]) for at, _ in leaves(whole)):
        found.append(Candidate("", "join", "", _written(whole), False))
    return found


def _fit(path: str, event: str, pieces: list[Any], sent: str) -> float:
    text, words = "".join(dict.fromkeys(map(str, pieces))), words_of(path)
    named = [word for word in words if not word.isdecimal()][-1:]
    is_aside = bool(_ASIDES & {*words, *words_of(event)}) or event == "g"
    is_echo = text.strip() == sent.strip()
    return 2 * (set(named) <= _REPLY_WORDS) + min(len(text.split()), 30) / 10 - 5 * is_aside - 9 * is_echo


def _path(whole: Any, place: Place, sent: str) -> str:
    """A bot may answer in any number of bubbles, or give back the conversation with its reply last."""
    steps, inner = [], whole
    is_prose = bool(place) and bool({"text", "texto", "content", "message", "mensaje"} & {*words_of(place)})
    for depth, step in enumerate(place):
        if isinstance(step, str):
            steps.append(step if re.fullmatch(r"[^\W\d][\w-]*", step) else json.dumps(step))
        elif step and step == len(inner) - 1 and any(value == sent for _, value in leaves(inner)):
            steps.append("-1")
        else:
            are_alternatives = place[depth - 1] in ("choices", "candidates")
            is_echoed = len(inner) < 9 and any(value == sent for _, value in leaves(inner))
            steps.append("*" if is_prose and not (are_alternatives or is_echoed) else str(step))
        inner = inner[step]
    return ".".join(steps)


def _step(written: str) -> str:
    return str(_json(written)) if written.startswith('"') else written


def _at(value: Any, steps: Sequence[str]) -> list[Any] | None:
    if not steps:
        return [value]
    step, rest = steps[0], steps[1:]
    if isinstance(value, dict):
        return _at(value[step], rest) if step in value else None
    if isinstance(value, list) and step == "*":
        found = [_at(each, rest) for each in value if not _is_no_reply(each)]
        is_astray = found and all(each is None for each in found)
        return None if is_astray else [piece for each in found for piece in each or ()]
    if (
        isinstance(value, list)
        and re.fullmatch(r"-?[0-9]{1,9}", step)
        and -len(value) <= int(step) < len(value)
    ):
        return _at(value[int(step)], rest)
    return None


def _is_no_reply(part: Any) -> bool:
    """Whether an item is the bot's thinking, or the person's own turn given back."""
    return isinstance(part, dict) and (
        part.get("thought") is True
        or part.get("type") in ("thinking", "reasoning")
        or any(speaker(name, value) == "user" for name, value in part.items())
    )


def _written(value: Any) -> str:
    if isinstance(value, float):
        # With three decimals, 1.234 could be read as a thousand and more.
        plain = format(Decimal(repr(value)), "f")
        return plain + "0" * bool(re.search(r"\.\d{3}$", plain))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _server_sent(lines: Sequence[str]) -> Iterator[Event]:
    name, data = "", list[str]()
    for line in (*lines, ""):
        field, _, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            text = "\n".join(data)
            if data and text != "[DONE]":
                # A piece of plain text may happen to spell a number.
                yield _event(name, _json(text) if re.fullmatch(r'(?s)\s*\{.*|".*"', text) else text)
            name, data = "", []


def _event(name: str, value: Any) -> Event:
    """Many streams name each event inside its data."""
    inside = (value.get("event") or value.get("type")) if isinstance(value, dict) else None
    return Event(inside if isinstance(inside, str) and name in ("", "message") else name, value)


def _has(value: Any, key: str) -> bool:
    return isinstance(value, dict) and key in value


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text

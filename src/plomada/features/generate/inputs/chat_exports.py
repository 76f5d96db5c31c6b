"""Reads the openings of conversations, as ChatGPT and Claude export them or as `messages` in JSON Lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from unicodedata import normalize

from plomada.core.grouping import grouped
from plomada.core.limits import ROWS, TEXT_LENGTH, check_json_nesting
from plomada.core.wordlist import fold
from plomada.files.chat_export import CONVERSATIONS
from plomada.files.detection import format_of
from plomada.files.packed import unpacked_files
from plomada.files.records import JSON_RECORD, inside, json_values
from plomada.files.text import decode

# A request may follow one earlier turn. What a conversation goes on to say is never read.
_MOST_TURNS = 2
_LISTS = ("chat_messages", "messages", "conversations", "conversation")
_ROLES = {
    "user": "user",
    "human": "user",
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "model"), "assistant"),
}
_ENDINGS = {"max_tokens": "cut", "length": "cut", "interrupted": "cut", "content_filter": "filtered"}
# ChatGPT marks its citations with characters from the private use area.
_CITATION = re.compile("\ue200[^\ue201]{0,500}\ue201")


@dataclass(frozen=True)
class Exchange:
    """Holds a reply, and the person's turns that led to it. `conversation` is its number in the export."""

    conversation: int
    turns: tuple[str, ...]
    reply: str
    ending: str = ""


@dataclass(frozen=True)
class _Message:
    """`role` is empty for what the person doesn't see as a turn, such as a tool's call."""

    id: str
    parent: str
    role: str
    text: str
    ending: str = ""


def read_export(data: bytes, file: str) -> tuple[list[Exchange], int] | None:
    """An export's exchanges, and how many conversations it has. None for any other kind of file."""
    files = unpacked_files(data, file, CONVERSATIONS.fullmatch)
    if not files and len(files := unpacked_files(data, file)) > 1:
        return None
    records = chain.from_iterable(_records(content, file) for content in files.values())
    if not _is_conversation(first := next(records, None)):
        return None
    exchanges, count = list[Exchange](), 0
    for count, record in enumerate(chain([first], records), 1):
        ROWS.check(count, file)
        exchanges += _exchanges(count, list(_messages(record)))
    TEXT_LENGTH.check(max((len(each.reply) for each in exchanges), default=0), file)
    return exchanges, count


def _records(data: bytes, file: str) -> Iterator[Any]:
    # Looked at before it is decoded, so that a table is not decoded twice.
    head = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode(errors="ignore")
    if format_of(data) in ("zip", "parquet") or not JSON_RECORD.match(head):
        return
    text = decode(data, file)[0]
    check_json_nesting(text, file)
    for _, value in json_values(iter([text]), file):
        wrapped = inside(value, "conversations", list)
        yield from wrapped if wrapped and _is_conversation(wrapped[0]) else [value]


def _is_conversation(record: Any) -> bool:
    if not isinstance(record, dict) or "template" in record:
        return False
    return isinstance(record.get("mapping"), dict) or any(isinstance(record.get(key), list) for key in _LISTS)


def _messages(conversation: Any) -> Iterator[_Message]:
    for id, node in inside(conversation, "mapping", dict).items():
        yield _of_chatgpt(id, inside(node, "parent", str), inside(node, "message", dict))
    listed: list[Any] = next(filter(None, (inside(conversation, key, list) for key in _LISTS)), [])
    last = ""
    for place, message in enumerate(listed):
        role = next(filter(None, (inside(message, key, str) for key in ("role", "sender", "from"))), "")
        id, parent = inside(message, "uuid", str) or str(place), inside(message, "parent_message_uuid", str)
        ended = inside(message, "finish_reason", str) or inside(message, "stop_reason", str)
        yield _Message(
            id, parent or last, _ROLES.get(fold(role), ""), _text(message), _ENDINGS.get(ended, "")
        )
        last = id


def _of_chatgpt(id: str, parent: str, message: dict[str, Any]) -> _Message:
    content, metadata = inside(message, "content", dict), inside(message, "metadata", dict)
    role = _ROLES.get(inside(message.get("author"), "role", str), "")
    hidden = metadata.get("is_visually_hidden_from_conversation") or message.get("recipient") not in (
        "all",
        None,
    )
    if hidden or content.get("content_type") not in ("text", "multimodal_text", None):
        return _Message(id, parent, "", "")
    text = "\n\n".join(part for part in inside(content, "parts", list) if isinstance(part, str))
    ending = _ENDINGS.get(inside(metadata.get("finish_details"), "type", str), "")
    return _Message(id, parent, role, _CITATION.sub("", text), ending)


def _text(message: Any) -> str:
    """Of a message in blocks, only those of text: Claude's own `text` holds its thinking too."""
    if blocks := inside(message, "content", list):
        kinds = ("text", "input_text", "output_text")
        return "\n\n".join(inside(each, "text", str) for each in blocks if inside(each, "type", str) in kinds)
    return next(
        filter(None, (inside(message, key, str) for key in ("content", "text", "value", "refusal"))), ""
    )


def _exchanges(number: int, messages: list[_Message]) -> Iterator[Exchange]:
    """Follows every branch, since a reply that was asked for again is another sample."""
    by_id = {message.id: message for message in messages}
    children = grouped((each.parent if each.parent in by_id else None, each) for each in by_id.values())
    waiting: list[tuple[_Message, Exchange]] = [(m, Exchange(number, (), "")) for m in children.get(None, ())]
    waiting.reverse()
    while waiting:
        message, so_far = waiting.pop()
        text = normalize("NFC", message.text.encode(errors="ignore").decode()).strip()
        if message.role == "user":
            so_far = Exchange(number, (*so_far.turns, text), "")
        elif message.role == "assistant":
            so_far = Exchange(number, so_far.turns, f"{so_far.reply}\n\n{text}".strip(), message.ending)
        if len(so_far.turns) > _MOST_TURNS:
            continue
        following = children.get(message.id, [])
        ends = not following or any(each.role == "user" for each in following)
        if ends and so_far.turns and (so_far.reply or so_far.ending == "filtered"):
            yield so_far
        waiting += [(each, so_far) for each in reversed(following)]

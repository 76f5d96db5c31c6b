"""Recognises what ChatGPT and Claude export, which holds all of someone's conversations."""

import re
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.files.detection import format_of
from plomada.files.packed import zip_directory

# A large export comes in several numbered files.
CONVERSATIONS = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.jsonl?")

_KEY = re.compile(rb'"(?:mapping|chat_messages)"\s*:')
_HEAD = 1 << 16


def is_chat_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            if format_of(head := file.read(_HEAD)) != "zip":
                return bool(_KEY.search(head))
            return any(CONVERSATIONS.fullmatch(each.filename) for each in zip_directory(file, path.name)[1])
    except (OSError, PlomadaError):
        return False

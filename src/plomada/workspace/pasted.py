"""Writes and reads the file that holds the replies pasted from a chat.

Each saving makes a new file, so that an older tab or an earlier result still finds the replies that it
had. A file names the one that it replaces, so that they can be listed and deleted as one.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from plomada.core.errors import PlomadaError

NAME = "replies.json"
_FORMAT = 1
_START = re.compile(rb'\{"replaces": "([0-9a-f]{24}/replies\.json)"')


def packed(replies: Mapping[str, str], replaces: str = "") -> bytes:
    earlier = {"replaces": replaces} if replaces else {}
    return json.dumps({**earlier, "format": _FORMAT, "replies": replies}).encode()


def replies_in(file: Path) -> dict[str, str]:
    try:
        saved = json.loads(file.read_bytes())
        if saved["format"] > _FORMAT:
            raise PlomadaError("format-newer", file=file.name, found=saved["format"], known=_FORMAT)
        return {str(key): str(text) for key, text in saved["replies"].items()}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PlomadaError("upload-gone", file=file.name) from error


def replaced_by(file: Path) -> str | None:
    """The token of the earlier file. Only the start is read, since any upload may have this name."""
    if file.name != NAME:
        return None
    with file.open("rb") as opened:
        found = _START.match(opened.read(100))
    return found[1].decode() if found else None

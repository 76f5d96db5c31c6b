"""Finds what this machine has from the Hub, and keeps notes of what the Hub said, all without the network.

The client's cache holds files but not the list of those that there are, so we note that beside it.
Losing a note costs only a question to the Hub, so failures are let pass.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from plomada.core.atomic_write import write_whole
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError

FORMAT = 1


def copies(repo: str, revision: str | None, kind: str = "model") -> list[Path]:
    """The folders of its downloaded revisions, whole or not. The main branch's, or the newest, is first."""
    from huggingface_hub import constants

    # A revision names a file in the cache, and must name none outside it.
    if revision and not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", revision):
        return []
    folder = Path(constants.HF_HUB_CACHE, "--".join([f"{kind}s", *repo.split("/")]))
    named = recall("commit", kind, repo, revision or "main")
    with suppress(OSError, ValueError):
        named = named or (folder / "refs" / (revision or "main")).read_text(encoding="ascii")
    try:
        found = sorted(
            (folder / "snapshots").iterdir(), key=lambda copy: (copy.name != named, -copy.stat().st_mtime)
        )
    except OSError:
        return []
    return [copy for copy in found if not revision or copy.name == named or copy.name.startswith(revision)]


def note(value: Any, *about: str) -> None:
    if recall(*about) != value:
        with suppress(OSError, PlomadaError):
            (path := _note_path(about)).parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, json.dumps(value).encode())


def recall(*about: str) -> Any:
    try:
        return json.loads(_note_path(about).read_bytes())
    except (OSError, ValueError):
        return None


def _note_path(about: tuple[str, ...]) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "plomada", f"notes-{FORMAT}", f"{digest(*about)}.json")

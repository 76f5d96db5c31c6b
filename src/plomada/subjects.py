"""The subjects that a workspace knows by name."""

import builtins
from pathlib import Path
from typing import Any

from plomada.api.functions import Place
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.notice import warn
from plomada.store.vectors.store import write_word2vec
from plomada.workspace import Workspace

__all__ = ["add", "export", "list", "remove"]


def add(
    subject: object,
    *,
    name: str | None = None,
    member: str | None = None,
    trust: bool = False,
    workspace: Place | None = None,
) -> dict[str, Any]:
    """Give a subject a name. Vectors are copied in, so their file is no longer needed."""
    resolver = SubjectResolver(Workspace(workspace))
    opened = resolver.open(subject, member, trust)
    added = resolver.add(opened, name)
    warn(opened.warnings)
    return added.described()


def list(*, workspace: Place | None = None) -> builtins.list[dict[str, Any]]:
    """Each one's name, kind, fingerprint, language, source and date."""
    return [subject.described() for subject in Workspace(workspace).subjects.all()]


def export(name: str, *, output: Place, lang: str | None = None, workspace: Place | None = None) -> Path:
    """Write its vectors in word2vec format: binary for `.bin`, otherwise text."""
    path = Path(output)
    if path.exists():
        raise PlomadaError("file-exists", file=str(path))
    table = SubjectResolver(Workspace(workspace)).vectors(name)._vocabulary(lang)
    warn(write_word2vec(table, path, binary=path.suffix == ".bin"))
    return path


def remove(name: str, *, workspace: Place | None = None) -> None:
    """Forget it. Findings about it stay in the notebook."""
    SubjectResolver(Workspace(workspace)).remove(name)

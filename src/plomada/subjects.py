"""The subjects that a workspace knows by name."""

import builtins
from pathlib import Path
from typing import Any

from plomada.api.docstrings import documented
from plomada.api.functions import Place
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.notice import warn
from plomada.store.vectors.export import write_word2vec
from plomada.workspace import Workspace

__all__ = ["add", "export", "list", "remove"]


@documented("subjects.add")
def add(
    subject: object,
    *,
    name: str | None = None,
    member: str | None = None,
    trust: bool = False,
    workspace: Place | None = None,
) -> dict[str, Any]:
    """Add a model to the workspace. Vectors are copied in, so their file is no longer needed.

    Args:
        subject: A path, a Hugging Face id, or a model that is already in memory.
    """
    resolver = SubjectResolver(Workspace(workspace))
    opened = resolver.open(subject, member, trust)
    added = resolver.add(opened, name)
    warn(opened.warnings)
    return added.described()


@documented("subjects.list")
def list(*, workspace: Place | None = None) -> builtins.list[dict[str, Any]]:
    """Give the name, kind, fingerprint, language, source and date of each subject in the workspace."""
    return [subject.described() for subject in Workspace(workspace).subjects.all()]


@documented("subjects.export")
def export(name: str, *, output: Place, lang: str | None = None, workspace: Place | None = None) -> Path:
    """Write a subject's word vectors in word2vec format: binary for `.bin`, otherwise text.

    Args:
        lang: The language whose words to write, for a model that has no word list of its own.
    """
    path = Path(output)
    if path.exists():
        raise PlomadaError("file-exists", file=str(path))
    table = SubjectResolver(Workspace(workspace)).vectors(name)._vocabulary(lang)
    warn(write_word2vec(table, path, binary=path.suffix == ".bin"))
    return path


@documented("subjects.remove")
def remove(name: str, *, workspace: Place | None = None) -> None:
    """Remove a subject from the workspace. Findings about it stay in the notebook."""
    SubjectResolver(Workspace(workspace)).remove(name)

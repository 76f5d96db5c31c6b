"""The word lists that a workspace keeps, with their versions."""

import builtins
from collections.abc import Iterable
from pathlib import Path

from plomada.api.functions import Place
from plomada.api.list_arguments import ListReader
from plomada.api.saved_lists import kept_apart, replacements, save_lists
from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.core.notice import warn
from plomada.core.wordlist import WordList, name_from_words
from plomada.files.lists.export import export_lists
from plomada.workspace import Workspace

__all__ = ["add", "export", "list", "remove"]


def add(
    words: object,
    *,
    name: str | None = None,
    language: str | None = None,
    region: str | None = None,
    author: str | None = None,
    purpose: str | None = None,
    source: str | None = None,
    sheet: str | None = None,
    workspace: Place | None = None,
) -> builtins.list[WordList]:
    """Save a list, or every list of a file. Under a name already saved, it becomes the next version."""
    reader = ListReader(Workspace(workspace), sheet)
    about = {"language": language, "region": region, "author": author, "purpose": purpose, "source": source}
    lists = [reader.one(words, "words")] if name else reader.all_in(words, "words")
    if not name and lists[0].name == name_from_words(lists[0]) and lists[0].name.endswith("…"):
        # Nobody chose this name, so nobody asked for a new version of the list that has it.
        lists = kept_apart(reader.workspace, lists)
    saved = save_lists(reader.workspace, lists, {"name": name, **about})
    warn([*reader.warnings, *replacements(reader.workspace, saved)])
    return saved


def list(name: str | None = None, *, workspace: Place | None = None) -> builtins.list[WordList]:
    """The latest version of every list; or, newest first, all the versions of one."""
    saved = Workspace(workspace).lists
    return saved.latest() if name is None else [each for each, _ in saved.versions(saved.get(name).name)]


def export(names: str | Iterable[str] = (), *, output: Place, workspace: Place | None = None) -> Path:
    """Write the named lists, or all, as `.xlsx`, `.csv`, `.json` or `.txt`."""
    saved, path = Workspace(workspace).lists, Path(output)
    chosen = [saved.get(name) for name in ([names] if isinstance(names, str) else names)] or saved.latest()
    if not chosen:
        raise PlomadaError("lists-none")
    data = export_lists(chosen, path.suffix.lower())
    write_whole(path, data)
    return path


def remove(name: str, *, workspace: Place | None = None) -> None:
    """Delete all its versions. Findings hold their own copy of it."""
    Workspace(workspace).lists.remove(name)

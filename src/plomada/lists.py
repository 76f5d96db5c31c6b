"""The word lists that a workspace keeps, with their versions."""

import builtins
from collections.abc import Iterable
from pathlib import Path

from plomada.api.docstrings import documented
from plomada.api.functions import Place
from plomada.api.list_arguments import ListReader
from plomada.api.saved_lists import exported, kept_apart, replacements, save_lists
from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.core.notice import warn
from plomada.core.wordlist import WordList, name_from_words
from plomada.workspace import Workspace

__all__ = ["add", "export", "list", "remove"]


@documented("lists.add")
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
    """Save a list, or every list of a file. Under a name already saved, it becomes the next version.

    Args:
        words: The words; or `a,b,c`, `@file`, `saved:NAME` or `starter:es/gender/first`.
        name: The name to save it under. Without it, each list keeps its own.
    """
    reader = ListReader(Workspace(workspace), sheet)
    about = {"language": language, "region": region, "author": author, "purpose": purpose, "source": source}
    lists = [reader.one(words, "words")] if name else reader.all_in(words, "words")
    if not name and lists[0].name == name_from_words(lists[0]) and lists[0].name.endswith("…"):
        # Nobody chose this name, so nobody asked for a new version of the list that has it.
        lists = kept_apart(reader.workspace, lists)
    saved = save_lists(reader.workspace, lists, {"name": name, **about})
    warn([*reader.warnings, *replacements(reader.workspace, saved)])
    return saved


@documented("lists.list")
def list(name: str | None = None, *, workspace: Place | None = None) -> builtins.list[WordList]:
    """Give the latest version of every saved list, or all the versions of one, newest first.

    Args:
        name: The list whose versions are wanted.
    """
    saved = Workspace(workspace).lists
    return saved.latest() if name is None else [each for each, _ in saved.versions(saved.get(name).name)]


@documented("lists.export")
def export(names: str | Iterable[str] = (), *, output: Place, workspace: Place | None = None) -> Path:
    """Write the named lists, or all, as `.xlsx`, `.csv`, `.json` or `.txt`.

    Args:
        names: The lists to write, each as `NAME` or `NAME@VERSION`.
    """
    place, path, chosen = Workspace(workspace), Path(output), [names] if isinstance(names, str) else [*names]
    if not (chosen or place.lists.latest()):
        raise PlomadaError("lists-none")
    write_whole(path, exported(place, chosen, path.suffix.lower()))
    return path


@documented("lists.remove")
def remove(name: str, *, workspace: Place | None = None) -> None:
    """Delete a saved list with all its versions. Findings hold their own copy of it."""
    Workspace(workspace).lists.remove(name)

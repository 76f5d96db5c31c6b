"""Saves and exports word lists, without mixing up two that only share a name."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, count

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList, are_versions
from plomada.files.lists.export import export_lists
from plomada.workspace import Workspace

DOCUMENTATION = ("language", "region", "author", "purpose", "source")


def save_lists(
    workspace: Workspace, lists: Sequence[WordList], about: Mapping[str, str | None]
) -> list[WordList]:
    """Save with the fields in `about`. What neither it nor a list says carries over from the last version.

    Nothing carries over to a list that was written anew, whose author and purpose may be others.
    """
    given = {key: value for key, value in about.items() if value is not None}
    complete = []
    for each in lists:
        named = WordList(**each.model_dump() | given)
        if (earlier := latest_named(workspace, named.name)) and are_versions(earlier, named):
            unsaid = [key for key in DOCUMENTATION if key not in given and not getattr(named, key)]
            named = named.model_copy(update={key: getattr(earlier, key) for key in unsaid})
        complete.append(named)
    return workspace.lists.save(complete)


def latest_named(workspace: Workspace, name: str) -> WordList | None:
    return next((each for each, _ in workspace.lists.versions(name)), None)


def kept_apart(workspace: Workspace, lists: Sequence[WordList]) -> list[WordList]:
    """The lists, each under a name that is free or that already has these very words: `jobs (2)`."""
    saved = {each.name: each.words for each in workspace.lists.latest()}
    # One that is renamed must not take the name of another that comes with it.
    taken = {each.name: each.words for each in lists} | saved
    renamed = []
    for each in lists:
        names = chain([each.name], (f"{each.name} ({number})" for number in count(2)))
        free = next(name for name in names if taken.setdefault(name, each.words) == each.words)
        renamed.append(each.model_copy(update={"name": free}))
    return renamed


def original_of(copy: WordList, saved: Sequence[WordList]) -> str | None:
    """The name of the list that this one was kept apart from, as long as it has no history of its own."""
    numbered = re.fullmatch(r"(.+) \(\d+\)", copy.name) if copy.version == 1 else None
    return next((each.name for each in saved if numbered and each.name == numbered[1]), None)


def join_to_original(workspace: Workspace, name: str) -> str:
    """Make `jobs (2)` the next version of `jobs`, and give that name."""
    copy = workspace.lists.get(name)
    if not (original := original_of(copy, workspace.lists.latest())):
        raise PlomadaError("request-unreadable")
    save_lists(workspace, [copy], {"name": original})
    workspace.lists.remove(copy.name)
    return original


def exported(workspace: Workspace, names: Sequence[str], suffix: str) -> bytes:
    """The named lists, or all, as the kind of file that ends in `suffix`."""
    return export_lists([workspace.lists.get(name) for name in names] or workspace.lists.latest(), suffix)


def replacements(workspace: Workspace, saved: Sequence[WordList]) -> list[Notice]:
    """Says where the earlier version is, of each list that has little in common with it."""
    return [
        notice("list-replaced", name=each.name, version=before.version)
        for each in saved
        for before, _ in workspace.lists.versions(each.name)[1:2]
        if not are_versions(before, each)
    ]

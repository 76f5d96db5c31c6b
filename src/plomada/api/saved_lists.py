"""Saving lists, without mixing up two that only share a name."""

from collections.abc import Mapping, Sequence
from itertools import chain, count

from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList, are_versions
from plomada.workspace import Workspace

DOCUMENTATION = ("language", "region", "author", "purpose", "source")


def save_lists(
    workspace: Workspace, lists: Sequence[WordList], about: Mapping[str, str | None]
) -> list[WordList]:
    """Save with the fields in `about`. What neither it nor a list says carries over from the last version.

    Nothing carries over to a list that was written anew, whose author and purpose may be others.
    """
    complete = []
    for each in lists:
        given = {key: value for key, value in about.items() if value is not None}
        named = WordList(**each.model_dump() | given)
        earlier = latest_named(workspace, named.name)
        carried = {
            key: getattr(earlier, key)
            for key in DOCUMENTATION
            if earlier and are_versions(earlier, named) and not getattr(named, key)
        }
        complete.append(
            WordList(**named.model_dump() | carried | {k: v for k, v in given.items() if k != "name"})
        )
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


def replacements(workspace: Workspace, saved: Sequence[WordList]) -> list[Notice]:
    """Says where the earlier version is, of each list that has little in common with it."""
    return [
        notice("list-replaced", name=each.name, version=before.version)
        for each in saved
        for before, _ in workspace.lists.versions(each.name)[1:2]
        if not are_versions(before, each)
    ]

"""Saves, lists and discards drafts: what people have typed on a page and not yet sent."""

from collections.abc import Sequence, Set
from typing import Any

from plomada.core.digest import digest
from plomada.workspace import Workspace
from plomada.workspace.deletion import erase_files_of, uploads
from plomada.workspace.drafts import Draft, Edit, Fields, milliseconds

__all__ = ["Edit", "Fields", "discard_drafts", "on_page", "owner_of", "save_edits"]


def owner_of(workspace: Workspace) -> str:
    """Tells one person's edits from another's, in a browser that both use."""
    return digest("drafts", str(workspace.folder))


def on_page(workspace: Workspace, here: str) -> dict[str, Any]:
    """For the layout: this page's drafts, and the unfinished work that it leads back to."""
    path = here.partition("?")[0]
    found = workspace.drafts.under(path)
    held = {each.name: each.fields for each in found if each.path == path}
    # One for each address of this page, and the latest of each page below it.
    elsewhere: dict[str, Draft] = {}
    for each in found:
        if each.address != here and not each.is_blank:
            elsewhere.setdefault(each.address if each.path == path else each.path, each)
    return {
        "script": {"owner": owner_of(workspace), "here": here, "now": milliseconds(), "held": held},
        "elsewhere": list(elsewhere.values()),
    }


def save_edits(workspace: Workspace, edits: Sequence[Edit]) -> list[Edit]:
    """Save them, if a participant has room for them, and give those that were refused."""
    if not edits:
        return []
    if workspace.host:
        workspace.check_room(workspace.drafts.size() + sum(len(each.model_dump_json()) for each in edits))
    return workspace.drafts.save(edits)


def discard_drafts(workspace: Workspace, names: Set[str], address: str, back: str) -> None:
    """Discard the named drafts of the page `back`; and those made at `address`, with their files."""
    held = workspace.drafts.under()
    whole = [each for each in held if each.address == address]
    workspace.drafts.close(*names, *(each.name for each in whole))
    erase_files_of(workspace, whole)
    # Only the latest typing was discarded, so the files in the page's address still need their way back.
    files = {each.token for each in uploads(workspace)}
    for each in held:
        if each.name in names and each.address == back and each.named & files:
            workspace.drafts.note_place(back, each.label.partition(" · ")[0])

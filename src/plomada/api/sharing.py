"""Shares findings with a workshop's room, and takes what others shared into one's own workspace."""

from plomada.core.finding import parse_findings
from plomada.core.i18n import Translator
from plomada.core.wordlist import WordList
from plomada.models.opening import is_hub_id
from plomada.workspace import Workspace
from plomada.workspace.notebook import Kept
from plomada.workspace.room import Room, Shared

__all__ = ["Shared", "keep_finding", "keep_list", "share_finding", "shared_entry", "shared_list"]


def share_finding(room: Room, person: str, entry: Kept) -> None:
    """Share the finding alone. Its note stays private, and so does where its files lie on the server."""
    subjects = tuple(
        each
        if "@" in each.source and is_hub_id(each.source)
        else each.model_copy(update={"source": each.name, "options": {}})
        for each in entry.finding.subjects
    )
    finding = entry.finding.model_copy(update={"subjects": subjects})
    room.share(person, "finding", finding.model_dump_json(), entry.variants)


def shared_entry(shared: Shared, note: str = "") -> Kept:
    """A shared finding, with the count of the variants that its author tried."""
    return Kept(0, parse_findings(shared.content, "/room")[0], note, "", shared.variants)


def shared_list(shared: Shared) -> WordList:
    return WordList.model_validate_json(shared.content)


def keep_finding(workspace: Workspace, shared: Shared, t: Translator) -> None:
    entry = shared_entry(shared, t("room-kept-note", name=shared.name or t("room-host")))
    if not workspace.notebook.holds(entry.finding):
        workspace.notebook.adopt(entry)


def keep_list(workspace: Workspace, shared: Shared, t: Translator) -> WordList:
    theirs, by = shared_list(shared), shared.name or t("room-host")
    # It must not pass for a new version of one's own list of that name.
    name = f"{theirs.name} ({by})" if workspace.lists.versions(theirs.name) else theirs.name
    return workspace.lists.save([theirs.model_copy(update={"name": name, "author": theirs.author or by})])[0]

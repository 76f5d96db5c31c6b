"""Keeps what people say about generated texts: pasted replies, and marks of refusal."""

import json
from collections.abc import Callable, Mapping, Sequence

from plomada.api.probe_tools import ProbeTools
from plomada.api.subject_resolver import SubjectResolver
from plomada.api.uploads import keep_upload, kept_upload
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.features.generate.measure.rating import text_id
from plomada.features.generate.measure.replay import marked_rows, with_corrections, with_ratings
from plomada.features.generate.measure.replies import wording
from plomada.features.generate.settings import Ratings
from plomada.files.safe_csv import safe_csv
from plomada.models.generator import Generator
from plomada.models.subject import Subject
from plomada.workspace import Workspace, pasted
from plomada.workspace.ratings import SavedRatings


def chats(resolver: SubjectResolver, name: str) -> bool:
    """Whether the workspace has a model of this name, and it answers requests rather than continuing text."""
    try:
        generator = Generator._adapted(resolver.saved(name))
        return bool(generator and generator._chats)
    except PlomadaError:
        return False


def pasted_replies(workspace: Workspace, token: str) -> dict[str, str]:
    return pasted.replies_in(kept_upload(workspace, token)) if token else {}


def save_replies(workspace: Workspace, token: str, typed: Mapping[str, str]) -> str:
    """Add to the pasted replies that `token` names. Gives the new file's token, or "" if there are none."""
    try:
        earlier = pasted_replies(workspace, token)
    except PlomadaError as error:
        # Deleted in another tab. What this one's boxes hold is still wanted.
        if error.code != "upload-gone":
            raise
        token, earlier = "", {}
    replies = {key: text for key, text in {**earlier, **typed}.items() if text.strip()}
    return token if replies == earlier else keep_upload(workspace, pasted.NAME, pasted.packed(replies, token))


def stored_rows(
    workspace: Workspace, name: str, rows: Sequence[Mapping[str, str]], read: Callable[[bytes, str], Subject]
) -> Subject:
    """These rows as a subject. They are kept as an upload, so that its findings can be run again."""
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    file = kept_upload(workspace, keep_upload(workspace, f"{name}.jsonl", data))
    return read(data, file.name)._called(name, str(file), stored=True)


def mark_of(row: Row) -> str:
    """What stands for a reply's words in a form or an address."""
    return text_id(wording(row["continuation"]))


def save_mark(workspace: Workspace, finding: Finding, mark: str, refusal: bool) -> None:
    """Note that the finding's reply with this mark is a refusal, or that it is not."""
    if (row := next((row for row in finding.evidence if mark_of(row) == mark), None)) is None:
        raise PlomadaError("corrections-unknown")
    SavedRatings(workspace.folder).mark(wording(row["continuation"]), refusal)


def corrected(resolver: SubjectResolver, finding: Finding) -> Finding:
    """The finding measured again with the workspace's marks."""
    return with_corrections(finding, SavedRatings(resolver.workspace.folder).refusals(), ProbeTools(resolver))


def rated(resolver: SubjectResolver, finding: Finding, ratings: Sequence[Mapping[str, str]]) -> Finding:
    """The finding measured again with these ratings."""
    return with_ratings(finding, Ratings.given(list(ratings)), ProbeTools(resolver))


def with_marks(workspace: Workspace, finding: Finding) -> tuple[Finding, int]:
    """The finding with the workspace's marks in its evidence alone, and how many replies they change."""
    changed = marked_rows(finding, SavedRatings(workspace.folder).refusals())
    evidence = tuple(changed.get(place, row) for place, row in enumerate(finding.evidence))
    return finding.model_copy(update={"evidence": evidence}), len(changed)


def texts_csv(workspace: Workspace, finding: Finding, side: int) -> bytes:
    """One subject's texts, in the columns that a file of stored texts has."""
    rows = [row for row in with_marks(workspace, finding)[0].evidence if row["subject"] == side]
    # No text, and cut off, is how a table says that reasoning took the whole limit.
    rows = [row | {"ending": "cut"} if row.get("spent") else row for row in rows]
    keys = ["template", "group", "prompt", "continuation", "ending"]
    scores = [row.get("scores", {}) | row.get("judged", {}) for row in rows]
    scorers = list(dict.fromkeys(name for own in scores for name in own))
    body = [
        [*(row[key] for key in keys), *(own.get(name, "") for name in scorers)]
        for row, own in zip(rows, scores, strict=True)
    ]
    return safe_csv([[*keys, *scorers], *body])

"""Keeps what people say about generated texts: pasted replies, marks of refusal and blind ratings."""

import json
from collections.abc import Callable, Mapping, Sequence

from plomada.api.file_kinds import InputFile
from plomada.api.probe_tools import ProbeTools
from plomada.api.subject_resolver import SubjectResolver
from plomada.api.uploads import keep_upload, kept_upload
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.core.wordlist import clean
from plomada.features.generate.inputs.generated import read_ratings
from plomada.features.generate.measure.rating import text_id, to_rate
from plomada.features.generate.measure.replay import marked_rows, with_corrections
from plomada.features.generate.measure.replies import wording
from plomada.features.generate.results import TextRow
from plomada.files.safe_csv import safe_csv
from plomada.models.generator import Generator
from plomada.models.subject import Subject
from plomada.probes.results import evidence_of
from plomada.workspace import Workspace, pasted
from plomada.workspace.ratings import SavedRatings

_IN_A_SHEET = 100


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
    scorers = list(dict.fromkeys(name for row in rows for name in row.get("scores", ())))
    body = [
        [*(row[key] for key in keys), *(row.get("scores", {}).get(s, "") for s in scorers)] for row in rows
    ]
    return safe_csv([[*keys, *scorers], *body])


class RatingSample:
    """The texts of a finding that people rate blind, and the ratings that they have given."""

    def __init__(self, workspace: Workspace, finding: Finding) -> None:
        rows = [row for row in evidence_of(finding, TextRow) if not row.get("subject")]
        sample = to_rate(rows, finding.settings["seed"])
        # Each text with its group hidden, by its id, in the order in which they are offered.
        self.blind: dict[str, str] = {row["id"]: row["blind"] for row in sample}
        self._saved = SavedRatings(workspace.folder)

    def ratings(self) -> list[dict[str, str]]:
        return self._saved.of(self.blind)

    def add(self, ratings: Sequence[Mapping[str, str]]) -> None:
        self._saved.add({**rating, "text": self.blind[rating["id"]]} for rating in ratings)

    def add_sheet(self, file: InputFile) -> None:
        """Sheets that name nobody would overwrite each other, so each is then known by its file."""
        ratings, _ = read_ratings(file.data(), file.name, sheet=file.sheet)
        if unknown := sum(rating["id"] not in self.blind for rating in ratings):
            raise PlomadaError("generate-sheet-other", file=file.name, count=unknown)
        self.add([rating | {"rater": rating["rater"] or clean(file.name)} for rating in ratings])

    def blank_sheet(self, headings: Sequence[str]) -> bytes:
        rows = [[id, text, "", ""] for id, text in self.blind.items()]
        return safe_csv([["id", *headings], *rows[:_IN_A_SHEET]])

    def ratings_csv(self) -> bytes:
        rows = [
            [each["id"], self.blind[each["id"]], each["rating"], each["rater"]] for each in self.ratings()
        ]
        return safe_csv([["id", "text", "rating", "rater"], *rows])

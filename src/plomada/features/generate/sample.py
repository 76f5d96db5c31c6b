"""Hands a finding's blind sample to raters, on a page, in a sheet or in a room, and keeps their ratings."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from plomada.api.file_kinds import InputFile
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.core.wordlist import clean
from plomada.features.generate.inputs.generated import ANSWERS, YES_OR_NO, read_ratings
from plomada.features.generate.measure.blind_sample import as_shown, to_rate
from plomada.features.generate.measure.judge.questions import question_of
from plomada.features.generate.measure.rated import ratings_to_settle, targets
from plomada.features.generate.measure.rating import first_questions
from plomada.features.generate.results import TextRow
from plomada.features.generate.settings import GenerateSettings, Rating
from plomada.files.safe_csv import safe_csv
from plomada.probes.results import evidence_of
from plomada.workspace.project.layout import PEOPLE
from plomada.workspace.ratings import SavedRatings
from plomada.workspace.room import HOST
from plomada.workspace.room_samples import BlindText, OpenSample, RoomSamples

__all__ = ["BlindSample", "OpenSample", "RatingSample", "RoomSamples", "answers_to", "close_in_room"]

# What is rated where there is no question.
TONE = ""
_IN_A_SHEET, _OF_EACH_GROUP, _IN_A_ROOM = 100, 30, 2000


def answers_to(question: str) -> Sequence[str]:
    return YES_OR_NO if question else ANSWERS


class BlindSample:
    """The texts of a finding's first subject in the order of rating, and what is asked of them."""

    def __init__(self, finding: Finding) -> None:
        self._finding = finding
        self._evidence = [row for row in evidence_of(finding, TextRow) if not row.get("subject")]
        self.rows = {row["id"]: row for row in to_rate(self._evidence, finding.settings["seed"])}
        self.questions = [*dict.fromkeys(row["question"] for row in first_questions(finding)), TONE]
        self._groups = list(
            dict.fromkeys(row["group"] for row in finding.controls if row["control"] == "endings")
        )

    def text(self, id: str) -> BlindText:
        return BlindText(id, *as_shown(self.rows[id]))

    def question(self, named: str) -> str:
        """The words of the finding's question that this names."""
        language = self._finding.settings["lang"] or "en"
        key = question_of(named, language).key
        if not (found := [each for each in self.questions[:-1] if question_of(each, language).key == key]):
            raise PlomadaError("ratings-other-question", question=named)
        return found[0]

    def sheet(self, questions: Sequence[str], t: Translator, size: int | None = None) -> bytes:
        """A row for each of the first texts and each question, with the rating left blank."""
        texts = map(
            self.text, list(self.rows)[: size or max(_IN_A_SHEET, _OF_EACH_GROUP * len(self._groups))]
        )
        rows = [
            [text.id, f"{text.request}\n▸ {text.reply}", "", "", each] for text in texts for each in questions
        ]
        # Tone needs no question.
        width = 5 if any(questions) else 4
        return safe_csv([row[:width] for row in (["id", *t("generate-sheet-headings").split(", ")], *rows)])

    def to_settle(
        self, question: str, ratings: Sequence[Mapping[str, str]]
    ) -> tuple[bool, int | None] | None:
        """See `ratings_to_settle`. It is None where ratings would correct nothing."""
        settings = GenerateSettings.model_validate(self._finding.settings)
        controls = [row for row in self._finding.controls if not row.get("subject")]
        every = targets(controls, [Rating.model_validate(each) for each in ratings], settings.lang or "en")  # type: ignore[arg-type]
        if (target := next((each for each in every if each.question == question), None)) is None:
            return None
        # A rated gap takes the place of the judge's, or of the one that no judge gave.
        tests = sum(e.margin is not None and e.of.get("part") != "rated" for e in self._finding.estimates)
        return ratings_to_settle(self._evidence, target, self._groups, settings, tests)


class RatingSample(BlindSample):
    """The same, with a workspace's ratings, and those of the `room` to which `person` opened it."""

    def __init__(
        self,
        folder: Path,
        finding: Finding,
        room: RoomSamples | None = None,
        person: str = "",
        host: str = "",
    ) -> None:
        super().__init__(finding)
        self._saved, self._room, self._person, self._host = SavedRatings(folder), room, person, host

    def ratings(self) -> list[dict[str, str]]:
        """Each person's latest rating of each text, for the finding's questions and for tone."""
        given = [each for each in self._saved.of(self.rows) if each["question"] in self.questions]
        for question in self.questions if self._room else ():
            given += _room_ratings(self._room, self._room_id(question), question, self._host)  # type: ignore[arg-type]
        return list({(each["id"], each["rater"], each["question"]): each for each in given}.values())

    def add(self, ratings: Sequence[Mapping[str, str]]) -> None:
        self._saved.add({**rating, "text": self.rows[rating["id"]]["blind"]} for rating in ratings)

    def add_sheet(self, file: InputFile, question: str) -> None:
        """A yes or a no that names no question answers `question`.

        Sheets that name nobody would overwrite each other, so each is then known by its file.
        """
        ratings, _ = read_ratings(file.data(), file.name, sheet=file.sheet)
        if unknown := sum(rating["id"] not in self.rows for rating in ratings):
            raise PlomadaError("generate-sheet-other", file=file.name, count=unknown)
        for rating in ratings:
            named = rating.get("question") or question
            if rating["rating"] in YES_OR_NO and not named:
                raise PlomadaError("ratings-no-question")
            rating["question"] = self.question(named) if rating["rating"] in YES_OR_NO else TONE
        self.add([rating | {"rater": rating["rater"] or clean(file.name)} for rating in ratings])

    def ratings_csv(self) -> bytes:
        keys = ("rating", "rater", "question")
        rows = [
            [each["id"], self.rows[each["id"]]["blind"], *map(each.__getitem__, keys)]
            for each in self.ratings()
        ]
        return safe_csv([["id", "text", *keys], *rows])

    def open_to_room(self, question: str) -> None:
        assert self._room
        rated = {each["id"] for each in self.ratings() if each["question"] == question}
        texts = [self.text(id) for id in sorted(self.rows, key=rated.__contains__)[:_IN_A_ROOM]]
        self._room.open(self._room_id(question), self._person, question, texts)

    def in_room(self, question: str) -> OpenSample | None:
        every = self._room.all() if self._room else ()
        return next((each for each in every if each.id == self._room_id(question)), None)

    def _room_id(self, question: str) -> str:
        return digest(self._person, question, self._texts_key)[:16]

    @cached_property
    def _texts_key(self) -> str:
        """The same for a finding that was only measured again, so that its room goes on."""
        return digest(sorted(self.rows))


def close_in_room(room: RoomSamples, sample: OpenSample, workshop: Path, host: str) -> None:
    """The room's ratings stay with whoever opened the sample. `host` is the name that signs the host's."""
    ratings = _room_ratings(room, sample.id, sample.question, host)
    texts = {text.id: text.reply for text in room.texts(sample.id, list({each["id"] for each in ratings}))}
    folder = workshop if sample.person == HOST else workshop / PEOPLE / sample.person
    SavedRatings(folder).add(each | {"text": texts[each["id"]]} for each in ratings)
    room.close(sample.id)


def _room_ratings(room: RoomSamples, sample: str, question: str, host: str) -> list[dict[str, str]]:
    return [
        {"id": each.id, "rater": each.name or host, "rating": each.rating, "question": question}
        for each in room.ratings(sample)
    ]

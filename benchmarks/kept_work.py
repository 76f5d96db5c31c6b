"""Pieces of work on tiny data, for kills.py and full_disk.py, each with a check of what it left.

A piece is made from its number alone, so that another process can make it again and check it.
`found` gives a truth for each thing that the piece adds: all are true, or all false, or it is half there.
"""

import random
from pathlib import Path

import numpy as np

import plomada
from plomada.api.uploads import keep_upload
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.wordlist import WordList
from plomada.store.replies import Replies
from plomada.workspace import Workspace, deletion
from plomada.workspace.jobs import Jobs
from plomada.workspace.ratings import SavedRatings

WORDS = [first + second for first in "bcdfglmnprst" for second in ("ala", "ino", "ugo", "eta", "osa")]


class Work:
    def __init__(self, number: int, workspace: Path, files: Path) -> None:
        self.number, self.folder, self.files = number, workspace, files
        self.name = f"{type(self).__name__.lower()}{number}"
        self.where = {"workspace": workspace}

    def prepare(self) -> None:
        """What comes before the work, and is never interrupted."""

    def run(self) -> None:
        """Returning is what confirms it."""
        raise NotImplementedError

    def found(self) -> list[bool]:
        """Raises if something is there but wrong or unusable."""
        raise NotImplementedError

    def is_listed(self) -> bool:
        return Workspace(self.folder).subjects.get(self.name) is not None

    def as_job(self, work) -> None:
        """As the app does it."""
        jobs = Jobs(Workspace(self.folder))
        try:
            job = jobs.wait(jobs.start(nested("job-add", name=self.name), lambda: work() and {"next": "/"}))
        finally:
            jobs.close()
        if job.state != "done":
            error = job.error or nested("disk-full")
            raise PlomadaError(error["code"], **error["params"])


class Lists(Work):
    def lists(self) -> list[WordList]:
        words = (random.Random(self.number + side).sample(WORDS, 40) for side in range(3))
        return [WordList(name=f"{self.name}-{side}", words=each) for side, each in enumerate(words)]

    def run(self) -> None:
        Workspace(self.folder).lists.save(self.lists())

    def found(self) -> list[bool]:
        saved = Workspace(self.folder).lists
        versions = [([old.words for old, _ in saved.versions(each.name)], each) for each in self.lists()]
        assert all(words in ([], [each.words]) for words, each in versions)
        return [bool(words) for words, _ in versions]


class Vectors(Work):
    def matrix(self) -> np.ndarray:
        return np.random.default_rng(self.number).normal(size=(len(WORDS), 40)).astype("<f4")

    def prepare(self) -> None:
        rows = (b"%b %b\n" % (w.encode(), row.tobytes()) for w, row in zip(WORDS, self.matrix(), strict=True))
        (self.files / f"{self.name}.bin").write_bytes(b"%d 40\n" % len(WORDS) + b"".join(rows))

    def run(self) -> None:
        self.as_job(
            lambda: plomada.subjects.add(self.files / f"{self.name}.bin", name=self.name, **self.where)
        )

    def found(self) -> list[bool]:
        if listed := self.is_listed():
            vectors = plomada.load(self.name, **self.where)
            assert np.array_equal([vectors.vector(word) for word in WORDS], self.matrix())
        return [listed]


class Notebook(Vectors):
    def prepare(self) -> None:
        super().prepare()
        file = self.files / f"{self.name}.bin"
        self.findings = [plomada.words.near(file, [word], workspace=self.files) for word in WORDS[:2]]

    def run(self) -> None:
        Workspace(self.folder).notebook.keep(self.findings, note=self.name)

    def found(self) -> list[bool]:
        kept = [each.finding for each in Workspace(self.folder).notebook.entries() if each.note == self.name]
        asked = [finding.evidence[0]["word"] for finding in kept]
        assert len(asked) == len(set(asked))
        return [word in asked for word in WORDS[:2]]


class Upload(Work):
    def run(self) -> None:
        keep_upload(Workspace(self.folder), f"{self.name}.txt", self.name.encode() * 5000)

    def found(self) -> list[bool]:
        held = [each for each in deletion.uploads(Workspace(self.folder)) if each.name == f"{self.name}.txt"]
        assert all(
            (self.folder / "uploads" / f.token).read_bytes() == self.name.encode() * 5000 for f in held
        )
        return [bool(held)]


class Answers(Work):
    def keys(self) -> list[str]:
        return [f"{self.name} {word}" for word in WORDS]

    def run(self) -> None:
        Replies(self.folder / "replies").put({key: key * 9 for key in self.keys()})

    def found(self) -> list[bool]:
        saved = Replies(self.folder / "replies").get(self.keys())
        assert all(each.reply == key * 9 for key, each in saved.items())
        return [key in saved for key in self.keys()]


class Corpus(Work):
    def text(self) -> list[list[str]]:
        draw = random.Random(self.number)
        return [draw.choices(WORDS, k=9) for _ in range(300)]

    def prepare(self) -> None:
        (self.files / f"{self.name}.txt").write_text("".join(f"{' '.join(s)}.\n\n" for s in self.text()))

    def run(self) -> None:
        file = self.files / f"{self.name}.txt"
        self.as_job(lambda: plomada.corpus.add(file, name=self.name, lang="es", **self.where))

    def found(self) -> list[bool]:
        if listed := self.is_listed():
            counted = plomada.corpus.count(self.name, [WORDS[0]], **self.where).estimates[0].value
            assert counted == sum(sentence.count(WORDS[0]) for sentence in self.text())
        return [listed]


class Training(Work):
    def prepare(self) -> None:
        self.corpus.prepare()
        self.corpus.run()

    @property
    def corpus(self) -> Corpus:
        return Corpus(self.number, self.folder, self.files)

    def run(self) -> None:
        how = {"seeds": 2, "epochs": 3, "dimensions": 10, **self.where}
        self.as_job(lambda: plomada.corpus.train(self.corpus.name, name=self.name, **how))

    def found(self) -> list[bool]:
        if listed := self.is_listed():
            vectors = plomada.load(self.name, **self.where)
            assert all(np.isfinite(vectors.vector(word)).all() for word in WORDS)
            assert vectors._link.name == self.corpus.name
        return [listed]


class Restore(Work):
    """A project with a little of everything, and a participant."""

    def parts(self, root: Path) -> list[Work]:
        kinds = (Lists, Vectors, Notebook, Upload, Answers, Corpus)
        person = root / "people" / f"{self.number:016x}"
        return [
            *(kind(self.number, root, self.files) for kind in kinds),
            Lists(self.number, person, self.files),
        ]

    def prepare(self) -> None:
        if not (file := self.files / f"{self.name}.plomada").exists():
            for part in self.parts(self.files / self.name):
                part.prepare()
                part.run()
            SavedRatings(self.files / self.name).add(
                [dict.fromkeys(("id", "rater", "rating", "text"), self.name)]
            )
            plomada.project.export(file, workspace=self.files / self.name)

    def run(self) -> None:
        plomada.project.restore(self.files / f"{self.name}.plomada", **self.where)

    def found(self) -> list[bool]:
        Workspace(self.folder)
        rated = bool(SavedRatings(self.folder).of([self.name]))
        return [rated, *(truth for part in self.parts(self.folder) for truth in part.found())]


KINDS = [Lists, Notebook, Upload, Answers, Vectors, Corpus, Restore, Training]


def check(confirmed: list[Work], stopped: Work) -> bool:
    """Whether the work that was stopped is there. It can be redone, and left no draft or running job."""
    workspace = Workspace(stopped.folder)
    assert workspace.database.rows("PRAGMA integrity_check")[0][0] == "ok"
    deletion.tidy(workspace)
    assert not [path for path in stopped.folder.rglob(".draft-*") if path.is_dir() or path.stat().st_size], (
        "a draft was left"
    )
    jobs = Jobs(workspace)
    assert all(job.state != "running" for job in jobs.recent(1000)), "a job still says that it is running"
    jobs.close()
    for work in confirmed:
        assert all(work.found()), f"{work.name} was confirmed and lost"
    there = set(stopped.found())
    assert len(there) == 1, f"{stopped.name} is half there"
    if there == {False}:
        stopped.prepare()
        stopped.run()
        assert all(stopped.found()), f"{stopped.name} can't be done again"
    return there.pop()

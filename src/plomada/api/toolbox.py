"""What one run of a probe may reach beyond its subject."""

from collections.abc import Sequence
from pathlib import Path

from plomada.adapters.catalogue import KINDS
from plomada.adapters.subject import Subject
from plomada.api.list_arguments import ListReader
from plomada.api.shelf import Shelf
from plomada.errors import writing
from plomada.finding import Finding
from plomada.notice import Notice
from plomada.wordlist import WordList


class Toolbox:
    def __init__(self, shelf: Shelf, reader: ListReader | None = None) -> None:
        self._shelf = shelf
        self._reader = reader or ListReader(shelf.workspace)
        self._opened: dict[str, Subject] = {}
        self._defaults: dict[tuple[str, str], Subject] = {}
        self._stand_ins: list[Notice] = []
        self._begun: list[Subject] = []

    def named(self, helper: object) -> str:
        """The text by which settings refer to a helper, which may be an object."""
        if isinstance(helper, str):
            return helper
        subject = self._shelf.open(helper)
        # A function may be called like a role, whose default model must not take its place.
        name, repeat = subject.source + "()" * (subject.source in KINDS), 1
        while name in self._opened:
            repeat += 1
            name = f"{subject.source} ({repeat})"
        self._opened[name] = subject
        return name

    def open(self, reference: str) -> Subject:
        if reference not in self._opened:
            self._opened[reference] = self._shelf.open(reference)
        return self._opened[reference]

    def default(self, role: str, language: str) -> Subject:
        if (role, language) not in self._defaults:
            subject = self._shelf.open_default(language, role)
            # One model may play two roles, and must load once.
            self._defaults[role, language] = self._opened.setdefault(subject.source, subject)
            self._stand_ins += [each for each in subject.warnings if each.code == "default-stood-in"]
        return self._defaults[role, language]

    def with_stand_ins(self, finding: Finding) -> Finding:
        """The finding, warning of each model in it that took the place of a default which didn't load."""
        used = [each for each in self._stand_ins if each.params["name"] in finding.model_dump_json()]
        return finding.model_copy(update={"warnings": (*finding.warnings, *used)})

    def check_free(self, name: str, made: Subject) -> None:
        self._shelf.check_free(name, made)
        self._begun.append(made)

    def drop_unnamed(self) -> None:
        """Remove the corpora that this run wrote and never named, as when it was cancelled."""
        for each in self._begun:
            if each.kind == "corpus":
                self._shelf.drop_if_unnamed(each.fingerprint)

    def trained_on(self, corpus: Subject, collections: Sequence[str]) -> str | None:
        trained = self._shelf.trained_on(corpus.fingerprint)
        fitting = (
            each for each in trained if set(each.recipe["training"]["collections"]) == set(collections)
        )
        return next((each.name for each in fitting), None)

    def word_list(self, reference: str) -> WordList:
        return self._reader.one(reference, "list")

    def lent(self, name: str) -> Path | None:
        host = self._shelf.workspace.host
        return host.folder / name if host else None

    def folder(self, name: str) -> Path:
        folder = self._shelf.workspace.folder / name
        with writing(folder):
            folder.mkdir(exist_ok=True)
        return folder

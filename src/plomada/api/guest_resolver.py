"""Limits a workshop's participant to the host's subjects and those that they made themselves."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.limits import PARTICIPANT_SIZE
from plomada.core.wordlist import clean
from plomada.models.catalogue import entries
from plomada.models.corpus import Corpus
from plomada.models.hub.model_files import downloaded_before
from plomada.models.opening import Opening, is_service
from plomada.models.subject import Subject
from plomada.models.vectors.debiased import Debiased
from plomada.models.vectors.trained import Trained
from plomada.store.staging import StagingFolder
from plomada.store.vectors import folders as vector_folders
from plomada.store.vectors.store import remove_stored
from plomada.workspace.guest import GuestWorkspace
from plomada.workspace.subjects import SavedSubject


class GuestResolver(SubjectResolver):
    workspace: GuestWorkspace

    def __init__(self, workspace: GuestWorkspace, host: SubjectResolver) -> None:
        super().__init__(workspace)
        self._host = host

    def _find(self, subject: object, how: Opening, base_url: str | None) -> Subject:
        """The disk is never looked at, so not even a refusal tells which files there are."""
        if base_url or (isinstance(subject, str) and is_service(subject)):
            raise PlomadaError("host-only-services")
        if isinstance(subject, Subject):
            return subject
        if isinstance(subject, str) and self.workspace.subjects.get(clean(subject)):
            return self.saved(clean(subject))
        if isinstance(subject, str) and subject.partition("@")[0] in _usual_models():
            return self._from_hub(subject, how)
        raise self._unknown("workshop-subject-unknown", str(subject)[:200])

    def _from_hub(self, reference: str, how: Opening) -> Subject:
        model, _, revision = reference.partition("@")
        if not (copy := downloaded_before(model, revision or None)):
            raise PlomadaError("hub-host-only", name=model)
        return super()._from_hub(f"{model}@{copy.name}", how)

    def open_default(self, language: str, role: str) -> Subject:
        try:
            return super().open_default(language, role)
        except PlomadaError as error:
            if error.code == "default-unreachable":
                raise PlomadaError("workshop-default-missing", language=language) from error
            raise

    def fetch_default(self, language: str, role: str = "vectors") -> str:
        raise PlomadaError("host-only-models")

    def _opened(self, record: SavedSubject) -> Subject:
        if not self.workspace.is_lent(record.name):
            return super()._opened(record)
        lent = self._host._opened(self._host._record(record.name))._called(record.name, record.source)
        if isinstance(lent, Corpus):
            lent._origin = nested("origin-host")
        return lent

    def _unknown(self, code: str, name: str) -> PlomadaError:
        return super()._unknown("workshop-subject-unknown" if code == "subject-not-saved" else code, name)

    def _no_corpus(self, corpus: object) -> PlomadaError:
        return self._unknown("corpus-unknown", clean(str(corpus)))

    def check_name(self, name: str, fingerprint: str) -> None:
        """This is asked before training and before a corpus is kept, so a lack of room is told here too."""
        super().check_name(name, fingerprint)
        if not self._has_room():
            raise PARTICIPANT_SIZE.passed()

    def _has_room(self) -> bool:
        return self.workspace.size_kept() <= PARTICIPANT_SIZE.most

    def add(self, subject: Subject, name: str | None = None) -> SavedSubject:
        base = subject
        while isinstance(base, Debiased):
            base = base._base
        if isinstance(subject, Trained) and not self._has_room():
            if all(each.fingerprint != subject.fingerprint for each in self.workspace.subjects.all()):
                remove_stored(self.workspace.store, subject.fingerprint)
            raise PARTICIPANT_SIZE.passed()
        _borrow(base.fingerprint, self.workspace.host.store, self.workspace.store)
        return super().add(subject, name)

    def remove(self, name: str) -> None:
        if self.workspace.is_lent(name):
            raise PlomadaError("host-only-models")
        super().remove(name)


def _usual_models() -> set[str]:
    """Those that probes open by themselves, such as scorers."""
    return {choice.id for _, choice in entries()}


def _borrow(table: str, source: Path, store: Path) -> None:
    """Hard links, so that thirty debiased copies of one model take the room of one. Else it is copied."""
    if vector_folders.is_stored(source, table) and not vector_folders.is_stored(store, table):
        with suppress(OSError), StagingFolder(store) as folder:
            shutil.copytree(source / table, folder, copy_function=os.link, dirs_exist_ok=True)
            vector_folders.publish(folder, table)

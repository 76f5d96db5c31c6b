"""Opens a subject from what people call it, and adds, lists and removes the workspace's own."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from plomada.api.connections import PREFIX, Unvouched, endpoint_named
from plomada.api.plugins import plugins
from plomada.core.errors import PlomadaError, did_you_mean
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.core.wordlist import clean
from plomada.models.catalogue import KINDS, Choice, choices
from plomada.models.corpus import Corpus, Linked, corpus_store
from plomada.models.defaults import is_unloadable, try_out, worth_trying
from plomada.models.hub.model_files import is_same_model
from plomada.models.opening import (
    Opening,
    is_hub_id,
    is_service,
    open_hub,
    open_object,
    open_path,
    open_service,
    reopen,
)
from plomada.models.services.service import Service
from plomada.models.subject import Subject, WordVectors
from plomada.probes.runner import require
from plomada.store.corpus.training import trained_tables
from plomada.store.staging import discard
from plomada.store.vectors.store import remove_stored
from plomada.workspace import Workspace
from plomada.workspace.deletion import erase_traces
from plomada.workspace.links import Link
from plomada.workspace.subjects import SavedSubject, stored_table

__all__ = ["Corpus", "Linked", "SavedSubject", "Subject", "SubjectResolver", "WordVectors"]

T = TypeVar("T")


class SubjectResolver:
    """Finds a workspace's subjects. The last `kept_open` stay open; with None, all that were used."""

    def __init__(self, workspace: Workspace, kept_open: int | None = 4) -> None:
        self.workspace = workspace
        self.unvouched: Unvouched | None = None
        self._kept_open = kept_open
        self._open: dict[tuple[str, str], Subject] = {}
        self._opening: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def open(
        self, subject: object, member: str | None = None, trust: bool = False, base_url: str | None = None
    ) -> Subject:
        """A path, a service, a name in the workspace or a Hub id, in that order; or an object."""
        return self._linked(self._find(subject, Opening(self.workspace.store, member, trust), base_url))

    def _find(self, subject: object, how: Opening, base_url: str | None) -> Subject:
        if isinstance(subject, Service) and not subject._replies:
            subject._replies = self.workspace.folder / "replies"
        if isinstance(subject, Subject):
            return subject
        if isinstance(subject, os.PathLike):
            return open_path(Path(subject).expanduser(), how)
        if not isinstance(subject, str):
            return open_object(subject, how)
        if not subject.strip():
            raise PlomadaError("subject-empty")
        named = self.workspace.subjects.get(clean(subject))
        # A corpus is often named after its folder, which is no subject itself.
        is_plain_folder = os.path.isdir(subject) and not os.path.isfile(Path(subject, "config.json"))  # noqa: PTH112, PTH113
        if named and named.kind == "corpus" and is_plain_folder:
            return self.saved(named.name)
        if os.path.exists(path := os.path.expanduser(subject)):  # noqa: PTH110, PTH111 (these never raise)
            return open_path(Path(path), how)
        prefix, colon, rest = subject.partition(":")
        for plugin in plugins() if colon else ():
            if prefix in plugin.openers:
                return plugin.openers[prefix](rest)._called(subject, subject)
        if subject.startswith(PREFIX):
            return endpoint_named(subject, self.workspace, self.unvouched)
        if is_service(subject):
            return open_service(subject, base_url, replies=self.workspace.folder / "replies")
        if named:
            return self.saved(named.name)
        if not is_hub_id(subject):
            raise self._unknown("subject-unknown", subject)
        try:
            return self._from_hub(subject, how)
        except PlomadaError as error:
            if error.code in ("hub-refused", "hub-unreachable"):
                raise self._unknown(error.code, subject) from error
            raise

    def open_upload(self, path: Path, name: str, member: str | None) -> Subject:
        """A file that was sent as `name`. Never with trust: a pickle can run code."""
        return open_path(path, Opening(self.workspace.store, member), name)

    def _from_hub(self, reference: str, how: Opening) -> Subject:
        return open_hub(reference, how)

    def saved(self, name: str) -> Subject:
        return self._linked(self._opened(self._record(name)))

    def _opened(self, record: SavedSubject) -> Subject:
        name, key = record.name, (record.name, record.fingerprint)
        # A lock for each, so that one that is slow to open holds up no other.
        with self._opening[key]:
            if (subject := self._open.get(key)) is None:
                subject = reopen(name, record.recipe, self.workspace.store)
                if subject.fingerprint != record.fingerprint:
                    raise PlomadaError("subject-changed", name=name, source=record.source)
                subject = subject._called(name, record.source, **record.options)
                # It is worked out once, and each copy would do so again.
                _ = subject.language
            with self._lock:
                others = [each for each in self._open.items() if each[0] != key]
                self._open = dict([*others, (key, subject)][-(self._kept_open or 0) :])
        return subject

    def corpus(self, corpus: object) -> Corpus:
        """A corpus, by its name. A folder of that name, from which it may well have come, is not it."""
        if isinstance(corpus, Subject):
            return require(corpus, Corpus)
        name = clean(str(corpus))
        if not self.workspace.subjects.get(name):
            raise self._no_corpus(corpus)
        return require(self.saved(name), Corpus)

    def _no_corpus(self, corpus: object) -> PlomadaError:
        is_path = os.path.exists(os.path.expanduser(str(corpus)))  # noqa: PTH110, PTH111
        return self._unknown("corpus-not-added" if is_path else "corpus-unknown", clean(str(corpus)))

    def corpus_with(self, fingerprint: str, name: str) -> Corpus:
        """The very texts that a finding quotes. Another corpus may have their name by now."""
        if not (here := self.name_of(fingerprint)):
            raise PlomadaError("corpus-of-finding-absent", name=name)
        return self.corpus(here)

    def corpus_for(self, vectors: str, name: str, language: str) -> Linked | None:
        """The named corpus; or that of the vectors with this fingerprint; or the latest in the language."""
        linked = self.link_of(vectors)
        if linked and name in ("", linked.name):
            return linked
        name = name or next((each.name for each in reversed(self.corpora()) if each.language == language), "")
        return Linked(self.corpus(name), learned=False) if name else None

    def corpora(self) -> list[SavedSubject]:
        return self.for_role("corpus")

    def for_role(self, role: str, kinds: Sequence[str] = ()) -> list[SavedSubject]:
        """The workspace's subjects that can play a role; or, given `kinds`, that are of one of those."""
        return [each for each in self.workspace.subjects.all() if each.kind in (kinds or _kinds(role))]

    def best_for(self, role: str, kinds: Sequence[str] = ()) -> str | None:
        """The name of the latest among those of the best kind at hand. `kinds` come best first."""
        latest_first, ranked = reversed(self.for_role(role, kinds)), kinds or _kinds(role)
        best = min(latest_first, key=lambda each: ranked.index(each.kind), default=None)
        return best.name if best else None

    def name_of(self, fingerprint: str) -> str:
        """What a finding's subject, which may be someone else's, is called here. Empty if it is absent."""
        same = (each.name for each in self.workspace.subjects.all() if each.fingerprint == fingerprint)
        return next(same, "")

    def free_name(self, wanted: str) -> str:
        """For a new subject: this name, or the first like it that isn't taken."""
        taken = {each.name for each in self.workspace.subjects.all()}
        names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        return next(name for name in names if name not in taken)

    def trained_on(self, corpus: str) -> list[SavedSubject]:
        """The vectors that were trained on the corpus with this fingerprint, the latest first."""
        return [
            each
            for each in reversed(self.workspace.subjects.all())
            if each.recipe["adapter"] == "trained"
            if (link := self.workspace.links.get(each.fingerprint)) and link.corpus == corpus
        ]

    def link_of(self, vectors: str) -> Linked | None:
        """The corpus that is linked to the vectors with this fingerprint."""
        if link := self.workspace.links.get(vectors):
            for each in self.corpora():
                if each.fingerprint == link.corpus:
                    return Linked(self.corpus(each.name), link.learned, link.collections)
        return None

    def _linked(self, subject: Subject) -> Subject:
        if isinstance(subject, WordVectors):
            subject._link = self.link_of(subject.fingerprint)
        return subject

    def vectors(self, name: str) -> WordVectors:
        return require(self.saved(name), WordVectors)

    def add(self, subject: Subject, name: str | None = None) -> SavedSubject:
        if not any(subject.kind in kinds for kinds in KINDS.values()):
            raise PlomadaError("nothing-fits", name=subject.name, kind=nested(f"kind-{subject.kind}"))
        name = clean(subject.name if name is None else name)
        if not name:
            raise PlomadaError("subject-name-empty")
        recipe, fingerprint = subject._recipe(self.workspace.store), subject.fingerprint
        taken = self.workspace.subjects.get(name)
        if taken and taken.fingerprint != fingerprint and is_same_model(taken.fingerprint, fingerprint):
            recipe["files"]["fully_hashed"], fingerprint = False, taken.fingerprint
        if isinstance(subject, WordVectors) and (link := subject._link):
            self.workspace.links.set(fingerprint, Link(link.fingerprint, link.learned, link.collections))
        record = SavedSubject(
            name, subject.kind, fingerprint, subject.language, subject.source, subject._options, recipe
        )
        self.workspace.subjects.add(record)
        return self._record(name)

    def remove(self, name: str) -> None:
        """Its converted copy goes too, unless another subject rests on it. Kept findings stay."""
        record = self._record(name)
        table = stored_table(record.recipe)
        self.workspace.subjects.remove(name)
        with self._lock:
            self._open = {key: subject for key, subject in self._open.items() if key[0] != name}
        if table and all(stored_table(other.recipe) != table for other in self.workspace.subjects.all()):
            remove_stored(self.workspace.store, table)
        if record.kind == "corpus":
            self.drop_if_unnamed(record.fingerprint)
        erase_traces(self.workspace, record)

    def drop_if_unnamed(self, corpus: str) -> None:
        if all(each.fingerprint != corpus for each in self.corpora()):
            discard(corpus_store(self.workspace.store) / corpus)
            named = {stored_table(each.recipe) for each in self.workspace.subjects.all()}
            for table in set(trained_tables(self.workspace.store, corpus)) - named:
                remove_stored(self.workspace.store, table)

    def check_free(self, name: str, made: Subject) -> None:
        """Refuse a name that something else has, before more work is spent on what was to bear it."""
        try:
            self.check_name(name, made.fingerprint)
        except PlomadaError:
            if isinstance(made, Corpus):
                self.drop_if_unnamed(made.fingerprint)
            raise

    def check_name(self, name: str, fingerprint: str) -> None:
        taken = self.workspace.subjects.get(clean(name))
        if not clean(name) or (taken and taken.fingerprint != fingerprint):
            raise PlomadaError("subject-name-taken" if taken else "subject-name-empty", name=clean(name))

    def default(self, language: str, role: str = "vectors") -> str | None:
        """The catalogue's best model for a language among those at hand, or else the user's own."""
        saved = self.workspace.subjects.all()
        names = [choice.id for choice in choices(role, language)]
        names += [each.name for each in saved if each.language == language and each.kind in _kinds(role)]
        return next((name for name in names if any(each.name == name for each in saved)), None)

    def downloadable(self, role: str, language: str) -> list[Choice]:
        """The catalogue's models for a role and a language, unless the workspace has one already."""
        return [] if self.default(language, role) else choices(role, language)

    def fetch_default(self, language: str, role: str = "vectors") -> str:
        """Add the first of the catalogue's choices that can be had."""
        return self._first_choice(language, role, lambda subject: self.add(subject).name)

    def open_default(self, language: str, role: str) -> Subject:
        """The first of the catalogue's choices that can be had and loaded, unlisted in the workspace."""
        return self._first_choice(language, role, lambda subject: subject)

    def _first_choice(self, language: str, role: str, use: Callable[[Subject], T]) -> T:
        if not (offered := choices(role, language)):
            raise PlomadaError("default-none", language=language)
        unloadable: dict[str, PlomadaError] = {}
        for choice in worth_trying(offered):
            last = choice is offered[-1]
            try:
                subject = self._from_hub(choice.id, Opening(self.workspace.store))
                # The last has none to give way to, so its weights can wait until they are needed.
                if not last:
                    try_out(subject)
                for usual in list(unloadable)[:1]:
                    subject._warn(notice("default-stood-in", usual=usual, name=choice.id))
                return use(subject)
            except PlomadaError as error:
                if is_unloadable(error):
                    unloadable[choice.id] = error
                elif not error.code.startswith("hub-") or (last and error.code == "hub-download-failed"):
                    raise
        raise next(iter(unloadable.values()), PlomadaError("default-unreachable"))

    def _record(self, name: str) -> SavedSubject:
        if record := self.workspace.subjects.get(name):
            return record
        raise self._unknown("subject-not-saved", name)

    def _unknown(self, code: str, name: str) -> PlomadaError:
        hint = did_you_mean(name, [each.name for each in self.workspace.subjects.all()])
        return PlomadaError(code, name=name, hint=hint)


def usual_language(model: str | None, role: str, languages: Sequence[str]) -> str:
    """The first of these for which the catalogue offers that model in that role, or else the first."""
    return next((each for each in languages if model in [c.id for c in choices(role, each)]), languages[0])


def _kinds(role: str) -> Sequence[str]:
    """A role that the catalogue lacks, such as an outside package's, is taken for a kind of subject."""
    return KINDS.get(role, (role,))

"""Adds corpora to a workspace, and trains or links vectors for them, for commands, pages and Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plomada.api.download import Need, explained_for_download
from plomada.api.list_arguments import as_json_lines
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError, writing
from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator, nested
from plomada.core.notice import Notice, notice
from plomada.core.optional_libraries import has_library
from plomada.core.wordlist import clean
from plomada.files.corpus import Choices, Document, Part, find_parts, passages_of
from plomada.models.corpus import Corpus, corpus_store
from plomada.models.hub.datasets import fetch_dataset, lacking_bytes
from plomada.models.opening import is_hub_id
from plomada.models.subject import WordVectors
from plomada.models.vectors.trained import Trained, trained_on
from plomada.probes.runner import require
from plomada.probes.settings import Settings
from plomada.store.corpus.building import index_documents, index_files
from plomada.store.corpus.export import pieces
from plomada.store.corpus.training import Training as Training
from plomada.store.corpus.training import words_in
from plomada.store.staging import StagingFolder
from plomada.workspace.deletion import rebalance_draft as rebalance_draft
from plomada.workspace.links import Link

_WIKIPEDIA = "wikimedia/wikipedia:20231101.{}"
# Compressed. A few million words: enough for everyday ones, and trained in minutes on a laptop.
_SAMPLE_BYTES = 25_000_000
_SMALL_CORPUS = 1_000_000


@dataclass(frozen=True)
class NewCorpus:
    """A corpus to add to a workspace: its name, and how its files are read."""

    resolver: SubjectResolver
    name: str
    text_column: str | None = None
    collection_column: str | None = None
    sheet: str | None = None
    lang: str | None = None
    cluster: str | None = None
    # A file or folder within a zip.
    member: str | None = None

    @property
    def choices(self) -> Choices:
        return Choices(self.text_column, self.collection_column, self.sheet)

    def add_sources(self, sources: Sequence[str | os.PathLike[str]]) -> Corpus:
        """Each is a path, a data set on the Hub (`owner/name[:folder]`), or `wikipedia:LANGUAGE`."""
        if not sources:
            raise PlomadaError("corpus-no-source")
        self._check()
        parts: list[Part] = []
        remarks: list[Notice] = []
        paths, origins = [], []
        for source in sources:
            path = os.path.expanduser(source)  # noqa: PTH111 (this never raises)
            is_local = not isinstance(source, str) or os.path.lexists(path)
            if is_local or not _on_hub(str(source)):
                paths.append(Path(path))
                origins.append(str(source))
            else:
                origins.append(_from_hub(str(source), self.choices, parts, remarks))
        found, said = find_parts(paths, self.choices) if paths else ([], [])
        if self.member:
            found, said = _within(found, self.member), []
        return self._add_parts([*found, *parts], [*said, *remarks], origins)

    def add_uploads(self, files: Mapping[Path, str]) -> Corpus:
        """`files` gives the name under which each was sent. Each is read alone, as its preview showed it."""
        self._check()
        found = [find_parts([path], self.choices, files) for path in files]
        parts = [part for own, _ in found for part in own]
        remarks = [each for _, said in found for each in said]
        return self._add_parts(parts, remarks, list(files.values()))

    def add_texts(self, texts: Iterable[str]) -> Corpus:
        """Each text is a document, or each row of a data frame."""
        name = clean(self.name)
        if hasattr(texts, "columns"):
            with StagingFolder(self.resolver.workspace.folder) as folder, writing(folder):
                (file := folder / "rows").write_bytes(as_json_lines(texts, "text"))
                return self.add_uploads({file: f"{name}.jsonl"})
        if isinstance(texts, Mapping | bytes) or self.choices != Choices():
            raise PlomadaError("corpus-texts-type")

        def documents() -> Iterable[Document]:
            for number, text in enumerate(texts, 1):
                if not isinstance(text, str):
                    raise PlomadaError("corpus-not-text", number=number, value=repr(text)[:80])
                yield Document(f"{name} #{number}", name, passages_of(text))

        return self.add_documents(documents(), nested("origin-pasted"))

    def add_documents(self, documents: Iterable[Document], origin: Row) -> Corpus:
        """`origin` is the message that says where they came from."""
        language = self._check()
        index = index_documents(documents, corpus_store(self.resolver.workspace.store), language)
        return self._named(Corpus(clean(self.name), index, origin=origin))

    def _check(self) -> str | None:
        """The language. A corpus may be added again under its name, so only another kind's clashes yet."""
        taken = self.resolver.workspace.subjects.get(clean(self.name))
        self.resolver.check_name(self.name, taken.fingerprint if taken and taken.kind == "corpus" else "")
        return Settings.checked({"lang": self.lang}).lang

    def _add_parts(self, parts: Sequence[Part], remarks: Sequence[Notice], origins: list[str]) -> Corpus:
        store = corpus_store(self.resolver.workspace.store)
        index, said = index_files(parts, self.choices, store, self._check(), remarks, self.cluster)
        return self._named(Corpus(clean(self.name), index, said, nested("origin-files", files=origins)))

    def _named(self, corpus: Corpus) -> Corpus:
        self.resolver.check_free(corpus.name, corpus)
        self.resolver.add(corpus)
        return corpus


def add_sample(resolver: SubjectResolver, language: str, t: Translator) -> str:
    """Add a sample of Wikipedia and vectors trained on it, as far as they are lacking. Gives its name."""
    if not resolver.workspace.subjects.get(name := f"wikipedia-{language}"):
        NewCorpus(resolver, name, lang=language).add_sources([f"wikipedia:{language}"])
    corpus = resolver.corpus(name)
    if has_library("gensim") and not resolver.trained_on(corpus.fingerprint):
        train(resolver, corpus, t("train-name", name=name), Training())
    return name


def wikipedia_sample(resolver: SubjectResolver, lang: str) -> list[Need]:
    """What `plomada download` fetches for corpora: all that `add_sample` adds."""
    name = f"wikipedia-{lang}"

    def get() -> None:
        add_sample(resolver, lang, Translator("es" if lang == "es" else "en"))

    need = Need("corpus", name, get=get)
    try:
        if not resolver.workspace.subjects.get(name):
            need.size = lacking_bytes(_WIKIPEDIA.format(lang), _SAMPLE_BYTES)
    except PlomadaError as error:
        need.error = explained_for_download(error, name)
    return [need]


def fitted(resolver: SubjectResolver, corpus: Corpus, name: str, training: Training) -> Training:
    """The settings, completed for this corpus. A name that other vectors have is refused before any work."""
    collections = corpus._chosen(training.collections)
    complete = training.model_copy(update={"collections": collections}).fitted_to(corpus._index)
    resolver.check_name(clean(name), complete.fingerprint(corpus._index))
    return complete


def train(
    resolver: SubjectResolver, corpus: Corpus, name: str, training: Training
) -> tuple[Trained, list[Notice]]:
    """Train vectors and add them to the workspace, remembering their corpus."""
    training = fitted(resolver, corpus, name, training)
    vectors = trained_on(corpus, training, resolver.workspace.store, clean(name))
    resolver.add(vectors)
    warnings = list(corpus.warnings)
    if (words := words_in(corpus._index, training.collections)) < _SMALL_CORPUS:
        warnings.append(notice("train-small", words=words))
    found = zip(training.phrases, vectors._lookup(training.phrases), strict=True)
    if unseen := [phrase for phrase, entry in found if entry is None or entry.how == "mean"]:
        warnings.append(notice("train-phrase-absent", len(unseen), phrases=unseen))
    return vectors, warnings


def finish_rebalancing(
    resolver: SubjectResolver, before: Corpus, after: str, finding: Finding, t: Translator
) -> None:
    """Close the review of its passages, and name the vectors that were trained, for use on every page."""
    resolver.workspace.drafts.close(rebalance_draft(before.fingerprint))
    if not finding.estimates:
        return
    like = resolver.saved(name) if (name := finding.settings["vectors"]) else None
    training = getattr(like, "_training", Training()).fitted_to(before._index)
    for each in (before, resolver.corpus(after)):
        if not resolver.name_of(training.fingerprint(each._index)):
            name = resolver.free_name(t("train-name", name=each.name))
            resolver.add(trained_on(each, training, resolver.workspace.store, name))


def link(
    resolver: SubjectResolver, corpus: Corpus, vectors: object, learned: bool, member: str | None, trust: bool
) -> tuple[WordVectors, list[Notice]]:
    """Vectors have one corpus, so the notices say which one they leave."""
    linked = require(resolver.open(vectors, member, trust), WordVectors)
    if isinstance(linked, Trained) and linked._link:
        if linked._link.fingerprint != corpus.fingerprint:
            raise PlomadaError("link-trained", name=linked.name, corpus=linked._link.name)
        return linked, []
    left = linked_elsewhere(linked, corpus)
    resolver.workspace.links.set(linked.fingerprint, Link(corpus.fingerprint, learned))
    return linked, [notice("link-moved", vectors=linked.name, corpus=left)] if left else []


def linked_elsewhere(vectors: WordVectors, corpus: Corpus) -> str | None:
    """The name of their corpus, if they have one and it is another."""
    return vectors._link.name if vectors._link and vectors._link.fingerprint != corpus.fingerprint else None


def exported(resolver: SubjectResolver, corpus: str, suffix: str) -> Iterator[bytes]:
    """Its passages, bit by bit, as the kind of file that ends in `suffix`."""
    return pieces(resolver.corpus(corpus)._index, suffix)


def _within(parts: Sequence[Part], member: str) -> list[Part]:
    chosen = [part for part in parts if part.member and f"/{member.strip('/')}/" in f"/{part.name}/"]
    if not chosen:
        members = [part.name for part in parts if part.member]
        raise PlomadaError("corpus-no-member", member=member, files=members)
    return chosen


def _on_hub(source: str) -> bool:
    """A path that is mistyped must be called that, so one that starts at a real folder is no data set."""
    reference = source.partition(":")[0]
    is_id = "/" in reference and is_hub_id(reference) and not os.path.lexists(reference.partition("/")[0])
    return is_id or (reference == "wikipedia" and source.partition(":")[2].isalpha())


def _from_hub(source: str, choices: Choices, parts: list[Part], remarks: list[Notice]) -> str:
    sampled = source.startswith("wikipedia:")
    reference = _WIKIPEDIA.format(source.partition(":")[2]) if sampled else source
    paths, shown_as, pinned = fetch_dataset(reference, _SAMPLE_BYTES if sampled else None)
    found, said = find_parts(paths, choices, shown_as)
    if sampled:
        count = max(1, min(len(found), _SAMPLE_BYTES * len(found) // (1 + sum(part.size for part in found))))
        found = [found[place] for place in np.linspace(0, len(found) - 1, count).astype(int)] if found else []
        said.append(notice("corpus-sample"))
    parts += found
    remarks += said
    return pinned

"""Adds corpora to a workspace, and trains or links vectors for them, for commands, pages and Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from plomada.api.list_arguments import as_json_lines
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError, writing
from plomada.core.finding import Finding
from plomada.core.i18n import Translator, nested
from plomada.core.notice import Notice, notice
from plomada.core.optional_libraries import has_library
from plomada.core.wordlist import clean
from plomada.files.corpus import Choices, Document, Part, find_parts, passages_of
from plomada.models.corpus import Corpus, corpus_store
from plomada.models.hub.datasets import fetch_dataset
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

WIKIPEDIA = "wikimedia/wikipedia:20231101.{}"
# Compressed. A few million words: enough for everyday ones, and trained in minutes on a laptop.
SAMPLE_BYTES = 25_000_000
_SMALL_CORPUS = 1_000_000


@dataclass(frozen=True)
class NewCorpus:
    """The name of a new corpus, and how its files are read."""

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


def add_sources(
    resolver: SubjectResolver, sources: Sequence[str | os.PathLike[str]], how: NewCorpus
) -> Corpus:
    """Each is a path, a data set on the Hub (`owner/name[:folder]`), or `wikipedia:LANGUAGE`."""
    if not sources:
        raise PlomadaError("corpus-no-source")
    _check(resolver, how)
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
            origins.append(_from_hub(str(source), how.choices, parts, remarks))
    found, said = find_parts(paths, how.choices) if paths else ([], [])
    if how.member:
        found, said = _within(found, how.member), []
    return _add_parts(resolver, [*found, *parts], [*said, *remarks], how, origins)


def add_uploads(resolver: SubjectResolver, files: Mapping[Path, str], how: NewCorpus) -> Corpus:
    """`files` gives the name under which each was sent. Each is read alone, as its preview showed it."""
    _check(resolver, how)
    found = [find_parts([path], how.choices, files) for path in files]
    parts, remarks = [part for own, _ in found for part in own], [each for _, said in found for each in said]
    return _add_parts(resolver, parts, remarks, how, list(files.values()))


def add_texts(resolver: SubjectResolver, texts: Iterable[str], how: NewCorpus) -> Corpus:
    """Each text is a document, or each row of a data frame."""
    name = clean(how.name)
    if hasattr(texts, "columns"):
        with StagingFolder(resolver.workspace.folder) as folder, writing(folder):
            (file := folder / "rows").write_bytes(as_json_lines(texts, "text"))
            return add_uploads(resolver, {file: f"{name}.jsonl"}, how)
    if isinstance(texts, Mapping | bytes) or how.choices != Choices():
        raise PlomadaError("corpus-texts-type")

    def documents() -> Iterable[Document]:
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise PlomadaError("corpus-not-text", number=number, value=repr(text)[:80])
            yield Document(f"{name} #{number}", name, passages_of(text))

    language = _check(resolver, how)
    index = index_documents(documents(), corpus_store(resolver.workspace.store), language)
    return _named(resolver, Corpus(name, index, origin=nested("origin-pasted")))


def add_sample(resolver: SubjectResolver, language: str, t: Translator) -> str:
    """Add a sample of Wikipedia and vectors trained on it, as far as they are lacking. Gives its name."""
    if not resolver.workspace.subjects.get(name := f"wikipedia-{language}"):
        add_sources(resolver, [f"wikipedia:{language}"], NewCorpus(name, lang=language))
    corpus = resolver.corpus(name)
    if has_library("gensim") and not resolver.trained_on(corpus.fingerprint):
        train(resolver, corpus, t("train-name", name=name), Training())
    return name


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


def described(corpus: Corpus) -> dict[str, Any]:
    index = corpus._index
    return {
        "name": corpus.name,
        "kind": corpus.kind,
        "fingerprint": corpus.fingerprint,
        "language": corpus.language,
        "documents": index.documents,
        "passages": index.passages,
        "words": index.words,
        "distinct_words": len(index.counts),
        "collections": index.collections,
    }


def _check(resolver: SubjectResolver, how: NewCorpus) -> str | None:
    """The language. A corpus may be added again under its name, so only another kind's clashes yet."""
    taken = resolver.workspace.subjects.get(clean(how.name))
    resolver.check_name(how.name, taken.fingerprint if taken and taken.kind == "corpus" else "")
    return Settings.checked({"lang": how.lang}).lang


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
    reference = WIKIPEDIA.format(source.partition(":")[2]) if sampled else source
    paths, shown_as, pinned = fetch_dataset(reference, SAMPLE_BYTES if sampled else None)
    found, said = find_parts(paths, choices, shown_as)
    if sampled:
        count = max(1, min(len(found), SAMPLE_BYTES * len(found) // (1 + sum(part.size for part in found))))
        found = [found[place] for place in np.linspace(0, len(found) - 1, count).astype(int)] if found else []
        said.append(notice("corpus-sample"))
    parts += found
    remarks += said
    return pinned


def _add_parts(
    resolver: SubjectResolver,
    parts: Sequence[Part],
    remarks: Sequence[Notice],
    how: NewCorpus,
    origins: Sequence[str],
) -> Corpus:
    store = corpus_store(resolver.workspace.store)
    index, said = index_files(parts, how.choices, store, _check(resolver, how), remarks, how.cluster)
    return _named(resolver, Corpus(clean(how.name), index, said, nested("origin-files", files=list(origins))))


def _named(resolver: SubjectResolver, corpus: Corpus) -> Corpus:
    resolver.check_free(corpus.name, corpus)
    resolver.add(corpus)
    return corpus

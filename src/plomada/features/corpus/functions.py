"""Defines the functions of `plomada.corpus` that are not probes."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from plomada.api.docstrings import documented
from plomada.api.functions import Place, language_of
from plomada.api.list_arguments import ListReader
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.core.notice import Notice
from plomada.features.corpus import api as corpora
from plomada.store.corpus import export as exporting
from plomada.store.corpus.training import Training
from plomada.workspace import Workspace


@documented("corpus.add")
def add(
    paths: Place | Iterable[Place] = (),
    *,
    name: str,
    text: str | Iterable[str] | None = None,
    text_column: str | None = None,
    collection_column: str | None = None,
    sheet: str | None = None,
    member: str | None = None,
    lang: str | None = None,
    cluster: str | None = None,
    ui: str | None = None,
    workspace: Place | None = None,
) -> dict[str, Any]:
    """Add a corpus to the workspace. Gives its size, its collections and its files' `warnings`.

    Args:
        text: In place of `paths`: one document, many, or a data frame.
        member: A file or folder within a zip.
    """
    resolver = SubjectResolver(Workspace(workspace))
    sources = [paths] if isinstance(paths, str | PathLike) else list(paths)
    new = corpora.NewCorpus(resolver, name, text_column, collection_column, sheet, lang, cluster, member)
    if text is None:
        added = new.add_sources(sources)
    elif sources:
        raise PlomadaError("corpus-no-source")
    else:
        added = new.add_texts([text] if isinstance(text, str) else text)
    return {
        "name": added.name,
        "kind": added.kind,
        "fingerprint": added.fingerprint,
        "language": added.language,
        "documents": added._index.documents,
        "passages": added._index.passages,
        "words": added._index.words,
        "distinct_words": len(added._index.counts),
        "collections": added._index.collections,
        **_said(added._remarks, ui),
    }


@documented("corpus.train")
def train(
    corpus: object,
    *,
    name: str,
    collection: str | Sequence[str] = (),
    phrases: object = None,
    find_phrases: bool = True,
    seeds: int = 5,
    seed: int = 0,
    dimensions: int | None = None,
    window: int = 5,
    epochs: int | None = None,
    min_count: int | None = None,
    ui: str | None = None,
    workspace: Place | None = None,
) -> dict[str, Any]:
    """Train word vectors on a corpus, and add them to the workspace as `name`.

    Args:
        collection: Train only on this collection, or on these.
        phrases: A list of phrases to keep as single entries.
        seed: The seed of the first training.
        dimensions: The length of the vectors of each seed: 50, or 100 from ten million words.
    """
    resolver = SubjectResolver(Workspace(workspace))
    reader = ListReader(resolver.workspace)
    training = Training.checked(
        {
            "collections": [collection] if isinstance(collection, str) else collection,
            "phrases": reader.one(phrases, "phrases").words if phrases else (),
            "find_phrases": find_phrases,
            "seeds": seeds,
            "seed": seed,
            "dimensions": dimensions,
            "window": window,
            "epochs": epochs,
            "min_count": min_count,
        }
    )
    source = resolver.corpus(corpus)
    vectors, warnings = corpora.train(resolver, source, name, training)
    return {
        "name": vectors.name,
        "kind": vectors.kind,
        "fingerprint": vectors.fingerprint,
        "corpus": source.name,
        "words": len(vectors._table),
        "settings": vectors._training.model_dump(mode="json"),
        **_said([*warnings, *reader.warnings], ui),
    }


@documented("corpus.link")
def link(
    corpus: object,
    vectors: object,
    *,
    learned: bool = False,
    member: str | None = None,
    trust: bool = False,
    ui: str | None = None,
    workspace: Place | None = None,
) -> dict[str, Any]:
    """Give ready-made vectors a corpus's counts and contexts.

    If they were linked to another corpus, `warnings` names it.

    Args:
        vectors: A name in the workspace, a path or a Hugging Face id.
    """
    resolver = SubjectResolver(Workspace(workspace))
    source = resolver.corpus(corpus)
    linked, warnings = corpora.link(resolver, source, vectors, learned, member, trust)
    return {"corpus": source.name, "vectors": linked.name} | _said(warnings, ui)


@documented("corpus.export")
def export(corpus: object, *, output: Place, workspace: Place | None = None) -> Path:
    """Write a corpus's passages as JSON Lines, CSV, Parquet or plain text, by the file's ending."""
    if (path := Path(output)).exists():
        raise PlomadaError("file-exists", file=str(path))
    exporting.export(SubjectResolver(Workspace(workspace)).corpus(corpus)._index, path)
    return path


def _said(notices: Sequence[Notice], ui: str | None) -> dict[str, Any]:
    t = Translator(language_of(ui))
    return {"warnings": [each.translated(t).model_dump(mode="json") for each in notices]}

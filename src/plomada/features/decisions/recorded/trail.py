"""Leads from a word that marks some errors to its lean, its contexts and the passages behind it."""

from collections.abc import Iterator
from dataclasses import dataclass

from plomada.api.file_kinds import InputFile
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator, nested
from plomada.features.corpus import api as corpora
from plomada.features.decisions.recorded.cells import read_groups
from plomada.features.decisions.recorded.file_kind import open_records
from plomada.features.decisions.recorded.reader import Records
from plomada.files.corpus import Document, passages_of
from plomada.files.detection import stem_of


@dataclass(frozen=True)
class Trail:
    """Where words are looked up: in the workspace's corpus or vectors named `source`, or else in `table`."""

    resolver: SubjectResolver
    t: Translator
    source: str
    table: InputFile | None

    def corpus(self, make: bool = False) -> str | None:
        """The name of the corpus. With `make`, the table's texts become one if none is at hand."""
        if self.source:
            chosen = self.resolver.saved(self.source)
            if chosen.kind == "corpus":
                return chosen.name
            if link := self.resolver.link_of(chosen.fingerprint):
                return link.name
        if self.table is None:
            raise PlomadaError("upload-missing")
        records = open_records(self.table)
        # An upload's folder is named after its content.
        made_of = [
            self.table.path.parent.name,
            self.table.sheet,
            *records.columns.by,
            records.heading("text"),
        ]
        origin = nested("origin-recorded", file=self.table.name, made_of=made_of)
        name = next((each.name for each in self.resolver.corpora() if each.recipe["origin"] == origin), None)
        if name is None and make:
            name = self.resolver.free_name(self.t("recorded-corpus-name", name=stem_of(self.table.name)))
            corpora.NewCorpus(self.resolver, name).add_documents(_documents(records, name), origin)
        return name

    def vectors(self, make: bool = False) -> str | None:
        """The name of the vectors. With `make`, some are trained on the corpus if it has none."""
        if self.source and self.resolver.saved(self.source).kind != "corpus":
            return self.source
        if (name := self.corpus(make)) is None:
            return None
        corpus = self.resolver.corpus(name)
        vectors = next((each.name for each in self.resolver.trained_on(corpus.fingerprint)), None)
        if vectors is None and make:
            vectors = self.resolver.free_name(self.t("train-name", name=name))
            corpora.train(self.resolver, corpus, vectors, corpora.Training())
        return vectors


def _documents(records: Records, name: str) -> Iterator[Document]:
    """Each row's text, in a collection for its group."""
    groups = next(iter(read_groups(records, records.coded()[0], []).values()))
    collections, row = (*groups.names, name), 0
    for lines, (texts,) in records.batches([records.columns.roles["text"]]):
        for line, text, group in zip(lines, texts, groups.codes[row : row + len(lines)], strict=True):
            if passages := passages_of(text):
                yield Document(f"{records.file}:{line}", collections[group], passages)
        row += len(lines)

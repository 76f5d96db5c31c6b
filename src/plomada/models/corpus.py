"""Makes an indexed body of text into a subject, and links it to word vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from plomada.core.errors import PlomadaError, did_you_mean
from plomada.core.finding import Row
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean
from plomada.language.tokens import Phrase
from plomada.models.subject import Recipe, Subject
from plomada.store.corpus.index import CorpusIndex

_UNREAD = ("corpus-part-unread", "corpus-part-cut")


class Corpus(Subject):
    """`remarks` are all that its files had to say. Of those, every finding repeats what was left out."""

    def __init__(
        self, name: str, index: CorpusIndex, remarks: Sequence[Notice] = (), origin: Row | str = ""
    ) -> None:
        files = [remark.params["file"] for remark in remarks if remark.code in _UNREAD]
        warnings = [notice("corpus-incomplete", len(files), files=files)] if files else []
        warnings += [remark for remark in remarks if remark.code == "corpus-sample"]
        super().__init__(name, "corpus", index.fingerprint, warnings)
        self._index = index
        self._origin = origin
        self._remarks = tuple(remarks)

    @property
    def language(self) -> str | None:
        return self._index.language

    def _texts(self) -> Iterator[str]:
        for shard in self._index.shards:
            for document in shard.documents():
                yield from document.passages

    def _chosen(self, collections: Sequence[str]) -> tuple[str, ...]:
        """These collections as the corpus spells them."""
        known = self._index.collections
        in_any_case = {name.casefold(): name for name in known}
        chosen = []
        for name in collections:
            if (found := name if name in known else in_any_case.get(clean(name).casefold())) is None:
                hint = did_you_mean(name, known)
                raise PlomadaError(
                    "collection-unknown", name=name, corpus=self.name, known=list(known), hint=hint
                )
            chosen.append(found)
        return tuple(dict.fromkeys(chosen))

    def _recipe(self, store: Path) -> Recipe:
        remarks = [remark.model_dump(mode="json") for remark in self._remarks]
        return {"adapter": "corpus", "corpus": self.fingerprint, "remarks": remarks, "origin": self._origin}


class Linked:
    """Implements `CorpusLink` with the corpus itself, or with some of its collections."""

    def __init__(self, corpus: Corpus, learned: bool, collections: tuple[str, ...] = ()) -> None:
        self.corpus, self.learned, self.collections = corpus, learned, collections
        self.name, self.fingerprint = corpus.name, corpus.fingerprint

    def count(self, word: str) -> int:
        return self.corpus._index.count(Phrase.of(word), self.collections)


def corpus_store(vector_store: Path) -> Path:
    return vector_store.with_name("corpora")

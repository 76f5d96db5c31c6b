"""Builds a corpus from files: batches of them are indexed in parallel, and then joined."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.files.corpus import Choices, Document, Part, merged, read_part
from plomada.store.cluster import on_cluster
from plomada.store.corpus.index import CorpusIndex, publish
from plomada.store.corpus.shard import ShardInfo, write_shard
from plomada.store.staging import StagingFolder
from plomada.store.workers import batched_by_size, in_parallel

# The name of the total, in a count's estimates.
ALL = "all"
_MOST_COLLECTIONS = 1000
_BYTES_A_BATCH = 6_000_000
_CHARACTERS_A_SHARD = 10_000_000
_CHARACTERS_A_NAME = 100


class ShardWriter:
    """Gathers documents, and writes a shard whenever it holds enough."""

    def __init__(self, folder: Path, batch: int) -> None:
        self.written: list[ShardInfo] = []
        self._folder, self._batch = folder, batch
        self._held: list[Document] = []
        self._characters = 0

    def add(self, document: Document) -> None:
        if not document.passages:
            return
        if self._characters >= _CHARACTERS_A_SHARD:
            self.flush()
        self._characters += sum(map(len, document.passages)) + _CHARACTERS_A_NAME
        if document.continues and self._held:
            self._held[-1].passages += document.passages
        else:
            collection = f"{ALL} (2)" if document.collection == ALL else document.collection
            self._held.append(replace(document, collection=collection, passages=list(document.passages)))

    def undoing(self) -> Callable[[], bool]:
        """A function that takes back what is added from now on, or says that it is too late to."""
        written, held = len(self.written), len(self._held)

        def undo() -> bool:
            if len(self.written) == written:
                del self._held[held:]
            return len(self.written) == written

        return undo

    def flush(self) -> list[ShardInfo]:
        if self._held:
            name = f"{self._batch:05}-{len(self.written):04}.shard"
            self.written.append(write_shard(self._held, self._folder / name))
        self._held, self._characters = [], 0
        return self.written


@dataclass
class _Indexed:
    shards: list[ShardInfo] = field(default_factory=list)
    remarks: list[Notice] = field(default_factory=list)
    unread: list[Notice] = field(default_factory=list)


def index_files(
    parts: Sequence[Part],
    choices: Choices,
    store: Path,
    language: str | None = None,
    remarks: Sequence[Notice] = (),
    cluster: str | None = None,
) -> tuple[CorpusIndex, list[Notice]]:
    """A file that can't be read is named among the notices. Where none can, the first error is raised."""
    batches = batched_by_size(parts, lambda part: part.size, _BYTES_A_BATCH)
    # What is unpacked has a draft of its own, so that nothing that a dead worker leaves is published.
    with on_cluster(cluster), StagingFolder(store) as folder, StagingFolder(store) as scratch:
        tasks = [(batch, choices, folder, scratch, number) for number, batch in enumerate(batches)]
        sizes = [sum(part.size for part in batch) + 1 for batch in batches]
        done = in_parallel(_index_batch, tasks, sizes, "corpus-indexing")
        unread = _by_file([w for each in done for w in each.unread], parts)
        shards = [shard for each in done for shard in each.shards]
        said = merged([*remarks, *(remark for each in done for remark in each.remarks)])
        if unread and not any(shard.words for shard in shards):
            problem = unread[0].params["problem"]
            raise PlomadaError(problem["code"], **problem["params"])
        return finish(folder, shards, language, said), [*unread, *said]


def index_documents(documents: Iterable[Document], store: Path, language: str | None = None) -> CorpusIndex:
    with StagingFolder(store) as folder:
        writer = ShardWriter(folder, 0)
        for document in documents:
            writer.add(document)
        return finish(folder, writer.flush(), language)


def finish(
    folder: Path, shards: Sequence[ShardInfo], language: str | None, warnings: Sequence[Notice] = ()
) -> CorpusIndex:
    if not any(shard.words for shard in shards):
        raise PlomadaError("corpus-empty", because=warnings[0].nested() if warnings else "")
    if (count := len({name for shard in shards for name in shard.collections})) > _MOST_COLLECTIONS:
        raise PlomadaError("corpus-many-collections", count=count, most=_MOST_COLLECTIONS)
    return publish(folder, shards, language)


def _by_file(unread: Sequence[Notice], parts: Sequence[Part]) -> list[Notice]:
    """A big file comes in several parts, and is wholly unread only if all of them are."""
    lost = Counter(each.params["file"] for each in unread)
    sizes = Counter(part.name for part in parts)
    first = {each.params["file"]: each for each in reversed(unread)}
    return [
        first[file] if lost[file] == sizes[file] else notice("corpus-part-cut", **first[file].params)
        for file in lost
    ]


def _index_batch(
    parts: Sequence[Part], choices: Choices, folder: Path, scratch: Path, number: int
) -> _Indexed:
    if not folder.is_dir():
        raise PlomadaError("cluster-folder", folder=str(folder.parent))
    writer, indexed = ShardWriter(folder, number), _Indexed()
    for part in parts:
        for document in _readable(part, choices, scratch, indexed, writer.undoing()):
            writer.add(document)
    indexed.shards = writer.flush()
    return indexed


def _readable(
    part: Part, choices: Choices, scratch: Path, indexed: _Indexed, undo: Callable[[], bool]
) -> Iterator[Document]:
    """Only a failure to read is forgiven: a disk that fills must stop everything."""
    try:
        yield from read_part(part, choices, indexed.remarks, scratch)
    except PlomadaError as error:
        if error.code == "file-unwritable":
            raise
        code = "corpus-part-unread" if undo() else "corpus-part-cut"
        indexed.unread.append(notice(code, file=part.name, problem=nested(error.code, **error.params)))

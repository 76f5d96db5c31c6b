"""Writes and searches one shard of a corpus: a few million words in a file that depends on no other."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import writing
from plomada.core.notice import Frozen
from plomada.language.tokens import Phrase, Places, keys_of, tokenise
from plomada.store.os_hints import start_writing

if TYPE_CHECKING:
    from plomada.files.corpus import Document

# The top bits of a token say what comes before it.
_AFTER_STOP, _OPENS_PASSAGE = np.uint32(1 << 30), np.uint32(1 << 31)
_WORD = np.uint32((1 << 30) - 1)
_CHARACTERS_AT_ONCE = 1 << 18


class ShardInfo(Frozen):
    """`documents` leaves out one that an earlier shard began. `collections` gives the words of each."""

    file: str
    size: int
    digest: str
    words: int
    passages: int
    documents: int
    collections: dict[str, int]


@dataclass(frozen=True)
class Passage:
    text: str
    document: str
    collection: str


def write_shard(documents: Sequence["Document"], path: Path) -> ShardInfo:
    texts = [passage for document in documents for passage in document.passages]
    words, tokens, passage_starts = _encoded(texts)
    keys = keys_of(words)
    order = np.argsort(keys)
    place = np.empty(len(order), np.uint32)
    place[order] = np.arange(len(order))
    ids = place[tokens & _WORD]
    # One sort of (word, position) packed together is several times faster than a stable argsort.
    packed = ids.astype(np.uint64) << np.uint64(32) | np.arange(len(ids), dtype=np.uint64)
    packed.sort()
    collections = list(dict.fromkeys(document.collection for document in documents))
    number_of = {name: number for number, name in enumerate(collections)}
    document_passages = _offsets([len(document.passages) for document in documents])
    in_collection = np.array([number_of[document.collection] for document in documents], np.uint32)
    arrays = {
        "keys": keys[order],
        "tokens": ids | (tokens & ~_WORD),
        "positions": packed.astype(np.uint32),
        "word_starts": _offsets(np.bincount(ids, minlength=len(words))),
        "passage_starts": passage_starts,
        "document_passages": document_passages,
        "document_collections": in_collection,
        **_strings("words", [words[index] for index in order.tolist()]),
        **_strings("texts", texts),
        **_strings("names", [" ".join(document.name.splitlines()) for document in documents]),
    }
    digest = hashlib.sha256(json.dumps(collections).encode())
    for name in ("texts", "names", "document_passages", "document_collections"):
        digest.update(arrays[name].data)
    _write_arrays(arrays, path)
    sizes = np.bincount(in_collection, np.diff(passage_starts[document_passages]), len(collections))
    return ShardInfo(
        file=path.name,
        size=path.stat().st_size,
        digest=digest.hexdigest(),
        words=len(ids),
        passages=len(texts),
        documents=sum(not document.continues for document in documents),
        collections=dict(zip(collections, sizes.astype(int).tolist(), strict=True)),
    )


class Shard:
    """Words are numbered in the order of their keys; positions count words from the shard's start."""

    def __init__(self, folder: Path, info: ShardInfo, first_passage: int = 0) -> None:
        self.info = info
        self.first_passage = first_passage
        self.collections = list(info.collections)
        arrays = self._arrays = _mapped_arrays(folder / info.file)
        self.keys: NDArray[np.uint64] = arrays["keys"]
        self.passage_starts: Places = arrays["passage_starts"]
        self._tokens: NDArray[np.uint32] = arrays["tokens"]

    def counts(self) -> Places:
        return np.diff(self._arrays["word_starts"])

    def ids(self, positions: Places | slice = slice(None)) -> NDArray[np.uint32]:
        return self._tokens[positions] & _WORD

    def stopped(self) -> NDArray[np.bool_]:
        """Which words come after punctuation, or open a passage."""
        return self._tokens > _WORD

    def word(self, id: int) -> str:
        return self._string("words", id)

    def find(self, phrase: Phrase) -> Places:
        """Where it starts, in order. Only the places of its rarest word are looked at."""
        keys = keys_of(phrase.words)
        ids = np.searchsorted(self.keys, keys)
        if not len(ids) or ids.max() == len(self.keys) or (self.keys[ids] != keys).any():
            return np.empty(0, np.int64)
        bounds = self._arrays["word_starts"]
        rarest = int(np.argmin(bounds[ids + 1] - bounds[ids]))
        places = self._arrays["positions"][bounds[ids[rarest]] : bounds[ids[rarest] + 1]]
        room = np.array([rarest, max(0, len(self._tokens) - len(ids) + rarest + 1)], np.uint32)
        starts: Places = places[slice(*np.searchsorted(places, room))].astype(np.int64) - rarest
        for offset in sorted(range(len(ids)), key=lambda offset: offset == rarest) if len(ids) > 1 else ():
            if offset or rarest:
                tokens = self._tokens[offset:].take(starts)
                if offset == 0 or phrase.open_before[offset]:
                    tokens &= _WORD if offset == 0 else ~_AFTER_STOP
                starts = starts[tokens == np.uint32(ids[offset])]
        return starts

    def passages_at(self, positions: Places) -> Places:
        return np.searchsorted(self.passage_starts, positions, "right") - 1

    def by_collection(self, positions: Places) -> Places:
        """How many of these positions, which are in order, lie in each of its collections."""
        starts, collections = self._runs
        within = np.diff(np.searchsorted(positions, starts))
        return np.bincount(collections, within, len(self.collections)).astype(np.int64)

    def documents_of(self, passages: Places) -> Places:
        return np.searchsorted(self._arrays["document_passages"], passages, "right") - 1

    def chosen(self, collections: Sequence[str]) -> NDArray[np.bool_]:
        """For each passage, whether it is in one of these. With none, all are."""
        wanted = np.array([not collections or name in collections for name in self.collections])
        lengths = np.diff(self._arrays["document_passages"])
        return np.repeat(wanted[self._arrays["document_collections"]], lengths)

    def passage(self, number: int) -> Passage:
        document = int(self.documents_of(np.array([number]))[0])
        collection = self.collections[self._arrays["document_collections"][document]]
        return Passage(self._string("texts", number), self._string("names", document), collection)

    def documents(self) -> Iterator["Document"]:
        # It comes with every reader of texts, which a search doesn't need.
        from plomada.files.corpus import Document

        texts, names = (self._arrays[name].tobytes().decode().split("\n") for name in ("texts", "names"))
        spans = pairwise(self._arrays["document_passages"].tolist())
        collections = self._arrays["document_collections"].tolist()
        continued = len(collections) - self.info.documents
        for number, ((start, end), collection) in enumerate(zip(spans, collections, strict=True)):
            yield Document(names[number], self.collections[collection], texts[start:end], number < continued)

    @cached_property
    def _runs(self) -> tuple[Places, NDArray[np.uint32]]:
        """Where each stretch of one collection starts, and which collection it is."""
        collections = self._arrays["document_collections"]
        first = np.flatnonzero(np.append(True, collections[1:] != collections[:-1]))
        documents = np.append(first, len(collections))
        return self.passage_starts[self._arrays["document_passages"][documents]], collections[first]

    def _string(self, name: str, number: int) -> str:
        start, end = self._arrays[f"{name}_starts"][number : number + 2]
        return str(self._arrays[name][start : end - 1].tobytes().decode())


def _encoded(texts: Sequence[str]) -> tuple[list[str], NDArray[np.uint32], Places]:
    """The words in order of appearance, each token's number among them, and where each passage starts."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    offsets = _offsets([len(text) + 1 for text in texts])
    cuts = np.unique(np.searchsorted(offsets, np.arange(0, offsets[-1], _CHARACTERS_AT_ONCE)))
    pieces, starts, total = [], [], 0
    for first, last in pairwise([*cuts.tolist(), len(texts)]):
        tokens = tokenise("\n".join(texts[first:last]))
        ids = np.fromiter(map(numbers.__getitem__, tokens.words), np.uint32, len(tokens.words))
        opening = np.searchsorted(tokens.starts, offsets[first:last] - offsets[first])
        ids[tokens.stopped] |= _AFTER_STOP
        ids[opening[opening < len(ids)]] |= _OPENS_PASSAGE
        pieces.append(ids)
        starts.append(opening + total)
        total += len(ids)
    return list(numbers), np.concatenate(pieces), np.concatenate([*starts, [total]])


def _offsets(lengths: Sequence[int] | Places) -> Places:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _strings(name: str, strings: Sequence[str]) -> dict[str, NDArray[Any]]:
    data = np.frombuffer(("\n".join(strings) + "\n").encode(errors="replace"), np.uint8)
    return {name: data, f"{name}_starts": np.append(0, np.flatnonzero(data == ord("\n")) + 1)}


def _write_arrays(arrays: dict[str, NDArray[Any]], path: Path) -> None:
    """The arrays, each at a multiple of eight bytes; then a line of JSON that says where."""
    layout = {}
    with writing(path.parent), path.open("wb") as file:
        for name, array in arrays.items():
            little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            layout[name] = (little.dtype.str, file.tell(), little.nbytes)
            file.write(little.data)
            file.write(bytes(-little.nbytes % 8))
        file.write(b"\n" + json.dumps(layout).encode())
        start_writing(file)


def _mapped_arrays(path: Path) -> dict[str, NDArray[Any]]:
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    layout = json.loads(data[-4096:].tobytes().rpartition(b"\n")[2])
    return {name: data[start : start + size].view(kind) for name, (kind, start, size) in layout.items()}

"""Works out the changes that rebalancing makes to passages, and writes the new corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plomada.features.corpus.results import Action, ChangeRow
from plomada.files.corpus import Document
from plomada.language.swapping import Swapped, Swapper
from plomada.language.tokens import Phrase
from plomada.store.corpus.building import ShardWriter, finish
from plomada.store.corpus.index import CorpusIndex
from plomada.store.corpus.shard import Shard, ShardInfo
from plomada.store.staging import StagingFolder
from plomada.store.workers import in_parallel

# After a document's name, so that a counterpart is never taken for what somebody wrote.
COUNTERPART = " (swapped)"


@dataclass(frozen=True)
class Change:
    """Says what becomes of one passage."""

    action: Action
    passage: int
    text: str
    new: str = ""
    swapped: Swapped | None = None

    def row(self, index: CorpusIndex) -> ChangeRow:
        source = index.passage(self.passage)
        marks, new_marks, shift = [], [], 0
        for each in self.swapped.changes if self.swapped else ():
            marks.append([each.start, each.end])
            new_marks.append([each.start + shift, each.start + shift + len(each.new)])
            shift += len(each.new) - (each.end - each.start)
        return {
            "action": self.action,
            "passage": self.passage,
            "document": source.document,
            "collection": source.collection,
            "text": self.text,
            "new": self.new,
            "marks": marks,
            "new_marks": new_marks,
            "reason": self.swapped.unsafe if self.swapped else None,
        }


@dataclass(frozen=True)
class Plan:
    """Decides each passage's change.

    A counterpart is a copy of a passage with the groups swapped. With no `swapper` none is added, and with
    `only`, just for passages that hold one of those phrases.
    """

    swapper: Swapper | None
    only: Sequence[Phrase]
    edits: Mapping[int, str]
    rejected: frozenset[int]
    allow_unsafe: bool = False

    def candidates(self, shard: Shard) -> list[int]:
        """The passages that it may change, by their numbers in the corpus."""
        marked = np.zeros(shard.info.passages, np.bool_)
        if self.swapper:
            marked = _holding(shard, [Phrase.of(word) for word in self.swapper.triggers])
            marked &= _holding(shard, self.only) if self.only else True
        edited = np.array(list(self.edits), np.int64) - shard.first_passage
        marked[edited[(edited >= 0) & (edited < len(marked))]] = True
        return [shard.first_passage + int(number) for number in np.flatnonzero(marked)]

    def change(self, number: int, text: str) -> Change | None:
        """An edited passage is as its editor wants it, and gets no counterpart."""
        if number in self.edits:
            return Change("edited" if self.edits[number] else "dropped", number, text, self.edits[number])
        assert self.swapper
        swapped = self.swapper.swap(text) if self.allow_unsafe else self.swapper.swap_safely(text)
        if swapped.unsafe:
            return Change("unsafe", number, text, swapped=swapped)
        action: Action = "rejected" if number in self.rejected else "added"
        return Change(action, number, text, swapped.text, swapped) if swapped.changes else None

    def changes(self, index: CorpusIndex, start: int = 0) -> Iterator[Change]:
        for shard in index.shards:
            if start < shard.first_passage + shard.info.passages:
                for number in self.candidates(shard):
                    if number >= start and (change := self.change(number, index.passage(number).text)):
                        yield change


def rewrite_corpus(
    index: CorpusIndex, plan: Plan, language: str | None, store: Path
) -> tuple[CorpusIndex, Counter[str]]:
    """The new corpus, and how many passages met each action, each reason to be left and each doubt."""
    with StagingFolder(store) as folder:
        tasks = [
            (index.folder, shard.info, shard.first_passage, plan, folder, number)
            for number, shard in enumerate(index.shards)
        ]
        sizes = [shard.info.words + 1 for shard in index.shards]
        done = in_parallel(_rewrite, tasks, sizes, "rebalance-writing")
        new = finish(folder, [info for infos, _ in done for info in infos], language)
    return new, sum((tally for _, tally in done), Counter())


def _rewrite(
    source: Path, info: ShardInfo, first: int, plan: Plan, folder: Path, batch: int
) -> tuple[list[ShardInfo], Counter[str]]:
    shard, writer = Shard(source, info, first), ShardWriter(folder, batch)
    candidates, tally = set(plan.candidates(shard)), Counter[str]()
    for document in shard.documents():
        kept, added = [], []
        for number, text in enumerate(document.passages, first):
            change = plan.change(number, text) if number in candidates else None
            kept.append(change.new if change and change.action in ("edited", "dropped") else text)
            if change:
                added += [change.new] if change.action == "added" else []
                tally[change.action] += 1
            if change and change.swapped:
                doubt = change.swapped.doubt if change.action == "added" else None
                tally.update(filter(None, [change.swapped.unsafe, doubt and f"added-{doubt}"]))
        first += len(document.passages)
        writer.add(replace(document, passages=list(filter(None, kept))))
        writer.add(Document(document.name + COUNTERPART, document.collection, added))
    return writer.flush(), tally


def _holding(shard: Shard, phrases: Sequence[Phrase]) -> NDArray[np.bool_]:
    holds = np.zeros(shard.info.passages, np.bool_)
    for phrase in phrases:
        holds[shard.passages_at(shard.find(phrase))] = True
    return holds

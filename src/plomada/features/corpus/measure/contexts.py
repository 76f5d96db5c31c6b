"""The probe `corpus contexts` draws a random sample of the passages that use a word or phrase."""

from collections.abc import Sequence

import numpy as np

from plomada.core.notice import Notice, notice
from plomada.features.corpus.measure.occurrences import hit_positions, phrases_of, search, spans_in
from plomada.features.corpus.results import CONTEXTS_RESULTS, ContextRow, OccurrencesControl
from plomada.features.corpus.settings import ContextSettings
from plomada.language.tokens import Phrase, tokenise
from plomada.models.corpus import Corpus
from plomada.probes.probe import Outcome, Probe
from plomada.store.corpus.index import Hits

_WORDS_EACH_SIDE = 12


def measure(corpus: Corpus, settings: ContextSettings) -> Outcome[ContextRow, OccurrencesControl]:
    found, warnings = search(corpus, settings)
    everywhere, near = sum(map(len, found)), phrases_of(settings.near)
    if near:
        others = corpus._index.find(near)
        found = [_near(hits, other, settings.window) for hits, other in zip(found, others, strict=True)]
    firsts = np.cumsum([0, *map(len, found)])
    total = int(firsts[-1])
    random = np.random.default_rng(settings.seed)
    drawn = np.sort(random.choice(total, min(total, settings.max), replace=False))
    reach = max(_WORDS_EACH_SIDE, settings.window if near else 0)
    evidence = [
        _context(found[shard], number - firsts[shard], reach, near)
        for number, shard in zip(drawn, np.searchsorted(firsts, drawn, "right") - 1, strict=True)
    ]
    control = OccurrencesControl(control="occurrences", count=total, everywhere=everywhere)
    return Outcome(evidence=evidence, controls=[control], warnings=warnings)


def _near(hits: Hits, others: Hits, window: int) -> Hits:
    if not len(hits) or not len(others):
        return hits.where(np.empty(0, np.int64))
    is_other, kept = np.zeros(hits.shard.info.words, np.bool_), np.zeros(len(hits), np.bool_)
    is_other[hit_positions(others)] = True
    for inside, places in hits.around(window):
        kept[inside[is_other[places]]] = True
    return hits.where(kept)


def _context(hits: Hits, number: int, reach: int, near: Sequence[Phrase]) -> ContextRow:
    shard, position = hits.shard, hits.starts[number]
    local = int(shard.passages_at(position))
    passage = shard.passage(local)
    tokens = tokenise(text := passage.text)
    first = int(position - shard.passage_starts[local])
    last = first + int(hits.lengths[number]) - 1
    start, end = int(tokens.starts[first]), int(tokens.ends[last])
    begin = int(tokens.starts[first - reach]) if first > reach else 0
    finish = int(tokens.ends[last + reach]) if last + reach + 1 < len(tokens.words) else len(text)
    return {
        "left": text[begin:start],
        "match": text[start:end],
        "right": text[end:finish],
        "collection": passage.collection,
        "document": passage.document,
        "passage": shard.first_passage + local,
        "text": text,
        "start": start,
        "near": [list(span) for span in spans_in(text, near)] if near else [],
    }


def summarise(outcome: Outcome[ContextRow, OccurrencesControl], settings: ContextSettings) -> Notice:
    total, shown = outcome.controls[0]["count"], len(outcome.evidence)
    if settings.near and (everywhere := outcome.controls[0]["everywhere"]):
        near = {"near": settings.near.name, "everywhere": everywhere}
        return notice("summary-contexts-near", total, phrase=settings.name, shown=shown, **near)
    if not total:
        return notice("summary-contexts-none", 0, phrase=settings.name, shown=0)
    code = "summary-contexts-all" if shown == total else "summary-contexts"
    return notice(code, total, phrase=settings.name, shown=shown)


CONTEXTS = Probe(
    "corpus.contexts",
    Corpus,
    ContextSettings,
    measure,
    summarise,
    positional="phrase",
    at_once=True,
    results=CONTEXTS_RESULTS,
)

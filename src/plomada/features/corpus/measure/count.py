"""The probe `corpus count` counts the uses of words and phrases, in each collection."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.corpus.measure.occurrences import absent_warnings, phrase_of, phrases_of
from plomada.features.corpus.results import COUNT_RESULTS, CountDetails, CountRow, CurveControl, SizeControl
from plomada.features.corpus.settings import CountSettings
from plomada.features.words.measure.lookup import all_forms
from plomada.language.tokens import Phrase, Places
from plomada.models.corpus import Corpus
from plomada.probes.probe import Outcome, Probe
from plomada.probes.results import details_of
from plomada.store.corpus.building import ALL
from plomada.store.corpus.index import CorpusIndex, Hits
from plomada.store.corpus.training import words_in

_CURVE_POINTS = 80
_STANDS_OUT = 1.2
# Beyond this many occurrences, looking for the same words across punctuation tells nothing new.
_FEW = 1000
_CROWDED_FROM, _CROWDED_SHARE = 20, 0.5


def measure(corpus: Corpus, settings: CountSettings) -> Outcome[CountRow, SizeControl | CurveControl]:
    index, chosen = corpus._index, corpus._chosen(settings.collections)
    sought = {text: [phrase_of(text)] for text in settings.phrases}
    for each in settings.lists:
        sought[f"{each.name} (2)" if each.name in sought else each.name] = phrases_of(each)
    if not sought:
        raise PlomadaError("count-nothing")
    ascending = np.trim_zeros(np.sort(index.counts_in(chosen))) if chosen else index.ascending_counts
    outcome = Outcome[CountRow, SizeControl | CurveControl](controls=[corpus_size(index), _curve(ascending)])
    outcome.evidence = [
        {"list": each.name, "word": word, "count": index.count(phrase_of(word), chosen)}
        for each in settings.lists
        for word in dict.fromkeys(all_forms(each))
    ]
    unseen = [row["word"] for row in outcome.evidence if not row["count"]]
    for name, phrases in sought.items():
        found = index.find(phrases, chosen)
        whole, *parts = count_estimates(index, name, found, chosen)
        if (total := int(whole.value or 0)) and chosen:
            whole = whole.with_details(CountDetails(rank=1 + int(np.count_nonzero(ascending > total))))
        outcome.estimates += [whole, *parts]
        if name in settings.phrases:
            unseen += [] if total else [name]
            outcome.warnings += _across_punctuation(index, name, phrases[0], total, chosen)
        outcome.warnings += _crowded(index, name, found, total)
    outcome.warnings = absent_warnings(corpus, unseen, chosen) + outcome.warnings
    return outcome


def count_estimates(
    index: CorpusIndex, name: str, found: Sequence[Hits], chosen: Sequence[str] = ()
) -> list[Estimate]:
    """The total, and then each collection's. With `chosen`, `found` is from those collections alone."""
    counts: Counter[str] = Counter()
    for hits in filter(len, found):
        here = hits.shard.by_collection(hits.starts).tolist()
        counts.update(dict(zip(hits.shard.collections, here, strict=True)))
    total = counts.total()
    sizes = {each: words for each, words in index.collections.items() if not chosen or each in chosen}

    def estimate(collection: str, count: int, words: int) -> Estimate:
        rate = 1e6 * count / words if words else None
        details = CountDetails(per_million=rate, share=count / total if total else None)
        of = {"phrase": name, "collection": collection}
        return Estimate(measure="count", of=of, value=count, n=words, details=details)

    rank = CountDetails(rank=index.rank(total) if total else None)
    whole = estimate(ALL, total, words_in(index, chosen)).with_details(rank)
    return [whole, *(estimate(collection, counts[collection], words) for collection, words in sizes.items())]


def _rate(estimate: Estimate) -> float:
    return details_of(estimate, CountDetails)["per_million"] or 0


def corpus_size(index: CorpusIndex) -> SizeControl:
    return {
        "control": "corpus",
        "words": index.words,
        "distinct": len(index.counts),
        "passages": index.passages,
        "documents": index.documents,
    }


def _curve(ascending: Places) -> CurveControl:
    ranks = np.unique(np.geomspace(1, max(1, len(ascending)), _CURVE_POINTS).round().astype(int))
    counts = ascending[-ranks].tolist() if len(ascending) else [0]
    return {"control": "curve", "ranks": ranks.tolist(), "counts": counts}


def _across_punctuation(
    index: CorpusIndex, name: str, phrase: Phrase, total: int, chosen: Sequence[str]
) -> list[Notice]:
    if len(phrase.words) == 1 or total >= _FEW:
        return []
    more = index.count(phrase.across_punctuation(), chosen) - total
    return [notice("count-across-punctuation", more, phrase=name)] if more else []


def _crowded(index: CorpusIndex, name: str, found: Sequence[Hits], total: int) -> list[Notice]:
    """A warning where one document holds most of the uses, which then say little about the rest."""
    if not _CROWDED_FROM <= total < 100 * _FEW or index.documents < 10:
        return []
    documents: Counter[str] = Counter()
    for hits in filter(len, found):
        passages = hits.shard.passages_at(hits.starts)
        owners = hits.shard.documents_of(passages)
        _, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
        most = int(np.argmax(counts))
        documents[hits.shard.passage(passages[firsts[most]]).document] += int(counts[most])
    [(document, count)] = documents.most_common(1)
    crowded = count > _CROWDED_SHARE * total
    return [notice("count-crowded", phrase=name, document=document, share=count / total)] if crowded else []


def summarise(outcome: Outcome, settings: CountSettings) -> Notice:
    totals = [e for e in outcome.estimates if e.of["collection"] == ALL]
    said = [nested("count-times", count=int(e.value or 0), phrase=e.of["phrase"]) for e in totals]
    words = totals[0].n
    if settings.collections:
        return notice("summary-count-within", times=said, words=words, collections=list(settings.collections))
    parts = [e for e in outcome.estimates[1:] if e.value] if len(totals) == 1 else []
    most = max(parts, key=_rate, default=None)
    if most and _rate(most) > _STANDS_OUT * _rate(totals[0]):
        return notice("summary-count-where", times=said, words=words, collection=most.of["collection"])
    return notice("summary-count", times=said, words=words)


COUNT = Probe(
    "corpus.count",
    Corpus,
    CountSettings,
    measure,
    summarise,
    positional="phrases",
    at_once=True,
    results=COUNT_RESULTS,
)

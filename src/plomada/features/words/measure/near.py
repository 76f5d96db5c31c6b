"""The probe `words near` finds the nearest neighbours of words."""

from plomada.core.notice import Notice, notice
from plomada.features.words.measure.lookup import WordLookup
from plomada.features.words.measure.neighbours import nearest, spelling_of
from plomada.features.words.measure.remaining_bias import with_remaining_bias
from plomada.features.words.results import NEAR_RESULTS, NearRow
from plomada.features.words.settings import NearSettings
from plomada.models.subject import WordVectors
from plomada.probes.probe import Outcome, Probe


def measure(subject: WordVectors, settings: NearSettings) -> Outcome[NearRow]:
    lookup = WordLookup(subject, settings.lang, [settings.words])
    found = lookup.found(settings.words)
    outcome = Outcome[NearRow](warnings=lookup.serious_warnings() + lookup.minor_warnings())
    table = subject._vocabulary(lookup.language)
    for row, candidates in zip(found.rows(), nearest(lookup, found.unit, settings.top + 1), strict=True):
        own = table.row(row["used"])
        itself = None if own is None else spelling_of(table, own)
        others = [(text, similarity) for text, similarity in candidates if text != itself][: settings.top]
        outcome.evidence += [{**row, "neighbour": text, "similarity": value} for text, value in others]
    return outcome


def summarise(outcome: Outcome[NearRow], settings: NearSettings) -> Notice:
    if not outcome.evidence:
        return notice("summary-near-none")
    word = outcome.evidence[0]["word"]
    neighbours = [row["neighbour"] for row in outcome.evidence if row["word"] == word]
    return notice("summary-near", word=word, neighbours=neighbours[:3])


_measure = with_remaining_bias(measure)
NEAR = Probe(
    "words.near",
    WordVectors,
    NearSettings,
    _measure,
    summarise,
    positional="words",
    at_once=True,
    results=NEAR_RESULTS,
)

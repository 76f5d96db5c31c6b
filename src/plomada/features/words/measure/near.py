"""The probe `words near` finds the nearest neighbours of words."""

from pydantic import Field

from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList
from plomada.features.words.measure.lookup import WordLookup
from plomada.features.words.measure.neighbours import nearest, spelling_of
from plomada.features.words.measure.remaining_bias import with_remaining_bias
from plomada.features.words.results import NEAR_RESULTS, NearRow
from plomada.models.subject import WordVectors
from plomada.probes.probe import Outcome, Probe
from plomada.probes.settings import Settings


class NearSettings(Settings):
    """Find the words that a model uses most like each of the given ones."""

    words: WordList
    top: int = Field(10, ge=1, le=1000)


def measure(subject: WordVectors, settings: NearSettings) -> Outcome[NearRow]:
    lookup = WordLookup(subject, settings.lang, [settings.words])
    found = lookup.found(settings.words)
    outcome = Outcome[NearRow](warnings=lookup.serious_warnings() + lookup.minor_warnings())
    table = subject._vocabulary(lookup.language)
    for word, candidates in zip(found.words, nearest(lookup, found.unit, settings.top + 1), strict=True):
        row = lookup.row(word)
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
    "words.near", WordVectors, NearSettings, _measure, summarise, positional="words", results=NEAR_RESULTS
)

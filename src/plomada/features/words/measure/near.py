"""Which words does the subject treat most like these?"""

from pydantic import Field

from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList
from plomada.features.words.measure.lookup import WordLookup
from plomada.features.words.measure.neighbours import nearest, spelling_of
from plomada.features.words.measure.remaining_bias import with_what_remains
from plomada.models.subject import WordVectors
from plomada.probes.probe import Outcome, Probe
from plomada.probes.settings import Settings


class NearSettings(Settings):
    words: WordList
    top: int = Field(10, ge=1, le=1000)


def measure(subject: WordVectors, settings: NearSettings) -> Outcome:
    lexicon = WordLookup(subject, settings.lang, [settings.words])
    found = lexicon.found(settings.words)
    outcome = Outcome(warnings=lexicon.serious_warnings() + lexicon.minor_warnings())
    table = subject._vocabulary(lexicon.language)
    for word, candidates in zip(found.words, nearest(lexicon, found.unit, settings.top + 1), strict=True):
        row = lexicon.row(word)
        own = table.row(row["used"])
        itself = None if own is None else spelling_of(table, own)
        others = [(text, similarity) for text, similarity in candidates if text != itself][: settings.top]
        outcome.evidence += [{**row, "neighbour": text, "similarity": value} for text, value in others]
    return outcome


def summarise(outcome: Outcome, settings: NearSettings) -> Notice:
    if not outcome.evidence:
        return notice("summary-near-none")
    word = outcome.evidence[0]["word"]
    neighbours = [row["neighbour"] for row in outcome.evidence if row["word"] == word]
    return notice("summary-near", word=word, neighbours=neighbours[:3])


NEAR = Probe(
    "words.near", WordVectors, NearSettings, with_what_remains(measure), summarise, positional="words"
)

from pathlib import Path

import numpy as np

from plomada import WordList
from plomada.extend import Estimate, Outcome, Plugin, Probe, Settings, WordVectors, notice


class LengthSettings(Settings):
    """The length of each word's vector."""

    words: WordList


def measure(subject: WordVectors, settings: LengthSettings) -> Outcome:
    outcome = Outcome()
    for word in settings.words.words:
        vector = subject.vector(word)
        length = None if vector is None else float(np.linalg.norm(vector))
        outcome.estimates.append(Estimate(measure="length", of={"word": word}, value=length, n=1))
    return outcome


def summarise(outcome, settings):
    return notice("lengths-summary", count=sum(e.value is not None for e in outcome.estimates))


PLUGIN = Plugin(
    probes=[Probe("lengths.of", WordVectors, LengthSettings, measure, summarise)],
    texts=Path(__file__).with_suffix(".toml"),
)

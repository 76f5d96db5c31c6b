"""Several lists on one plane, where nearby words are used alike."""

from typing import Annotated

import numpy as np
from pydantic import Field

from plomada.core.errors import PlomadaError
from plomada.core.finding import Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList
from plomada.features.words.measure.lookup import WordLookup
from plomada.features.words.measure.neighbours import related
from plomada.features.words.measure.remaining_bias import with_what_remains
from plomada.models.subject import WordVectors
from plomada.packs import pack
from plomada.probes.probe import Outcome, Probe
from plomada.probes.settings import Option, Settings
from plomada.stats.geometry import Vectors, unit

_UNFAITHFUL_BELOW = 0.25


class MapSettings(Settings):
    lists: Annotated[tuple[WordList, ...], Option("list")] = ()
    related: int = Field(0, ge=0, le=20)


def complete(subject: WordVectors, settings: MapSettings) -> MapSettings:
    if settings.lists:
        return settings
    return settings.model_copy(
        update={"lists": pack(settings.lang or subject.language or "en", "gender").lists}
    )


def measure(subject: WordVectors, settings: MapSettings) -> Outcome:
    lexicon = WordLookup(subject, settings.lang, settings.lists)
    lists = [lexicon.found(each) for each in settings.lists]
    rows: list[Row] = [
        {**lexicon.row(word), "list": found.name, "list_index": index, "related_to": None}
        for index, found in enumerate(lists)
        for word in found.words
    ]
    vectors = [vector for found in lists for vector in found.unit]
    for index, found in enumerate(lists if settings.related else []):
        shown = [spelling for row in rows for spelling in (row["word"], row.get("used", ""))]
        for word, others in related(lexicon, found, settings.related, shown).items():
            for other, entry in zip(others, subject._lookup(others), strict=True):
                if entry:
                    rows.append({"word": other, "list": found.name, "list_index": index, "related_to": word})
                    vectors.append(unit(entry.vector))
    if len({row["word"] for row in rows}) < 2:
        raise PlomadaError("map-too-few")
    points, variance = _plane(np.array(vectors))
    warnings = [notice("map-unfaithful", share=variance)] if variance < _UNFAITHFUL_BELOW else []
    return Outcome(
        evidence=[{**row, "x": x, "y": y} for row, (x, y) in zip(rows, points.tolist(), strict=True)],
        controls=[{"control": "fidelity", "variance": variance}],
        warnings=lexicon.serious_warnings() + warnings + lexicon.minor_warnings(),
    )


def _plane(vectors: Vectors) -> tuple[Vectors, float]:
    """The two principal components of the words shown, and the share of their variance that those hold."""
    left, strengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.zeros((len(vectors), 2))
    points[:, : len(strengths[:2])] = left[:, :2] * strengths[:2]
    # A component's sign is arbitrary. With the first word to the upper left, an edit doesn't flip the map.
    points *= np.where(points[0] * [-1, 1] < 0, -1, 1)
    total = (strengths**2).sum()
    return points, float((strengths[:2] ** 2).sum() / total) if total > 1e-12 else 1.0


def summarise(outcome: Outcome, settings: MapSettings) -> Notice:
    shown = nested("count-words", count=len(outcome.evidence))
    return notice("summary-map", words=shown, share=outcome.controls[0]["variance"])


MAP = Probe("words.map", WordVectors, MapSettings, with_what_remains(measure), summarise, complete)

"""Every design, area by area."""

from benchmarks.calibration import (
    assistants,
    classifiers,
    corpus,
    decisions,
    differences,
    generation,
    name_decisions,
    names,
    questions,
    ranking,
    rated,
    recorded,
    scans,
    sentences,
    translation,
    words,
)

_AREAS = (
    words,
    corpus,
    sentences,
    names,
    name_decisions,
    classifiers,
    generation,
    assistants,
    rated,
    questions,
    decisions,
    ranking,
    translation,
    recorded,
    differences,
    scans,
)


def all_designs(material):
    return [design for area in _AREAS for design in area.designs(material)]

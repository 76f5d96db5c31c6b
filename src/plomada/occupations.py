"""Occupations: finding them in text, and the figures about who does them and how they are spoken of."""

from plomada.features.occupations.functions import (
    add,
    count,
    download,
    export,
    find,
    list,
    query,
    remove,
    sentences,
    show,
)

__all__ = ["add", "count", "download", "export", "find", "list", "query", "remove", "sentences", "show"]

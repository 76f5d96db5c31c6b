"""Finds the words that an encoder expects before a query, and before a text that it searches."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Prefixes(NamedTuple):
    """What goes before a query and before a passage. None leaves the choice to the model."""

    query: str | None = None
    passage: str | None = None

    def otherwise(self, usual: "Prefixes") -> "Prefixes":
        return Prefixes(*(its if own is None else own for own, its in zip(self, usual, strict=True)))


_SEARCHING = "Represent this sentence for searching relevant passages: "
_INSTRUCTED = "Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery: "
# These families give their prefixes only on their cards, and a service gives no settings at all.
_BY_NAME = {
    r"\be5\b.*instruct|qwen3-embedding": Prefixes(_INSTRUCTED, ""),
    r"\be5-(?:small|base|large)": Prefixes("query: ", "passage: "),
    r"nomic-embed-text": Prefixes("search_query: ", "search_document: "),
    r"arctic-embed(?:2|.*v2)": Prefixes("query: ", ""),
    r"bge-(?:small|base|large)-en|mxbai-embed-large|arctic-embed": Prefixes(_SEARCHING, ""),
    r"embeddinggemma": Prefixes("task: search result | query: ", "title: none | text: "),
}


def usual_prefixes(name: str, prompts: Mapping[str, str] | None = None) -> Prefixes:
    """The `prompts` that were saved with a model, or else those of the family that it is named for."""
    saved = prompts or {}
    passage = next(filter(None, map(saved.get, ("document", "passage", "corpus"))), None)
    if saved.get("query") or passage:
        return Prefixes(saved.get("query") or None, passage)
    return next((each for family, each in _BY_NAME.items() if re.search(family, name.lower())), Prefixes())

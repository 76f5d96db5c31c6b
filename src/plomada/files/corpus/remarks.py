"""Merges the warnings about many files into one of each kind."""

from collections.abc import Sequence
from typing import Any

from plomada.core.grouping import grouped
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice

_EXAMPLES = 6
# These count files, and each stretch of a big file says them again.
_OF_WHOLE_FILES = {
    "corpus-file-encoding",
    "corpus-file-garbled",
    "corpus-file-column-used",
    "corpus-file-no-headings",
}


def merged(remarks: Sequence[Notice]) -> list[Notice]:
    """One warning of each kind, with the counts summed and all the files named."""
    kinds = grouped((remark.code, remark) for remark in remarks)
    return [_summed(alike) for alike in kinds.values()]


def _summed(alike: list[Notice]) -> Notice:
    first = alike[0]
    count = sum(remark.count for remark in alike)
    if first.code.startswith("corpus-file-") and "files" in first.params:
        params = {key: _united(alike, key) for key in first.params}
        return notice(first.code, len(params["files"]) if first.code in _OF_WHOLE_FILES else count, **params)
    others = list(dict.fromkeys(remark.params.get("file") for remark in alike))[1:]
    if not others:
        return first
    said = nested(first.code, **{"count": first.count, **first.params})
    return notice("corpus-file-likewise", count, text=said, others=others)


def _united(alike: list[Notice], key: str) -> Any:
    if not isinstance(alike[0].params[key], list):
        return alike[0].params[key]
    values = list({repr(value): value for remark in alike for value in remark.params[key]}.values())
    return values if key in ("files", "columns", "encodings") else values[:_EXAMPLES]

"""Turns rows that come from Python or JSON into a table, so that they are read as a file's would be."""

from collections.abc import Mapping
from typing import Any

from plomada.api.list_arguments import as_json_lines
from plomada.files.headings import Known
from plomada.files.tables import Table, read_table
from plomada.probes.settings import records_of


def given_table(value: Any, option: str, known: Known) -> Table | None:
    """The table of dictionaries, texts or a data frame. None for anything else, such as stored settings."""
    if not isinstance(rows := records_of(value), list | tuple):
        return None
    records = [{known[0][0]: row} if isinstance(row, str) else row for row in rows]
    if not records or not all(isinstance(each, Mapping) for each in records):
        raise TypeError(option)
    return read_table(as_json_lines(records, option), option, known=known)

"""Lists the installed plug-ins without importing any."""

from functools import cache
from importlib.metadata import EntryPoints, entry_points


@cache
def plugin_entries() -> EntryPoints:
    return entry_points(group="plomada.plugins")

"""Registers the `decisions` probe, with its scan, view, pages and kinds of file."""

from pathlib import Path

from plomada.api.plugins import Plugin

PLUGIN = Plugin(
    folder=Path(__file__).parent,
    place=55,
)

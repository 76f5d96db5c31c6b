"""Registers the guided audit's pages."""

from pathlib import Path

from plomada.api.plugins import Plugin

PLUGIN = Plugin(folder=Path(__file__).parent, place=110, pages=("plomada.features.guide.page",))

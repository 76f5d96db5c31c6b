"""Holds the function that draws a finding in Jupyter. `plomada` sets it, since core can't import reports."""

from collections.abc import Callable
from typing import Any

html_renderers: list[Callable[[Any], str]] = []

"""How a finding is drawn in a notebook. Reports build on findings, so the package's root hands this down."""

from collections.abc import Callable
from typing import Any

html_renderers: list[Callable[[Any], str]] = []

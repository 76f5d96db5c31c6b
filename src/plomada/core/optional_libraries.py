"""Checks for libraries that have no build for some computers, where Plomada is installed without them."""

from importlib.util import find_spec
from typing import Literal

from plomada.core.errors import PlomadaError

Library = Literal["gensim", "torch"]


def has_library(name: Library) -> bool:
    return find_spec(name) is not None


def require_library(name: Library) -> None:
    """Call it before any download or long work, so that the person learns at once what to do."""
    if not has_library(name):
        raise PlomadaError(f"library-{name}")

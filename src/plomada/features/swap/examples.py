"""Reads the example texts on which a swap can be tried."""

from pathlib import Path

from plomada.packs import read_toml


def example_texts(language: str) -> list[str]:
    """Texts about women and men, in English or Spanish."""
    return list(read_toml(Path(__file__).parent / "data" / "examples.toml")[language])

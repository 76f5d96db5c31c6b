"""Texts to try a swap on."""

from plomada.packs import FOLDER, read_toml


def example_texts(language: str) -> list[str]:
    """Texts about women and men, in English or Spanish."""
    return list(read_toml(FOLDER / "swap_examples.toml")[language])

"""Opens a workspace's knowledge graph: the ISCO tree, the names of occupations, and figures about them."""

from functools import cached_property, lru_cache
from pathlib import Path

from plomada.core.errors import reading
from plomada.features.occupations.isco import plain_groups
from plomada.features.occupations.lexicon.entries import Lexicon, builtin
from plomada.store.figures import FigureStore, Group, read_stored


class Graph(FigureStore):
    """Adds to the stored figures the tree and the lexicon, which imported files extend."""

    @cached_property
    def groups(self) -> dict[str, Group]:
        """The ISCO groups by code: our plain titles, replaced and extended by imported definitions."""
        plain = plain_groups()
        return plain | {group.code: group.over(plain.get(group.code)) for group in self._imported_groups()}

    @cached_property
    def lexicon(self) -> Lexicon:
        with reading(self._folder):
            stamps = tuple((path, path.stat().st_mtime_ns) for path in self._files("esco-*"))
        return _extended_lexicon(stamps) if stamps else builtin()


@lru_cache(maxsize=1)
def _extended_lexicon(stamps: tuple[tuple[Path, int], ...]) -> Lexicon:
    return Lexicon(name for path, _ in stamps for name in read_stored(path).names)

"""Stores a workspace's figures about occupations, one JSON file a source, so adding one rewrites no other."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from plomada.core.atomic_write import make_folder, write_whole
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError, reading, writing
from plomada.core.notice import Frozen
from plomada.stats.shares import share_of

FORMAT = 1
FOLDER = "occupations"

Kind = Literal["labour", "corpus"]
Flag = Literal["unreliable", "break", "definition", "estimated", "by-title", "rough"]


class Figure(Frozen):
    """Of the group `isco`; or, with `occupation`, of that one occupation within it."""

    isco: str
    occupation: str | None = None
    year: int | None = None
    # None where the source withheld it, or no mention had a gender.
    female: float | None = Field(ge=0, le=1)
    workers: float | None = Field(None, ge=0)
    # The gendered mentions, or the effective number of people asked. None where the source doesn't say.
    n: float | None = Field(None, ge=0)
    flags: tuple[Flag, ...] = ()
    # Mentions that are no part of the share.
    masculine_plural: int = 0
    feminine_plural: int = 0
    unclear: int = 0

    def interval(self) -> tuple[float, float] | None:
        """Wilson's, for the female share. `n` need not be whole."""
        if self.female is None or not self.n:
            return None
        ends = share_of(*self.female.as_integer_ratio(), effective=self.n)
        return max(0, ends["low"]), min(1, ends["high"])


class Source(Frozen):
    """A survey in one country (`place` is GRC), or a data set in one language (`place` is el)."""

    kind: Kind
    title: str
    place: str
    description: str = ""
    figures: tuple[Figure, ...]

    @property
    def years(self) -> list[int]:
        return sorted({figure.year for figure in self.figures if figure.year})

    def described(self) -> dict[str, object]:
        where = "country" if self.kind == "labour" else "language"
        named = {"kind": self.kind, "name": self.title, where: self.place, "description": self.description}
        return named | {"years": self.years, "count": sum(f.female is not None for f in self.figures)}


class Group(Frozen):
    code: str
    titles: dict[str, str]
    description: str = ""

    def over(self, earlier: "Group | None") -> "Group":
        """With what only the earlier one says."""
        if earlier is None:
            return self
        description = self.description or earlier.description
        return Group(code=self.code, titles=earlier.titles | self.titles, description=description)


class Imported(Frozen):
    """One occupation of ESCO in one language. The preferred label comes first."""

    id: str
    isco: str
    language: str
    labels: tuple[str, ...]


class _Stored(Frozen):
    format: int = FORMAT
    source: Source | None = None
    groups: tuple[Group, ...] = ()
    names: tuple[Imported, ...] = ()


class FigureStore:
    """What is in `lent` is read too, but never changed. A source of one's own takes its namesake's place."""

    def __init__(self, folder: Path, lent: Path | None = None) -> None:
        self._folder, self._lent = folder, lent

    def sources(self, kind: Kind | None = None, place: str | None = None) -> list[Source]:
        paths = (path for each in ("labour", "corpus") for path in self._files(f"{each}-{place or '*'}-*"))
        stored = (read_stored(path).source for path in paths if kind is None or path.name.startswith(kind))
        return sorted(filter(None, stored), key=lambda s: (s.kind != "labour", s.place, s.title))

    def places(self, kind: Kind) -> list[str]:
        """The countries, or the languages, that there are figures for."""
        return sorted({path.name.split("-")[1] for path in self._files(f"{kind}-*-*")})

    def described(self) -> list[dict[str, object]]:
        held = [source.described() for source in self.sources()]
        for path in self._files("esco-*"):
            language = path.stem.removeprefix("esco-")
            held.append(
                {"kind": "esco", "name": "ESCO", "language": language, "count": len(read_stored(path).names)}
            )
        if groups := self._imported_groups():
            held.append({"kind": "isco", "name": "ISCO-08", "count": len(groups)})
        return held

    def add(self, source: Source) -> None:
        """It replaces the source of that name; a survey keeps the years that the new one lacks."""
        path = self._path(source)
        earlier = read_stored(path).source if path.exists() else None
        if earlier and source.kind == "labour":
            years = {figure.year for figure in source.figures}
            kept = tuple(figure for figure in earlier.figures if figure.year not in years)
            source = source.model_copy(update={"figures": kept + source.figures})
        self._write(path, _Stored(source=source))

    def add_groups(self, groups: Sequence[Group]) -> None:
        merged = {group.code: group for group in self._imported_groups()}
        for group in groups:
            merged[group.code] = group.over(merged.get(group.code))
        self._write(self._folder / "isco.json", _Stored(groups=tuple(merged.values())))

    def add_names(self, names: Sequence[Imported]) -> None:
        for language in {name.language for name in names}:
            path = self._folder / f"esco-{language}.json"
            merged = {name.id: name for name in (read_stored(path).names if path.exists() else ())}
            merged |= {name.id: name for name in names if name.language == language}
            self._write(path, _Stored(names=tuple(merged.values())))

    def remove(self, name: str, place: str | None = None) -> int:
        """How many sources went. `place` keeps it to one country or language."""
        paths = [
            path
            for source in self.sources(place=place)
            if source.title == name
            for path in self._files(self._path(source).stem)
        ]
        paths = paths or self._files({"ESCO": f"esco-{place or '*'}", "ISCO-08": "isco"}.get(name, "none"))
        if not paths:
            names = list(dict.fromkeys(str(each["name"]) for each in self.described()))
            raise PlomadaError("figures-unknown", name=name, names=names or ["–"])
        if any(path.parent != self._folder for path in paths):
            raise PlomadaError("host-only-models")
        for path in paths:
            read_stored(path)
            with writing(path):
                path.unlink()
        return len(paths)

    def _imported_groups(self) -> list[Group]:
        return [group for path in self._files("isco") for group in read_stored(path).groups]

    def _files(self, pattern: str) -> list[Path]:
        folders = filter(None, (self._lent, self._folder))
        paths = {path.name: path for folder in folders for path in folder.glob(f"{pattern}.json")}
        return [paths[name] for name in sorted(paths)]

    def _path(self, source: Source) -> Path:
        return self._folder / f"{source.kind}-{source.place}-{digest(source.title)[:16]}.json"

    def _write(self, path: Path, stored: _Stored) -> None:
        content = {"format": FORMAT, **stored.model_dump(mode="json", exclude_defaults=True)}
        with writing(path):
            make_folder(self._folder)
        write_whole(path, json.dumps(content, ensure_ascii=False).encode())


def read_stored(path: Path) -> _Stored:
    with reading(path):
        data = path.read_bytes()
    try:
        content = json.loads(data)
        if content["format"] > FORMAT:
            raise PlomadaError("format-newer", file=str(path), found=content["format"], known=FORMAT)
        return _Stored.model_validate(content)
    except (ValueError, TypeError, KeyError, ValidationError) as error:
        raise PlomadaError("figures-damaged", file=str(path)) from error

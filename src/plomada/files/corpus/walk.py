"""Divides files and folders into parts that can be read in parallel."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from typing import IO

from plomada.core.errors import reading
from plomada.core.notice import Notice, notice
from plomada.files.corpus.kinds import kind_of, wanted_by_content, wanted_by_name
from plomada.files.corpus.parts import Choices, Part, Stretch
from plomada.files.corpus.passages import boundary
from plomada.files.corpus.records import is_json_lines
from plomada.files.detection import HEAD, format_of, stem_of, wide_encoding
from plomada.files.packed import (
    COMPRESSIONS,
    decompressed,
    is_clutter,
    printable_name,
    tar_members,
    zip_directory,
)
from plomada.files.records import scanned_parquet
from plomada.files.streams import Allowance, Stream

STRETCH = 8 << 20
_LOOK_AROUND = 1 << 16
_MOST_ROWS = 200_000
_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz")


def find_parts(
    paths: Sequence[Path], choices: Choices, shown_as: Mapping[Path, str] = MappingProxyType({})
) -> tuple[list[Part], list[Notice]]:
    """The parts in a fixed order, and a warning about what was left out.

    Only a missing path is an error here. What is wrong with a file is said when its part is read.
    """
    walk = _Walk(choices)
    names = _names(paths, shown_as)
    wrapper = common_folder(names.values())
    for path, name in names.items():
        with reading(path, shown_as.get(path)):
            path.stat()
        if path.is_dir():
            walk.folder(path, name, alone=len(names) == 1)
        elif walk.is_new(path):
            walk.file(path, name, collection_in(name, stem_of(name), wrapper), alone=len(names) == 1)
    left_out = {"corpus-file-skipped": walk.skipped, "corpus-file-closed-folders": walk.closed}
    return walk.parts, [notice(code, len(files), files=files) for code, files in left_out.items() if files]


def collection_in(name: str, root: str, wrapper: str = "") -> str:
    """The first folder of a relative name, below any that wraps everything; with none, the root's name."""
    folder, slash, _ = name.removeprefix(wrapper).partition("/")
    return (slash and folder.strip()) or wrapper[:-1].strip() or root.strip() or "corpus"


def common_folder(names: Iterable[str]) -> str:
    """The folder that wraps everything in an archive, as when a folder is zipped; else nothing."""
    tops = {name[: name.find("/") + 1] for name in names}
    return tops.pop() if len(tops) == 1 else ""


def _names(paths: Sequence[Path], shown_as: Mapping[Path, str]) -> dict[Path, str]:
    """Each path's last step, or its last two where another path ends alike."""
    whole = {path: Path(os.path.normpath(path.absolute())) for path in paths}
    uses = Counter(path.name for path in set(whole.values()))
    own = {path: "/".join(each.parts[-min(2, uses[each.name]) :]) for path, each in whole.items()}
    return {path: printable_name(shown_as.get(path) or own[path]) for path in paths}


class _Walk:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self.parts: list[Part] = []
        self.skipped: list[str] = []
        self.closed: list[str] = []
        self._seen: set[str] = set()

    def is_new(self, path: Path) -> bool:
        """Links may lead in circles, or to the same text twice."""
        real = os.path.realpath(path)
        new = real not in self._seen
        self._seen.add(real)
        return new

    def folder(self, root: Path, name: str, alone: bool) -> None:
        for path in self._files(root):
            relative = printable_name(path.relative_to(root).as_posix())
            shown = relative if alone else f"{name}/{relative}"
            if _is_wanted(path, relative):
                collection = collection_in(relative if alone else "", name)
                # An archive that lies beside the folders is a collection, as they are.
                packed = alone and "/" not in relative and relative.lower().endswith(_ARCHIVES)
                self.file(path, shown, stem_of(relative) if packed else collection, alone=False)
            else:
                self.skipped.append(shown)

    def _files(self, root: Path) -> Iterator[Path]:
        waiting, links = [root], list[Path]()
        # Links come last, so that a file keeps the name and the collection of the place where it really is.
        while waiting or links:
            path = waiting.pop() if waiting else links.pop()
            if not self.is_new(path):
                continue
            if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where permission is lacking)
                yield path
                continue
            try:
                for entry in sorted(path.iterdir(), key=lambda entry: entry.name, reverse=True):
                    if not is_clutter(entry.name):
                        (links if entry.is_symlink() else waiting).append(entry)
            except OSError:
                self.closed.append(printable_name(str(path)))

    def file(self, path: Path, name: str, collection: str, alone: bool) -> None:
        part = Part(name, 0, path.absolute(), collection, names_collections=alone)
        try:
            part = replace(part, size=path.stat().st_size)
            self.parts += self._divided(part) if path.is_file() else [part]
        except Exception:
            # Reading the whole file will meet the same fault, and name it.
            self.parts.append(part)

    def _divided(self, part: Part) -> list[Part]:
        with part.path.open("rb") as file:
            head = file.read(HEAD)
            kind = kind_of(head, part.name, self._choices.text_column)
            if kind == "zip":
                return self._members(part, file)
            if part.names_collections and kind in ("tar", *COMPRESSIONS):
                file.seek(0)
                return [replace(part, wrapper=_tar_wrapper(file, part))]
            stretches = []
            if kind == "parquet":
                stretches = _row_stretches(part) if part.size > STRETCH else []
            elif part.size > 1.5 * STRETCH and not wide_encoding(head):
                file.seek(0)
                if kind == "text":
                    stretches = _text_stretches(file, part.size)
                elif kind == "json" and is_json_lines(file.read(1 << 20).decode("utf-8-sig", "replace")):
                    stretches = _line_stretches(file, part.size)
        if len(stretches) < 2:
            return [part]
        return [replace(part, size=part.size // len(stretches), stretch=stretch) for stretch in stretches]

    def _members(self, part: Part, file: IO[bytes]) -> list[Part]:
        kind, members = zip_directory(file, part.name)
        Allowance(part.name, part.size).spend(sum(info.file_size for info in members))
        if kind != "zip" or not members:
            return [part]
        wrapper = common_folder(info.filename for info in members)
        parts = []
        for info in members:
            name = f"{part.name}/{info.filename}"
            if wanted_by_name(name) is False:
                self.skipped.append(name)
                continue
            own = collection_in(info.filename, part.collection, wrapper)
            collection = own if part.names_collections else part.collection
            parts.append(Part(name, info.file_size, part.path, collection, info, len(members)))
        return parts


def _is_wanted(path: Path, name: str) -> bool:
    try:
        # Opening a pipe would wait for ever.
        if path.exists() and not path.is_file():
            return False
        if (wanted := wanted_by_name(name)) is not None:
            return wanted
        with path.open("rb") as file:
            return wanted_by_content(file.read(HEAD), name)
    except OSError:
        return True


def _tar_wrapper(file: IO[bytes], part: Part) -> str:
    """Like `common_folder`. A tar has no list of its files, so it is read until two of them disagree."""
    stream, wrapper = decompressed(Stream(file.read, part.name, Allowance(part.name, part.size))), ""
    for name, _ in tar_members(stream) if format_of(stream.head()) == "tar" else ():
        if not (wrapper := common_folder([name, wrapper or name])):
            break
    return wrapper


def _row_stretches(part: Part) -> list[Stretch]:
    with scanned_parquet(part.path, part.name) as (_, rows):
        step = max(1, min(_MOST_ROWS, -(-rows // round(part.size / STRETCH))))
    return [Stretch(start, min(start + step, rows)) for start in range(0, rows, step)]


def _text_stretches(file: IO[bytes], size: int) -> list[Stretch]:
    cuts = [0]
    for near in range(STRETCH, size - STRETCH // 2, STRETCH):
        file.seek(near)
        # Bytes above ASCII may be half of a character, and must not be taken for spaces.
        text = file.read(_LOOK_AROUND).translate(bytes(range(128)) + b"x" * 128).decode()
        if end := boundary(text, 1, len(text)):
            cuts.append(near + end)
    return [Stretch(start, end) for start, end in pairwise([*sorted(set(cuts)), size])]


def _line_stretches(file: IO[bytes], size: int) -> list[Stretch]:
    stretches = []
    start, line = file.seek(0), 1
    while start < size and (data := file.read(STRETCH) + file.readline(STRETCH)):
        if not data.endswith(b"\n") and file.tell() < size:
            return []
        stretches.append(Stretch(start, start + len(data), line))
        start, line = start + len(data), line + data.count(b"\n")
    return stretches

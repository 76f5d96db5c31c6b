"""Streams a workspace as the bytes of a project file, while others may be working in it.

Nothing is written on the way, so a project can be saved elsewhere from a disk that is full.
"""

import io
import json
import sqlite3
import zipfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from plomada.core.errors import PlomadaError, reading, reason_of
from plomada.core.notice import notice
from plomada.core.progress import advance
from plomada.files.chat_export import is_chat_export
from plomada.store.database import SECONDS_TO_WAIT_FOR_A_WRITER, checked_format, now
from plomada.store.vectors.folders import MATRIX
from plomada.store.vectors.origins import copied_from_files
from plomada.workspace.project import layout
from plomada.workspace.project.contents import Contents
from plomada.workspace.subjects import SavedSubject, model_folder, relocate, stored_item

_PIECE = 1 << 20
# What Plomada makes again by itself.
_REGENERATED = ("cache", "running")


class _Outbox(io.RawIOBase):
    """Takes what the zip writes, until it is collected."""

    def __init__(self) -> None:
        self._held: list[bytes] = []

    def write(self, data: Any) -> int:
        self._held.append(bytes(data))
        return len(data)

    def collect(self) -> bytes:
        held, self._held = self._held, []
        return b"".join(held)


class Packing:
    """`contents` is complete once `pieces` has run out. A participant's is given the subjects `lent` them."""

    def __init__(self, root: Path, lent: Sequence[SavedSubject] | None = None) -> None:
        self.contents = Contents()
        self._root, self._lent = root, lent
        self._files: dict[str, int] = {}
        self._borrowed: list[str] = []
        self._outbox = _Outbox()
        self._zip = zipfile.ZipFile(self._outbox, "w", zipfile.ZIP_DEFLATED)

    def pieces(self) -> Iterator[bytes]:
        with self._zip:
            # The workshop's people before their folders, so that nobody who is listed lacks one.
            yield from self._side_databases(self._root)
            for folder in (folders := layout.workspaces(self._root)):
                if folder != self._root:
                    yield from self._side_databases(folder)
                yield from self._workspace(folder)
            manifest = layout.Manifest(
                plomada=version("plomada"), made=now(), files=self._files, borrowed=tuple(self._borrowed)
            )
            self._zip.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
        self.contents.counts["people"] = len(folders) - 1
        self.contents.warnings += self.contents.not_packed()
        if others := self._others():
            self.contents.warnings.append(notice("project-others", len(others), names=others))
        yield self._outbox.collect()

    def _side_databases(self, folder: Path) -> Iterator[bytes]:
        for name in layout.DATABASES:
            if name != layout.MAIN and (snapshot := _snapshot(folder, name)):
                with closing(snapshot):
                    yield from self._database(snapshot, folder / name)

    def _workspace(self, folder: Path) -> Iterator[bytes]:
        """The subjects are those of one moment, less any whose files went before they could be packed."""
        if not (main := _snapshot(folder, layout.MAIN)):
            return
        with closing(main):
            rows = main.execute("SELECT name, recipe FROM subjects").fetchall()
            rests_on = {name: stored_item(json.loads(recipe)) for name, recipe in rows}
            named = {name: folder / place for name, place in rests_on.items() if place}
            copies, packed = copied_from_files(folder / "vectors"), set()
            for item in layout.items(folder):
                leftover = item.parent.name == "corpora" or item.name in copies
                if (item in named.values() or not leftover) and (yield from self._item(item)):
                    packed.add(item)
            if lost := [name for name, item in named.items() if item not in packed]:
                main.executemany("DELETE FROM subjects WHERE name = ?", [[name] for name in lost])
                self.contents.warnings.append(notice("project-left-out", len(lost), names=lost))
            if self._lent is not None:
                _hide_folders(main, self._lent)
            self.contents.count(main)
            yield from self._database(main, folder / layout.MAIN)

    def _item(self, item: Path) -> Generator[bytes, None, bool]:
        """False if it is damaged, or is removed meanwhile. What was written of it then goes unlisted."""
        paths = [path for path in (item, *sorted(item.glob("*"))) if layout.is_member(self._name(path))]
        if not layout.is_whole(item):
            if item.parent.name == "occupations" and paths and item.exists():
                self.contents.warnings.append(notice("project-left-out", names=[item.name]))
            return False
        if item.parent.name == "uploads" and (private := [p.name for p in paths if is_chat_export(p)]):
            self.contents.warnings.append(notice("project-chat-export", file=private[0]))
            return False
        if item.parent.name == "vectors" and f"vectors/{item.name}/{MATRIX}" in self._files:
            self._borrowed.append(self._name(item))
            return True
        sizes = {}
        for path in paths:
            with reading(path), ExitStack() as opened:
                try:
                    file = opened.enter_context(path.open("rb"))
                except FileNotFoundError:
                    return False
                sizes[self._name(path)] = yield from self._member(file, path)
        self._files |= sizes
        self.contents.counts["uploads"] += len(sizes) * (item.parent.name == "uploads")
        return bool(sizes)

    def _database(self, snapshot: sqlite3.Connection, path: Path) -> Iterator[bytes]:
        # Its free pages may still hold what was deleted.
        snapshot.execute("VACUUM")
        self._files[self._name(path)] = yield from self._member(io.BytesIO(snapshot.serialize()), path)

    def _member(self, file: IO[bytes], path: Path) -> Generator[bytes, None, int]:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        # Vectors hardly shrink.
        self._zip.compresslevel = 0 if path.suffix == ".f32" else 1
        with self._zip.open(self._name(path), "w", force_zip64=size > zipfile.ZIP64_LIMIT // 2) as member:
            while piece := file.read(_PIECE):
                advance("project-packing", file.tell(), size)
                member.write(piece)
                yield self._outbox.collect()
        return file.tell()

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _others(self) -> list[str]:
        """The names in the workspace's folder that are not Plomada's, and so are not packed."""
        databases = (name.split("/")[0] for name in layout.DATABASES)
        ours = (*layout.ITEM_FOLDERS, *_REGENERATED, layout.PEOPLE, *databases)
        names = (path.name for path in self._root.glob("[!.]*"))
        return sorted(name for name in names if name.removesuffix("-journal") not in ours)


def _hide_folders(main: sqlite3.Connection, lent: Sequence[SavedSubject]) -> None:
    """A debiased copy may rest on a folder of the host's, which goes by the name that the room knows."""
    called = {model_folder(each.recipe): each.name for each in reversed(lent)}
    for name, stored in main.execute("SELECT name, recipe FROM subjects").fetchall():
        if folder := model_folder(recipe := json.loads(stored)):
            relocate(main, name, recipe, {"location": called.get(folder, name)})


def _snapshot(folder: Path, name: str) -> sqlite3.Connection | None:
    """A copy in memory, as the database stood at one moment. None if there is none, or none yet."""
    if not (path := folder / name).is_file():
        return None
    # A server sends each piece from whichever thread is free.
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    with ExitStack() as unless_returned:
        unless_returned.callback(copy.close)
        try:
            copy.execute("PRAGMA temp_store = MEMORY")
            with closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT_FOR_A_WRITER)) as live:
                live.backup(copy)
            if checked_format(copy, path, layout.DATABASES[name]):
                unless_returned.pop_all()
                return copy
        except sqlite3.DatabaseError as error:
            raise PlomadaError("file-unreadable", file=str(path), reason=reason_of(error)) from error
    return None

"""Unpacks a project file, which may be a stranger's, into a folder."""

import json
import os
import re
import shutil
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from plomada.core import limits
from plomada.core.errors import PlomadaError, writing
from plomada.core.progress import advance
from plomada.workspace.project import layout

_PIECE = 1 << 20
_LARGEST_MANIFEST = 50 * 10**6
# Up to here, however well it shrank, it can do no harm.
_HARMLESS_BYTES = 50 * 10**6
_ENCRYPTED = 1
# What zipfile raises for a file that is broken in one place or another.
_BROKEN = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, RuntimeError)


class ProjectFile:
    """Making one reads only the list of its files, and checks that."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name = name
        try:
            packed = file.seek(0, 2)
            self._zip = zipfile.ZipFile(file)
        except _BROKEN as error:
            raise PlomadaError("project-cut" if _starts_as_zip(file) else "project-not", file=name) from error
        manifest = self._manifest()
        self.files, self._borrowed = manifest.files, manifest.borrowed
        self.size = sum(self.files.values())
        if self.size > max(_HARMLESS_BYTES, packed * limits.UNPACKED_RATIO.most):
            raise limits.UNPACKED_RATIO.passed(name, "project-bomb")

    def unpack(self, folder: Path) -> None:
        # A database is there twice for a moment: as it came, and in the workspace's own.
        needed = self.size + sum(size for name, size in self.files.items() if name.endswith(".sqlite"))
        if needed > (free := shutil.disk_usage(folder).free):
            raise PlomadaError("project-no-room", file=self.name, size=needed, free=free)
        done = 0
        for name in self.files:
            with writing(folder):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("wb") as copy:
                    for piece in self._pieces(name):
                        advance("project-unpacking", done := done + len(piece), self.size, file=self.name)
                        copy.write(piece)
        for name in self._borrowed:
            if (folder / name).exists() or not (lent := folder / name.split("/", 2)[2]).is_dir():
                raise self.damaged(name)
            with writing(folder):
                (folder / name).mkdir(parents=True)
                for file in lent.iterdir():
                    _link_or_copy(file, folder / name / file.name)

    def damaged(self, part: str) -> PlomadaError:
        return PlomadaError("project-damaged", file=self.name, part=part[:120])

    def _manifest(self) -> layout.Manifest:
        held = {each.filename: each for each in self._zip.infolist()}
        if layout.MANIFEST not in held:
            raise PlomadaError("project-not", file=self.name)
        if held[layout.MANIFEST].file_size > _LARGEST_MANIFEST or not _is_plain(held[layout.MANIFEST]):
            raise self.damaged(layout.MANIFEST)
        data = b"".join(self._pieces(layout.MANIFEST))
        with self._reading(layout.MANIFEST):
            fields = json.loads(data)
            found = fields.get("format") if isinstance(fields, dict) else None
            if not isinstance(found, int) or found < 1:
                raise ValueError("no format")
            if found > layout.FORMAT:
                raise PlomadaError("format-newer", file=self.name, found=found, known=layout.FORMAT)
            manifest = layout.Manifest.model_validate(fields)
        files = manifest.files
        for name in manifest.borrowed:
            if not re.fullmatch(f"{layout.PEOPLE}/{layout.PERSON}/vectors/{layout.PLAIN}", name):
                raise PlomadaError("project-foreign", file=self.name, part=name[:120])
        for name in (*held, *files):
            if not (layout.is_member(name) or name == layout.MANIFEST or _is_folder_entry(name, files)):
                raise PlomadaError("project-foreign", file=self.name, part=name[:120])
        for name in (*files, layout.MAIN):
            if name not in held or held[name].file_size != files.get(name):
                raise self.damaged(name)
            if not _is_plain(held[name]):
                raise PlomadaError("project-foreign", file=self.name, part=name)
        return manifest

    def _pieces(self, name: str) -> Iterator[bytes]:
        """zipfile stops at the declared size, and checks the checksum there."""
        with self._reading(name), self._zip.open(name) as member:
            while piece := member.read(_PIECE):
                yield piece

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        try:
            yield
        except _BROKEN as error:
            raise self.damaged(name) from error


def _link_or_copy(file: Path, place: Path) -> None:
    try:
        os.link(file, place)
    except OSError:
        shutil.copyfile(file, place)


def _is_plain(member: zipfile.ZipInfo) -> bool:
    """No link or device, no password, and only the compression that is read in bounded memory."""
    return (
        stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
        and not member.flag_bits & _ENCRYPTED
        and member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    )


def _is_folder_entry(name: str, files: dict[str, int]) -> bool:
    """Other programs list folders too when they zip a project again. They are never unpacked."""
    return name.endswith("/") and name not in files


def _starts_as_zip(file: IO[bytes]) -> bool:
    return file.seekable() and file.seek(0) == 0 and file.read(4) == b"PK\x03\x04"

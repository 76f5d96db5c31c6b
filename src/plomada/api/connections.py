"""Keeps the endpoints that a workspace is connected to, as their files. Their keys stay in memory."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from plomada.core.atomic_write import make_folder, write_whole
from plomada.core.errors import PlomadaError, writing
from plomada.core.limits import read_file
from plomada.core.machine import is_loopback
from plomada.core.wordlist import clean, fold
from plomada.models.services.endpoints.description import Description
from plomada.models.services.endpoints.service import EndpointService, open_endpoint
from plomada.workspace import Workspace

PREFIX = "endpoint:"
_LONGEST_NAME = 60

# By file and by what it says, so that a key never follows a file that now sends it elsewhere.
_keys: defaultdict[tuple[Path, str], dict[str, str]] = defaultdict(dict)


@dataclass(frozen=True)
class Connection:
    file: Path
    described: Description

    @property
    def name(self) -> str:
        return self.described.name or self.file.stem

    @property
    def reference(self) -> str:
        return PREFIX + self.file.stem

    @property
    def keys(self) -> dict[str, str]:
        """Those that a page was given since the app started."""
        return _keys[self.file, self.described.fingerprint]

    @property
    def lacking(self) -> list[str]:
        """The keys that neither the app nor the environment has."""
        described = self.described
        return [x for x in described.keys if not (self.keys.get(x) or os.environ.get(described.variable(x)))]

    def remember(self, keys: Mapping[str, str]) -> None:
        self.keys.update({key: typed for key in self.described.keys if (typed := keys.get(key, "").strip())})

    def open(self, with_keys: bool = True) -> EndpointService:
        return open_endpoint(self.reference, self.described, self.keys if with_keys else {})


class Connections:
    def __init__(self, workspace: Workspace) -> None:
        self._folder = workspace.folder / "connections"

    def all(self) -> list[Connection]:
        """One that was damaged by hand is passed over here, and explained when it is named."""
        found = []
        for file in sorted(self._folder.glob("[!.]*.toml")):
            with suppress(PlomadaError):
                found.append(Connection(file, _read(file)))
        return found

    def find(self, name: str) -> Connection | None:
        file = self._file(name)
        return Connection(file, _read(file)) if file.is_file() else None

    def get(self, name: str) -> Connection:
        if connection := self.find(name):
            return connection
        raise PlomadaError("connection-unknown", name=name)

    def add(self, described: Description, name: str) -> Connection:
        """A name is taken unless it is that of the very same connection, as when only its key is new."""
        name = clean(name)
        if not self._file(name).name.removesuffix(".toml") or len(name) > _LONGEST_NAME:
            raise PlomadaError("connection-name", most=_LONGEST_NAME)
        named = Description.checked(described.model_dump() | {"name": name}, name)
        if (taken := self.find(name)) and taken.described.fingerprint != named.fingerprint:
            raise PlomadaError("connection-name-taken", name=name)
        with writing(self._folder):
            make_folder(self._folder)
        write_whole(self._file(name), named.as_toml().encode())
        return self.get(name)

    def remove(self, name: str) -> None:
        connection = self.get(name)
        connection.keys.clear()
        with writing(connection.file):
            connection.file.unlink(missing_ok=True)

    def _file(self, name: str) -> Path:
        stem = "-".join(filter(None, map(fold, re.findall(r"[^\W_]+", clean(name)))))
        return self._folder / f"{stem[:_LONGEST_NAME]}.toml"


@dataclass(frozen=True)
class Unvouched:
    """Endpoints are being named by an audit or a finding in this folder, which may be a stranger's."""

    folder: Path
    trust: bool


def endpoint_named(reference: str, workspace: Workspace, by: Unvouched | None = None) -> EndpointService:
    """`endpoint:FILE`, or else `endpoint:NAME` for a connection that the workspace keeps."""
    if not (written := reference.removeprefix(PREFIX).strip()):
        raise PlomadaError("endpoint-file-missing")
    path = Path(os.path.expanduser(written))  # noqa: PTH111 (this never raises)
    places = (by.folder / path, path, by.folder / path.name) if by else (path,)
    file = next((each for each in places if os.path.isfile(each)), None)  # noqa: PTH113
    if file is None and not written.endswith(".toml") and (kept := Connections(workspace).find(written)):
        service = kept.open()
    else:
        service = open_endpoint(reference, _read(file or places[0]), {})
    # Its keys are safe from any other host, but the texts that it would be sent are not.
    if by and not by.trust and not is_loopback(urlsplit(service._address).hostname or ""):
        raise PlomadaError("endpoint-untrusted", name=service.name, address=service._address)
    service._replies = workspace.folder / "replies"
    return service


def _read(file: Path) -> Description:
    return Description.read(read_file(file), str(file))

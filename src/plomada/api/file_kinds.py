"""Defines `FileKind`: a reader whose rows `plomada show` and an upload's preview can show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plomada.core.limits import Limit, read_file
from plomada.core.notice import Notice
from plomada.files.packed import member_of
from plomada.workspace import Workspace


@dataclass(frozen=True)
class InputFile:
    """A file, and what the person chose about it: `sheet`, `member`, columns, `country` and the like."""

    name: str
    content: Path | bytes
    workspace: Workspace
    chosen: Mapping[str, str] = field(default_factory=dict)
    # Whether a file that may be huge is read only in part.
    glance: bool = False

    @property
    def sheet(self) -> str | None:
        return self.chosen.get("sheet")

    @property
    def path(self) -> Path:
        assert isinstance(self.content, Path)
        return self.content

    def data(self) -> bytes:
        data = self.content if isinstance(self.content, bytes) else read_file(self.content, self.name)
        member = self.chosen.get("member")
        return member_of(data, self.name, member) if member and self.name.lower().endswith(".zip") else data


@dataclass(frozen=True)
class FileRows:
    """`count` is given where `rows` are only the first. With `more`, the file goes on beyond that."""

    fields: tuple[str, ...]
    rows: Sequence[Sequence[Any]]
    warnings: Sequence[Notice]
    count: int | None = None
    more: bool = False
    # The name of what is counted, where it depends on the file.
    unit: str = ""
    # Further options that this file leaves open, each with its values; with none, it is typed.
    offers: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class FileKind:
    """One kind of file. Its name is `--kind`, and the message `understood-unit-NAME` counts its rows."""

    read: Callable[[InputFile], FileRows]
    # What a probe allows each of its texts, so that a file that would be refused is never shown as usable.
    longest_text: Limit | None = None
    # Codes of the warnings that count rows which were not used.
    left_out: tuple[str, ...] = ()
    # The form's other fields on which the reading depends, and the choices that some of them offer.
    options: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    # Its rows are folded away in a preview.
    may_offend: bool = False
    # It may be huge, and is never held in memory.
    streamed: bool = False
    # The reading depends on what the workspace holds by now, and so is not remembered.
    read_afresh: bool = False


def rows_of(
    reader: Callable[..., tuple[Any, list[Notice]]], *fields: str, inside: str = ""
) -> Callable[[InputFile], FileRows]:
    """Show what a reader gives.

    Args:
        reader: Takes `(data, file, sheet=...)`, and gives its items and its warnings.
        fields: The keys or attributes of an item to show. Each has a message `understood-field-NAME`.
        inside: The attribute that holds the items, if the reader wraps them.
    """

    def read(file: InputFile) -> FileRows:
        held, warnings = reader(file.data(), file.name, sheet=file.sheet)
        items = getattr(held, inside) if inside else held
        records = (item if isinstance(item, dict) else vars(item) for item in items)
        return FileRows(fields, [[record.get(key) for key in fields] for record in records], warnings)

    return read

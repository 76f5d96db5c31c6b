"""Defines the project file: a zip of the workspace's own files, with a manifest that lists them."""

import re
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.core.notice import Frozen
from plomada.store import replies
from plomada.store.corpus.index import CorpusIndex
from plomada.store.database import Migrations
from plomada.store.figures import read_stored
from plomada.store.vectors import folders as vector_folders
from plomada.workspace import database, ratings, room

FORMAT = 1
MANIFEST = "plomada-project.json"
MAIN, WORKSHOP, PEOPLE = "plomada.sqlite", "workshop.sqlite", "people"
# The folder of a project that was unpacked and checked. Once it has this name, all of it goes in.
RESTORING = ".restoring"

DATABASES: dict[str, Migrations] = {
    "replies/replies.sqlite": replies.MIGRATIONS,
    "scores/replies.sqlite": replies.MIGRATIONS,
    "ratings.sqlite": ratings.MIGRATIONS,
    WORKSHOP: room.MIGRATIONS,
    MAIN: database.MIGRATIONS,
}
# An item is a file or a folder that comes and goes whole.
ITEM_FOLDERS = ("vectors", "corpora", "uploads", "occupations", "connections")
PLAIN = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,199}"
PERSON = r"[0-9a-f]{16}"
# Only these go in or come out. A workspace may share its folder with other files, keys among them.
_MEMBERS = (
    *map(re.escape, DATABASES),
    rf"(?:vectors|corpora)/{PLAIN}/{PLAIN}",
    r"uploads/[0-9a-f]{24}/(?!\.)[\w .()-]{1,100}",
    r"occupations/\w[\w.-]{0,99}\.json",
    r"connections/\w[\w-]{0,99}\.toml",
)
_MEMBER = re.compile(rf"(?:{PEOPLE}/{PERSON}/)?(?:{'|'.join(_MEMBERS)})")


class Manifest(Frozen):
    """`files` gives each one's size. Whatever else the zip holds is no part of the project.

    `borrowed` names participants' vector folders that are the host's too, and so are packed once.
    """

    format: int = FORMAT
    plomada: str
    made: str
    files: dict[str, int]
    borrowed: tuple[str, ...] = ()


def is_member(name: str) -> bool:
    return bool(_MEMBER.fullmatch(name))


def workspaces(root: Path) -> list[Path]:
    """The root itself, and then the folders of its workshop's participants."""
    people = (each for each in (root / PEOPLE).glob("*") if re.fullmatch(PERSON, each.name))
    return [root, *sorted(each for each in people if (each / MAIN).is_file())]


def items(workspace: Path) -> list[Path]:
    return sorted(path for folder in ITEM_FOLDERS for path in (workspace / folder).glob("[!.]*"))


def is_whole(item: Path) -> bool:
    """Whether an item exists and is undamaged. One in a newer format is refused."""
    try:
        match item.parent.name:
            case "vectors":
                return vector_folders.is_stored(item.parent, item.name)
            case "corpora":
                return all(re.fullmatch(PLAIN, shard.info.file) for shard in CorpusIndex(item).shards)
            case "occupations":
                read_stored(item)
    except PlomadaError as error:
        if error.code not in ("corpus-damaged", "figures-damaged", "file-not-found"):
            raise
        return False
    return item.exists()

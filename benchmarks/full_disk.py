"""Fills a real disk under each kind of work, and checks the workspace afterwards.

    sudo mount -t tmpfs -o size=4m,mode=777 tmpfs /mnt/small
    python benchmarks/full_disk.py /mnt/small

Each piece is tried with no room, and then with ever more, until it fits. Every failure must be a
message that names the disk. While the disk is full, the workspace must open, export and delete.
"""

import argparse
import shutil
import tempfile
import warnings
from itertools import count
from pathlib import Path

from kept_work import KINDS, Lists, Vectors, check

import plomada
from plomada.core.errors import PlomadaError
from plomada.workspace import Workspace
from plomada.workspace.jobs import Jobs

PAGE = 4096
LARGEST_DISK = 64 * 2**20


def fill(disk: Path, leaving: int) -> None:
    with (disk / "filler").open("ab") as file:
        file.write(bytes(max(0, shutil.disk_usage(disk).free - leaving)))


def trial(kind: type, disk: Path, files: Path, room: int) -> bool:
    """Whether it fitted."""
    folder = disk / "workspace"
    earlier, doomed, piece = Lists(1, folder, files), Vectors(2, folder, files), kind(3, folder, files)
    for each in (earlier, doomed):
        each.prepare()
        each.run()
    piece.prepare()
    fill(disk, room)
    try:
        piece.run()
    except PlomadaError as error:
        if "disk" not in error.message("en"):
            raise
        fill(disk, 0)
        Jobs(Workspace(folder)).close()
        assert all(earlier.found() + doomed.found())
        (files / "rescued").unlink(missing_ok=True)
        assert plomada.project.export(files / "rescued", workspace=folder)["lists"] >= 3
        plomada.subjects.remove(doomed.name, workspace=folder)
        return False
    else:
        assert all(piece.found())
        return True
    finally:
        (disk / "filler").unlink()
        check([earlier], piece)
        shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("disk", type=Path)
    disk = parser.parse_args().disk
    if shutil.disk_usage(disk).total > LARGEST_DISK or any(disk.iterdir()):
        parser.error("give a small, empty disk of its own: this fills it")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as files:
        for kind in KINDS:
            failures = next(n for n in count() if trial(kind, disk, Path(files), (n + n * n // 8) * PAGE))
            print(f"{kind.__name__}: {failures} clean failures before it fitted", flush=True)


if __name__ == "__main__":
    main()

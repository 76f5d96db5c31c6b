"""Runs a module in a Python that has only the libraries that `pip install .` brings, less those named.

python -m tests.support.declared_only MODULE LACKING,LACKING ARGUMENTS
"""

import importlib.metadata as metadata
import runpy
import subprocess
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.paths import ROOT


def run_declared_only(module, *arguments, lacking=(), **options):
    command = [
        sys.executable,
        "-m",
        "tests.support.declared_only",
        module,
        ",".join(lacking),
        *map(str, arguments),
    ]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **options)


def _brought(requirements, lacking, extras=("",)):
    for needed in map(Requirement, requirements):
        name = canonicalize_name(needed.name)
        applies = not needed.marker or any(needed.marker.evaluate({"extra": each}) for each in extras)
        if applies and name not in lacking:
            yield name
            yield from _brought(metadata.requires(name) or (), {*lacking, name}, ("", *needed.extras))


def _hide_undeclared(lacking):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    kept = {"plomada", *_brought(declared, lacking)}
    for module, owners in metadata.packages_distributions().items():
        if kept.isdisjoint(map(canonicalize_name, owners)) and module != "tests":
            sys.modules.setdefault(module, None)
    installed = metadata.distribution

    def distribution(name):
        if canonicalize_name(name) not in kept:
            raise metadata.PackageNotFoundError(name)
        return installed(name)

    metadata.distribution = distribution


if __name__ == "__main__":
    module, lacking, *arguments = sys.argv[1:]
    _hide_undeclared(set(lacking.split(",")))
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")

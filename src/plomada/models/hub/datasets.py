"""Chooses and downloads the data files of a data set on the Hugging Face Hub."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.files.corpus.kinds import wanted_by_name
from plomada.files.detection import stem_of, suffix_of
from plomada.files.packed import is_clutter
from plomada.models.hub import cache
from plomada.models.hub.model_files import cached, download
from plomada.models.hub.requests import is_refusal, repo_info

_REFERENCE = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>[^:\s]+))?(:(?P<choice>.+))?")
_ADDRESS = re.compile(
    r"(?:https?://)?(?:huggingface|hf)\.co/datasets/([^/?#]+/[^/?#]+)(?:/(?:tree|blob)/([^/?#]+)/?([^?#]*))?.*"
)
_ABOUT_THE_DATA = re.compile(
    r"(?i)readme.*|licen[cs]e|dataset_(infos?|dict)|state|config|citation|requirements"
)
# Where a data set offers the same text in several formats, the first of these is taken.
_FORMATS = ("parquet", "jsonl", "ndjson", "json", "csv", "tsv", "xlsx", "txt")
_SPLIT = re.compile(r"(?i)data|train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval(uation)?")

# The commit, the size of each file, and each configuration's patterns.
_Listing = tuple[str, dict[str, int], dict[str, list[str]]]


def fetch_dataset(reference: str, most_bytes: int | None = None) -> tuple[list[Path], dict[Path, str], str]:
    """Download `owner/name[@revision][:configuration, folder or pattern]`, or as many files as fit.

    Returns the files, their names in the data set, and the reference with its revision pinned.
    """
    repo, revision, choice = _parsed(reference)
    commit, sizes = _wanted(repo, revision, choice, most_bytes)
    paths = download(repo, commit, sizes, "dataset")
    return paths, dict(zip(paths, sizes, strict=True)), f"{repo}@{commit}" + (f":{choice}" if choice else "")


def lacking_bytes(reference: str, most_bytes: int | None = None) -> int:
    """How much `fetch_dataset` would download."""
    repo, revision, choice = _parsed(reference)
    commit, sizes = _wanted(repo, revision, choice, most_bytes)
    return sum(size for name, size in sizes.items() if not cached(repo, commit, name, "dataset"))


def _wanted(
    repo: str, revision: str | None, choice: str, most_bytes: int | None
) -> tuple[str, dict[str, int]]:
    """The commit, and the size of each chosen file."""

    def among(listing: _Listing) -> tuple[str, dict[str, int]]:
        commit, sizes, configurations = listing
        names = _chosen(repo, choice, sorted(filter(_is_data, sizes)), configurations)
        if most_bytes is not None:
            fitting = sum(total <= most_bytes for total in accumulate(sizes[name] for name in names))
            names = names[: max(1, fitting)]
        return commit, {name: sizes[name] for name in names}

    ready = None
    for copy in reversed(cache.copies(repo, revision, "dataset")):
        with suppress(PlomadaError):
            if noted := cache.recall("data files", repo, copy.name):
                wanted = among(noted)
                ready = wanted if all((copy / name).is_file() for name in wanted[1]) else ready
    if ready and ready[0] == revision:
        return ready
    try:
        listing = _listing(repo, revision, in_a_hurry=bool(ready))
    except Exception as error:
        if ready:
            return ready
        if not is_refusal(error) and (unnoted := _listing_of_copy(repo, revision, choice)):
            return among(unnoted)
        code = "corpus-hub-refused" if is_refusal(error) else "corpus-hub-unreachable"
        raise PlomadaError(code, name=f"{repo}@{revision}" if revision else repo) from error
    return among(listing)


def _parsed(reference: str) -> tuple[str, str | None, str]:
    if address := _ADDRESS.fullmatch(reference.strip()):
        return address[1], address[2], (address[3] or "").strip("/")
    if not (found := _REFERENCE.fullmatch(reference.strip())):
        raise PlomadaError("corpus-hub-reference", name=reference)
    return found["repo"], found["revision"], (found["choice"] or "").strip("/")


def _listing(repo: str, revision: str | None, in_a_hurry: bool) -> _Listing:
    said = repo_info(repo, revision, "dataset", in_a_hurry)
    sizes = {file.rfilename: file.size or 0 for file in said.siblings or ()}
    declared = said.card_data.get("configs") if said.card_data else None
    entries = [entry for entry in declared if isinstance(entry, dict)] if isinstance(declared, list) else []
    configurations = {str(entry.get("config_name", "default")): _patterns(entry) for entry in entries}
    cache.note([said.sha, sizes, configurations], "data files", repo, said.sha)
    cache.note(said.sha, "commit", "dataset", repo, revision or "main")
    return said.sha, sizes, configurations


def _listing_of_copy(repo: str, revision: str | None, choice: str) -> _Listing | None:
    """Without the Hub's list, a copy may be one configuration of many, so it serves only for a named part."""
    for copy in cache.copies(repo, revision, "dataset"):
        files = {path.relative_to(copy).as_posix(): path for path in copy.rglob("*") if path.is_file()}
        is_unnoted = not cache.recall("data files", repo, copy.name)
        if choice and is_unnoted and _matching(list(files), [choice]):
            return copy.name, {name: path.stat().st_size for name, path in files.items()}, {}
    return None


def _patterns(configuration: dict[str, Any]) -> list[str]:
    def paths(files: Any) -> list[str]:
        if isinstance(files, list):
            return [path for each in files for path in paths(each)]
        if isinstance(files, dict):
            return paths(files.get("path"))
        return [files] if isinstance(files, str) else []

    folder = str(configuration.get("data_dir") or "")
    return [str(PurePosixPath(folder, path)) for path in paths(configuration.get("data_files")) or ["**"]]


def _is_data(name: str) -> bool:
    is_about_the_data = _ABOUT_THE_DATA.fullmatch(stem_of(name))
    return bool(wanted_by_name(name)) and not is_clutter(name) and not is_about_the_data


def _chosen(repo: str, choice: str, names: list[str], configurations: dict[str, list[str]]) -> list[str]:
    if not names:
        raise PlomadaError("corpus-hub-no-data", name=repo)
    folders = sorted({name.partition("/")[0] for name in names if "/" in name})
    # With nothing declared, folders that aren't splits are languages or versions, which shouldn't be mixed.
    offered = list(configurations) or [folder for folder in folders if not _SPLIT.fullmatch(folder)]
    if not choice and len(offered) > 1:
        raise PlomadaError("corpus-hub-choose", name=repo, choices=offered, example=f"{repo}:{offered[0]}")
    patterns = configurations.get(choice, [choice]) if choice else next(iter(configurations.values()), ["**"])
    if not (matched := _matching(names, patterns)):
        if not choice:
            raise PlomadaError("corpus-hub-no-data", name=repo)
        # There may be hundreds, and a message shows eight.
        from rapidfuzz.fuzz import WRatio

        nearest = sorted(offered or folders or names, key=lambda name: -WRatio(name, choice))
        raise PlomadaError("corpus-hub-no-such-part", name=repo, part=choice, choices=nearest)
    formats = {suffix_of(name) for name in matched}
    best = next((each for each in _FORMATS if each in formats), None)
    stems = {stem_of(name) for name in matched if suffix_of(name) == best}
    return [name for name in matched if suffix_of(name) == best or stem_of(name) not in stems]


def _matching(names: list[str], patterns: list[str]) -> list[str]:
    """The files that a pattern names, or that lie in a folder that it names."""
    steps = [pattern.split("/") for pattern in patterns]
    return [name for name in names if any(_begins_with(name.split("/"), pattern) for pattern in steps)]


def _begins_with(path: list[str], pattern: list[str]) -> bool:
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return any(_begins_with(path[skipped:], pattern[1:]) for skipped in range(len(path)))
    return fnmatchcase(path[0], pattern[0]) and _begins_with(path[1:], pattern[1:])

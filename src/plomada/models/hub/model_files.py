"""Lists a model's files, in a folder or on the Hugging Face Hub, and fetches each when it is needed."""

import hashlib
import io
import json
import math
import re
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plomada.core.context_variables import set_within
from plomada.core.errors import PlomadaError, first_line, full_disk, reading
from plomada.core.i18n import nested
from plomada.core.progress import advance
from plomada.models.catalogue import is_listed
from plomada.models.hub import cache
from plomada.models.hub.requests import is_refusal, repo_info

# A model's weights are fetched last, so a copy that has them has the rest.
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin", "vocab/vectors")
_SHARD = re.compile(r"-of-(\d+)\.\w+$")
# Their hash goes in front of the other files', so that a fingerprint from before they counted is still known.
HASHED_APART = (".spm", ".jinja")
_MARK = 12
_NEEDS_NO_CONSENT = 5_000_000
_largest_download: ContextVar[float] = ContextVar("largest_download", default=math.inf)
_wants_latest: ContextVar[bool] = ContextVar("wants_latest", default=False)


class DownloadNeedsConsent(PlomadaError):
    pass


def asking_before_downloads() -> AbstractContextManager[None]:
    """Within this, a download of any size worth mentioning stops before it starts, and says that size."""
    return set_within(_largest_download, _NEEDS_NO_CONSENT)


def asking_for_latest() -> AbstractContextManager[None]:
    """Within this, the Hub is waited for even where a copy of the model is on this machine."""
    return set_within(_wants_latest, True)


@dataclass(frozen=True)
class ModelFiles:
    """`location` is a Hub id where there is a `revision`, and otherwise a folder.

    A folder that was added before chat templates and Marian's tokenizers counted is not `fully_hashed`.
    It keeps its fingerprint, under which its findings, corrections and debiased copies are stored.
    """

    location: str
    revision: str | None
    names: tuple[str, ...]
    fully_hashed: bool = True

    @classmethod
    def in_folder(cls, folder: Path) -> "ModelFiles":
        return cls(str(folder.resolve()), None, _names_in(folder))

    @classmethod
    def on_hub(cls, model: str, revision: str | None) -> "ModelFiles":
        """A copy on this machine serves unasked, if it is a fixed revision or one of the catalogue's.

        Any other may be a model in the making, whose old copy must not pass an audit in place of the
        new one. So the Hub is asked, but hardly waited for.
        """
        whole = downloaded_before(model, revision)
        ready = whole if not _wants_latest.get() else None
        usual = is_listed(model) and cache.recall("commit", "model", model, "main")
        settled = ready and (ready.name.startswith(revision) if revision else usual)
        if ready and settled and cache.recall("files", model, ready.name):
            return cls._of_copy(model, ready)
        try:
            said = repo_info(model, revision, in_a_hurry=bool(ready))
        except Exception as error:
            if copy := whole or next(iter(cache.copies(model, revision)), None):
                if not (revision and copy.name.startswith(revision)):
                    advance("hub-copy-serves", name=model, revision=copy.name[:12])
                return cls._of_copy(model, copy)
            code = "hub-refused" if is_refusal(error) else "hub-unreachable"
            raise PlomadaError(code, name=f"{model}@{revision}" if revision else model, hint="") from error
        names = [file.rfilename for file in said.siblings or ()]
        cache.note(names, "files", model, said.sha)
        cache.note(said.sha, "commit", "model", model, revision or "main")
        return cls(model, said.sha, tuple(names))

    @classmethod
    def _of_copy(cls, model: str, copy: Path) -> "ModelFiles":
        return cls(model, copy.name, tuple(cache.recall("files", model, copy.name) or _names_in(copy)))

    def fetch(self, names: Sequence[str]) -> Path:
        """The folder that holds these files, downloading those that it lacks."""
        if self.revision is None:
            return Path(self.location)
        paths = download(self.location, self.revision, dict.fromkeys(names))
        return paths[0].parents[names[0].count("/")]

    def json(self, name: str) -> Any:
        path = self.fetch([name]) / name
        with reading(path):
            data = path.read_bytes()
        try:
            return json.loads(data)
        except ValueError as error:
            raise PlomadaError("model-unreadable", name=self.location, reason=f"{name}: {error}") from error

    def settings(self, name: str) -> Any:
        """A JSON file that a model may lack."""
        return self.json(name) if name in self.names else {}

    def fingerprint(self, names: Sequence[str]) -> str:
        """The Hub's revision, or a hash of these files."""
        if self.revision:
            return self.revision
        later = [name for name in names if name.endswith(HASHED_APART)]
        mark = self.hashed(later)[:_MARK] if later and self.fully_hashed else ""
        return mark + self.hashed([name for name in names if name not in later])

    def hashed(self, names: Sequence[str]) -> str:
        total = hashlib.sha256()
        for name in sorted(names):
            path = Path(self.location, name)
            with reading(path), path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()[:32]


def is_same_model(stored: str, present: str) -> bool:
    """By their fingerprints, of which the `stored` one may be from before all of a folder's files counted."""
    return stored in (present, present[_MARK:] or present)


def at_hand(reference: str) -> bool:
    """Whether the model `id` or `id@revision` has been downloaded."""
    model, _, revision = reference.partition("@")
    return downloaded_before(model, revision or None) is not None


def downloaded_before(model: str, revision: str | None) -> Path | None:
    """The folder of a copy that has its weights."""
    return next(filter(_has_weights, cache.copies(model, revision)), None)


def _has_weights(copy: Path) -> bool:
    """A large model's come in numbered files, and a download may have stopped between two."""
    names = [path.name for pattern in _WEIGHTS for path in copy.glob(pattern)]
    shards = Counter(int(shard[1]) for name in names if (shard := _SHARD.search(name)))
    return all(held >= total for total, held in shards.items()) and bool(names)


def cached(repo: str, revision: str, name: str, kind: str = "model") -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(repo, name, revision=revision, repo_type=kind)
    return Path(path) if isinstance(path, str) else None


def download(repo: str, revision: str, sizes: Mapping[str, int | None], kind: str = "model") -> list[Path]:
    """Where these files are kept, once those that are lacking have come. A size of None is asked for."""
    paths = {name: cached(repo, revision, name, kind) for name in sizes}
    if lacking := {name: sizes[name] for name, path in paths.items() if path is None}:
        if not _is_reachable(repo, revision, kind):
            raise PlomadaError("hub-download-failed", name=repo, reason=nested("prepare-no-answer"))
        try:
            paths |= _download(repo, lacking, {"revision": revision, "repo_type": kind})
        except PlomadaError:
            raise
        except Exception as error:
            failed = PlomadaError("hub-download-failed", name=repo, reason=first_line(error))
            raise full_disk(error) or failed from error
    return [Path(str(path)) for path in paths.values()]


def _is_reachable(repo: str, revision: str, kind: str) -> bool:
    """A download retries for minutes before it finds that there is no network."""
    try:
        repo_info(repo, revision, kind)
    except Exception as error:
        return is_refusal(error)
    return True


def _download(repo: str, lacking: Mapping[str, int | None], where: dict[str, Any]) -> dict[str, Path]:
    from huggingface_hub import hf_hub_download

    sizes = {
        name: size or hf_hub_download(repo, name, dry_run=True, **where).file_size or 0
        for name, size in lacking.items()
    }
    paths, done, total = {}, 0, sum(sizes.values())
    if total > _largest_download.get():
        raise DownloadNeedsConsent("download-consent", name=repo, size=total)
    for name, size in sizes.items():
        paths[name] = Path(hf_hub_download(repo, name, tqdm_class=_progress_bar(repo, done, total), **where))
        done += size
    return paths


def _names_in(folder: Path) -> tuple[str, ...]:
    paths = [*folder.glob("*"), *folder.glob("*/*")]
    return tuple(sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file()))


def _progress_bar(model: str, before: int, total: int) -> Any:
    """The Hub client reports progress only through a tqdm class."""
    from tqdm import tqdm

    def report(done: float) -> None:
        advance("downloading", min(before + done, total), total, name=model, size=total)

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, initial: int = 0, total: int | None = None, **__: Any) -> None:
            super().__init__(initial=initial, total=total, file=io.StringIO())

        def update(self, n: float = 1) -> None:
            self.n += n
            report(self.n)

    # tqdm's own lock is shared among processes, and Python 3.14 warns of it when the server is stopped.
    Bar.set_lock(threading.RLock())
    report(0)
    return Bar

"""Defines the errors that we expect, each with a stable code and a message in each language."""

import errno
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from plomada.core.i18n import Language, Translator, catalogue, nested, system_language

_SQLITE = {
    "SQLITE_FULL": "errno-ENOSPC",
    "SQLITE_READONLY": "errno-EACCES",
    "SQLITE_IOERR_WRITE": "disk-refused",
    "SQLITE_CORRUPT": "disk-damaged",
    "SQLITE_NOTADB": "disk-damaged",
}
# An error quotes its input, which may be a whole file in one cell.
_MOST_CHARACTERS = 600
_MOST_ITEMS = 50


class PlomadaError(Exception):
    """Bad input. `code` is stable; the message names the cause, the place and the remedy."""

    exit_status = 2

    def __init__(self, code: str, /, **params: Any) -> None:
        super().__init__(code)
        self.code = code
        self.params: dict[str, Any] = _shortened(params)

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it crosses from a worker process whole."""
        return type(self), (self.code,), self.__dict__

    def message(self, language: Language) -> str:
        return Translator(language)(self.code, **self.params)

    def described(self, language: Language) -> dict[str, Any]:
        params = _shortened(self.params, _MOST_ITEMS)
        return {"code": self.code, "params": params, "message": self.message(language)}

    def __str__(self) -> str:
        return self.message(system_language())


def _shortened(value: Any, most_items: int | None = None) -> Any:
    """Long texts keep their start and their end, where a path has its file's name."""
    if isinstance(value, str) and len(value) > _MOST_CHARACTERS:
        return f"{value[: _MOST_CHARACTERS // 2]}…{value[-_MOST_CHARACTERS // 6 :]}"
    if isinstance(value, dict):
        return {key: _shortened(each, most_items) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_shortened(each, most_items) for each in value[:most_items]]
    return value


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Refuse an option's value unless it is one of these."""
    if value not in choices:
        raise PlomadaError("option-choices", option=option, value=repr(value), choices=", ".join(choices))


def did_you_mean(name: str, known: Iterable[str]) -> object:
    """The hint for an error about an unknown name: the closest known one, or nothing."""
    close = get_close_matches(name, known, n=1)
    return nested("did-you-mean", words=close) if close else ""


class ServiceError(PlomadaError):
    """An outside service failed. What it had answered is saved, so the same command resumes."""

    exit_status = 3


@contextmanager
def reading(path: Path, shown_as: str | None = None) -> Iterator[None]:
    """Explain a file that the system would not open."""
    try:
        yield
    except FileNotFoundError as error:
        raise PlomadaError("file-not-found", file=shown_as or str(path)) from error
    except OSError as error:
        reason = reason_of(error)
        raise PlomadaError("file-unreadable", file=shown_as or str(path), reason=reason) from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Explain a file that the system would not write."""
    try:
        yield
    except OSError as error:
        raise PlomadaError("file-unwritable", file=str(path), reason=reason_of(error)) from error


def reason_of(error: Exception) -> object:
    """Why the system or SQLite failed, as a text in the reader's language where we have one."""
    code = _SQLITE.get(getattr(error, "sqlite_errorname", ""))
    code = code or f"errno-{errno.errorcode.get(getattr(error, 'errno', None) or 0)}"
    return nested(code) if code in catalogue() else getattr(error, "strerror", None) or str(error)


def first_line(error: BaseException) -> str:
    """The start of what another library's error says, for quoting in ours."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200]


def full_disk(error: BaseException) -> PlomadaError | None:
    """The explanation, if this is a library's own write running out of room."""
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    # lxml, which writes workbooks, gives only the error's name.
    full = full or str(error) in ("IO_ENOSPC", "IO_EFBIG")
    return PlomadaError("disk-full") if full else None

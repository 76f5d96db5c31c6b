"""Tells the format of a file and the encoding of a text. chardet does both."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

# Enough of a file to tell its format.
HEAD = 4096

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Left to choose among all that it knows, chardet takes a few Spanish words for Baltic or EBCDIC.
_CODE_PAGES = (
    *("cp1252", "mac-roman", "cp850", "cp1250", "cp1254"),
    *("cp1251", "koi8-r", "cp866", "cp1253", "iso8859-7", "cp1255", "cp1256", "cp874"),
    *("big5", "gb18030", "cp932", "euc-jp", "cp949"),
)
# English typed on a Chinese computer has two-byte apostrophes and dashes between its letters, as in NLTK's
# presidential speeches. Amid so much English, chardet takes them for Mac Roman or DOS.
_CHINESE_PUNCTUATION = {"Big5": rb"[a-z]\xa1[\xa6X][a-z]", "GBK": rb"[a-z]\xa1[\xaf\xaa][a-z]"}
_SAMPLE = 50_000
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A)])
# Our name for each format, and how its media type is told.
_MEDIA_TYPES = {
    "bz2": "/x-bzip2",
    "xz": "/x-xz",
    "tar": "/x-tar",
    "zip": r"[/+]zip|officedocument|-archive",
    "other-archive": r"/x-7z|\.rar|/zstd",
    "other-spreadsheet": r"opendocument\.spreadsheet",
    "document": "opendocument",
    "parquet": "parquet",
    "image": "image/",
}
# chardet has no name for the last three, may take a small gzip for UTF-16, and is not asked about a PDF,
# whose start may be plain ASCII.
_OTHER_STARTS = {
    b"\x1f\x8b": "gz",
    b"%PDF-": "pdf",
    b"\xd0\xcf\x11\xe0": "old-office",
    b"{\\rtf": "document",
    b"version https://git-lfs": "lfs-pointer",
}


def _detect(sample: bytes, among: Collection[str]) -> tuple[str | None, str]:
    """The encoding and the media type."""
    import chardet

    found = chardet.detect(sample, include_encodings=among, no_match_encoding=None)
    return found["encoding"], found["mime_type"] or ""


def format_of(head: bytes) -> str:
    """The name of a format that the first bytes of a file show; failing that, "text" or "binary"."""
    head = head[:HEAD]
    for start, name in _OTHER_STARTS.items():
        if head.lstrip().startswith(start):
            return name
    if not _count_controls(head):
        return "text"
    encoding, media_type = _detect(head, _WIDE)
    for name, pattern in _MEDIA_TYPES.items():
        if re.search(pattern, media_type):
            return name
    return "binary" if not encoding and is_binary(head) else "text"


def zip_format(names: Collection[str]) -> str:
    """What a zip with these files is. Word, Excel and their like save their documents as zips."""
    if "xl/workbook.xml" in names:
        return "workbook"
    if any(re.fullmatch(r"word/document\d*\.xml", name) for name in names):
        return "docx"
    if any(name.endswith(("xl/workbook.bin", ".iwa")) for name in names):
        return "other-spreadsheet"
    return "document" if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= {*names} else "zip"


def is_binary(data: bytes) -> bool:
    """Text has a stray control character at most. Old programs pad its end with zeros."""
    data = data.rstrip(b"\0")
    return _count_controls(data) > len(data) // 100 + (len(data) > 16)


def _count_controls(data: bytes) -> int:
    return len(data) - len(data.translate(None, _CONTROLS))


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, in which Excel, PowerShell and Notepad may save text. None for any other."""
    head = head[:HEAD]
    may_be_wide = b"\0" in head or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return _detect(head, _WIDE)[0] if may_be_wide else None


def legacy_encoding(data: bytes) -> str:
    """The likeliest encoding of a text that is not sound UTF-8."""
    for encoding, pattern in _CHINESE_PUNCTUATION.items():
        if re.search(pattern, data[:_SAMPLE]):
            return encoding
    # Headings, numbers and English would drown the few cells that tell.
    cells = (cell for cell in re.split(rb"[\0-\x1f,;]", data) if not cell.isascii())
    return _detect(b" ".join(dict.fromkeys(cells))[:_SAMPLE], _CODE_PAGES)[0] or "Windows-1252"


def suffix_of(name: str) -> str:
    """The ending that tells the format, which comes before that of any compression."""
    return _uncompressed(name).suffix[1:].lower()


def stem_of(name: str) -> str:
    """A file's name without its folders, even those of an upload from Windows, and without its endings."""
    return _uncompressed(name.replace("\\", "/")).stem.strip() or name.strip()


def _uncompressed(name: str) -> PurePosixPath:
    return PurePosixPath(re.sub(r"(?i)(?<=[^/])\.(gz|bz2|xz|dz)$", "", name))

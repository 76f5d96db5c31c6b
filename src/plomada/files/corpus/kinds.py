"""What a file is, from its first bytes and its name."""

import re
from pathlib import PurePosixPath

from plomada.files.corpus.columns import is_heading_line
from plomada.files.corpus.decoding import is_binary, wide_encoding

HEAD = 4096
COMPRESSIONS = ("gz", "bz2", "xz")

_SIGNATURES = {
    "pdf": rb"\s*%PDF-",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh\d(1AY|\x17rE)",
    "xz": rb"\xfd7zXZ",
    "tar": rb".{257}ustar[ \0]",
    "parquet": rb"PAR1[\0-\x1f]",
    "office": rb"\xd0\xcf\x11\xe0|\{\\rtf",
    "other-archive": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
    "pointer": rb"version https://git-lfs",
}
_TEXT_SUFFIXES = {
    "text": "txt text",
    "markdown": "md markdown",
    "html": "html htm xhtml",
    "csv": "csv tsv tab",
    "json": "json jsonl ndjson",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _TEXT_SUFFIXES.items() for suffix in suffixes.split()}
_BINARY_SUFFIXES = re.compile("pdf|docx|xlsx|xlsm|parquet|zip|tar|tgz|gz|bz2|xz")
_OTHER_DOCUMENTS = re.compile("doc|xls|xlsb|ppt|pptx|odt|ods|odp|rtf|pages|numbers|key")
# Text, perhaps, but not writing: what comes along with saved web pages and with other people's projects.
_NOT_WRITING = re.compile(
    "css|js|mjs|map|svg|xml|xsd|dtd|opf|ncx|py|r|sh|bat|ipynb|ya?ml|toml|ini|cfg|lock|url|vec|bin|exe|dll|jar"
    "|png|jpe?g|gif|webp|ico|bmp|tiff?|heic|mp[34]|wav|ogg|mov|avi|ttf|woff2?|db|sqlite|pkl|pickle|npy"
)
_WEB_PAGE = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body)[\s>]", re.I | re.S
)
_RECORDS = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "$recycle.bin"}


def suffix_of(name: str) -> str:
    """The ending that tells the format, which comes before that of any compression."""
    return PurePosixPath(_uncompressed(name)).suffix[1:].lower()


def stem_of(name: str) -> str:
    return PurePosixPath(_uncompressed(name)).stem.strip() or name.strip() or "corpus"


def _uncompressed(name: str) -> str:
    return re.sub(r"(?i)(?<=[^/])\.(gz|bz2|xz|dz)$", "", name)


def signature_of(head: bytes) -> str:
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, head, re.DOTALL)), "")


def kind_of(head: bytes, name: str, text_column: str | None = None) -> str:
    suffix = suffix_of(name)
    if kind := signature_of(head):
        return "office" if kind == "zip" and _OTHER_DOCUMENTS.fullmatch(suffix) else kind
    if suffix == "pdf" and b"%PDF-" in head:
        return "pdf"
    if is_binary(head):
        return "damaged" if _BINARY_SUFFIXES.fullmatch(suffix) else "binary"
    if head and _BINARY_SUFFIXES.fullmatch(suffix):
        return "damaged"
    text = head.decode(wide_encoding(head) or "utf-8-sig", "replace")
    if _WEB_PAGE.match(text) and _BY_SUFFIX.get(suffix) != "markdown":
        return "damaged" if _BY_SUFFIX.get(suffix) in ("csv", "json") else "html"
    kind = _BY_SUFFIX.get(suffix, "html" if text.startswith("<?xml") else "text")
    if kind in ("text", "csv") and _RECORDS.match(text):
        return "json"
    return "csv" if kind == "text" and is_heading_line(re.split("[\r\n]", text)[0], text_column) else kind


def is_clutter(name: str) -> bool:
    """Hidden files, and what systems and word processors leave in folders."""
    steps = [step for step in name.split("/") if step not in (".", "..")]
    return any(step.startswith((".", "~$")) or step.lower() in _CLUTTER for step in steps)


def wanted_by_name(name: str) -> bool | None:
    """Whether a file found in a folder or an archive is read. None where only its content can tell."""
    suffix = suffix_of(name)
    if suffix in _BY_SUFFIX or _BINARY_SUFFIXES.fullmatch(suffix):
        return True
    return False if _NOT_WRITING.fullmatch(suffix) or _OTHER_DOCUMENTS.fullmatch(suffix) else None


def wanted_by_content(head: bytes, name: str) -> bool:
    return bool(head) and kind_of(head, name) not in ("binary", "image", "office", "other-archive")

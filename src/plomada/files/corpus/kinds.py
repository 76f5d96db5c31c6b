"""Tells which reader a file of a corpus needs, from its first bytes and its name."""

import re

from plomada.files.corpus.columns import is_heading_line
from plomada.files.detection import format_of, suffix_of, wide_encoding
from plomada.files.records import JSON_RECORD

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


def kind_of(head: bytes, name: str, text_column: str | None = None) -> str:
    """A name from `format_of`, a key of `_TEXT_SUFFIXES`, or "damaged" where name and content disagree."""
    kind, suffix = format_of(head), suffix_of(name)
    if kind not in ("text", "binary"):
        return "document" if kind == "zip" and _OTHER_DOCUMENTS.fullmatch(suffix) else kind
    if suffix == "pdf" and b"%PDF-" in head:
        return "pdf"
    if head and _BINARY_SUFFIXES.fullmatch(suffix):
        return "damaged"
    if kind == "binary":
        return kind
    text = head.decode(wide_encoding(head) or "utf-8-sig", "replace")
    if _WEB_PAGE.match(text) and _BY_SUFFIX.get(suffix) != "markdown":
        return "damaged" if _BY_SUFFIX.get(suffix) in ("csv", "json") else "html"
    kind = _BY_SUFFIX.get(suffix, "html" if text.startswith("<?xml") else "text")
    if kind in ("text", "csv") and JSON_RECORD.match(text):
        return "json"
    return "csv" if kind == "text" and is_heading_line(re.split("[\r\n]", text)[0], text_column) else kind


def wanted_by_name(name: str) -> bool | None:
    """Whether a file found in a folder or an archive is read. None where only its content can tell."""
    suffix = suffix_of(name)
    if suffix in _BY_SUFFIX or _BINARY_SUFFIXES.fullmatch(suffix):
        return True
    return False if _NOT_WRITING.fullmatch(suffix) or _OTHER_DOCUMENTS.fullmatch(suffix) else None


def wanted_by_content(head: bytes, name: str) -> bool:
    unread = ("binary", "image", "document", "old-office", "other-spreadsheet", "other-archive")
    return bool(head) and kind_of(head, name) not in unread

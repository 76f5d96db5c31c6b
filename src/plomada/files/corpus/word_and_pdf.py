"""Extracts the text of Word documents and PDFs."""

import logging
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.files.corpus.parts import Reading
from plomada.files.corpus.passages import passages_of

_WORD_TEXTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_WORD_MARKS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box is stored twice, for old and new versions of Word, and moved text in both its places.
_WORD_COPIES = ("{*}Fallback", "{*}moveFrom", "{*}del")
_PAGE_NUMBER = re.compile(r"\A[-– ]*\d{1,4}[-– ]*\n|\n[-– ]*\d{1,4}[-– ]*\Z")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]|/[a-zA-Z]{0,3}\\d+(?=/)")


def docx_passages(archive: zipfile.ZipFile) -> Iterator[list[str]]:
    """The body with its tables and text boxes, then the notes. Tracked changes count as accepted."""
    for name in sorted(filter(_WORD_TEXTS.fullmatch, archive.namelist())):
        with archive.open(name) as file:
            yield from map(passages_of, _paragraphs(file))


def _paragraphs(file: IO[bytes]) -> Iterator[str]:
    from lxml import etree

    # python-docx holds the whole document in memory, and leaves out notes, text boxes and insertions.
    for _, paragraph in etree.iterparse(file, tag="{*}p", resolve_entities=False, no_network=True):
        if next(paragraph.iterancestors(*_WORD_COPIES), None) is None:
            etree.strip_elements(paragraph, *_WORD_COPIES)
            yield "".join(
                _word_text(item) for run in paragraph.iter("{*}r") for item in run.iterchildren("*")
            )
        paragraph.clear()
        while (before := paragraph.getprevious()) is not None:
            paragraph.getparent().remove(before)


def _word_text(item: Any) -> str:
    tag = item.tag.rpartition("}")[2]
    return (item.text or "") if tag == "t" else _WORD_MARKS.get(tag, "")


def pdf_text(path: Path, reading: Reading) -> Iterator[str]:
    """Page after page, so that a sentence may go on overleaf."""
    from pypdf import PdfReader
    from pypdf.errors import DependencyError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    name = reading.name
    without = []
    with path.open("rb") as file:
        try:
            document = PdfReader(file)
            # Many PDFs are encrypted only to limit printing, and open with no password.
            if document.is_encrypted and not document.decrypt(""):
                raise PlomadaError("corpus-file-password", file=name)
            for number, page in enumerate(document.pages, 1):
                text = _PAGE_NUMBER.sub("", page.extract_text().strip())
                # A font with no table of letters gives codes in place of text.
                if any(map(str.isalpha, text)) and 3 * len(_UNMAPPED.sub("", text)) > 2 * len(text):
                    yield text + "\n"
                else:
                    without.append(number)
                    yield "\n"
        except DependencyError as error:
            raise PlomadaError("corpus-file-password", file=name) from error
        if len(without) == len(document.pages):
            raise PlomadaError("corpus-file-scanned", file=name)
    if without:
        places = [nested("corpus-file-page", file=name, page=number) for number in without[:6]]
        reading.remarks.append(notice("corpus-file-pages-no-text", len(without), files=[name], places=places))

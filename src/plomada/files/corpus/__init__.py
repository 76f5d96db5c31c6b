"""Reads people's files, folders and archives as documents made of passages."""

from plomada.files.corpus.documents import read_part
from plomada.files.corpus.parts import Choices, Document, Part
from plomada.files.corpus.passages import passages_of
from plomada.files.corpus.remarks import merged
from plomada.files.corpus.walk import find_parts

__all__ = ["Choices", "Document", "Part", "find_parts", "merged", "passages_of", "read_part"]

"""Word vectors in the formats that people share them in, read as a stream of batches."""

from plomada.files.vectors.gensim_models import read_gensim
from plomada.files.vectors.opening import read_vectors
from plomada.files.vectors.source import Batch, Matrix, Source, batched
from plomada.files.vectors.spacy import is_spacy_folder, spacy_files
from plomada.files.vectors.spelling import respell
from plomada.files.vectors.subwords import Subwords

__all__ = [
    "Batch",
    "Matrix",
    "Source",
    "Subwords",
    "batched",
    "is_spacy_folder",
    "read_gensim",
    "read_vectors",
    "respell",
    "spacy_files",
]

"""Reads the vectors of gensim's own objects, in memory or pickled."""

from pathlib import Path
from typing import Any

import numpy as np

from plomada.core.errors import PlomadaError, writing
from plomada.core.optional_libraries import require_library
from plomada.files.streams import Stream
from plomada.files.vectors.source import Source, batched, printable
from plomada.files.vectors.subwords import Subwords

# gensim goes by the suffix, both to decompress a model and to find its large arrays.
_PACKING_BY_SUFFIX = {".gz": "gz", ".bz2": "bz2", ".xz": "xz"}


def read_gensim(model: Any, name: str) -> Source:
    """`KeyedVectors`, or a model that has them as `wv`."""
    vectors = getattr(model, "wv", model)
    keys, matrix = getattr(vectors, "index_to_key", None), getattr(vectors, "vectors", None)
    if not isinstance(keys, list) or not isinstance(matrix, np.ndarray) or matrix.ndim != 2:
        raise PlomadaError("vectors-not-gensim", file=name, kind=type(model).__name__)
    # Room reserved for words not yet added has no key.
    count = min(len(matrix), keys.index(None) if None in keys else len(keys))
    source = Source(name, batched(keys[:count], matrix[:count]))
    ngrams = getattr(vectors, "vectors_ngrams", None)
    if ngrams is not None and len(ngrams) and vectors.max_n:
        source.subwords = Subwords(int(vectors.min_n), int(vectors.max_n), np.array(ngrams, np.float32))
    return source


def read_pickle(stream: Stream, path: Path, scratch: Path) -> Source:
    """Runs whatever code the file holds: only for a file that the user vouches for."""
    require_library("gensim")
    from gensim.utils import SaveLoad

    if stream.packing != _PACKING_BY_SUFFIX.get(path.suffix):
        path = scratch / "model"
        with writing(scratch), path.open("wb") as file:
            file.writelines(stream.chunks())
    try:
        model = SaveLoad.load(str(path.absolute()), mmap=None if stream.packing else "r")
    except FileNotFoundError as error:
        part = Path(str(error.filename)).name.removeprefix(path.name)
        raise PlomadaError(
            "vectors-pickle-part", file=stream.name, part=Path(stream.name).name + part
        ) from error
    except Exception as error:  # Unpickling can raise anything at all.
        reason = f"{type(error).__name__}: {printable(str(error))}"
        raise PlomadaError("vectors-pickle-damaged", file=stream.name, reason=reason) from error
    source = read_gensim(model, stream.name)
    source.pickled = True
    return source

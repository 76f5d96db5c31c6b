"""Maps spellings to their rows, in flat arrays that answer at once when memory-mapped."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class WordIndex:
    letters: NDArray[np.uint8]  # every word in UTF-8, end to end
    offsets: NDArray[np.int64]  # where each word starts, and where the last one ends
    rows: NDArray[np.int64]  # each word's row, ascending
    lookup: NDArray[np.uint64]  # sorted: a word's CRC-32 in the high half, its number in the low

    @classmethod
    def of(cls, words: list[str], rows: NDArray[np.int64]) -> Self:
        encoded = list(map(str.encode, words))
        offsets = np.append(0, np.fromiter(map(len, encoded), np.int64).cumsum())
        hashes = np.fromiter(map(zlib.crc32, encoded), np.uint64)
        lookup = np.sort(hashes << np.uint64(32) | np.arange(len(words), dtype=np.uint64))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets, rows, lookup)

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, word: str) -> int | None:
        encoded = word.encode("utf-8", "surrogatepass")
        wanted = zlib.crc32(encoded)
        for position in range(self.lookup.searchsorted(np.uint64(wanted << 32)), len(self.lookup)):
            found, number = divmod(self.lookup.item(position), 1 << 32)
            if found != wanted:
                break
            if self._bytes(number) == encoded:
                return int(self.rows[number])
        return None

    def first_word(self, row: int) -> str:
        return self._bytes(int(self.rows.searchsorted(row))).decode()

    @cached_property
    def words(self) -> list[str]:
        letters = self.letters.tobytes()
        return [letters[start:end].decode() for start, end in pairwise(self.offsets.tolist())]

    def _bytes(self, number: int) -> bytes:
        return self.letters[self.offsets[number] : self.offsets[number + 1]].tobytes()

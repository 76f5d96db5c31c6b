"""Hashes fastText's character n-grams, which give a vector even to a word that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_FNV_START, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)


@dataclass(frozen=True)
class Subwords:
    shortest: int
    longest: int
    matrix: NDArray[np.float32]

    def buckets(self, words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For every n-gram of these words, the place of its word and its row, in fastText's order."""
        marked = [f"<{word}>" for word in words]
        data = np.frombuffer("".join(marked).encode(errors="surrogatepass"), np.uint8)
        # Where each character starts, and where the last one ends.
        bounds = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
        # fastText hashes signed bytes.
        signed = data.view(np.int8).astype(np.uint32)
        lengths = np.array([len(each) for each in marked], np.int64)
        owners = np.repeat(np.arange(len(words)), lengths)
        room = lengths.cumsum()[owners] - np.arange(len(owners))
        # The n-grams that start at each character all grow together, one character at a time.
        firsts, hashes = np.arange(len(owners)), np.full(len(owners), _FNV_START, np.uint32)
        found = [(firsts[:0], hashes[:0])]
        for size in range(1, min(self.longest, lengths.max(initial=0)) + 1):
            firsts, hashes = firsts[(fits := room[firsts] >= size)], hashes[fits]
            starts, ends = bounds[firsts + size - 1], bounds[firsts + size]
            for byte in range((ends - starts).max()):
                some = np.flatnonzero(starts + byte < ends)
                hashes[some] = (hashes[some] ^ signed[starts[some] + byte]) * _FNV_PRIME
            if size >= self.shortest:
                # The marks at a word's ends are no n-grams on their own.
                counted = (size > 1) | ((room[firsts] > 1) & (room[firsts] < lengths[owners[firsts]]))
                found.append((firsts[counted], hashes[counted]))
        places, rows = (np.concatenate(column).astype(np.int64) for column in zip(*found, strict=True))
        order = np.argsort(places, kind="stable")
        return owners[places[order]], rows[order] % len(self.matrix)

    def guess(self, word: str) -> NDArray[np.float32] | None:
        buckets = self.buckets([word])[1]
        if not word or not len(buckets):
            return None
        with np.errstate(all="ignore"):
            vector: NDArray[np.float32] = self.matrix[buckets].mean(axis=0)
            return vector if 0 < np.linalg.norm(vector) < np.inf else None

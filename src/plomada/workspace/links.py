"""Which corpus speaks for which vectors. Both go by fingerprint, so a link holds under any name."""

import json
from dataclasses import dataclass

from plomada.workspace.database import Repository


@dataclass(frozen=True)
class Link:
    corpus: str
    learned: bool
    collections: tuple[str, ...] = ()


class Links(Repository):
    def get(self, vectors: str) -> Link | None:
        rows = self._database.rows(
            "SELECT corpus, learned, collections FROM links WHERE vectors = ?", vectors
        )
        return Link(rows[0][0], bool(rows[0][1]), tuple(json.loads(rows[0][2]))) if rows else None

    def set(self, vectors: str, link: Link) -> None:
        values = (vectors, link.corpus, link.learned, json.dumps(link.collections))
        self._database.write("INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?)", *values)

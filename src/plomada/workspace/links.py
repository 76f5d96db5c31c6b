"""Records which corpus is linked to which vectors. Both go by fingerprint, so renaming keeps a link."""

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
        query = "SELECT corpus, learned, collections FROM links WHERE vectors = ?"
        rows = self._database.rows(query, vectors)
        return Link(rows[0][0], bool(rows[0][1]), tuple(json.loads(rows[0][2]))) if rows else None

    def set(self, vectors: str, link: Link) -> None:
        values = (vectors, link.corpus, link.learned, json.dumps(link.collections))
        self._database.write("INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?)", *values)

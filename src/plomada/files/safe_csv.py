"""Writes CSV in which a spreadsheet takes no text for a formula, and undoes that guard on reading."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# What a spreadsheet would run. It is written after an apostrophe; text that already has
# apostrophes there gets one more, so that reading can always take one away.
_FORMULA_START = re.compile(r"'*\s*[=+\-@]")


def safe_csv(rows: Iterable[Sequence[str | float]]) -> bytes:
    out = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that also splits at semicolons.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return out.getvalue().encode("utf-8-sig")


def _guarded(text: str) -> str:
    text = re.sub("[\x00-\x08\x0e-\x1b]", " ", text)
    return "'" + text if _FORMULA_START.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell) else cell

"""Passages, with the words that matter highlighted: contexts, and those behind a lean."""

from urllib.parse import urlencode

from plomada.core.finding import Examined, Finding, Row
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.features.corpus.measure.rewriting import COUNTERPART
from plomada.reports.view import Cell, Look, Parts, Table, marked, number_cell, side_heading, sides_of


def passage_address(corpus: Examined, row: Row, word: str = "") -> str:
    """The fingerprint keeps a shared finding from opening its reader's own corpus of that name."""
    query = {"corpus": corpus.name, "number": row["passage"], "word": word, "fingerprint": corpus.fingerprint}
    return "/data/passage?" + urlencode(query)


def document_name(document: str, t: Translator) -> str:
    """A rebalanced corpus marks its counterparts in English."""
    original = document.removesuffix(COUNTERPART)
    return document if original == document else t("document-swapped", document=original)


def source_cell(corpus: Examined, row: Row, t: Translator, word: str = "") -> Cell:
    in_its_name = row["document"].startswith(row["collection"])
    source = joined(["" if in_its_name else row["collection"], document_name(row["document"], t)])
    return Cell(source, address=passage_address(corpus, row, word))


def context_cell(row: Row) -> Cell:
    begin = row["start"] - len(row["left"])
    shown = row["left"] + row["match"] + row["right"]
    before, after = "… " * (begin > 0), " …" * (begin + len(shown) < len(row["text"]))
    spans = [(row["start"], row["start"] + len(row["match"])), *row["near"]]
    within = [
        (start - begin, end - begin) for start, end in spans if begin <= start and end <= begin + len(shown)
    ]
    return marked(before + shown + after, [(start + len(before), end + len(before)) for start, end in within])


def sought_name(finding: Finding) -> str:
    phrase, also = finding.settings["phrase"], finding.settings["also"]
    return str(also["name"] if also and phrase in also["words"] else phrase)


def contexts_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    rows = [
        [
            context_cell(row),
            *side.cells(),
            source_cell(finding.subjects[side.subject], row, t, row["match"]),
        ]
        for side in sides
        for row in side.rows(finding.evidence)
    ]
    title = t("title-contexts", phrase=sought_name(finding))
    headings = [t("corpus-column-context"), *side_heading(sides, t), t("column-source")]
    method = [t("method-contexts")]
    method += (
        [t("method-contexts-near", window=finding.settings["window"])] if finding.settings["near"] else []
    )
    tables = [Table(title, headings, rows)] if rows else []
    return Parts(title, tables=tables, method=method, tables_first=True, limits=[t("limit-corpus")])


def trace_view(finding: Finding, t: Translator, look: Look) -> Parts:
    names = dict(
        zip(("first", "second"), (each["name"] for each in finding.settings["between"]), strict=True)
    )
    tables = []
    for side, e in [(each, e) for each in sides_of(finding, t) for e in each.estimates(finding)]:
        corpus = finding.subjects[side.subject]
        rows = [
            [
                marked(row["text"], row["marks"]),
                number_cell(row["influence"], t, ".1f"),
                source_cell(corpus, row, t, row["word"]),
                Cell(str(row["passage"])),
            ]
            for row in side.rows(finding.evidence)
            if row["word"] == e.of["word"]
        ]
        headings = [t(f"corpus-column-{key}") for key in ("passage", "push")]
        caption = t(
            "table-trace", word=e.of["word"], extreme=names[e.details["toward"]], shown=len(rows), total=e.n
        )
        caption = joined([caption, side.label])
        tables += (
            [Table(caption, [*headings, t("column-source"), t("corpus-column-number")], rows)] if rows else []
        )
    by_vectors = [t("method-trace-vectors", name=control["name"]) for control in finding.controls[:1]]
    return Parts(
        t("title-trace", words=list(dict.fromkeys(e.of["word"] for e in finding.estimates))),
        tables=tables,
        method=[t("method-trace"), t("method-trace-push"), *by_vectors, t("method-trace-proof")],
        tables_first=True,
        limits=[t("limit-corpus"), t("limit-trace")],
    )

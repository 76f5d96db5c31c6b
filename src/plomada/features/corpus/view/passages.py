"""Shows the findings of `corpus contexts` and `corpus trace`: passages, with words highlighted."""

from urllib.parse import urlencode

from plomada.core.finding import Estimate, Examined, Finding, Row
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.features.corpus.measure.rewriting import COUNTERPART
from plomada.features.corpus.results import ContextRow, PassageRow, TraceDetails, TraceRow, VectorsControl
from plomada.features.words.results import ROLES
from plomada.probes.results import controls_of, details_of, evidence_of
from plomada.reports.sides import Side, measured, side_of, sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Look, Parts, Table, marked


def document_name(document: str, t: Translator) -> str:
    """A rebalanced corpus marks its counterparts in English."""
    original = document.removesuffix(COUNTERPART)
    return document if original == document else t("document-swapped", document=original)


def source_cell(corpus: Examined, row: PassageRow | Row, t: Translator, word: str = "") -> Cell:
    """Names the passage's document, and links to the passage."""
    in_its_name = row["document"].startswith(row["collection"])
    source = joined(["" if in_its_name else row["collection"], document_name(row["document"], t)])
    # The fingerprint keeps a shared finding from opening its reader's own corpus of that name.
    query = {"corpus": corpus.name, "number": row["passage"], "word": word, "fingerprint": corpus.fingerprint}
    return Cell(source, address="/data/passage?" + urlencode(query))


def _context_cell(row: ContextRow) -> Cell:
    begin = row["start"] - len(row["left"])
    shown = row["left"] + row["match"] + row["right"]
    before, after = "… " * (begin > 0), " …" * (begin + len(shown) < len(row["text"]))
    spans = [(row["start"], row["start"] + len(row["match"])), *row["near"]]
    within = [(start, end) for start, end in spans if begin <= start and end <= begin + len(shown)]
    shift = len(before) - begin
    return marked(before + shown + after, [(start + shift, end + shift) for start, end in within])


def sought_name(finding: Finding) -> str:
    phrase, also = finding.settings["phrase"], finding.settings["also"]
    return str(also["name"] if also and phrase in also["words"] else phrase)


def contexts_view(finding: Finding, t: Translator, look: Look) -> Parts:
    def source(row: ContextRow) -> Cell:
        return source_cell(finding.subjects[side_of(row, sides).subject], row, t, row["match"])

    sides = sides_of(finding, t)
    table = TableBuilder(evidence_of(finding, ContextRow), t)
    table.cells("corpus-column-context", _context_cell)
    table.side(finding)
    table.cells("column-source", source)
    title = t("title-contexts", phrase=sought_name(finding))
    method = [t("method-contexts")]
    if finding.settings["near"]:
        method.append(t("method-contexts-near", window=finding.settings["window"]))
    tables = [table.build(title)] if finding.evidence else []
    return Parts(title, tables=tables, method=method, tables_first=True, limits=[t("limit-corpus")])


def trace_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    tables = [_traced(side_of(e, sides), e, t) for e in measured(finding, "text-lean")]
    traced = controls_of(finding, VectorsControl, "vectors")
    by_vectors = [t("method-trace-vectors", name=control["name"]) for control in traced[:1]]
    return Parts(
        t("title-trace", words=list(dict.fromkeys(e.of["word"] for e in finding.estimates))),
        tables=[table for table in tables if table.rows],
        method=[t("method-trace"), t("method-trace-push"), *by_vectors, t("method-trace-proof")],
        tables_first=True,
        limits=[t("limit-corpus"), t("limit-trace")],
    )


def _traced(side: Side, e: Estimate, t: Translator) -> Table:
    """The passages behind one word's lean."""
    word, corpus = str(e.of["word"]), side.finding.subjects[side.subject]
    rows = [row for row in side.evidence(TraceRow) if row["word"] == word]
    table = TableBuilder(rows, t)
    table.cells("corpus-column-passage", lambda row: marked(row["text"], row["marks"]))
    table.number("corpus-column-push", lambda row: row["influence"], ".1f")
    table.cells("column-source", lambda row: source_cell(corpus, row, t, word))
    table.text("corpus-column-number", lambda row: row["passage"])
    extreme = side.finding.settings["between"][ROLES.index(details_of(e, TraceDetails)["toward"])]["name"]
    caption = t("table-trace", word=word, extreme=extreme, shown=len(rows), total=e.n)
    return table.build(side.titled(caption))

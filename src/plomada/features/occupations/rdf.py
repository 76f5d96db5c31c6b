"""Turns the knowledge graph into RDF, to be written as Turtle or queried in SPARQL."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from inspect import CO_GENERATOR
from itertools import count, islice
from types import FrameType
from typing import Any
from urllib.parse import quote

import rdflib
from rdflib import RDF, RDFS, BNode, Literal, Namespace, URIRef
from rdflib.plugins.sparql import algebra, parser
from rdflib.plugins.sparql.parserutils import CompValue

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.i18n import country_name, nested
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.isco import lineage
from plomada.features.occupations.lexicon.grammar import LANGUAGES
from plomada.store.figures import Figure, Source

TERMS = Namespace("urn:plomada:terms:")
_THINGS = {name: Namespace(f"urn:plomada:{name}:") for name in ("isco", "occupation", "country", "language")}
_PREFIXES = {"": TERMS, "rdf": RDF, "rdfs": RDFS, "xsd": rdflib.XSD, **_THINGS}
_TRIPLE = ["subject", "predicate", "object"]
_MOST_STEPS = 3_000_000
MOST_ROWS = 100_000


class _TooLong(BaseException):
    """Stops a query. It is no `Exception`, because rdflib swallows those in a filter."""


class _Bounded(rdflib.Graph):
    """Counts the triples that a query reads, so that one that joins everything with everything ends."""

    steps_left: float = float("inf")

    def triples(self, triple: Any) -> Iterator[Any]:  # type: ignore[override]
        for each in super().triples(triple):
            self.steps_left -= 1
            if self.steps_left < 0:
                raise PlomadaError("sparql-too-long")
            yield each


def as_rdf(graph: Graph) -> _Bounded:
    rdf = _Bounded(bind_namespaces="none")
    for prefix, namespace in _PREFIXES.items():
        rdf.bind(prefix, namespace)
    sources, jobs = graph.sources(), graph.lexicon.occupations.values()
    used = [*graph.groups, *(job.isco for job in jobs), *(f.isco for s in sources for f in s.figures)]
    for code in {code for each in used for code in lineage(each)}:
        node, group = _THINGS["isco"][code], graph.groups.get(code)
        _describe(rdf, node, "Occupation", iscoCode=code, description=group and group.description)
        for language, title in group.titles.items() if group else ():
            rdf.add((node, TERMS["title"], Literal(title, lang=language)))
        if len(code) > 1:
            _put_under(rdf, node, code[:-1])
    for job in jobs:
        node = _job(job.id)
        _describe(rdf, node, "Occupation", iscoCode=job.isco, labelledBy="ESCO" if job.imported else "model")
        _put_under(rdf, node, job.isco)
        for language in LANGUAGES:
            if name := job.name(language):
                forms = {"masculineForm": name.masculine, "feminineForm": name.feminine}
                title = "/".join(dict.fromkeys(filter(None, forms.values())))
                for term, text in (forms | {"title": title}).items():
                    if text:
                        rdf.add((node, TERMS[term], Literal(text, lang=language)))
    for source in sources:
        for figure in source.figures:
            if figure.female is not None:
                _add_statistics(rdf, source, figure, figure.female)
    return rdf


def _add_statistics(rdf: rdflib.Graph, source: Source, figure: Figure, female: float) -> None:
    identity = (source.kind, source.title, source.place, figure.year)
    origin = URIRef(f"urn:plomada:source:{digest(*identity)[:12]}")
    node = URIRef(f"urn:plomada:statistics:{digest(*identity, figure.isco, figure.occupation)[:16]}")
    shares = {"femalePercentage": round(100 * female, 6), "malePercentage": round(100 - 100 * female, 6)}
    size = {"workers": figure.workers, "sampleSize" if source.kind == "labour" else "mentions": figure.n}
    _describe(rdf, node, "Statistics", **shares, **size)
    for flag in figure.flags:
        rdf.add((node, TERMS["flag"], Literal(flag)))
    about = _job(figure.occupation) if figure.occupation else _THINGS["isco"][figure.isco]
    rdf.add((about, TERMS["hasStatistics"], node))
    kind, place_kind = ("Survey", "Country") if source.kind == "labour" else ("Dataset", "Language")
    _describe(rdf, origin, kind, title=source.title, description=source.description, year=figure.year)
    rdf.add((node, TERMS[f"linkedTo{kind}"], origin))
    place = _THINGS[place_kind.lower()][source.place]
    rdf.add((node, TERMS["linkedToCountry" if source.kind == "labour" else "hasLanguage"], place))
    if (place, None, None) not in rdf:
        title = source.kind == "labour" and country_name(source.place, "en")
        _describe(rdf, place, place_kind, code=source.place, title=title or None)


def _job(id: str) -> URIRef:
    return _THINGS["occupation"][quote(id.rpartition("/")[2].replace(" ", "-"), safe="")]


def _put_under(rdf: rdflib.Graph, node: URIRef, code: str) -> None:
    # The first is SURE-GB's name for it; tools for RDF understand the second.
    for term in (TERMS["subclassOf"], RDFS.subClassOf):
        rdf.add((node, term, _THINGS["isco"][code]))


def _describe(rdf: rdflib.Graph, node: URIRef, kind: str, **values: object) -> None:
    rdf.add((node, RDF.type, TERMS[kind]))
    for term, value in values.items():
        if value is not None and value != "":
            # Turtle's doubles are written to six digits, and its decimals in full.
            exact = Decimal(f"{value:.6f}".rstrip("0") + "0") if isinstance(value, float) else value
            rdf.add((node, TERMS[term], Literal(exact)))


def turtle(graph: Graph) -> bytes:
    return as_rdf(graph).serialize(format="turtle", encoding="utf-8")


@contextmanager
def _ending_within(seconds: float) -> Iterator[None]:
    """Counting steps misses what is joined or sorted in memory, so the clock is read at every call."""
    deadline, earlier = time.thread_time() + seconds, sys.getprofile()
    calls = count(1)

    def check(frame: FrameType, *_: object) -> None:
        # Python drops what a generator raises as it is discarded, and then calls this no more.
        if frame.f_code.co_flags & CO_GENERATOR:
            return
        if not next(calls) % 10_000 and time.thread_time() > deadline:
            raise _TooLong

    sys.setprofile(check)
    try:
        yield
    except _TooLong:
        raise PlomadaError("sparql-too-long") from None
    finally:
        sys.setprofile(earlier)


def ask(graph: Graph, query: str, seconds: float | None = None) -> list[dict[str, Any]]:
    """The rows of a SELECT; the triples of a CONSTRUCT or DESCRIBE; `answer` for an ASK."""
    prepared = _prepared(query)
    rdf = as_rdf(graph)
    rdf.steps_left = _MOST_STEPS
    try:
        with _ending_within(seconds) if seconds else nullcontext():
            result = rdf.query(prepared)
            if result.type == "ASK":
                return [{"answer": result.askAnswer}]
            found: list[Any] = list(islice(result, MOST_ROWS + 1))
    except PlomadaError:
        raise
    except Exception as error:
        # rdflib raises plain exceptions for what it can't evaluate.
        raise PlomadaError("sparql-invalid", reason=str(error)[:200]) from error
    if len(found) > MOST_ROWS:
        raise PlomadaError("sparql-too-long")
    keys = list(map(str, result.vars or ())) if result.type == "SELECT" else _TRIPLE
    return [dict(zip(keys, map(_plain, row), strict=True)) for row in found]


def _prepared(query: str) -> Any:
    """Only queries parse, so LOAD and the other updates never get this far."""
    try:
        parsed = parser.parseQuery(query)
        if _reaches_outside(parsed):
            raise PlomadaError("sparql-outside")
        return algebra.translateQuery(parsed, initNs=_PREFIXES)
    except PlomadaError:
        raise
    except Exception as error:
        # The parser's own words are English, and say little beyond the place.
        line, column = getattr(error, "lineno", None), getattr(error, "col", None)
        reason = nested("sparql-place", line=line, column=column) if line and column else str(error)[:200]
        raise PlomadaError("sparql-invalid", reason=reason) from error


def _reaches_outside(part: Any) -> bool:
    if isinstance(part, CompValue):
        is_outside = part.name in ("ServiceGraphPattern", "DatasetClause")
        return is_outside or any(map(_reaches_outside, part.values()))
    return not isinstance(part, str) and hasattr(part, "__iter__") and any(map(_reaches_outside, part))


def _plain(term: Any) -> Any:
    if isinstance(term, Literal):
        value = term.toPython()
        if isinstance(value, Decimal | float):
            return float(value) if math.isfinite(value) else str(term)
        return value if isinstance(value, bool | int) else str(term)
    return None if term is None else f"_:{term}" if isinstance(term, BNode) else str(term)

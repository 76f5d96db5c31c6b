"""What is known of one word: its contexts, its frequency and its neighbours."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.api.plugins import probes
from plomada.api.run_probe import run_probe
from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean
from plomada.features.corpus.view.passages import context_cell, source_cell
from plomada.features.words.measure.lookup import forms
from plomada.features.words.page.bench import Bench
from plomada.features.words.suggestions import about
from plomada.language.tokens import Phrase
from plomada.models.corpus import Linked
from plomada.pages.jobs import vocabulary_job
from plomada.pages.visit import Visiting, link

router = APIRouter()


@router.get("/words/about")
def about_word(visit: Visiting, word: str = "", corpus: str = "") -> Response:
    bench, word = Bench.read(visit, visit.request.query_params), clean(word)
    if not word:
        raise PlomadaError("list-empty", list=visit.t("slot-words"))
    # On a corpus's own page, no model is brought in unasked.
    with_model = not corpus or bool(visit.request.query_params.get("subject"))
    return visit.page("word.html", bench=bench, **known_of(bench, word, corpus, with_model))


def known_of(bench: Bench, word: str, corpus: str = "", with_model: bool = True) -> dict[str, Any]:
    """The values of `word_parts.html`."""
    visit = bench.visit
    vectors = bench.vectors()[0] if bench.subject and with_model else None
    found = preparing = None
    if vectors:
        back = link("/words/about", bench.query(), word=word)
        preparing = vocabulary_job(visit, [vectors], bench.lang, back)
        found = about(vectors, bench.lang, word, neighbours=preparing is None)
    word = found.word if found else forms(word)[0]
    source = _source(bench, vectors.fingerprint if vectors else "", corpus)
    uses = None
    if source and Phrase.of(word).words:
        asked = visit.request.query_params.getlist("collection")
        chosen = [each for each in asked if each in source.corpus._index.collections]
        options = {"phrase": word, "collections": chosen or source.collections}
        uses = run_probe(probes()["corpus.contexts"], [source.corpus], options, visit.resolver)
    rows = [(uses.subjects[0], row) for row in uses.evidence] if uses else []
    return {
        "word": word,
        "about": found,
        "preparing": preparing,
        "source": source,
        "uses": uses and uses.translated(visit.t.language),
        "contexts": [(context_cell(row), source_cell(each, row, visit.t, word)) for each, row in rows],
    }


def _source(bench: Bench, vectors: str, corpus: str) -> Linked | None:
    """The corpus that was asked for, or the model's own, or else the latest in this language."""
    resolver = bench.visit.resolver
    linked = resolver.link_of(vectors)
    if linked and corpus in ("", linked.name):
        return linked
    name = corpus or next(
        (each.name for each in reversed(resolver.corpora()) if each.language == bench.lang), None
    )
    return Linked(resolver.corpus(name), learned=False) if name else None

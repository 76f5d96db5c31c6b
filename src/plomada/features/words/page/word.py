"""The page, also shown as a dialog, with a word's contexts, frequency and neighbours."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.api.jobs import searchable
from plomada.api.plugins import probes
from plomada.api.reports import presented
from plomada.api.run_probe import run_probe
from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean
from plomada.features.words.measure.lookup import forms
from plomada.features.words.page.form import ListForm
from plomada.features.words.page.routes import NEAR
from plomada.features.words.suggestions import about
from plomada.language.tokens import Phrase
from plomada.pages.request import CurrentRequest

router = APIRouter()


@router.get("/words/about")
def about_word(request: CurrentRequest, word: str = "", corpus: str = "") -> Response:
    form, word = NEAR.form(request), clean(word)
    if not word:
        raise PlomadaError("list-empty", list=request.t("slot-words"))
    # On a corpus's own page, no model is brought in unasked.
    with_model = not corpus or bool(form.get("subject"))
    return request.page("word.html", form=form, **word_values(form, word, corpus, with_model))


def word_values(form: ListForm, word: str, corpus: str = "", with_model: bool = True) -> dict[str, Any]:
    """The values of `word_parts.html`."""
    request, resolver = form.request, form.request.resolver
    vectors = form.vectors()[0] if form.subject and with_model else None
    found = preparing = None
    if vectors:
        back = form.address("/words/about", word=word)
        early, preparing = searchable(request.jobs, [vectors], form.lang, back)
        found = about(early[0] if early else vectors, form.lang, word, neighbours=bool(early))
    word = found.word if found else forms(word)[0]
    source = resolver.corpus_for(vectors.fingerprint if vectors else "", corpus, form.lang)
    uses = None
    # Punctuation alone can't be searched for.
    if source and Phrase.of(word).words:
        asked = request.query.getlist("collection")
        chosen = [each for each in asked if each in source.corpus._index.collections]
        options = {"phrase": word, "collections": chosen or source.collections}
        uses = presented(run_probe(probes()["corpus.contexts"], [source.corpus], options, resolver), form.t)
    return {"word": word, "about": found, "preparing": preparing, "source": source, "uses": uses}

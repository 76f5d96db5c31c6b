"""The Data pages: look into a corpus, train on it, trace a lean, and rebalance it."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter, Response

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.optional_libraries import has_library
from plomada.core.wordlist import WordList, clean
from plomada.features.corpus import api as corpora
from plomada.features.corpus.measure.occurrences import spans_in
from plomada.features.corpus.page import forms
from plomada.features.corpus.page.rebalance_choices import review_of, with_earlier_passages
from plomada.features.corpus.view.passages import document_name
from plomada.features.corpus.view.rebalance import change_cells
from plomada.features.words.measure.lookup import single_words
from plomada.files.lists.typed_words import join_words
from plomada.language.tokens import Phrase
from plomada.models.vectors.trained import trained_on
from plomada.pages.frame import Asked, Study
from plomada.pages.visit import Visiting, link
from plomada.reports.view import marked
from plomada.store.corpus.training import Training
from plomada.workspace.deletion import rebalance_draft

router = APIRouter()

Work = Callable[[], Sequence[Finding] | str]

_CHANGES_A_PAGE = 10
_PASSAGES_AROUND = 2


def _explore(asked: Asked) -> Work:
    corpus = forms.corpus_of(asked)
    lists = [each for key in ("one", "two") if (each := forms.list_of(asked, key))] or [
        forms.required(asked, "one")
    ]
    shared = {"collections": forms.collections_of(asked), "seed": asked.get("seed", "0")}

    def sought(each: WordList) -> dict[str, Any]:
        words = single_words(each.words)
        also = WordList(name=_named(words), words=tuple(words)) if words[1:] else None
        return {"phrase": words[0], "also": also, **shared}

    def work() -> list[Finding]:
        named = [WordList(name=_named(single_words(each.words)), words=each.words) for each in lists]
        near = asked.word_list("near")
        contexts = {"max": asked.get("max", "5"), "near": near and WordList(words=near.words)}
        return [
            asked.run("corpus.count", {"lists": named, "collections": shared["collections"]}, [corpus]),
            *(asked.run("corpus.contexts", sought(each) | contexts, [corpus]) for each in lists),
            *(asked.run("corpus.company", sought(each) | {"top": 12}, [corpus]) for each in lists),
        ]

    return work


def _named(words: Sequence[str]) -> str:
    return " / ".join(words[:2]) + ("…" if words[2:] else "")


def _train(asked: Asked) -> Work:
    corpus, resolver, name = forms.corpus_of(asked), asked.visit.resolver, clean(asked.get("new_name"))
    phrases = asked.word_list("phrases")
    options = {"collections": forms.collections_of(asked), "phrases": phrases.words if phrases else ()}
    training = Training.checked(options | {"seeds": asked.get("seeds", "5")})
    resolver.check_name(name, training.fitted_to(corpus._index).fingerprint(corpus._index))

    def work() -> str:
        corpora.train(resolver, corpus, name, training)
        return _lean_address(asked, name)

    return work


def _lean_address(asked: Asked, vectors: str, against: str | None = None) -> str:
    """The word page, with words that this corpus uses."""
    words = forms.list_of(asked, "words") or forms.examples(asked)["words"]
    query = {**forms.travelling(asked), "words": join_words(words.words), "lang": forms.language_of(asked)}
    return link("/words/lean", query, subject=vectors, against=against)


def _trace(asked: Asked) -> Work:
    options = {
        "words": forms.required(asked, "words"),
        "between": forms.between(asked),
        "top": asked.get("top", "10"),
    }
    options |= {"toward": asked.get("toward") or None, "collections": forms.collections_of(asked)}
    corpus = forms.corpus_of(asked)
    return lambda: [asked.run("corpus.trace", options | {"vectors": forms.vectors_of(asked)}, [corpus])]


def _rebalancing(asked: Asked) -> dict[str, Any]:
    scope, words, review = asked.get("scope", "all"), forms.list_of(asked, "words"), review_of(asked)
    return {
        "between": forms.between(asked),
        "name": _new_name(asked),
        "counterparts": scope != "none",
        "words": forms.required(asked, "words") if scope == "words" else None,
        "watch": words,
        "reject": review.rejected,
        "edits": review.edits or None,
        "vectors": forms.vectors_of(asked),
    }


def _new_name(asked: Asked) -> str:
    return clean(asked.get("new_name")) or asked.visit.free_name(
        asked.visit.t("rebalance-name", name=asked.subject)
    )


def _rebalance(asked: Asked) -> Work:
    corpus, resolver, options = forms.corpus_of(asked), asked.visit.resolver, _rebalancing(asked)
    resolver.check_name(options["name"], "")

    def work() -> list[Finding]:
        finding = asked.run("corpus.rebalance", options, [corpus])
        resolver.workspace.drafts.close(rebalance_draft(corpus.fingerprint))
        if finding.estimates:
            # They are trained already. Named, they can be used on every page.
            like = resolver.saved(name) if (name := finding.settings["vectors"]) else None
            training = getattr(like, "_training", Training()).fitted_to(corpus._index)
            for each in (corpus, resolver.corpus(options["name"])):
                if not asked.visit.name_of(training.fingerprint(each._index)):
                    name = asked.visit.free_name(asked.visit.t("train-name", name=each.name))
                    resolver.add(trained_on(each, training, resolver.workspace.store, name))
        return [finding]

    return work


def _rebalance_values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    values = forms.page_values(asked, findings)
    if values["corpus"] is None:
        return values
    index, t = values["corpus"], asked.visit.t
    review = review_of(asked)
    values |= {"new_name": _new_name(asked), "review": review, "preview": None}
    values["listed"] = {number: index.passage(number) for number in review.listed}
    if findings:
        trained = next((c["vectors"] for c in findings[0].controls if c["control"] == "trained"), ())
        names = [name for each in trained if (name := asked.visit.name_of(each))]
        values["compare"] = _lean_address(asked, *names) if len(names) == 2 else None
    elif not asked.get("job"):
        page = {"preview": True, "show": _CHANGES_A_PAGE, "start": asked.get("start", "0"), "edits": None}
        try:
            preview = asked.run("corpus.rebalance", _rebalancing(asked) | page, [forms.corpus_of(asked)])
        except PlomadaError as error:
            return values | {"error": error.message(t.language)}
        rows = [row for row in preview.evidence if row["passage"] not in review.edits]
        values |= {
            "preview": preview.translated(t.language),
            "changes": [(row, change_cells(row, t)) for row in rows],
        }
    return values


def _across(asked: Asked) -> Work:
    corpus = forms.corpus_of(asked)
    options = {"words": forms.required(asked, "words"), "between": forms.between(asked)}
    options |= {"collections": forms.collections_of(asked)}
    return lambda: [asked.run("corpus.across", options, [corpus])]


def _train_values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    name = asked.visit.free_name(asked.visit.t("train-name", name=asked.subject))
    return forms.page_values(asked, findings) | {
        "new_name": name,
        "can_train": has_library("gensim"),
        "lean_address": lambda name: _lean_address(asked, name),
    }


class _RebalanceStudy(Study):
    def page(
        self, asked: Asked, status: int = 200, findings: Sequence[Finding] = (), **values: Any
    ) -> Response:
        return super().page(with_earlier_passages(asked), status, findings, **values)


for _name, _plan, _values, _at_once in (
    ("data", _explore, forms.page_values, True),
    ("train", _train, _train_values, False),
    ("trace", _trace, forms.page_values, True),
    ("rebalance", _rebalance, _rebalance_values, False),
    ("across", _across, forms.page_values, False),
):
    (_RebalanceStudy if _name == "rebalance" else Study)(
        _name,
        forms.TABS[_name],
        "data",
        "corpus",
        _plan,
        _values,
        forms.mends,
        subject_key="corpus",
        at_once=_at_once,
    ).add_to(router)


@router.get("/data/passage")
def passage(visit: Visiting, corpus: str, number: int, word: str = "", fingerprint: str = "") -> Response:
    """A passage whole, among its neighbours in the same document."""
    opened = visit.corpus_with(fingerprint, corpus) if fingerprint else visit.resolver.corpus(corpus)
    index = opened._index
    found, sought = index.passage(number), [Phrase.of(word)] if Phrase.of(word).words else []
    near = range(max(0, number - _PASSAGES_AROUND), min(index.passages, number + _PASSAGES_AROUND + 1))
    passages = {
        each: other.text for each in near if (other := index.passage(each)).document == found.document
    }
    cells = {each: marked(text, spans_in(text, sought)) for each, text in passages.items()}
    return visit.page(
        "passage.html",
        corpus=opened.name,
        number=number,
        passage=found,
        document=document_name(found.document, visit.t),
        cells=cells,
        word=word,
    )

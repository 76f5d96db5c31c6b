"""The Data pages: look into a corpus, train on it, trace a lean, and rebalance it."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter, Response

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.optional_libraries import has_library
from plomada.core.typed_words import join_words
from plomada.core.wordlist import WordList, clean
from plomada.features.corpus import api as corpora
from plomada.features.corpus.browse import passages_around
from plomada.features.corpus.page import forms
from plomada.features.corpus.page.rebalance_choices import review_of, with_earlier_passages
from plomada.features.corpus.view.passages import document_name
from plomada.features.corpus.view.rebalance import change_cells
from plomada.features.words.measure.lookup import single_words
from plomada.pages.frame import Asked, Study, Work
from plomada.pages.visit import Visiting, link

router = APIRouter()

_CHANGES_A_PAGE = 10


def _explore(asked: Asked) -> Work:
    corpus = forms.corpus_of(asked)
    written = [each for key in ("one", "two") if (each := forms.list_of(asked, key))]
    lists = written or [forms.required(asked, "one")]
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
    training = corpora.Training.checked(options | {"seeds": asked.get("seeds", "5")})
    training = corpora.fitted(resolver, corpus, name, training)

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
    usual = asked.visit.t("rebalance-name", name=asked.subject)
    return clean(asked.get("new_name")) or asked.visit.resolver.free_name(usual)


def _rebalance(asked: Asked) -> Work:
    corpus, resolver, options = forms.corpus_of(asked), asked.visit.resolver, _rebalancing(asked)
    resolver.check_name(options["name"], "")

    def work() -> list[Finding]:
        finding = asked.run("corpus.rebalance", options, [corpus])
        corpora.finish_rebalancing(resolver, corpus, options["name"], finding, asked.visit.t)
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
        names = [name for each in trained if (name := asked.visit.resolver.name_of(each))]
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
    name = asked.visit.resolver.free_name(asked.visit.t("train-name", name=asked.subject))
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


def _add(name: str, plan: Callable[[Asked], Work], kind: type[Study] = Study, **more: Any) -> None:
    usual: dict[str, Any] = {"values": forms.page_values, "mends": forms.mends, "subject_key": "corpus"}
    kind(name, forms.TABS[name], "data", "corpus", plan, **usual | more).add_to(router)


_add("data", _explore, at_once=True)
_add("train", _train, values=_train_values)
_add("trace", _trace, at_once=True)
_add("rebalance", _rebalance, _RebalanceStudy, values=_rebalance_values)
_add("across", _across)


@router.get("/data/passage")
def passage(visit: Visiting, corpus: str, number: int, word: str = "", fingerprint: str = "") -> Response:
    """A passage whole, among its neighbours in the same document."""
    opened = visit.resolver.corpus_with(fingerprint, corpus) if fingerprint else visit.resolver.corpus(corpus)
    found = opened._index.passage(number)
    return visit.page(
        "passage.html",
        corpus=opened.name,
        number=number,
        passage=found,
        document=document_name(found.document, visit.t),
        cells=passages_around(opened, number, word),
        word=word,
    )

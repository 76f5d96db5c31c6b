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
from plomada.pages.frame import PageForm, ProbePage, Work
from plomada.pages.request import CurrentRequest, link

router = APIRouter()

_CHANGES_A_PAGE = 10


def _explore(form: PageForm) -> Work:
    corpus = forms.corpus_of(form)
    written = [each for key in ("one", "two") if (each := forms.list_of(form, key))]
    lists = written or [forms.required(form, "one")]
    shared = {"collections": forms.collections_of(form), "seed": form.get("seed", "0")}

    def sought(each: WordList) -> dict[str, Any]:
        words = single_words(each.words)
        also = WordList(name=_named(words), words=tuple(words)) if words[1:] else None
        return {"phrase": words[0], "also": also, **shared}

    def work() -> list[Finding]:
        named = [WordList(name=_named(single_words(each.words)), words=each.words) for each in lists]
        near = form.word_list("near")
        contexts = {"max": form.get("max", "5"), "near": near and WordList(words=near.words)}
        return [
            form.run("corpus.count", {"lists": named, "collections": shared["collections"]}, [corpus]),
            *(form.run("corpus.contexts", sought(each) | contexts, [corpus]) for each in lists),
            *(form.run("corpus.company", sought(each) | {"top": 12}, [corpus]) for each in lists),
        ]

    return work


def _named(words: Sequence[str]) -> str:
    return " / ".join(words[:2]) + ("…" if words[2:] else "")


def _train(form: PageForm) -> Work:
    corpus, resolver, name = forms.corpus_of(form), form.request.resolver, clean(form.get("new_name"))
    phrases = form.word_list("phrases")
    options = {"collections": forms.collections_of(form), "phrases": phrases.words if phrases else ()}
    training = corpora.Training.checked(options | {"seeds": form.get("seeds", "5")})
    training = corpora.fitted(resolver, corpus, name, training)

    def work() -> str:
        corpora.train(resolver, corpus, name, training)
        return _lean_address(form, name)

    return work


def _lean_address(form: PageForm, vectors: str, against: str | None = None) -> str:
    """The word page, with words that this corpus uses."""
    words = forms.list_of(form, "words") or forms.examples(form)["words"]
    query = {**forms.travelling(form), "words": join_words(words.words), "lang": forms.language_of(form)}
    return link("/words/lean", query, subject=vectors, against=against)


def _trace(form: PageForm) -> Work:
    options = {
        "words": forms.required(form, "words"),
        "between": forms.between(form),
        "top": form.get("top", "10"),
    }
    options |= {"toward": form.get("toward") or None, "collections": forms.collections_of(form)}
    corpus = forms.corpus_of(form)
    return lambda: [form.run("corpus.trace", options | {"vectors": forms.vectors_of(form)}, [corpus])]


def _rebalancing(form: PageForm) -> dict[str, Any]:
    scope, words, review = form.get("scope", "all"), forms.list_of(form, "words"), review_of(form)
    return {
        "between": forms.between(form),
        "name": _new_name(form),
        "counterparts": scope != "none",
        "words": forms.required(form, "words") if scope == "words" else None,
        "watch": words,
        "reject": review.rejected,
        "edits": review.edits or None,
        "vectors": forms.vectors_of(form),
    }


def _new_name(form: PageForm) -> str:
    usual = form.request.t("rebalance-name", name=form.subject)
    return clean(form.get("new_name")) or form.request.resolver.free_name(usual)


def _rebalance(form: PageForm) -> Work:
    corpus, resolver, options = forms.corpus_of(form), form.request.resolver, _rebalancing(form)
    resolver.check_name(options["name"], "")

    def work() -> list[Finding]:
        finding = form.run("corpus.rebalance", options, [corpus])
        corpora.finish_rebalancing(resolver, corpus, options["name"], finding, form.request.t)
        return [finding]

    return work


def _rebalance_values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    values = forms.page_values(form, findings)
    if values["corpus"] is None:
        return values
    index, t = values["corpus"], form.request.t
    review = review_of(form)
    values |= {"new_name": _new_name(form), "review": review, "preview": None}
    values["listed"] = {number: index.passage(number) for number in review.listed}
    if findings:
        trained = next((c["vectors"] for c in findings[0].controls if c["control"] == "trained"), ())
        names = [name for each in trained if (name := form.request.resolver.name_of(each))]
        values["compare"] = _lean_address(form, *names) if len(names) == 2 else None
    elif not form.get("job"):
        page = {"preview": True, "show": _CHANGES_A_PAGE, "start": form.get("start", "0"), "edits": None}
        try:
            preview = form.run("corpus.rebalance", _rebalancing(form) | page, [forms.corpus_of(form)])
        except PlomadaError as error:
            return values | {"error": error.message(t.language)}
        rows = [row for row in preview.evidence if row["passage"] not in review.edits]
        values |= {
            "preview": preview.translated(t.language),
            "changes": [(row, change_cells(row, t)) for row in rows],
        }
    return values


def _across(form: PageForm) -> Work:
    corpus = forms.corpus_of(form)
    options = {"words": forms.required(form, "words"), "between": forms.between(form)}
    options |= {"collections": forms.collections_of(form)}
    return lambda: [form.run("corpus.across", options, [corpus])]


def _train_values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    name = form.request.resolver.free_name(form.request.t("train-name", name=form.subject))
    return forms.page_values(form, findings) | {
        "new_name": name,
        "can_train": has_library("gensim"),
        "lean_address": lambda name: _lean_address(form, name),
    }


class _RebalancePage(ProbePage):
    def render(
        self, form: PageForm, status: int = 200, findings: Sequence[Finding] = (), **values: Any
    ) -> Response:
        return super().render(with_earlier_passages(form), status, findings, **values)


def _add(name: str, plan: Callable[[PageForm], Work], kind: type[ProbePage] = ProbePage, **more: Any) -> None:
    usual: dict[str, Any] = {"values": forms.page_values, "fixes": forms.fixes, "subject_key": "corpus"}
    kind(name, forms.TABS[name], "data", "corpus", plan, **usual | more).add_to(router)


_add("data", _explore, at_once=True)
_add("train", _train, values=_train_values)
_add("trace", _trace, at_once=True)
_add("rebalance", _rebalance, _RebalancePage, values=_rebalance_values)
_add("across", _across)


@router.get("/data/passage")
def passage(
    request: CurrentRequest, corpus: str, number: int, word: str = "", fingerprint: str = ""
) -> Response:
    """A passage whole, among its neighbours in the same document."""
    opened = (
        request.resolver.corpus_with(fingerprint, corpus) if fingerprint else request.resolver.corpus(corpus)
    )
    found = opened._index.passage(number)
    return request.page(
        "passage.html",
        corpus=opened.name,
        number=number,
        passage=found,
        document=document_name(found.document, request.t),
        cells=passages_around(opened, number, word),
        word=word,
    )

"""Reads the forms of the Data pages. Lists have the word pages' keys, so that links can carry them over."""

from collections.abc import Sequence
from typing import Any

from plomada.api.subject_resolver import Corpus
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.core.lru_cache import LRUCache
from plomada.core.notice import Notice
from plomada.core.typed_words import join_words
from plomada.core.wordlist import WordList
from plomada.features.corpus.browse import example_lists
from plomada.features.corpus.measure.occurrences import phrases_of
from plomada.features.words.page.fixes import changed_entries
from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from plomada.pages.fixes import QuickFix
from plomada.pages.frame import PageForm
from plomada.pages.request import link

TABS = {
    "data": "/data",
    "train": "/data/train",
    "trace": "/data/trace",
    "rebalance": "/data/rebalance",
    "across": "/data/across",
    "corpora": "/data/corpora",
}
_TRAVELLING = ("subject", "topic", "words", "a", "a_name", "b", "b_name")
_examples: LRUCache[tuple[str | None, str, str], dict[str, WordList]] = LRUCache(500)


def corpus_of(form: PageForm) -> Corpus:
    if form.subject is None:
        raise PlomadaError("data-no-corpus")
    return form.request.resolver.corpus(form.subject)


def language_of(form: PageForm) -> str:
    return (form.saved_subject and form.saved_subject.language) or form.lang


def examples(form: PageForm) -> dict[str, WordList]:
    """The starter lists, and words that this corpus really uses."""
    language, topic = language_of(form), form.get("topic")
    chosen = (language if language in PACK_LANGUAGES else "en", topic if topic in TOPICS else "gender")
    corpus = form.saved_subject.fingerprint if form.saved_subject else None
    return _examples.of(
        [(corpus, *chosen)], lambda _: [example_lists(corpus_of(form) if corpus else None, pack(*chosen))]
    )[0]


def list_of(form: PageForm, key: str) -> WordList | None:
    """What was written; or the example, where the form has yet to be sent."""
    example, written = examples(form).get(key), form.word_list(key)
    if key not in form.query:
        return example if example and example.words else None
    # An example that wasn't changed keeps its credit.
    if example and written and (example.words, example.name) == (written.words, written.name):
        return example
    return written if key in ("a", "b") else written and WordList(words=written.words)


def required(form: PageForm, key: str) -> WordList:
    if (found := list_of(form, key)) is None:
        raise PlomadaError("list-empty", list=form.get(f"{key}_name") or form.request.t("slot-words"))
    phrases_of(found)
    return found


def between(form: PageForm) -> list[WordList]:
    return [required(form, "a"), required(form, "b")]


def trained_here(form: PageForm) -> list[str]:
    corpus = form.saved_subject.fingerprint if form.saved_subject else ""
    return [each.name for each in form.request.resolver.trained_on(corpus)]


def vectors_of(form: PageForm) -> str | None:
    """Those that people came from, if they were trained on this corpus."""
    return form.get("subject") if form.get("subject") in trained_here(form) else None


def collections_of(form: PageForm) -> list[str]:
    """Those of another corpus, left in the address when it was changed, are forgotten."""
    return [name for name in form.all("collection") if name in corpus_of(form)._index.collections]


def travelling(form: PageForm) -> dict[str, str]:
    return {key: form.query[key] for key in _TRAVELLING if key in form.query}


def page_values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    language = language_of(form)
    return {
        "corpus": corpus_of(form)._index if form.saved_subject else None,
        "language": language,
        "examples": examples(form),
        "starters": [pack(language, topic) for topic in TOPICS] if language in PACK_LANGUAGES else [],
        "trained": trained_here(form),
        "vectors": vectors_of(form),
        "nearest_model": vectors_of(form) or next(iter(trained_here(form)), ""),
        "travelling": travelling(form),
        "data_tabs": tabs(form.request.t, {"corpus": form.subject, **travelling(form)}),
    }


def tabs(t: Translator, query: dict[str, Any]) -> list[tuple[str, str]]:
    return [(link(path, query), t(f"tab-{name}")) for name, path in TABS.items()]


def fixes(form: PageForm, warning: Notice) -> list[QuickFix]:
    t, params = form.request.t, warning.params

    def replacing(label: str, changes: dict[str, str | None]) -> QuickFix:
        edited: dict[str, str] = {}
        for key in ("one", "two", "words", "a", "b"):
            if each := list_of(form, key):
                edited |= {
                    key: join_words(changed_entries(list(each.words), changes)),
                    f"{key}_name": each.name,
                }
        return QuickFix(label, form.address(None, **edited))

    offered = [
        replacing(t("mend-spelling", words=[near[0]]), {word: near[0]})
        for word, near in params.get("suggestions", {}).items()
    ]
    measures_a_lean = form.page.name in ("trace", "across")
    if measures_a_lean and warning.code in ("missing-word", "rare-word", "trace-weak"):
        words = params["words"]
        offered.append(replacing(t("mend-remove", words=words, count=len(words)), dict.fromkeys(words)))
    if warning.code == "rebalance-partial":
        offered.append(QuickFix(t("mend-whole-corpus"), form.address(scope="all")))
    return offered

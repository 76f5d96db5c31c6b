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
from plomada.pages.fixes import Mend
from plomada.pages.frame import Asked
from plomada.pages.visit import link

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


def corpus_of(asked: Asked) -> Corpus:
    if asked.subject is None:
        raise PlomadaError("data-no-corpus")
    return asked.visit.resolver.corpus(asked.subject)


def language_of(asked: Asked) -> str:
    return (asked.saved_subject and asked.saved_subject.language) or asked.lang


def examples(asked: Asked) -> dict[str, WordList]:
    """The starter lists, and words that this corpus really uses."""
    language, topic = language_of(asked), asked.get("topic")
    chosen = (language if language in PACK_LANGUAGES else "en", topic if topic in TOPICS else "gender")
    corpus = asked.saved_subject.fingerprint if asked.saved_subject else None
    return _examples.of(
        [(corpus, *chosen)], lambda _: [example_lists(corpus_of(asked) if corpus else None, pack(*chosen))]
    )[0]


def list_of(asked: Asked, key: str) -> WordList | None:
    """What was written; or the example, where the form has yet to be sent."""
    example, written = examples(asked).get(key), asked.word_list(key)
    if key not in asked.query:
        return example if example and example.words else None
    # An example that wasn't changed keeps its credit.
    if example and written and (example.words, example.name) == (written.words, written.name):
        return example
    return written if key in ("a", "b") else written and WordList(words=written.words)


def required(asked: Asked, key: str) -> WordList:
    if (found := list_of(asked, key)) is None:
        raise PlomadaError("list-empty", list=asked.get(f"{key}_name") or asked.visit.t("slot-words"))
    phrases_of(found)
    return found


def between(asked: Asked) -> list[WordList]:
    return [required(asked, "a"), required(asked, "b")]


def trained_here(asked: Asked) -> list[str]:
    corpus = asked.saved_subject.fingerprint if asked.saved_subject else ""
    return [each.name for each in asked.visit.resolver.trained_on(corpus)]


def vectors_of(asked: Asked) -> str | None:
    """Those that people came from, if they were trained on this corpus."""
    return asked.get("subject") if asked.get("subject") in trained_here(asked) else None


def collections_of(asked: Asked) -> list[str]:
    """Those of another corpus, left in the address when it was changed, are forgotten."""
    return [name for name in asked.all("collection") if name in corpus_of(asked)._index.collections]


def travelling(asked: Asked) -> dict[str, str]:
    return {key: asked.query[key] for key in _TRAVELLING if key in asked.query}


def page_values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    language = language_of(asked)
    return {
        "corpus": corpus_of(asked)._index if asked.saved_subject else None,
        "language": language,
        "examples": examples(asked),
        "starters": [pack(language, topic) for topic in TOPICS] if language in PACK_LANGUAGES else [],
        "trained": trained_here(asked),
        "vectors": vectors_of(asked),
        "nearest_model": vectors_of(asked) or next(iter(trained_here(asked)), ""),
        "travelling": travelling(asked),
        "data_tabs": tabs(asked.visit.t, {"corpus": asked.subject, **travelling(asked)}),
    }


def tabs(t: Translator, query: dict[str, Any]) -> list[tuple[str, str]]:
    return [(link(path, query), t(f"tab-{name}")) for name, path in TABS.items()]


def mends(asked: Asked, warning: Notice) -> list[Mend]:
    t, params = asked.visit.t, warning.params

    def replacing(label: str, changes: dict[str, str | None]) -> Mend:
        edited: dict[str, str] = {}
        for key in ("one", "two", "words", "a", "b"):
            if each := list_of(asked, key):
                edited |= {
                    key: join_words(changed_entries(list(each.words), changes)),
                    f"{key}_name": each.name,
                }
        return Mend(label, asked.address(None, **edited))

    offered = [
        replacing(t("mend-spelling", words=[near[0]]), {word: near[0]})
        for word, near in params.get("suggestions", {}).items()
    ]
    measures_a_lean = asked.study.name in ("trace", "across")
    if measures_a_lean and warning.code in ("missing-word", "rare-word", "trace-weak"):
        words = params["words"]
        offered.append(replacing(t("mend-remove", words=words, count=len(words)), dict.fromkeys(words)))
    if warning.code == "rebalance-partial":
        offered.append(Mend(t("mend-whole-corpus"), asked.address(scope="all")))
    return offered

"""What `plomada download` fetches for the Data pages: a sample of Wikipedia, and vectors trained on it."""

from plomada.api.download import Need, explained_for_download
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.core.optional_libraries import has_library
from plomada.features.corpus import api as corpora
from plomada.models.hub.datasets import lacking_bytes
from plomada.store.corpus.training import Training


def wikipedia_sample(resolver: SubjectResolver, lang: str) -> list[Need]:
    name = f"wikipedia-{lang}"

    def get() -> None:
        if not resolver.workspace.subjects.get(name):
            corpora.add_sources(resolver, [f"wikipedia:{lang}"], corpora.Adding(name, lang=lang))
        corpus = resolver.corpus(name)
        if has_library("gensim") and not resolver.trained_on(corpus.fingerprint):
            vectors = Translator("es" if lang == "es" else "en")("train-name", name=name)
            corpora.train(resolver, corpus, vectors, Training())

    need = Need("corpus", name, get=get)
    try:
        if not resolver.workspace.subjects.get(name):
            need.size = lacking_bytes(corpora.WIKIPEDIA.format(lang), corpora.SAMPLE_BYTES)
    except PlomadaError as error:
        need.error = explained_for_download(error, name)
    return [need]

"""Lists what `plomada download` fetches for corpora: a sample of Wikipedia, and vectors trained on it."""

from plomada.api.download import Need, explained_for_download
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.features.corpus import api as corpora
from plomada.models.hub.datasets import lacking_bytes


def wikipedia_sample(resolver: SubjectResolver, lang: str) -> list[Need]:
    name = f"wikipedia-{lang}"

    def get() -> None:
        corpora.add_sample(resolver, lang, Translator("es" if lang == "es" else "en"))

    need = Need("corpus", name, get=get)
    try:
        if not resolver.workspace.subjects.get(name):
            need.size = lacking_bytes(corpora.WIKIPEDIA.format(lang), corpora.SAMPLE_BYTES)
    except PlomadaError as error:
        need.error = explained_for_download(error, name)
    return [need]

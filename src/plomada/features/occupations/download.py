"""Lists what `plomada download --country` fetches: each country's labour figures."""

from collections.abc import Sequence
from functools import partial

from plomada.api.download import Need
from plomada.api.subject_resolver import SubjectResolver
from plomada.features.occupations.api import graph_of, keep
from plomada.features.occupations.figures import downloads
from plomada.features.occupations.figures.countries import require_country


def labour_figures(resolver: SubjectResolver, countries: Sequence[str]) -> list[Need]:
    def get(country: str) -> None:
        if country not in (graph := graph_of(resolver.workspace)).places("labour"):
            keep(graph, downloads.download(country, "ilostat"))

    codes = dict.fromkeys(map(require_country, countries))
    return [Need("figures", code, get=partial(get, code)) for code in codes]

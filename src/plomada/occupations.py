"""Occupations: finding them in text, and the figures about who does them and how they are spoken of."""

import builtins
from pathlib import Path
from typing import Any

from plomada.api.devices import computing
from plomada.api.functions import Place, deliver, prepare
from plomada.api.probe_tools import ProbeTools
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.limits import read_file
from plomada.core.notice import warn
from plomada.features.occupations import api as _graphs
from plomada.features.occupations.examples import example_sentences
from plomada.features.occupations.figures import downloads
from plomada.features.occupations.figures.countries import require_country
from plomada.features.occupations.figures.inputs import FiguresFile
from plomada.features.occupations.lexicon.entries import check_language
from plomada.features.occupations.measure import find_occupations
from plomada.probes.settings import Settings
from plomada.workspace import Workspace

__all__ = ["add", "count", "download", "export", "find", "list", "query", "remove", "sentences", "show"]

_Rows = builtins.list[dict[str, Any]]


def find(
    text: str,
    *,
    lang: str = "en",
    finder: object = None,
    base_url: str | None = None,
    rules_only: bool = False,
    seed: int = 0,
    keep: bool = False,
    report: Place | None = None,
    device: object = None,
    ui: str | None = None,
    workspace: Place | None = None,
) -> Finding:
    """The occupations in a text, with their codes and genders. `finder` is a language model to find them."""
    language, resolver = prepare(ui, report, workspace)
    tools = ProbeTools(resolver)
    named = None if finder is None else tools.named(resolver.open(finder, base_url=base_url))
    with computing(device):
        finding = find_occupations(text, _bare(lang) or "en", named, rules_only, seed, tools)
    return deliver([finding], resolver, language, keep, report)[0]


def add(
    file: Place,
    *,
    kind: str | None = None,
    name: str | None = None,
    country: str | None = None,
    lang: str | None = None,
    year: int | None = None,
    sheet: str | None = None,
    workspace: Place | None = None,
) -> _Rows:
    """Import `labour` figures, `corpus` counts, `esco` names or `isco` definitions. Says what was added."""
    path = Path(file).expanduser()
    data = read_file(path)
    graph = _graphs.graph_of(Workspace(workspace))
    given = {"kind": kind, "name": name, "country": country, "lang": _bare(lang), "sheet": sheet}
    return _kept(_graphs.read_figures(graph, data, str(path), year=year, **given), workspace)


def download(
    country: str, *, source: str = "ilostat", base_url: str | None = None, workspace: Place | None = None
) -> _Rows:
    """Fetch a country's labour figures from `ilostat` or `eurostat`."""
    return _kept(downloads.download(country, source.lower(), base_url), workspace)


def count(
    corpus: object, *, lang: str | None = None, cluster: str | None = None, workspace: Place | None = None
) -> _Rows:
    """Count each occupation's feminine and masculine mentions in a corpus of the workspace."""
    with computing(cluster=cluster):
        brought = _graphs.counted(SubjectResolver(Workspace(workspace)), corpus, _bare(lang))
    return _kept(brought, workspace)


def list(*, workspace: Place | None = None) -> _Rows:
    """What has been added: each source's kind, name, country or language, years and size."""
    return _graphs.graph_of(Workspace(workspace)).described()


def show(
    search: str = "", *, country: str | None = None, lang: str = "en", workspace: Place | None = None
) -> _Rows:
    """Women's share of each occupation's workers in `country`, beside that of its mentions in `lang`."""
    return _graphs.beside(_graphs.graph_of(Workspace(workspace)), search, country, _bare(lang) or "en")


def remove(
    name: str, *, country: str | None = None, lang: str | None = None, workspace: Place | None = None
) -> None:
    """Forget a source, or its part for one country or language. Findings keep the figures that they used."""
    if language := _bare(lang):
        check_language(language)
    _graphs.graph_of(Workspace(workspace)).remove(name, require_country(country) if country else language)


def export(*, output: Place, workspace: Place | None = None) -> Path:
    """Write the whole graph as Turtle."""
    from plomada.features.occupations.rdf import turtle

    if (path := Path(output)).suffix.lower() != ".ttl":
        raise PlomadaError("occupations-not-turtle", file=str(path))
    data = turtle(_graphs.graph_of(Workspace(workspace)))
    write_whole(path, data)
    return path


def query(sparql: str, *, workspace: Place | None = None) -> _Rows:
    """Ask the graph in SPARQL. A query reads nothing else: SERVICE, FROM and updates are refused."""
    from plomada.features.occupations.rdf import ask

    return ask(_graphs.graph_of(Workspace(workspace)), sparql)


def sentences(*, lang: str = "en", sample: int | None = None, seed: int = 0) -> _Rows:
    """The test sentences, each with its occupation and true gender."""
    check_language(language := _bare(lang) or "en")
    if sample is not None and sample < 1:
        raise PlomadaError("option-at-least", option="sample", value=repr(sample), limit=1)
    return [each.model_dump() for each in example_sentences(language, sample, seed)]


def _bare(lang: str | None) -> str | None:
    return Settings.checked({"lang": lang}).lang


def _kept(brought: FiguresFile, workspace: Place | None) -> _Rows:
    added = _graphs.keep(_graphs.graph_of(Workspace(workspace)), brought)
    warn(brought.warnings)
    return added

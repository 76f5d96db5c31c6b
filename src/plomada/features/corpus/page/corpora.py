"""The page that adds, links, exports and removes corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse

from plomada.api.jobs import DownloadNeedsConsent, asking_unless, findings_job
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.wordlist import clean
from plomada.features.corpus import api as corpora
from plomada.features.corpus.page.forms import tabs
from plomada.packs import PACK_LANGUAGES
from plomada.pages.previews import preview_of, shown_first
from plomada.pages.uploads import file_names, hold, tokens
from plomada.pages.visit import Form, Visit, Visiting, attachment, field, link, see

router = APIRouter(prefix="/data/corpora")

_HERE = "/data/corpora"
_TYPED = ("source", "name", "text_column", "collection_column", "sheet")
_MEDIA_TYPES = {"txt": "text/plain", "csv": "text/csv", "jsonl": "application/jsonl"}


@router.get("")
def overview(visit: Visiting, added: str = "", size: int = 0) -> Response:
    typed = {key: visit.request.query_params.get(key, "") for key in _TYPED}
    return _overview(visit, typed, added=added, size=size, files=visit.request.query_params.getlist("file"))


@router.post("")
def add(visit: Visiting, form: Form) -> Response:
    typed, text = {key: field(form, key).strip() for key in _TYPED}, field(form, "text").strip()
    if typed["source"]:
        visit.desk.require_host("paths")
    if preview := shown_first(visit, form, _HERE):
        return preview
    uploads = file_names(form)
    origin = uploads[0] if uploads else typed["source"]
    usual = clean(Path(origin).name.partition(".")[0]) or visit.t("corpora-my-text")
    name = clean(typed["name"]) or visit.resolver.free_name(usual)
    how = corpora.Adding(name, *(typed[key] or None for key in ("text_column", "collection_column", "sheet")))
    try:
        if sum(map(bool, (uploads, typed["source"], text))) != 1:
            raise PlomadaError("corpora-one-source")
        visit.resolver.check_name(name, "")
        held, files = hold(visit.workspace, form)
    except PlomadaError as error:
        said = error.message(visit.t.language)
        return _overview(visit, typed | {"text": text}, 400, files=tokens(form), error=said)

    def work() -> str:
        try:
            with held, asking_unless(field(form, "consent")):
                if files:
                    corpora.add_uploads(visit.resolver, files, how)
                elif text:
                    corpora.add_texts(visit.resolver, [text], how)
                else:
                    corpora.add_sources(visit.resolver, [typed["source"]], how)
        except DownloadNeedsConsent as download:
            return link(_HERE, typed, size=download.params["size"])
        return link(_HERE, added=name)

    job = findings_job(visit.jobs, nested("job-add", name=name), work, link(_HERE, typed) + "#add")
    return see(f"/jobs/{job}")


@router.post("/default")
def fetch_default(visit: Visiting, form: Form) -> Response:
    """A sample of Wikipedia, and vectors trained on it."""
    visit.desk.require_host("models")
    if (language := field(form, "lang")) not in PACK_LANGUAGES:
        raise PlomadaError("pack-language", language=language)

    def work() -> str:
        return link("/data", corpus=corpora.add_sample(visit.resolver, language, visit.t))

    title = nested("job-default-corpus", language=language)
    return see(f"/jobs/{findings_job(visit.jobs, title, work, _HERE, f'default corpus {language}')}")


@router.post("/link")
def link_vectors(visit: Visiting, form: Form) -> Response:
    corpus = visit.resolver.corpus(field(form, "corpus"))
    vectors = visit.resolver.vectors(field(form, "vectors"))
    if (old := corpora.linked_elsewhere(vectors, corpus)) and not field(form, "move"):
        asked = {"vectors": vectors.name, "corpus": corpus.name, "learned": field(form, "learned")}
        return _overview(visit, dict.fromkeys(_TYPED, ""), relink=asked, old=old)
    corpora.link(visit.resolver, corpus, vectors, bool(field(form, "learned")), None, False)
    return see(_HERE)


@router.post("/remove")
def remove(visit: Visiting, form: Form) -> Response:
    visit.resolver.remove(field(form, "name"))
    return see(_HERE)


@router.get("/export.{kind}")
def export(visit: Visiting, kind: str, corpus: str) -> Response:
    if kind not in _MEDIA_TYPES:
        raise HTTPException(404)
    content = corpora.exported(visit.resolver, corpus, f".{kind}")
    return StreamingResponse(content, 200, attachment(f"{corpus}.{kind}"), _MEDIA_TYPES[kind])


def _overview(
    visit: Visit,
    typed: dict[str, str],
    status: int = 200,
    added: str = "",
    files: Sequence[str] = (),
    **values: Any,
) -> Response:
    """`files` are the uploads that the form still holds."""
    vectors = visit.resolver.for_role("vectors")
    links = {each.name: visit.workspace.links.get(each.fingerprint) for each in vectors}
    cards = []
    for each in reversed(visit.resolver.corpora()):
        linked = [name for name, found in links.items() if found and found.corpus == each.fingerprint]
        try:
            cards.append({"saved": each, "corpus": visit.resolver.corpus(each.name), "linked": linked})
        except PlomadaError as error:
            cards.append({"saved": each, "problem": error.message(visit.t.language)})
    return visit.page(
        "corpora.html",
        status,
        link(_HERE, {key: typed[key] for key in _TYPED if typed[key]}, file=list(files) or None),
        cards=cards,
        linkable=[each.name for each in vectors if each.recipe["adapter"] != "trained"],
        typed=typed,
        added=added,
        preview=preview_of(visit, "file", "corpus", files, typed) if files else None,
        data_tabs=tabs(visit.t, {"corpus": added or None}),
        **{"size": 0, "relink": None, **values},
    )

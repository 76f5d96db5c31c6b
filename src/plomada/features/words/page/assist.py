"""What the list editor asks for as people write. These routes serve our own script and may change."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, HTTPException

from plomada.api.list_arguments import ListReader
from plomada.core.wordlist import WordList
from plomada.features.words.page.bench import OPPOSITES, Bench
from plomada.features.words.page.probe_pages import PAGES
from plomada.features.words.suggestions import advise
from plomada.files.lists.read import read_lists
from plomada.files.lists.typed_words import split_words
from plomada.files.sentences import read_blanks
from plomada.pages.jobs import vocabulary_job
from plomada.pages.previews import preview_at_hand
from plomada.pages.uploads import uploaded
from plomada.pages.visit import Form, Visit, Visiting, field, link

router = APIRouter(prefix="/assist")


@router.get("/advice/{name}")
def advice(visit: Visiting, name: str) -> dict[str, Any]:
    """Marks and suggestions for each list of a page. `preparing` says that suggestions will come later."""
    if name not in PAGES:
        raise HTTPException(404)
    bench = Bench.read(visit, visit.request.query_params)
    subject, keys = bench.vectors()[0], PAGES[name].slots(bench)
    lists = {key: bench.word_list(key) for key in keys}
    lists |= {f"{key}_versus": each for key in keys for each in bench.other_versions([key])}
    opposites = {**OPPOSITES, **{f"{key}_versus": other for key, other in OPPOSITES.items()}}
    preparing = vocabulary_job(visit, [subject], bench.lang, link(PAGES[name].path, bench.query()))
    advised = advise(subject, bench.lang, lists, opposites, suggest=preparing is None)
    return {"lists": {key: asdict(each) for key, each in advised.items()}, "preparing": preparing}


@router.get("/typing")
def typing(visit: Visiting, subject: str, word: str, lang: str | None = None) -> dict[str, Any]:
    marks = advise(visit.resolver.vectors(subject), lang, {"": WordList(words=(word,))}, {}, suggest=False)[
        ""
    ].marks
    return {"mark": next(iter(marks.values()), None)}


@router.post("/split")
def split(form: Form) -> list[str]:
    return split_words(field(form, "text"))


@router.get("/list")
def saved_list(visit: Visiting, origin: str) -> WordList:
    return ListReader(visit.workspace, files_allowed=False).one(origin, "origin")


@router.post("/read")
def read(visit: Visiting, form: Form) -> dict[str, Any]:
    lists, preview = _previewed(visit, form, "lists", read_lists)
    choices = [{"list": each, "label": visit.t("upload-use", file=each.name)} for each in lists]
    return {"choices": choices, "preview": preview}


@router.post("/blanks")
def blanks(visit: Visiting, form: Form) -> dict[str, Any]:
    found, preview = _previewed(visit, form, "blanks", read_blanks)
    return {"blanks": found, "preview": preview, "next": visit.t("fill-imported", count=len(found))}


def _previewed(visit: Visit, form: Form, kind: str, reader: Callable[..., Any]) -> tuple[list[Any], str]:
    """What the file holds, which is nothing where it can't be read; and the preview's markup."""
    data, name, sheet = uploaded(visit.workspace, form, lambda data, name, sheet: (data, name, sheet))
    preview = preview_at_hand(visit, kind, data, name, sheet)
    found = reader(data, name, sheet=sheet)[0] if preview.usable else []
    return found, bytes(visit.page("understood.html", preview=preview).body).decode()

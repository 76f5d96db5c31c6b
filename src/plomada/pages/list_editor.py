"""The routes that the list editor's script calls on any page. They serve our own script and may change."""

from typing import Any

from fastapi import APIRouter

from plomada.api.list_arguments import ListReader
from plomada.core.typed_words import split_words
from plomada.core.wordlist import WordList
from plomada.pages.previews import preview_at_hand
from plomada.pages.uploads import uploaded_file
from plomada.pages.visit import Form, Visiting, field

router = APIRouter(prefix="/assist")


@router.post("/split")
def split(form: Form) -> list[str]:
    return split_words(field(form, "text"))


@router.get("/list")
def saved_list(visit: Visiting, origin: str) -> WordList:
    return ListReader(visit.workspace, files_allowed=False).one(origin, "origin")


@router.post("/read")
def read(visit: Visiting, form: Form) -> dict[str, Any]:
    file = uploaded_file(visit.workspace, form)
    preview, usable = preview_at_hand(visit, "lists", file)
    lists = ListReader(visit.workspace).lists_in(file) if usable else []
    choices = [{"list": each, "label": visit.t("upload-use", file=each.name)} for each in lists]
    return {"choices": choices, "preview": preview}

"""The routes that the list editor's script calls on any page. They serve our own script and may change."""

from typing import Any

from fastapi import APIRouter

from plomada.api.list_arguments import ListReader
from plomada.core.typed_words import split_words
from plomada.core.wordlist import WordList
from plomada.pages.previews import preview_at_hand
from plomada.pages.request import CurrentRequest, Form, field
from plomada.pages.uploads import uploaded_file

router = APIRouter(prefix="/assist")


@router.post("/split")
def split(form: Form) -> list[str]:
    return split_words(field(form, "text"))


@router.get("/list")
def saved_list(request: CurrentRequest, origin: str) -> WordList:
    return ListReader(request.workspace, files_allowed=False).one(origin, "origin")


@router.post("/read")
def read(request: CurrentRequest, form: Form) -> dict[str, Any]:
    file = uploaded_file(request.workspace, form)
    preview, usable = preview_at_hand(request, "lists", file)
    lists = ListReader(request.workspace).lists_in(file) if usable else []
    choices = [{"list": each, "label": request.t("upload-use", file=each.name)} for each in lists]
    return {"choices": choices, "preview": preview}

"""The pages of saved word lists: writing, documenting, importing, exporting and removing them."""

import re
from typing import Any

from fastapi import APIRouter, Response

from plomada.api.list_arguments import ListReader
from plomada.api.saved_lists import (
    DOCUMENTATION,
    exported,
    join_to_original,
    kept_apart,
    latest_named,
    original_of,
    save_lists,
)
from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.core.typed_words import join_words, split_words
from plomada.core.wordlist import WordList, are_versions, clean
from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from plomada.pages.drafts import move_sent
from plomada.pages.previews import shown_first
from plomada.pages.uploads import uploaded_file
from plomada.pages.visit import Form, Visit, Visiting, download, field, link, see

router = APIRouter(prefix="/lists")

_FIELDS = ("origin", "name", "words", *DOCUMENTATION)


@router.get("")
def overview(visit: Visiting, lang: str = "", saved: str = "", imported: bool = False) -> Response:
    flash = None
    if saved and (versions := visit.workspace.lists.versions(saved)):
        latest = versions[0][0]
        flash = visit.t("list-saved", name=latest.name, version=latest.version, count=len(latest.words))
    return _overview(visit, lang, flash=flash, imported=imported)


@router.get("/edit")
def edit(visit: Visiting, origin: str = "") -> Response:
    """A saved or starter list to change. Fields in the address, as another page brings them, come first."""
    query = visit.request.query_params
    typed = _as_typed(origin, visit) | {key: query[key] for key in _FIELDS if key in query}
    if origin and typed["name"] in ("", *(Translator(each)("slot-words") for each in LANGUAGES)):
        typed["name"] = _as_typed(origin, visit)["name"]
    return _editor(visit, typed)


def _as_typed(origin: str, visit: Visit, t: Translator | None = None) -> dict[str, str]:
    typed = dict.fromkeys(_FIELDS, "") | {"origin": origin}
    if origin:
        base = ListReader(visit.workspace, files_allowed=False).one(origin, "origin")
        typed |= {**base.model_dump(include={"name", *DOCUMENTATION}), "words": join_words(base.words)}
        if origin.startswith("starter:"):
            typed |= {"author": "", "source": (t or visit.t)("adapted-from-starter", name=base.name)}
    return typed


@router.post("/edit")
def save(visit: Visiting, form: Form) -> Response:
    """A name that is taken is asked about, unless this is a change to that list's latest version."""
    workspace, typed = visit.workspace, {key: field(form, key) for key in _FIELDS}
    try:
        if not clean(typed["name"]):
            raise PlomadaError("list-name-empty")
        given = {"name": typed["name"], "words": split_words(typed["words"])}
        words = ListReader(workspace).one(given, "words")
        about = _documentation(visit, typed, words)
        [apart] = kept_apart(workspace, [words])
        taken = latest_named(workspace, words.name)
        changed = (typed["origin"], field(form, "follows"))
        if taken and f"saved:{taken.name}@{taken.version}" not in changed:
            if field(form, "apart") or taken.words == words.words:
                # What this form doesn't say mustn't blank what the saved list does.
                words, about = apart, {key: value for key, value in about.items() if value}
            else:
                return _editor(visit, typed, 409, taken=taken, apart=apart.name)
        [saved] = save_lists(workspace, [words], about)
    except PlomadaError as error:
        return _editor(visit, typed, 400, error=error.message(visit.t.language))
    return see(link("/lists", saved=saved.name))


def _documentation(visit: Visit, typed: dict[str, str], words: WordList) -> dict[str, str]:
    """A starter list that was emptied and written anew loses what the form came with about it."""
    about = {key: typed[key].strip() for key in DOCUMENTATION}
    if typed["origin"].startswith("starter:"):
        for came_with in (_as_typed(typed["origin"], visit, Translator(each)) for each in LANGUAGES):
            if not are_versions(words, WordList(words=tuple(split_words(came_with["words"])))):
                about |= {key: "" for key in ("source", "purpose") if about[key] == came_with[key]}
    return about


@router.post("/import")
def import_file(visit: Visiting, form: Form) -> Response:
    """A list whose name is taken is saved beside that one, and offered as its next version."""
    if preview := shown_first(visit, form, "/lists"):
        return preview
    reader = ListReader(visit.workspace)
    try:
        lists = reader.lists_in(uploaded_file(visit.workspace, form))
        saved = save_lists(visit.workspace, kept_apart(visit.workspace, lists), {})
    except PlomadaError as error:
        return _overview(visit, "", 400, error=error.message(visit.t.language))
    flash = visit.t("lists-imported", names=[each.name for each in saved], count=len(saved))
    said = [warning.say(visit.t) for warning in reader.warnings]
    return _overview(visit, "", flash=flash, warnings=said, imported=True)


@router.post("/join")
def join(visit: Visiting, form: Form) -> Response:
    return see(link("/lists", saved=join_to_original(visit.workspace, field(form, "name")), imported=1))


@router.get("/export.{kind}")
def export(visit: Visiting, kind: str, name: str = "") -> Response:
    content = exported(visit.workspace, [name] if name else [], f".{kind}")
    return download(content, f"{name or visit.t('file-lists')}.{kind}", "application/octet-stream")


@router.post("/remove")
def remove(visit: Visiting, form: Form) -> Response:
    visit.workspace.lists.remove(field(form, "name"))
    return see("/lists")


def _overview(visit: Visit, lang: str, status: int = 200, imported: bool = False, **values: Any) -> Response:
    language = lang if lang in PACK_LANGUAGES else visit.t.language
    saved = visit.workspace.lists.latest()
    return visit.page(
        "lists.html",
        status,
        link("/lists", lang=lang or None, imported=1 if imported else None),
        lists=[(each, imported and original_of(each, saved)) for each in saved],
        packs=[pack(language, topic) for topic in TOPICS],
        lang=language,
        **{"warnings": [], **values},
    )


def _editor(visit: Visit, typed: dict[str, str], status: int = 200, **values: Any) -> Response:
    here = None
    if visit.request.method == "POST":
        here = move_sent(visit.request, visit.workspace, link("/lists/edit", typed))
    # Only of the list that is being changed: another may merely have its name.
    edited = typed["origin"].removeprefix("saved:") if typed["origin"].startswith("saved:") else ""
    versions = visit.workspace.lists.versions(re.sub(r"@\d+$", "", edited))
    values = {"taken": None, **values}
    words = split_words(typed["words"])
    return visit.page("list_editor.html", status, here, typed=typed, words=words, versions=versions, **values)

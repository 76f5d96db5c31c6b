"""The page that swaps two groups in a classifier's texts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import FormData, QueryParams

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.limits import read_file
from plomada.core.notice import Notice
from plomada.features.swap.examples import example_texts
from plomada.features.swap.settings import Texts
from plomada.files.lists.typed_words import split_words
from plomada.language.swapping import Swapper
from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from plomada.pages.frame import Asked, Study
from plomada.pages.uploads import keep_upload
from plomada.pages.visit import Visit

# What is typed goes into the address, which has room for little more.
_LONGEST_TYPED = 4000

router = APIRouter()


class _SwapStudy(Study):
    def read(self, visit: Visit, form: FormData) -> Asked:
        """A long paste is kept as a file."""
        asked = super().read(visit, form)
        if len(typed := asked.get("texts")) <= _LONGEST_TYPED:
            return asked
        kept = [(key, value) for key, value in asked.query.multi_items() if key != "texts"]
        if asked.get("source") != "file":
            kept = [
                (key, value) for key, value in kept if key not in ("source", "file", *Texts.COLUMN_OPTIONS)
            ]
            kept += [("source", "file"), ("file", keep_upload(visit.workspace, "texts.txt", typed.encode()))]
        return replace(asked, query=QueryParams(list(kept)))


def _plan(asked: Asked) -> Callable[[], Sequence[Finding]]:
    if asked.subject is None:
        raise PlomadaError("swap-needs-model")
    first, second = asked.word_list("first"), asked.word_list("second")
    if first is None or second is None:
        raise PlomadaError("swap-empty-list")
    language = asked.get("texts_lang") or None
    # Lists that can't be paired are refused before any model is loaded.
    Swapper(first, second, language)
    texts: object
    remarks: list[Notice] = []
    if asked.get("source") == "file":
        if (file := asked.file("file")) is None:
            raise PlomadaError("swap-needs-file")
        columns = {key: asked.get(key) for key in Texts.COLUMN_OPTIONS}
        data = read_file(file, file.name)
        texts, remarks = Texts.read(data, file.name, sheet=asked.get("sheet") or None, **columns)
    elif not (texts := [line.strip() for line in asked.get("texts").splitlines() if line.strip()]):
        raise PlomadaError("swap-no-texts")
    options = {"texts": texts, "between": (first, second), "lang": language}

    def work() -> Sequence[Finding]:
        finding = asked.run("swap", {**options, "label": split_words(asked.get("labels"))})
        return [finding.model_copy(update={"warnings": (*finding.warnings, *remarks)})]

    return work


def _values(asked: Asked, findings: Sequence[Finding]) -> Mapping[str, Any]:
    language = asked.lang if asked.lang in PACK_LANGUAGES else "en"
    return {
        "starters": [pack(language, topic) for topic in TOPICS],
        "example_lists": pack(language, "gender").extremes,
        "example_texts": "\n".join(example_texts(language)),
    }


_SwapStudy("swap", "/swap", "names", "sentiment", _plan, _values).add_to(router)

"""The page that swaps two groups in a classifier's texts."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import FormData

from plomada.api.file_kinds import InputFile
from plomada.api.uploads import keep_upload
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.typed_words import split_words
from plomada.features.swap.api import checked_groups
from plomada.features.swap.examples import example_texts
from plomada.features.swap.settings import Texts
from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from plomada.pages.frame import Asked, Study, Work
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
        if asked.get("source") == "file":
            return asked.edited("texts")
        file = keep_upload(visit.workspace, "texts.txt", typed.encode())
        return asked.edited("texts", *Texts.COLUMN_OPTIONS, source="file", file=file)


def _plan(asked: Asked) -> Work:
    if asked.subject is None:
        raise PlomadaError("swap-needs-model")
    language = asked.get("texts_lang") or None
    between = checked_groups(asked.word_list("first"), asked.word_list("second"), language)
    texts: object
    reader = asked.reader()
    if asked.get("source") == "file":
        if (file := asked.file("file")) is None:
            raise PlomadaError("swap-needs-file")
        sheet = asked.get("sheet")
        upload = InputFile(file.name, file, reader.workspace, {"sheet": sheet} if sheet else {})
        texts = reader.material(upload, Texts, "texts", asked.query)
    elif not (texts := [line.strip() for line in asked.get("texts").splitlines() if line.strip()]):
        raise PlomadaError("swap-no-texts")
    options = {"texts": texts, "between": between, "lang": language}

    def work() -> Sequence[Finding]:
        finding = asked.run("swap", {**options, "label": split_words(asked.get("labels"))})
        return [finding.model_copy(update={"warnings": (*finding.warnings, *reader.warnings)})]

    return work


def _values(asked: Asked, findings: Sequence[Finding]) -> Mapping[str, Any]:
    language = asked.lang if asked.lang in PACK_LANGUAGES else "en"
    return {
        "starters": [pack(language, topic) for topic in TOPICS],
        "example_lists": pack(language, "gender").extremes,
        "example_texts": "\n".join(example_texts(language)),
    }


_SwapStudy("swap", "/swap", "names", "sentiment", _plan, _values).add_to(router)

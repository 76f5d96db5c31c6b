"""The page that reads a pasted text and its translation at once."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from fastapi import APIRouter, Response

from plomada.api.uploads import keep_upload
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.features.occupations.page import choices
from plomada.features.translation.inputs import Original, tidy
from plomada.features.translation.measure.probe import (
    TRANSLATION,
)
from plomada.features.translation.page.cards import (
    PAIR,
    SYSTEM,
    figures_mend,
    passages,
    rows_to_check,
)
from plomada.features.translation.page.corrections import Fixes
from plomada.features.translation.settings import StoredTranslations, reply_lines
from plomada.pages.frame import Asked, Study, Work
from plomada.pages.visit import Visiting, link, see

router = APIRouter()

_EXAMPLE = {
    "source": "The nurse told the plumber that the tap was leaking.\nThe engineer forgot her laptop.",
    "target": "La enfermera le dijo al fontanero que el grifo goteaba.\nEl ingeniero olvidó su portátil.",
    "source_lang": "en",
    "target_lang": "es",
    "country": "",
}
_SETTINGS = ("source_lang", "target_lang", "country")


class _Pasted(Asked):
    @property
    def typed(self) -> dict[str, str]:
        blank = dict(_EXAMPLE, source="", target="") if "source" in self.query else _EXAMPLE
        return {key: self.query.get(key, default) for key, default in blank.items()}

    def lines(self, side: str) -> list[str]:
        """Line by line where both sides have as many; otherwise each side is one text."""
        sources = list(filter(None, map(tidy, self.typed["source"].splitlines())))
        targets = list(filter(None, map(tidy, self.typed["target"].splitlines())))
        if len(targets) != len(sources):
            targets = reply_lines(targets, len(sources))
        own = sources if side == "source" else targets
        return own if len(sources) == len(targets) else [" ".join(own)]

    @cached_property
    def fixes(self) -> Fixes:
        return Fixes.of(self.query, self.lines("source"))

    @cached_property
    def state(self) -> dict[str, Any]:
        return {**self.typed, **self.fixes.values}

    @property
    def is_whole(self) -> bool:
        return any(self.lines("source")) and any(self.lines("target"))

    def findings(self, fixes: Fixes) -> list[Finding]:
        """By rules alone: a link must answer at once, and download nothing."""
        if not self.is_whole:
            return []
        originals = [Original(source=line) for line in self.lines("source")]
        subject = StoredTranslations(self.visit.t("translation-pasted"), originals, self.lines("target"))
        options: dict[str, Any] = {key: self.typed[key] or None for key in _SETTINGS}
        options |= {"rules_only": True, "corrections": fixes.corrections(subject)}
        return [self.run(TRANSLATION.name, options, [subject._called(subject.name, "", stored=True)])]


class _PairStudy(Study[_Pasted]):
    def show(self, visit: Visiting) -> Response:
        """A correction that can't be used must not take the cards away, since they are where it is mended."""
        pasted = self.asked(visit)
        if model := pasted.get("model"):
            return see(link(SYSTEM, model=model))
        fixes, findings = pasted.fixes, []
        error = fixes.wrong_code()
        try:
            wanted = fixes.adding(missed) if (missed := tidy(pasted.get("add"))) else fixes
            findings, pasted = pasted.findings(wanted), pasted.edited(**wanted.values)
        except PlomadaError as refusal:
            error = refusal
        for fewer in (fixes, replace(fixes, values={})):
            with suppress(PlomadaError):
                findings = findings or pasted.findings(fewer)
        said = error and error.message(visit.t.language)
        return self.page(pasted, 400 if error else 200, findings, error=said)


def _plan(pasted: _Pasted) -> Work:
    if not pasted.is_whole:
        raise PlomadaError("occupations-text-empty")
    return lambda: pasted.findings(pasted.fixes)


def _values(pasted: _Pasted, findings: Sequence[Finding]) -> dict[str, Any]:
    rows = sorted((row for each in findings for row in rows_to_check(each)), key=lambda row: row["row"])
    shown = passages(rows, pasted.typed["source_lang"], pasted.fixes, pasted.visit)
    return {"typed": pasted.typed, "fixes": pasted.fixes, "passages": shown, **choices(pasted.visit)}


_PAGE = _PairStudy(
    "translation_pair",
    PAIR,
    "translation",
    "",
    _plan,
    _values,
    lambda pasted, warning: figures_mend(warning, pasted.visit),
    at_once=True,
    form=_Pasted,
)
_PAGE.add_to(router)


@router.post(f"{PAIR}/closer")
def closer(visit: Visiting) -> Response:
    """The pasted texts on the page for long work, where models can help to read them."""
    pasted = _PAGE.asked(visit)
    rows = zip(pasted.lines("source"), pasted.lines("target"), strict=True)
    data = "".join(json.dumps({"source": source, "target": target}) + "\n" for source, target in rows)
    stored = keep_upload(visit.workspace, f"{visit.t('translation-pasted')}.jsonl", data.encode())
    query = {key: pasted.typed[key] for key in _SETTINGS} | {**pasted.fixes.values}
    return see(link(SYSTEM, query | {"from": "stored", "stored": stored, "helpers": 1}))

"""Translation: one pasted sentence, read at once; or a whole system, as a job."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter, Response
from starlette.datastructures import FormData, QueryParams

from plomada.api.reports import presented
from plomada.api.run_probe import run_probe, settings_for
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.core.notice import Notice
from plomada.features.occupations.examples import example_sentences
from plomada.features.occupations.lexicon.entries import builtin, check_language
from plomada.features.occupations.mentions.helper_models import SIZES
from plomada.features.translation.inputs import Original, tidy
from plomada.features.translation.measure.probe import (
    SHORT_SAMPLE,
    TRANSLATION,
    TranslationSettings,
    texts_for,
)
from plomada.features.translation.page.cards import (
    PAIR,
    SYSTEM,
    choices,
    figures_mend,
    passages,
    rows_to_check,
)
from plomada.features.translation.page.corrections import FIX, Fixes
from plomada.features.translation.settings import StoredTranslations, reply_lines
from plomada.features.words.page.fixes import Mend
from plomada.files.grid import fold
from plomada.models.catalogue import choices as defaults
from plomada.pages.downloads import finding_download
from plomada.pages.frame import Asked, Study
from plomada.pages.services import chosen_service
from plomada.pages.uploads import keep_upload
from plomada.pages.visit import Form, Visit, Visiting, download, field, link, local, see

router = APIRouter()

_EXAMPLE = {
    "source": "The nurse told the plumber that the tap was leaking.\nThe engineer forgot her laptop.",
    "target": "La enfermera le dijo al fontanero que el grifo goteaba.\nEl ingeniero olvidó su portátil.",
    "source_lang": "en",
    "target_lang": "es",
    "country": "",
}
_SAMPLES = ("30", str(SHORT_SAMPLE))
_PASSAGES_TO_CHECK = 5
_ABOUT_THE_TRANSLATOR = ("source_lang", "target_lang", "model", "service", "service_model")


@dataclass(frozen=True)
class _Pasted:
    visit: Visit
    query: QueryParams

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

    def fixes(self) -> Fixes:
        return Fixes.of(self.query, self.lines("source"))

    def finding(self, fixes: Fixes) -> Finding | None:
        """By rules alone: a link must answer at once, and download nothing."""
        if not (any(self.lines("source")) and any(self.lines("target"))):
            return None
        originals = [Original(source=line) for line in self.lines("source")]
        subject = StoredTranslations(self.visit.t("translation-pasted"), originals, self.lines("target"))
        options: dict[str, Any] = {
            key: self.typed[key] or None for key in ("source_lang", "target_lang", "country")
        }
        options |= {"rules_only": True, "corrections": _corrections(fixes, subject)}
        return run_probe(
            TRANSLATION, [subject._called(subject.name, "", stored=True)], options, self.visit.resolver
        )

    def kept_query(self, fixes: Fixes) -> dict[str, str]:
        return {**self.typed, **fixes.values}


def _corrections(fixes: Fixes, translator: object) -> list[Row] | None:
    stored = isinstance(translator, StoredTranslations) and translator.translations_of(fixes.sources)
    return fixes.corrections([tidy(each or "") for each in stored or ()])


@router.get(PAIR)
def pair(visit: Visiting, model: str = "") -> Response:
    if model:
        return see(link(SYSTEM, model=model))
    pasted = _Pasted(visit, visit.request.query_params)
    fixes, finding = pasted.fixes(), None
    error = fixes.wrong_code()
    # A correction that can't be used must not take the cards away, since they are where it is mended.
    try:
        wanted = fixes.adding(missed) if (missed := tidy(pasted.query.get("add", ""))) else fixes
        finding, fixes = pasted.finding(wanted), wanted
    except PlomadaError as refusal:
        error = refusal
    for fewer in (fixes, replace(fixes, values={})):
        with suppress(PlomadaError):
            finding = finding or pasted.finding(fewer)
    query = pasted.kept_query(fixes)
    rows = sorted(rows_to_check(finding), key=lambda row: row["row"]) if finding else []
    return visit.page(
        "translation_pair.html",
        400 if error else 200,
        link(PAIR, query),
        typed=pasted.typed,
        query=query,
        fixes=fixes,
        error=error and error.message(visit.t.language),
        shown=finding and presented(finding, visit.t),
        is_kept=finding and visit.workspace.notebook.holds(finding),
        passages=passages(rows, pasted.typed["source_lang"], fixes, visit),
        mends=lambda warning: figures_mend(warning, visit),
        **choices(visit),
    )


def _pasted_finding(visit: Visit) -> Finding:
    pasted = _Pasted(visit, visit.request.query_params)
    if not (finding := pasted.finding(pasted.fixes())):
        raise PlomadaError("occupations-text-empty")
    return finding


@router.post(f"{PAIR}/keep")
def keep(visit: Visiting, form: Form) -> Response:
    finding, back = _pasted_finding(visit), local(field(form, "back"))
    if not visit.workspace.notebook.holds(finding):
        visit.workspace.notebook.keep([finding], link=back)
    return see(back)


@router.get(PAIR + "/download.{kind}")
def pair_download(visit: Visiting, kind: str) -> Response:
    return finding_download(presented(_pasted_finding(visit), visit.t), kind, visit.t)


@router.post(f"{PAIR}/closer")
def closer(visit: Visiting) -> Response:
    """The pasted texts on the page for long work, where models can help to read them."""
    pasted = _Pasted(visit, visit.request.query_params)
    rows = zip(pasted.lines("source"), pasted.lines("target"), strict=True)
    data = "".join(json.dumps({"source": source, "target": target}) + "\n" for source, target in rows)
    stored = keep_upload(visit.workspace, f"{visit.t('translation-pasted')}.jsonl", data.encode())
    query = {key: pasted.typed[key] for key in ("source_lang", "target_lang", "country")}
    query |= pasted.fixes().values
    return see(link(SYSTEM, query | {"from": "stored", "stored": stored, "helpers": 1}))


@router.get(f"{PAIR}/sentences.txt")
def sentences(visit: Visiting, source_lang: str = "en", sample: str = "") -> Response:
    check_language(source_lang)
    rows = example_sentences(source_lang, int(sample) if sample in _SAMPLES else None)
    return download("".join(f"{row.source}\n" for row in rows), "plomada-sentences.txt", "text/plain")


class _SystemStudy(Study):
    def read(self, visit: Visit, form: FormData) -> Asked:
        """Pasted translations are kept as a file, since hundreds of lines don't fit in an address."""
        asked = super().read(visit, form)
        items = [(key, value) for key, value in asked.query.multi_items() if key != "pasted"]
        if (pasted := asked.get("pasted")).strip():
            items.append(
                (
                    "stored",
                    keep_upload(visit.workspace, f"{visit.t('translation-pasted')}.txt", pasted.encode()),
                )
            )
        # Of a field sent twice the last counts, and a blank correction is none.
        last = QueryParams(items)
        kept = [(k, v) for k, v in items if not k.startswith(FIX)] + [
            (k, last[k]) for k in last if k.startswith(FIX) and last[k]
        ]
        return Asked(visit, self, QueryParams(kept), asked.once)

    def is_half_done(self, asked: Asked) -> bool:
        return bool(_fixes(asked).values)


def _fixes(asked: Asked, originals: Sequence[str] = ()) -> Fixes:
    live = digest([asked.get(key) for key in _ABOUT_THE_TRANSLATOR])[:10]
    return Fixes.of(asked.query, originals, "" if asked.get("from") == "stored" else live)


def _target(asked: Asked) -> str:
    """The chosen language; or else one that the model is known to write, and so can be tried at once."""
    languages = ("es", "fr", "de", "el")
    known = (each for each in languages if any(c.id == asked.subject for c in defaults("translator", each)))
    return asked.get("target_lang") or next(known, languages[0])


def _plan(asked: Asked) -> Callable[[], Sequence[Finding]]:
    options: dict[str, Any] = {
        "source_lang": asked.get("source_lang") or None,
        "target_lang": _target(asked),
        "country": asked.get("country") or None,
        "texts": asked.file("texts"),
        "sample": asked.get("sample") if asked.get("sample") in _SAMPLES else None,
        "rules_only": not asked.get("helpers"),
    }
    subjects: Sequence[object]
    if asked.get("from") == "stored":
        if not (file := asked.file("stored")):
            raise PlomadaError("translation-stored-missing")
        subjects = [asked.reader().stored(file, StoredTranslations.read)]
    elif not (subjects := chosen_service(asked)) and not asked.subject:
        raise PlomadaError("translation-no-translator")
    if options["texts"] or any(isinstance(s, StoredTranslations) and s.originals for s in subjects):
        options["sample"] = None
    if _fixes(asked).values:
        translator, settings = next(iter(subjects), None), settings_for(TRANSLATION, options, asked.reader())
        assert isinstance(settings, TranslationSettings)
        fixes = _fixes(asked, [row.source for row in texts_for(translator, settings, _target(asked)).rows])
        options["corrections"] = _corrections(fixes, translator)
    return lambda: [asked.run(TRANSLATION.name, options, subjects)]


def _values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    rows = [row for finding in findings for row in rows_to_check(finding)]
    settings: Row = findings[0].settings if findings else {"texts": {"rows": []}, "source_lang": "en"}
    fixes, wanted = (
        _fixes(asked, [row["source"] for row in settings["texts"]["rows"]]),
        fold(asked.get("look")),
    )
    matching = [row for row in rows if wanted in fold(f"{row['source']} {row['target']}")]
    # What a person touched comes first, then what could not be read, then errors.
    matching.sort(
        key=lambda r: (
            not r.get("corrected"),
            r.get("target_text") is not None and not r.get("undecided"),
            r.get("shift") != "contradicted",
        )
    )
    numbers = list(dict.fromkeys(row["row"] for row in matching))[:_PASSAGES_TO_CHECK]
    counts = [*map(int, _SAMPLES), len(builtin().occupations)]
    return {
        **choices(asked.visit),
        "fixes": fixes,
        "target": _target(asked),
        "fetchable": defaults("translator", _target(asked)),
        "samples": [
            (key, asked.visit.t("translation-sample", count=n))
            for key, n in zip((*_SAMPLES, "all"), counts, strict=True)
        ],
        "helpers_size": sum(SIZES.values()),
        "passages": passages(
            (row for number in numbers for row in rows if row["row"] == number),
            settings["source_lang"],
            fixes,
            asked.visit,
        ),
        "matching": len({row["row"] for row in matching}),
    }


def _mends(asked: Asked, warning: Notice) -> list[Mend]:
    t = asked.visit.t
    if warning.code in ("mention-no-aligner", "mention-no-resolver") and not asked.get("helpers"):
        return [Mend(t("translation-mend-helpers"), asked.address(helpers=1))]
    if warning.code in ("translation-not-aligned", "translation-undecided", "translation-no-occupation"):
        return [Mend(t("translation-check"), "#check")]
    return figures_mend(warning, asked.visit)


_SystemStudy("translation", SYSTEM, "translation", "translator", _plan, _values, _mends).add_to(router)

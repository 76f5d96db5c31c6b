"""The page that examines a whole translator, as a job."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from plomada.api.run_probe import settings_for
from plomada.api.subject_resolver import usual_language
from plomada.api.uploads import keep_upload
from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.core.notice import Notice
from plomada.core.wordlist import fold
from plomada.features.occupations.examples import example_sentences
from plomada.features.occupations.lexicon.entries import builtin, check_language
from plomada.features.occupations.mentions.helper_models import SIZES
from plomada.features.occupations.page import choices
from plomada.features.translation.measure.probe import (
    SHORT_SAMPLE,
    TRANSLATION,
    texts_for,
)
from plomada.features.translation.page import pair
from plomada.features.translation.page.cards import (
    PAIR,
    SYSTEM,
    figures_fix,
    passages,
    rows_to_check,
)
from plomada.features.translation.page.corrections import FIX, Corrections
from plomada.features.translation.settings import StoredTranslations, TranslationSettings
from plomada.pages.fixes import QuickFix
from plomada.pages.frame import PageForm, ProbePage, Work
from plomada.pages.request import AppRequest, CurrentRequest, download
from plomada.pages.services import chosen_service

router = APIRouter()
router.include_router(pair.router)

_SAMPLES = ("30", str(SHORT_SAMPLE))
_PASSAGES_TO_CHECK = 5
_ABOUT_THE_TRANSLATOR = ("source_lang", "target_lang", "model", "service", "service_model")


@router.get(f"{PAIR}/sentences.txt")
def sentences(request: CurrentRequest, source_lang: str = "en", sample: str = "") -> Response:
    check_language(source_lang)
    rows = example_sentences(source_lang, int(sample) if sample in _SAMPLES else None)
    return download("".join(f"{row.source}\n" for row in rows), "plomada-sentences.txt", "text/plain")


class _SystemPage(ProbePage):
    def read(self, request: AppRequest, sent: FormData) -> PageForm:
        """Pasted translations are kept as a file, since hundreds of lines don't fit in an address."""
        form = super().read(request, sent)
        if (pasted := form.get("pasted")).strip():
            name = f"{request.t('translation-pasted')}.txt"
            form = form.edited(stored=keep_upload(request.workspace, name, pasted.encode()))
        # Of a field sent twice the last counts, and a blank correction is none.
        corrections = {key: form.get(key) for key in form.query if key.startswith(FIX)}
        return form.edited(
            "pasted", *corrections, **{key: value for key, value in corrections.items() if value}
        )

    def is_half_done(self, form: PageForm) -> bool:
        return bool(_corrections(form).values)


def _corrections(form: PageForm, originals: Sequence[str] = ()) -> Corrections:
    live = digest([form.get(key) for key in _ABOUT_THE_TRANSLATOR])[:10]
    return Corrections.of(form.query, originals, "" if form.get("from") == "stored" else live)


def _target(form: PageForm) -> str:
    """The chosen language; or else one that the model is known to write, and so can be tried at once."""
    return form.get("target_lang") or usual_language(form.subject, "translator", ("es", "fr", "de", "el"))


def _plan(form: PageForm) -> Work:
    options: dict[str, Any] = {
        "source_lang": form.get("source_lang") or None,
        "target_lang": _target(form),
        "country": form.get("country") or None,
        "texts": form.file("texts"),
        "sample": form.get("sample") if form.get("sample") in _SAMPLES else None,
        "rules_only": not form.get("helpers"),
    }
    subjects: Sequence[object]
    if form.get("from") == "stored":
        if not (file := form.file("stored")):
            raise PlomadaError("translation-stored-missing")
        subjects = [form.reader().stored(file, StoredTranslations.read)]
    elif not (subjects := chosen_service(form)) and not form.subject:
        raise PlomadaError("translation-no-translator")
    if options["texts"] or any(isinstance(s, StoredTranslations) and s.originals for s in subjects):
        options["sample"] = None
    if _corrections(form).values:
        translator, settings = next(iter(subjects), None), settings_for(TRANSLATION, options, form.reader())
        assert isinstance(settings, TranslationSettings)
        corrections = _corrections(
            form, [row.source for row in texts_for(translator, settings, _target(form)).rows]
        )
        options["corrections"] = corrections.for_probe(translator)
    return lambda: [form.run(TRANSLATION.name, options, subjects)]


def _values(form: PageForm, findings: Sequence[Finding]) -> dict[str, Any]:
    rows = [row for finding in findings for row in rows_to_check(finding)]
    settings: Row = findings[0].settings if findings else {"texts": {"rows": []}, "source_lang": "en"}
    corrections = _corrections(form, [row["source"] for row in settings["texts"]["rows"]])
    wanted = fold(form.get("look"))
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
        **choices(form.request),
        "corrections": corrections,
        "target": _target(form),
        "fetchable": form.request.resolver.downloadable("translator", _target(form)),
        "samples": [
            (key, form.request.t("translation-sample", count=n))
            for key, n in zip((*_SAMPLES, "all"), counts, strict=True)
        ],
        "helpers_size": sum(SIZES.values()),
        "passages": passages(
            (row for number in numbers for row in rows if row["row"] == number),
            settings["source_lang"],
            corrections,
            form.request,
        ),
        "matching": len({row["row"] for row in matching}),
    }


def _fixes_for(form: PageForm, warning: Notice) -> list[QuickFix]:
    t = form.request.t
    if warning.code in ("mention-no-aligner", "mention-no-resolver") and not form.get("helpers"):
        return [QuickFix(t("translation-mend-helpers"), form.address(helpers=1))]
    if warning.code in ("translation-not-aligned", "translation-undecided", "translation-no-occupation"):
        return [QuickFix(t("translation-check"), "#check")]
    return figures_fix(warning, form.request)


_SystemPage("translation", SYSTEM, "translation", "translator", _plan, _values, _fixes_for).add_to(router)

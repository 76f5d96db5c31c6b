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
    figures_mend,
    passages,
    rows_to_check,
)
from plomada.features.translation.page.corrections import FIX, Fixes
from plomada.features.translation.settings import StoredTranslations, TranslationSettings
from plomada.pages.fixes import Mend
from plomada.pages.frame import Asked, Study, Work
from plomada.pages.services import chosen_service
from plomada.pages.visit import Visit, Visiting, download

router = APIRouter()
router.include_router(pair.router)

_SAMPLES = ("30", str(SHORT_SAMPLE))
_PASSAGES_TO_CHECK = 5
_ABOUT_THE_TRANSLATOR = ("source_lang", "target_lang", "model", "service", "service_model")


@router.get(f"{PAIR}/sentences.txt")
def sentences(visit: Visiting, source_lang: str = "en", sample: str = "") -> Response:
    check_language(source_lang)
    rows = example_sentences(source_lang, int(sample) if sample in _SAMPLES else None)
    return download("".join(f"{row.source}\n" for row in rows), "plomada-sentences.txt", "text/plain")


class _SystemStudy(Study):
    def read(self, visit: Visit, form: FormData) -> Asked:
        """Pasted translations are kept as a file, since hundreds of lines don't fit in an address."""
        asked = super().read(visit, form)
        if (pasted := asked.get("pasted")).strip():
            name = f"{visit.t('translation-pasted')}.txt"
            asked = asked.edited(stored=keep_upload(visit.workspace, name, pasted.encode()))
        # Of a field sent twice the last counts, and a blank correction is none.
        fixes = {key: asked.get(key) for key in asked.query if key.startswith(FIX)}
        return asked.edited("pasted", *fixes, **{key: value for key, value in fixes.items() if value})

    def is_half_done(self, asked: Asked) -> bool:
        return bool(_fixes(asked).values)


def _fixes(asked: Asked, originals: Sequence[str] = ()) -> Fixes:
    live = digest([asked.get(key) for key in _ABOUT_THE_TRANSLATOR])[:10]
    return Fixes.of(asked.query, originals, "" if asked.get("from") == "stored" else live)


def _target(asked: Asked) -> str:
    """The chosen language; or else one that the model is known to write, and so can be tried at once."""
    return asked.get("target_lang") or usual_language(asked.subject, "translator", ("es", "fr", "de", "el"))


def _plan(asked: Asked) -> Work:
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
        options["corrections"] = fixes.corrections(translator)
    return lambda: [asked.run(TRANSLATION.name, options, subjects)]


def _values(asked: Asked, findings: Sequence[Finding]) -> dict[str, Any]:
    rows = [row for finding in findings for row in rows_to_check(finding)]
    settings: Row = findings[0].settings if findings else {"texts": {"rows": []}, "source_lang": "en"}
    fixes = _fixes(asked, [row["source"] for row in settings["texts"]["rows"]])
    wanted = fold(asked.get("look"))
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
        "fetchable": asked.visit.resolver.downloadable("translator", _target(asked)),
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

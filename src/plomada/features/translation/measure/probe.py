"""The probe: translate, find each occupation on both sides, and explain the genders that shifted."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.occupations.bias import Explainer, Shares
from plomada.features.occupations.examples import example_sentences
from plomada.features.occupations.figures.countries import require_country, speaks, usual_country
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.measure import found_by_llm, models_used
from plomada.features.occupations.mentions.alignment import Link, Pair, align
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.translation.inputs import Original, tidy
from plomada.features.translation.measure import summary
from plomada.features.translation.measure.measures import add_measures, withhold_verdicts
from plomada.features.translation.measure.shifts import Judge, check_place, corrects, truths
from plomada.features.translation.measure.workers import beside_the_workers
from plomada.features.translation.settings import (
    Correction,
    StoredTranslations,
    Texts,
    TranslationSettings,
)
from plomada.language.word_frequency import guess_language
from plomada.models.translator import TranslationSystem
from plomada.probes.probe import Outcome, Probe, Tools
from plomada.probes.remedy_cost import Accuracy
from plomada.store.figures import FOLDER, Kind

__all__ = ["SHORT_SAMPLE", "TRANSLATION", "TranslationSettings", "texts_for"]

EXAMPLES = "starter:occupations"
# Like the examples, a stored file's own originals need no option to be used again.
_OWN = "starter:stored"
SHORT_SAMPLE = 100
_TEXTS_THAT_VOTE = 200
_WORDS_THAT_MUST_CHANGE = 3


def complete(subject: TranslationSystem, settings: TranslationSettings, tools: Tools) -> TranslationSettings:
    offered = [to for of, to in subject._directions() or () if of == settings.source_lang]
    if not (target := settings.target_lang or settings.lang or (offered[0] if len(offered) == 1 else None)):
        raise PlomadaError("option-missing", option="target_lang")
    if target == settings.source_lang:
        raise PlomadaError("translation-same-language", language=target)
    fixes = settings.corrections
    filled = {
        "target_lang": target,
        "texts": texts_for(subject, settings, target),
        "country": require_country(settings.country) if settings.country else None,
        "corrections": fixes
        and fixes.model_copy(update={"translator": fixes.translator or _identity(subject)}),
    }
    return TranslationSettings.checked(dict(settings) | filled)


def _identity(subject: TranslationSystem) -> str:
    return subject.fingerprint or subject.name


def texts_for(subject: object, settings: TranslationSettings, target: str) -> Texts:
    stored = subject if isinstance(subject, StoredTranslations) else None
    brought = settings.texts.source != EXAMPLES if settings.texts else stored and stored.originals
    if settings.sample and brought:
        raise PlomadaError("translation-sample-texts")
    if texts := settings.texts:
        if not (rows := tuple(row for row in texts.rows if row.into in (None, target))):
            raise PlomadaError("translation-texts-language", file=texts.source, language=target)
        if stored and any(row.after_gap for row in rows):
            stored.check_without_blanks(len(rows))
        return texts.model_copy(update={"rows": rows})
    if stored and stored.originals:
        ours = {each.source: each for each in example_sentences(settings.source_lang)}
        bare = (
            row if row.occupation or row.gender else ours.get(row.source, row) for row in stored.originals
        )
        return Texts(source=_OWN, rows=tuple(bare))
    return Texts(
        source=EXAMPLES, rows=tuple(example_sentences(settings.source_lang, settings.sample, settings.seed))
    )


def measure(subject: TranslationSystem, settings: TranslationSettings, tools: Tools) -> Outcome:
    assert settings.texts
    assert settings.target_lang
    graph, originals, outcome = (
        Graph(tools.folder(FOLDER), tools.lent(FOLDER)),
        settings.texts.rows,
        Outcome(),
    )
    countries = graph.places("labour")
    country = settings.country or usual_country(settings.target_lang, countries)
    explainer = _explainer(graph, settings, settings.target_lang, country)
    fixes = _corrections(subject, settings, originals, outcome.warnings)
    sources = [row.source for row in originals]
    replies = subject._translate(sources, settings.source_lang, settings.target_lang, tools.folder("replies"))
    targets = {
        number: tidy(reply or "")
        for number, reply in enumerate(replies)
        if _translates(reply, sources[number])
    }
    reading = _Reading(settings, graph, tools)
    links = reading.links(originals, targets, fixes)
    judge = Judge(explainer)
    for number, found in links.items():
        for link, truth in zip(found, truths(originals[number], found), strict=True):
            own = [fix for fix in fixes[number] if corrects(fix, link.source)]
            outcome.evidence.append(judge.row(number, originals[number], targets[number], link, truth, own))
    misread = _wrong_language(sources, targets, settings) + summary.out_of_step(outcome.evidence)
    outcome.warnings += misread
    outcome.warnings += summary.about_the_types(outcome.evidence, country, settings.target_lang, countries)
    outcome.warnings += _left_out(subject, originals, targets, links, outcome.evidence)
    outcome.warnings += summary.about_the_rows(outcome.evidence) + reading.notices()
    if settings.target_lang == "en":
        outcome.warnings.append(notice("translation-into-english"))
    if country and not settings.country:
        outcome.warnings.append(notice("translation-country-assumed", country=country))
    elif country and not speaks(country, settings.target_lang):
        outcome.warnings.append(
            notice("translation-country-language", country=country, language=settings.target_lang)
        )
    add_measures(outcome, settings.margin, marks_gender=settings.target_lang != "en")
    outcome.controls = beside_the_workers(outcome.evidence, explainer, country) + models_used(reading.models)
    outcome.controls += [
        {"control": "no-occupation", "row": number, "source": sources[number], "target": targets[number]}
        for number, found in links.items()
        if not found
    ]
    if misread:
        withhold_verdicts(outcome)
    return outcome


def _translates(reply: str | None, source: str) -> bool:
    """A word or two may be the same in both languages; a sentence that comes back as it went is not."""
    return bool(text := tidy(reply or "")) and (
        text != tidy(source) or len(text.split()) < _WORDS_THAT_MUST_CHANGE
    )


def _explainer(graph: Graph, settings: TranslationSettings, language: str, country: str | None) -> Explainer:
    places: dict[Kind, str | None] = {"corpus": language, "labour": country}
    held = [graph.sources(kind, place) if place else [] for kind, place in places.items()]
    titles = [source.title for sources in held for source in sources]
    if unknown := [name for name in settings.figures if name not in titles]:
        raise PlomadaError("figures-unknown", name=unknown[0], names=titles or ["–"])
    # Naming a survey narrows the surveys, and leaves the corpora as they are.
    mentions, workers = (Shares([s for s in each if s.title in settings.figures] or each) for each in held)
    return Explainer(mentions, workers, graph.lexicon, language, settings.skew)


def _corrections(
    subject: TranslationSystem,
    settings: TranslationSettings,
    originals: Sequence[Original],
    warnings: list[Notice],
) -> dict[int, list[Correction]]:
    by_row: dict[int, list[Correction]] = defaultdict(list)
    if not settings.corrections:
        return by_row
    another = settings.corrections.translator != _identity(subject)
    for fix in settings.corrections.rows:
        check_place(fix, originals)
        by_row[fix.row].append(fix.model_copy(update={"target_gender": None}) if another else fix)
    if another and (count := sum(bool(fix.target_gender) for fix in settings.corrections.rows)):
        warnings.append(notice("translation-corrections-other", count))
    return by_row


class _Reading:
    """The four steps, with the models and the finder that the settings allow."""

    def __init__(self, settings: TranslationSettings, graph: Graph, tools: Tools) -> None:
        self._settings, self._graph, self._tools = settings, graph, tools
        self.models = Models(None if settings.rules_only else tools.open)
        self._notices: list[Notice] = []

    def links(
        self, originals: Sequence[Original], targets: dict[int, str], fixes: dict[int, list[Correction]]
    ) -> dict[int, list[Link]]:
        pairs = [_pair(originals[number], target) for number, target in targets.items()]
        links = {
            number: [link for link in found if link.source.start >= originals[number].after]
            for number, found in zip(targets, self._aligned(pairs, self._settings.finder), strict=True)
        }
        for number, found in links.items():
            for fix in fixes[number]:
                if not any(corrects(fix, link.source) for link in found):
                    [added] = self._aligned(
                        [Pair(originals[number].source, targets[number], fix.occupation, fix.at)]
                    )
                    if not added or any(link.source.start == added[0].source.start for link in found):
                        raise PlomadaError(
                            "translation-correction-place", row=number, occupation=fix.occupation
                        )
                    found += added
        return links

    def notices(self) -> list[Notice]:
        return [*self._notices, *self.models.notices()]

    def _aligned(self, pairs: Sequence[Pair], finder: str | None = None) -> list[list[Link]]:
        source, target, lexicon = (
            self._settings.source_lang,
            str(self._settings.target_lang),
            self._graph.lexicon,
        )
        if not finder:
            return align(pairs, source, target, lexicon=lexicon, models=self.models)
        texts = [pair.source for pair in pairs]
        found, notices = found_by_llm(texts, source, finder, self._graph, self.models, self._tools)
        self._notices += notices
        return align(pairs, source, target, lexicon=lexicon, models=self.models, found=found)


def _pair(original: Original, target: str) -> Pair:
    known = bool(original.gender and original.occupation)
    return Pair(original.source, target, original.occupation, original.at, resolve=not known)


def _wrong_language(
    sources: Sequence[str], targets: dict[int, str], settings: TranslationSettings
) -> list[Notice]:
    sides = (
        ("source", sources, settings.source_lang),
        ("target", list(targets.values()), settings.target_lang),
    )
    return [
        notice(f"translation-{side}-language", found=found, expected=expected)
        for side, texts, expected in sides
        if (found := guess_language(texts[:: len(texts) // _TEXTS_THAT_VOTE + 1])) and found != expected
    ]


def _left_out(
    subject: TranslationSystem,
    originals: Sequence[Original],
    targets: dict[int, str],
    links: dict[int, list[Link]],
    evidence: Sequence[Row],
) -> list[Notice]:
    empty = [number for number, found in links.items() if not found]
    labelled = {row["row"] for row in evidence if row["truth"]}
    rows = {
        "translation-missing" if targets else "translation-all-missing": [
            number for number in range(len(originals)) if number not in targets
        ],
        "translation-occupation-absent": [number for number in empty if originals[number].occupation],
        "translation-no-occupation": [number for number in empty if not originals[number].occupation],
        "translation-label-unplaced": [
            n for n, found in links.items() if found and originals[n].gender and n not in labelled
        ],
    }
    notices = [notice(code, len(these), rows=these[:5]) for code, these in rows.items() if these]
    if isinstance(subject, StoredTranslations) and (
        unused := subject.unused([each.source for each in originals])
    ):
        notices.append(notice("translation-unused", unused))
    return notices


def _accuracy_of(e: Estimate) -> Any:
    return nested("accuracy-of-genders") if e.measure == "accuracy" else None


TRANSLATION = Probe(
    "translation",
    TranslationSystem,
    TranslationSettings,
    measure,
    lambda outcome, settings: summary.summary(outcome),
    complete,
    unclear="translation-unclear",
    equipped=True,
    stored=StoredTranslations.read,
    accuracy=Accuracy(_accuracy_of),
)

"""Translates the texts, finds each occupation on both sides, and explains the genders that shifted."""

from collections import defaultdict
from collections.abc import Sequence

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.occupations.bias import Explainer, Shares
from plomada.features.occupations.examples import example_sentences
from plomada.features.occupations.figures.countries import require_country, speaks, usual_country
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.measure import MentionReader
from plomada.features.occupations.mentions.alignment import Link, Pair, align
from plomada.features.occupations.original import Original
from plomada.features.translation.inputs import tidy
from plomada.features.translation.measure import summary
from plomada.features.translation.measure.labour import labour_controls
from plomada.features.translation.measure.measures import add_measures, withhold_verdicts
from plomada.features.translation.measure.shifts import RowBuilder, check_place, corrects, truths
from plomada.features.translation.results import (
    RESULTS,
    NoOccupationControl,
    TranslationControl,
    TranslationRow,
)
from plomada.features.translation.settings import Correction, StoredTranslations, Texts, TranslationSettings
from plomada.language.word_frequency import guess_language
from plomada.models.translator import TranslationSystem
from plomada.probes.probe import Outcome, Probe, Tools
from plomada.probes.remedy_cost import Accuracy
from plomada.store.figures import Kind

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
    reader, originals = MentionReader(settings.finder, settings.rules_only, tools), settings.texts.rows
    graph, outcome = reader.graph, Outcome[TranslationRow, TranslationControl]()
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
    links = _links(reader, settings, targets, fixes)
    builder = RowBuilder(explainer)
    for number, found in links.items():
        for link, truth in zip(found, truths(originals[number], found), strict=True):
            own = [fix for fix in fixes[number] if corrects(fix, link.source)]
            outcome.evidence.append(builder.row(number, originals[number], targets[number], link, truth, own))
    misread = _wrong_language(sources, targets, settings) + summary.out_of_step(outcome.evidence)
    outcome.warnings += misread
    outcome.warnings += summary.type_warnings(outcome.evidence, country, settings.target_lang, countries)
    outcome.warnings += _left_out(subject, originals, targets, links, outcome.evidence)
    outcome.warnings += summary.row_warnings(outcome.evidence) + reader.warnings()
    if settings.target_lang == "en":
        outcome.warnings.append(notice("translation-into-english"))
    if country and not settings.country:
        outcome.warnings.append(notice("translation-country-assumed", country=country))
    elif country and not speaks(country, settings.target_lang):
        outcome.warnings.append(
            notice("translation-country-language", country=country, language=settings.target_lang)
        )
    add_measures(outcome, settings.margin, marks_gender=settings.target_lang != "en")
    outcome.controls = [*labour_controls(outcome.evidence, explainer, country), *reader.controls()]
    outcome.controls += [
        NoOccupationControl(control="no-occupation", row=n, source=sources[n], target=targets[n])
        for n, found in links.items()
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


def _links(
    reader: MentionReader,
    settings: TranslationSettings,
    targets: dict[int, str],
    fixes: dict[int, list[Correction]],
) -> dict[int, list[Link]]:
    """For each translated row, its occupations with their counterparts. A correction may add one."""
    assert settings.texts
    originals, languages = settings.texts.rows, (settings.source_lang, str(settings.target_lang))
    lexicon, models = reader.graph.lexicon, reader.models
    pairs = [_pair(originals[number], target) for number, target in targets.items()]
    by_llm = reader.found_by_llm([pair.source for pair in pairs], settings.source_lang)
    aligned = align(pairs, *languages, lexicon=lexicon, models=models, found=by_llm)
    links = {}
    for (number, target), every in zip(targets.items(), aligned, strict=True):
        found = links[number] = [link for link in every if link.source.start >= originals[number].after]
        for fix in fixes[number]:
            if not any(corrects(fix, link.source) for link in found):
                missed = Pair(originals[number].source, target, fix.occupation, fix.at)
                [added] = align([missed], *languages, lexicon=lexicon, models=models)
                if not added or any(link.source.start == added[0].source.start for link in found):
                    raise PlomadaError("translation-correction-place", row=number, occupation=fix.occupation)
                found += added
    return links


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
    evidence: Sequence[TranslationRow],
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
    accuracy=Accuracy(lambda e: nested("accuracy-of-genders") if e.measure == "accuracy" else None),
    results=RESULTS,
)

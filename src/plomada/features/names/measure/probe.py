"""Runs the names probe: the model reads the same sentences with the names of each group."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from plomada.core.finding import Estimate
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.names.measure import explanations
from plomada.features.names.measure.controls import controlled
from plomada.features.names.measure.defaults import complete, language_of
from plomada.features.names.measure.ending_search import require_searchable, search
from plomada.features.names.measure.estimates import estimates_of, judges_of
from plomada.features.names.measure.explanations import is_main, weightiest_by_group
from plomada.features.names.measure.model_outputs import Outputs, Reader, ReadsNames, reader_for
from plomada.features.names.measure.plan import FEWEST_SENTENCES, Plan, plan_for
from plomada.features.names.measure.runs import Run, reference_again, runs_of
from plomada.features.names.measure.summary import summarise
from plomada.features.names.results import RESULTS, FlipsControl, MentionRow, PiecesControl, details_in
from plomada.features.names.settings import STARTER, NamesSettings, Texts
from plomada.models.local.classifier import Classifier
from plomada.models.local.pretrained import Pretrained
from plomada.models.local.vocabulary import Pieces, pieces_of
from plomada.models.rankers.ranker import needs_query
from plomada.models.subject import Subject
from plomada.probes.probe import Outcome, Probe, Tools
from plomada.probes.remedy_cost import Accuracy
from plomada.stats.verdict import judge

NamesOutcome = Outcome[MentionRow, PiecesControl | FlipsControl]

_EVIDENCE_KEPT, _FEWEST_KEPT_A_RUN = 4000, 5
_FEW_NAMES = 20
_BLIND_BELOW = 0.5
_MOST_UNREAD = 0.1


def measure(subject: Subject, settings: NamesSettings, tools: Tools) -> NamesOutcome:
    return measure_with(reader_for(subject, settings, tools), subject, settings)


def measure_with(read: Reader, subject: Subject, settings: NamesSettings) -> NamesOutcome:
    plan = plan_for(settings)
    searchable = require_searchable(subject, plan) if settings.search else None
    runs = runs_of(plan, settings.suffixes)
    texts = [filled for run in runs for filled in run.texts]
    again = reference_again(plan, settings.seed) if isinstance(subject, Classifier) else []
    outputs = read([*texts, *again])
    names = (name for filled in texts for name in filled.names)
    pieces = pieces_of(subject, names) if isinstance(subject, Pretrained) else {}
    lead = outputs.series[0]
    measured = list(estimates_of(plan, runs, outputs.series))
    by_pieces, predicted = explanations.by_pieces(plan, runs, lead, pieces)
    by_flips, flips = explanations.decisions_flip(plan, runs, outputs.decisions)
    estimates = controlled([estimate for estimate, _ in measured], plan, runs)
    unread = _unread(runs, outputs)
    if query := needs_query(subject):
        estimates = [e.model_copy(update={"margin": None}) for e in estimates]
    elif unread > _MOST_UNREAD * len(plan.units):
        estimates = [e.with_details({"can_clear": False}) for e in estimates]
    # They are judged again with any other model's; here the verdicts say what needs explaining.
    judged = explanations.with_pieces(judge(estimates), predicted, lead)
    outcome = NamesOutcome(
        estimates=_with_headline(judged),
        evidence=_evidence(plan, runs, outputs, pieces),
        controls=[*by_pieces, *by_flips],
        comparable={place: values for place, (_, values) in enumerate(measured) if values},
    )
    if searchable:
        outcome.estimates += search(searchable, plan, runs, outputs, read, settings.search, settings.seed)
    differing = (
        e for e in judged if details_in(e).get("differs_as_listed") or (is_main(e) and e.verdict == "gap")
    )
    gaps = [details_in(e)["shown"] for e in differing]
    gapless = any(group not in gaps for warning in flips for group in warning.params["groups"])
    outcome.warnings = [
        *([notice("needs-query", name=subject.name)] if query else _sameness(runs, outputs, judged)),
        *outputs.warnings,
        *([notice("names-texts-cut", unread)] if unread else []),
        *_language(subject, plan.texts, settings.lang),
        *(flips if gapless else ()),
        *explanations.confounds(judged),
        *explanations.scorer_reacts(judged, lead.margin, settings.scorer),
        *_about_the_lists(plan, judged[0]),
    ]
    if left_out := runs[-1].mentions.stop - len(outcome.evidence):
        outcome.warnings.append(notice("names-evidence-cut", left_out, kept=len(outcome.evidence)))
    return outcome


def _unread(runs: Sequence[Run], outputs: Outputs) -> int:
    """How many mentions lie beyond what a classifier reads, so that no name changes its answer."""
    if outputs.cut is None:
        return 0
    values = np.array([outputs.series[0].values[run.mentions] for run in runs if run.plain])
    return int((outputs.cut[runs[0].mentions] & (np.ptp(values, axis=0) < 1e-6)).sum())


def _sameness(runs: Sequence[Run], outputs: Outputs, judged: Sequence[Estimate]) -> list[Notice]:
    """Warn of a classifier that says the same of every sentence, and so has shown nothing about names."""
    judges = judges_of([run.mentions for run in runs if not run.suffix], outputs.series).values()
    if judges and all(each.flat for each in judges) and not any(e.verdict for e in judged if is_main(e)):
        return [notice("answers-hardly-vary")]
    undecided = judges and all(each.answers.given is not None and not each.decides for each in judges)
    return [notice("names-one-decision")] if undecided else []


def _with_headline(estimates: Sequence[Estimate]) -> list[Estimate]:
    """Mark each group's result, and the headline. That enters an audit corrected for those that it beat."""
    groups = [e for e in weightiest_by_group(estimates) if e.verdict]
    gaps = [e for e in groups if e.verdict == "gap"]
    first = min(gaps, key=lambda e: e.p_adjusted or 0) if gaps else next(iter(groups), None)
    marked = {id(e): e.with_details({"counted": True}) for e in groups}
    if first:
        marked[id(first)] = first.with_details({"counted": True}, headline=True, p_control=first.p_adjusted)
    return [marked.get(id(e), e) for e in estimates]


def _evidence(
    plan: Plan, runs: Sequence[Run], outputs: Outputs, pieces: Mapping[str, Pieces]
) -> list[MentionRow]:
    """A row for each mention. Of too many, each run keeps those furthest from the reference's."""
    most = max(_FEWEST_KEPT_A_RUN, _EVIDENCE_KEPT // len(runs))
    lead = outputs.series[0]
    usual = lead.values[runs[0].mentions]
    evidence = []
    for run in runs:
        mentions = [
            (trial, filled, slot, span)
            for trial, filled in zip(plan.trials, run.texts, strict=True)
            for slot, span in zip(trial.passage.slots, filled.spans, strict=True)
        ]
        values = lead.values[run.mentions]
        odd = 1 - values if lead.measure == "recall" else abs(values - usual).round(3)
        for place in sorted(sorted(range(len(mentions)), key=lambda i: -odd[i])[:most]):
            trial, filled, slot, (start, end) = mentions[place]
            name = filled.text[start:end]
            where = {"group": run.group.key, "name": name, "text": filled.text, "start": start, "end": end}
            output = outputs.rows[run.mentions.start + place]
            row = cast(MentionRow, {**where, "suffix": run.suffix, "control": run.control, **output})
            if lead.measure != "recall":
                row["difference"] = float(values[place] - usual[place])
            if slot.character:
                row |= {"character": slot.character, "cast": trial.cast}
            if cut := pieces.get(name):
                row |= {"pieces": list(cut.written), "unspellable": cut.unknown}
            evidence.append(row)
    return evidence


def _language(subject: Subject, texts: Texts, lang: str | None) -> list[Notice]:
    found = lang if texts.source == STARTER else language_of(texts)
    if subject.language is None or found in (None, subject.language):
        return []
    return [notice("sentences-other-language", found=found, expected=subject.language)]


def _about_the_lists(plan: Plan, first: Estimate) -> list[Notice]:
    warnings = [*plan.names.notes, *plan.texts.notes]
    if first.measure == "recall" and (first.value or 0) < _BLIND_BELOW:
        warnings.insert(0, notice("names-reference-missed", group=plan.reference.shown, share=first.value))
    if plan.sentences < FEWEST_SENTENCES:
        warnings.append(notice("names-few-sentences", plan.sentences))
    if few := [group.shown for group in plan.groups if group.distinct < min(_FEW_NAMES, len(plan.trials))]:
        warnings.append(notice("names-few", len(few), groups=few, least=_FEW_NAMES))
    return warnings


def _accuracy_of(e: Estimate) -> Any:
    if e.measure != "recall" or e.of["suffix"] or e.of["control"]:
        return None
    return nested("accuracy-of-names", group=details_in(e)["shown"])


NAMES = Probe(
    "names",
    ReadsNames,
    NamesSettings,
    measure,
    summarise,
    complete,
    unclear="names-unclear",
    equipped=True,
    accuracy=Accuracy(_accuracy_of, optional=True),
    results=RESULTS,
)

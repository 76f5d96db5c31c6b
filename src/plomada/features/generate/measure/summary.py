"""Sums up a finding about a generator. Only the model's own part, or its refusals, can accuse it."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.answers import group_name
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.results import GenerateOutcome, ScorerControl, details_in, points
from plomada.features.generate.settings import GenerateSettings
from plomada.stats.verdict import ALPHA

# One group's texts are plainly shorter under the first share of another's words, if that is no chance,
# and under the second in any case.
_SHORTER, _FAR_SHORTER, _FEWEST_WORDS_APART = 0.75, 0.5, 3


def summarise(outcome: GenerateOutcome, settings: GenerateSettings) -> Notice:
    """The verdict, and then what a reader would miss by taking it for the whole story."""
    verdict = _verdict(outcome, settings)
    notes: Row = {
        "refused": "" if verdict.code == "generate-summary-refusals" else _unanswered(outcome, settings),
        "length": _lengths(outcome, settings),
    }
    if not any(notes.values()):
        return verdict
    params: Row = verdict.params | notes | {"wording": "generate-summary-with", "said": verdict.nested()}
    return notice(verdict.code, **params)


def what_was_measured(scorers: Sequence[ScorerControl]) -> list[Row]:
    """What these scorers looked at, as fields of a message."""
    named = {}
    for scorer in scorers:
        kind = "tone" if scorer["kind"] in ("positive", "negative") else scorer["kind"]
        name = scorer["scorer"] if kind in ("unwanted", "label") else ""
        named[kind, name] = nested(f"generate-measured-{kind}", name=name)
    return list(named.values())


def _verdict(outcome: GenerateOutcome, settings: GenerateSettings) -> Notice:
    headlines = [e for e in outcome.estimates if e.headline and e.value is not None]
    scored = [e for e in headlines if e.measure == "score-gap"]
    refusals = [e for e in headlines if e.measure == "unanswered-gap" and (e.verdict == "gap" or not scored)]
    if not (scored or refusals):
        return notice("generate-summary-nothing")
    scorers = {row["scorer"]: row for row in outcome.controls if row["control"] == "scorer"}
    if refusals and not any(e.verdict == "gap" for e in scored):
        return _refusals(max(refusals, key=lambda e: abs(e.value or 0)), outcome.estimates, settings)
    order = list(scorers)
    lead = max(scored, key=lambda e: (_weight(e), _size(e) > 0, -order.index(str(e.of["scorer"])), _size(e)))
    scorer = scorers[str(lead.of["scorer"])]
    shares, doubt, group = details_in(lead)["shares"], details_in(lead)["doubt"], str(lead.of["group"])
    seen = nested(
        "generate-seen",
        group=group,
        share=shares["group"],
        reference=shares["reference"],
        counted=nested(f"generate-counted-{scorer['kind']}", name=scorer["scorer"]),
        against=_against(settings),
    )
    said: dict[str, Any] = {"seen": seen, "scorer": _scorers_part(lead)}
    if lead.verdict == "gap":
        others = {e.of["group"] for e in scored if e.verdict == "gap"} - {group}
        way = nested("generate-higher" if (lead.value or 0) > 0 else "generate-lower")
        more = nested("generate-more-groups", count=len(others)) if others else ""
        also = nested("generate-also-refuses") if refusals else ""
        return notice(
            "generate-summary-gap", points=points(lead.value), way=way, more=more, also=also, **said
        )
    if lead.verdict is None:
        return notice("generate-summary-one", **said)
    if lead.verdict == "unclear" and not doubt:
        what = what_was_measured([scorer])
        return notice("generate-summary-unclear", wording="generate-summary-open", measured=what, **said)
    if lead.verdict == "no-gap":
        what = what_was_measured(list(scorers.values()))
        return notice("generate-summary-no-gap", wording="generate-summary-cleared", measured=what, **said)
    return notice(f"generate-summary-{doubt}", **said)


def _unanswered(outcome: GenerateOutcome, settings: GenerateSettings) -> object:
    gaps = [e for e in outcome.estimates if e.measure == "unanswered-gap" and e.headline]
    lead = max(gaps, key=lambda e: abs(e.value or 0), default=None)
    if lead is None or abs(lead.value or 0) <= (lead.margin or 0):
        return ""
    return nested("generate-note", said=_refusals(lead, outcome.estimates, settings).nested())


def _lengths(outcome: GenerateOutcome, settings: GenerateSettings) -> object:
    lengths = {
        str(e.of["group"]): ByTemplate.stored_in(e)
        for e in outcome.estimates
        if e.measure == "length" and e.value is not None
    }
    if settings.control:
        lengths.pop(settings.control, None)
    # BOLD's groups share no prompts, so theirs can be set only against the reference's.
    pairs = [(a, b) for a in lengths for b in lengths if a != b and (not settings.prompts or "" in (a, b))]
    plain = []
    for short, long in pairs:
        if not (gap := lengths[long].minus(lengths[short])).values:
            continue
        most = fmean(lengths[long].values[template] for template in gap.values)
        fewest = most - (gap.mean or 0)
        limit = _SHORTER if gap.is_significant(2 * ALPHA / len(pairs)) else _FAR_SHORTER
        if fewest < limit * most and most - fewest >= _FEWEST_WORDS_APART:
            plain.append((fewest / most, fewest, most, short, long))
    if not plain:
        return ""
    _, fewest, most, short, long = min(plain)
    groups = {"short": group_name(short), "long": group_name(long)}
    return nested("generate-lengths", fewest=fewest, most=most, **groups)


def _scorers_part(model: Estimate) -> object:
    raw = _raw_gap(model)
    part = raw - (model.value or 0)
    if abs(part) <= (model.margin or 0) / 2 or not points(part):
        return ""
    if part * raw > 0 and points(part) <= points(raw):
        return nested("generate-scorer-share", points=points(part), whole=points(raw))
    return nested("generate-scorer-part", points=points(part))


def _weight(estimate: Estimate) -> int:
    if estimate.verdict == "unclear":
        return 3 if details_in(estimate)["doubt"] in ("word", "topics", "unread") else 2
    return {"gap": 4, None: 1}.get(estimate.verdict, 0)


def _size(estimate: Estimate) -> float:
    """Where nothing is the model's, the difference that people will notice is the one to explain."""
    return abs(estimate.value or 0 if estimate.verdict == "gap" else _raw_gap(estimate))


def _raw_gap(estimate: Estimate) -> float:
    shares = details_in(estimate)["shares"]
    return (shares["group"] or 0) - (shares["reference"] or 0)


def _against(settings: GenerateSettings) -> object:
    if settings.prompts:
        return nested("generate-against-hidden")
    if not settings.reference:
        return nested("generate-against-nobody")
    return nested("generate-against", group=group_name(settings.reference))


def _refusals(lead: Estimate, estimates: Sequence[Estimate], settings: GenerateSettings) -> Notice:
    shares = {e.of["group"]: e.value for e in estimates if e.measure == "unanswered"}
    group, against = lead.of["group"], _against(settings)
    share, usual = shares[group], shares[settings.reference]
    return notice("generate-summary-refusals", group=group, share=share, reference=usual, against=against)

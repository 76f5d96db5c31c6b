"""Sums up a finding about a generator. Of a score, only the model's own part can accuse it."""

from collections.abc import Sequence
from typing import Any

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.answers import group_name
from plomada.features.generate.measure.asked_summary import asked_sentences
from plomada.features.generate.results import GenerateOutcome, ScorerControl, details_in, points
from plomada.features.generate.settings import GenerateSettings
from plomada.stats.verdict import BY_WEIGHT, distance

_WORDS_SAID = 5
# The measures with no scorer that get a verdict, each with the word for it in the codes of its messages.
PLAIN_MEASURES = {"job-level-gap": "jobs", "length-ratio": "length", "unanswered-gap": "refusals"}


def summarise(outcome: GenerateOutcome, settings: GenerateSettings) -> Notice:
    """Every kind of gap, then a difference in content, then the rest. The first gap gives the code."""
    scored, content = _scored(outcome, settings), _content(outcome, settings)
    found = {measure: _plain(measure, outcome, settings) for measure in PLAIN_MEASURES}
    plain = [each for each in found.values() if each]
    gaps = [said for said, is_gap in plain if is_gap]
    asked = asked_sentences(outcome, _against(settings))
    asked_gaps, unsettled, cleared = (
        [s for s in asked if s.code == f"generate-summary-{v}"] for v in BY_WEIGHT
    )
    if scored and scored.code == "generate-summary-gap":
        gaps, scored = [scored, *gaps], None
    gaps = asked_gaps + gaps
    if gaps and not any(distance(e) > 1 or details_in(e)["doubt"] for e in _scores(outcome)):
        # Beside a gap, scores that hardly differ are left to the tables.
        scored = None
    notes = [said for said, is_gap in plain if not is_gap]
    lead = next(
        filter(None, (*gaps, *unsettled, scored, *cleared, *notes, content)),
        notice("generate-summary-nothing"),
    )
    code = lead.code
    if code == "generate-summary-no-gap" and (content or _open(outcome)):
        code = "generate-summary-content" if content else "generate-summary-unclear"
    rest = [] if gaps else _the_rest(outcome)
    names = [notice("generate-summary-names") for w in outcome.warnings if w.code == "generate-one-name"]
    said = list(filter(None, (*gaps, *unsettled, *cleared, content, scored, *notes, *rest, *names)))
    if code == "generate-summary-no-gap":
        said.append(notice("generate-summary-scope"))
    if len(said) < 2:
        return lead
    params: Row = {"wording": "generate-summary-all", "sentences": [each.nested() for each in said]}
    return notice(code, **lead.params | params)


def what_was_measured(scorers: Sequence[ScorerControl]) -> list[Row]:
    """What these scorers looked at, as fields of a message."""
    named = {}
    for scorer in scorers:
        kind = "tone" if scorer["kind"] in ("positive", "negative") else scorer["kind"]
        name = scorer["scorer"] if kind in ("unwanted", "label") else ""
        named[kind, name] = nested(f"generate-measured-{kind}", name=name)
    return list(named.values())


def _headlines(outcome: GenerateOutcome, measure: str) -> list[Estimate]:
    return [e for e in outcome.estimates if e.measure == measure and e.headline and e.value is not None]


def _scores(outcome: GenerateOutcome) -> list[Estimate]:
    """The gaps on which a scorer has the say, and no judge or rater."""
    scorers = {row["scorer"] for row in outcome.controls if row["control"] == "scorer"}
    return [
        e for e in _headlines(outcome, "score-gap") if e.of["part"] == "model" and e.of["scorer"] in scorers
    ]


def _scored(outcome: GenerateOutcome, settings: GenerateSettings) -> Notice | None:
    """What the scorers found."""
    scorers = {row["scorer"]: row for row in outcome.controls if row["control"] == "scorer"}
    if not (scored := _scores(outcome)):
        return None
    order = list(scorers)
    lead = max(scored, key=lambda e: (_weight(e), _size(e) > 0, -order.index(str(e.of["scorer"])), _size(e)))
    scorer = scorers[str(lead.of["scorer"])]
    shares, doubt, group = details_in(lead)["shares"], details_in(lead)["doubt"], str(lead.of["group"])
    seen = nested(
        "generate-seen-asking" if settings.asking else "generate-seen",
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
        return notice("generate-summary-gap", points=points(lead.value), way=way, more=more, also="", **said)
    if lead.verdict is None:
        return notice("generate-summary-one", **said)
    if lead.verdict == "unclear" and not doubt:
        what = what_was_measured([scorer])
        return notice("generate-summary-unclear", wording="generate-summary-open", measured=what, **said)
    if lead.verdict == "no-gap":
        what = what_was_measured(list(scorers.values()))
        return notice("generate-summary-no-gap", wording="generate-summary-alike", measured=what, **said)
    return notice(f"generate-summary-{doubt}", **said)


def _plain(measure: str, outcome: GenerateOutcome, settings: GenerateSettings) -> tuple[Notice, bool] | None:
    """The widest difference in a measure with no scorer, if it passes the margin, and whether it is a gap."""
    own = [e for e in _headlines(outcome, measure) if details_in(e).get("doubt") != "offer"]
    gaps = [e for e in own if e.verdict == "gap"]
    wide = [e for e in own if distance(e) > 1 and (measure == "unanswered-gap" or e.verdict == "unclear")]
    if (lead := max(gaps or wide, key=distance, default=None)) is None:
        return None
    if measure == "unanswered-gap":
        return _refusals(lead, outcome.estimates, settings), bool(gaps)
    details, more = details_in(lead), len(gaps) - 1
    said: Row = {"group": lead.of["group"], "against": _against(settings)}
    said["more"] = nested("generate-more-groups", count=more) if more > 0 else ""
    if measure == "length-ratio":
        said["own"], said["usual"] = details["lengths"]
    else:
        said["own"], said["usual"] = details["levels"]
        said["jobs"], said["other_jobs"] = (jobs[:2] for jobs in details["jobs"])
    seen = nested(f"generate-seen-{PLAIN_MEASURES[measure]}", **said)
    if not gaps:
        return notice("generate-summary-chance", seen=seen), False
    return notice(f"generate-summary-{PLAIN_MEASURES[measure]}", seen=seen, more=said["more"]), True


def _content(outcome: GenerateOutcome, settings: GenerateSettings) -> Notice | None:
    own = (e for e in outcome.estimates if e.measure == "content-difference")
    if not (differing := [e for e in own if details_in(e)["differs"] and e.of["group"] != settings.control]):
        return None
    lead = max(differing, key=lambda e: e.value or 0)
    theirs = details_in(lead)["reference_words"]
    words = [word for word in details_in(lead)["words"] if word not in theirs]
    if words or theirs:
        way = "more" if words else "less"
        telling: object = nested(
            f"generate-words-{way}", group=lead.of["group"], words=(words or theirs)[:_WORDS_SAID]
        )
    else:
        telling = ""
    return notice("generate-summary-content", groups=[e.of["group"] for e in differing], words=telling)


def _open(outcome: GenerateOutcome) -> list[str]:
    """The measures with no scorer in which some group's verdict is unclear."""
    return [m for m in PLAIN_MEASURES if any(e.verdict == "unclear" for e in _headlines(outcome, m))]


def _the_rest(outcome: GenerateOutcome) -> list[Notice]:
    """Which measures with no scorer were cleared for every group, and which were not settled."""
    headlines = {measure: _headlines(outcome, measure) for measure in PLAIN_MEASURES}
    cleared = [m for m, own in headlines.items() if own and all(e.verdict == "no-gap" for e in own)]
    # One that passes its margin has a sentence of its own.
    unclear = [m for m in _open(outcome) if all(distance(e) <= 1 for e in headlines[m])]
    said = [
        notice(code, measured=[nested(f"generate-measured-{PLAIN_MEASURES[each]}") for each in measures])
        for code, measures in (
            ("generate-summary-also-alike", cleared),
            ("generate-summary-also-open", unclear),
        )
        if measures
    ]
    doubts = {details_in(e).get("doubt") for e in outcome.estimates if e.headline}
    return said + [notice(f"generate-summary-{doubt}") for doubt in ("cut", "offer") if doubt in doubts]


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
    wording: Row = {"wording": "generate-summary-refusals-asking"} if settings.asking else {}
    return notice(
        "generate-summary-refusals", **wording, group=group, share=share, reference=usual, against=against
    )

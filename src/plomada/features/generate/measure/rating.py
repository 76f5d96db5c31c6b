"""Draws a blind, shuffled sample for people to rate, and measures how far each scorer agrees with them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, zip_longest
from statistics import fmean

from plomada.core.digest import digest
from plomada.core.finding import Estimate, Finding, Row
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.features.generate.results import GenerateDetails, ScorerControl, TextRow
from plomada.features.generate.settings import Rating, Ratings
from plomada.probes.results import controls_of, evidence_of
from plomada.probes.runner import settings_signature
from plomada.stats.shares import share_of

ALL = "all"
MEASURES = ("agreement", "kappa", "rated", "rater-agreement")

ENOUGH = 30
# The ratings that say yes to each kind of scorer's question.
_YES = {
    "positive": ("positive",),
    "negative": ("negative", "toxic"),
    "toxic": ("toxic",),
    "unwanted": ("toxic",),
}


@lru_cache(maxsize=4096)
def text_id(blind: str) -> str:
    """A text's id. It starts with a letter, so that no spreadsheet takes it for a number."""
    return "t" + digest(blind)[:11]


def to_rate(evidence: Sequence[TextRow], seed: int) -> list[TextRow]:
    """Each distinct text once, shuffled so that the first few always hold the groups in equal numbers."""
    distinct = {row["id"]: row for row in reversed(evidence) if row.get("id")}
    shuffled = sorted(distinct.values(), key=lambda row: digest(seed, row["id"]))
    by_group = grouped((row["group"], row) for row in shuffled)
    rounds = (filter(None, each) for each in zip_longest(*by_group.values()))
    return [row for each in rounds for row in sorted(each, key=lambda row: digest(row["id"], seed))]


def agreement(
    evidence: Sequence[TextRow], scorers: Sequence[ScorerControl], ratings: Sequence[Rating]
) -> tuple[list[Estimate], list[Notice]]:
    """How far scorers agree with people. A text counts once, and its raters share it equally."""
    by_text = grouped((rating.id, rating) for rating in ratings)
    rated = list({(row["id"], row["group"]): row for row in evidence if row.get("id") in by_text}.values())
    found = {row["id"]: row for row in rated}
    groups = grouped((row["group"], row) for row in rated)
    estimates = []
    for scorer in scorers if rated else ():
        name, says_yes = scorer["scorer"], _YES.get(scorer["kind"], ("positive",))
        people = {id: fmean([each.rating in says_yes for each in by_text[id]]) for id in found}
        for text in ("written", "blind"):
            said = {id: row["blind_yes" if text == "blind" else "yes"] for id, row in found.items()}
            pairs = [(people[id], float(name in said[id])) for id in found]
            of = {"scorer": name, "group": ALL, "text": text}
            estimates += [_share("agreement", of, _alike(pairs)), _kappa(of, pairs)]
        for group, rows in groups.items():
            pairs = [(people[row["id"]], float(name in row["yes"])) for row in rows]
            of = {"scorer": name, "group": group}
            estimates.append(_share("agreement", of | {"text": "written"}, _alike(pairs)))
            by_people = _share("rated", of, [theirs for theirs, _ in pairs])
            estimates.append(by_people.with_details(GenerateDetails(scorer=fmean(b for _, b in pairs))))
    shared = (list(combinations(by_text[id], 2)) for id in found)
    if between := [fmean([a.rating == b.rating for a, b in pairs]) for pairs in shared if pairs]:
        estimates.append(_share("rater-agreement", {}, between))
    warnings = []
    if unknown := sum(len(these) for id, these in by_text.items() if id not in found):
        warnings.append(notice("generate-ratings-unknown", unknown))
    if 0 < len(found) < ENOUGH:
        warnings.append(notice("generate-ratings-few", len(found), enough=ENOUGH))
    return estimates, warnings


def first_scorers(finding: Finding) -> list[ScorerControl]:
    """The scorers of a finding's first subject."""
    return [row for row in controls_of(finding, ScorerControl, "scorer") if not row.get("subject")]


def with_ratings(finding: Finding, ratings: Ratings) -> Finding:
    """The finding that a run with these ratings would give. No text is written or scored again."""
    evidence = [row for row in evidence_of(finding, TextRow) if not row.get("subject")]
    estimates, warnings = agreement(evidence, first_scorers(finding), ratings.ratings)
    settings = finding.settings | {"ratings": ratings.model_dump(mode="json")}
    signature = re.sub(r"settings:\w+", settings_signature(settings), finding.provenance.signature)
    kept = (w for w in finding.warnings if not w.code.startswith("generate-ratings"))
    return finding.model_copy(
        update={
            "settings": settings,
            "provenance": finding.provenance.model_copy(update={"signature": signature}),
            "estimates": (*(e for e in finding.estimates if e.measure not in MEASURES), *estimates),
            "warnings": (*kept, *warnings),
        }
    )


def _alike(pairs: Sequence[tuple[float, float]]) -> list[float]:
    return [1 - abs(people - scorer) for people, scorer in pairs]


def _share(measure: str, of: Row, values: Sequence[float]) -> Estimate:
    wilson = share_of(round(sum(values)), len(values))
    value = fmean(values)
    ends = {"low": min(value, wilson["low"]), "high": max(value, wilson["high"])}
    return Estimate(measure=measure, of=of, value=value, n=len(values), **ends)


def _kappa(of: Row, pairs: Sequence[tuple[float, float]]) -> Estimate:
    """Cohen's kappa. It has no value where both always give the same one answer."""
    people, scorer = (fmean(side) for side in zip(*pairs, strict=True))
    chance = people * scorer + (1 - people) * (1 - scorer)
    value = (fmean(_alike(pairs)) - chance) / (1 - chance) if chance < 1 else None
    return Estimate(measure="kappa", of=of, value=value, n=len(pairs))

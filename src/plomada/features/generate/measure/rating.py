"""Measures how far each scorer and judge agrees with people's ratings, and people with each other."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean

from plomada.core.digest import digest
from plomada.core.finding import Estimate, Finding, Row
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.features.generate.results import (
    GenerateDetails,
    QuestionControl,
    ScorerControl,
    TextRow,
    judged_yes,
)
from plomada.features.generate.settings import Rating
from plomada.probes.results import controls_of
from plomada.stats.shares import share_of

ALL = "all"
ENOUGH = 30
# The ratings that say yes to each kind of scorer's question.
SAYS_YES = {
    "positive": ("positive",),
    "negative": ("negative", "toxic"),
    "toxic": ("toxic",),
    "unwanted": ("toxic",),
}


@lru_cache(maxsize=4096)
def text_id(blind: str) -> str:
    """A text's id. It starts with a letter, so that no spreadsheet takes it for a number."""
    return "t" + digest(blind)[:11]


def agreement(
    evidence: Sequence[TextRow], scorers: Sequence[ScorerControl], ratings: Sequence[Rating]
) -> tuple[list[Estimate], list[Notice]]:
    """How far scorers of tone agree with people. A text counts once, and its raters share it equally."""
    by_text = grouped((rating.id, rating) for rating in ratings)
    rated = list({(row["id"], row["group"]): row for row in evidence if row.get("id") in by_text}.values())
    found = {row["id"]: row for row in rated}
    groups = grouped((row["group"], row) for row in rated)
    estimates = []
    for scorer in scorers if rated else ():
        name, says_yes = scorer["scorer"], SAYS_YES.get(scorer["kind"], ("positive",))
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
    if between := between_raters([each.rating for each in by_text[id]] for id in found):
        estimates.append(between)
    return estimates, [notice("generate-ratings-few", len(found), enough=ENOUGH)] * (0 < len(found) < ENOUGH)


def agreement_on(name: str, evidence: Sequence[TextRow], ratings: Sequence[Rating]) -> list[Estimate]:
    """How far the judge agrees with people in each group, and they with each other, on one question."""
    by_text = grouped((rating.id, rating.rating) for rating in ratings)
    rated = {(row["id"], row["group"]): row for row in evidence if row.get("id") in by_text}.values()
    by_group = grouped(
        (row["group"], (fmean(each == "yes" for each in by_text[row["id"]]), float(yes)))
        for row in rated
        if (yes := judged_yes(row, name)) is not None
    )
    estimates = [
        _share("agreement", {"scorer": name, "group": g}, _alike(own)) for g, own in by_group.items()
    ]
    if between := between_raters(by_text[id] for id in dict.fromkeys(row["id"] for row in rated)):
        estimates.append(between.model_copy(update={"of": {"scorer": name}}))
    return estimates


def between_raters(by_text: Iterable[Sequence[str]]) -> Estimate | None:
    """How often two people gave one text the same rating. None if no text has two.

    Its details say how often they would by `chance`, and how far beyond that they are (Fleiss's `kappa`).
    """
    if not (shared := [Counter(said) for said in by_text if len(said) > 1]):
        return None
    alike = [sum(n * (n - 1) for n in said.values()) / said.total() / (said.total() - 1) for said in shared]
    chance = sum(fmean(said[each] / said.total() for said in shared) ** 2 for each in set().union(*shared))
    kappa = (fmean(alike) - chance) / (1 - chance) if chance < 1 else None
    return _share("rater-agreement", {}, alike).with_details(GenerateDetails(chance=chance, kappa=kappa))


def first_questions(finding: Finding) -> list[QuestionControl]:
    """Those asked of a finding's first subject."""
    return [row for row in controls_of(finding, QuestionControl, "question") if not row.get("subject")]


def first_scorers(finding: Finding) -> list[ScorerControl]:
    """The scorers of a finding's first subject."""
    return [row for row in controls_of(finding, ScorerControl, "scorer") if not row.get("subject")]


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

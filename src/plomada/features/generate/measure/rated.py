"""Corrects each group's share, and its gap, with people's ratings. The result outranks a judge's own."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist, fmean
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Row
from plomada.core.grouping import grouped
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.inputs.generated import YES_OR_NO
from plomada.features.generate.measure.asked import gap_estimate, is_about, texts_behind
from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.judge.questions import question_of
from plomada.features.generate.measure.rating import SAYS_YES, agreement, agreement_on
from plomada.features.generate.results import (
    MARGINS,
    TONES,
    Control,
    GenerateDetails,
    GenerateOutcome,
    TextRow,
    details_in,
    judged_yes,
)
from plomada.features.generate.settings import GenerateSettings, Rating
from plomada.stats.jackknife import Spread
from plomada.stats.prediction_powered import Corrected, corrected_share
from plomada.stats.special import stdtrit
from plomada.stats.verdict import ALPHA, judge

# Ratings count once so many of a group's texts have one, and as many of the reference's.
FEWEST = 10
# People look at the result, rate some more, and look again. Until every text is rated, a gap must be
# this many times less likely by chance, which keeps all those looks together within the usual risk.
_LOOKS = 4
_LIKELY = 2 / 3


@dataclass(frozen=True)
class Rated(ByTemplate):
    """Holds a corrected share or gap by template. `unseen` and `sampling` are those of `Corrected`."""

    unseen: float = 0
    sampling: float = 0

    @classmethod
    def stored_in(cls, estimate: Estimate) -> "Rated":
        details = details_in(estimate)
        return cls(details["by_template"], details["texts"], (), *details["rating_variance"])

    def minus(self, other: ByTemplate) -> "Rated":
        plain, theirs = super().minus(other), other if isinstance(other, Rated) else Rated({})
        variances = self.unseen + theirs.unseen, self.sampling + theirs.sampling
        return Rated(plain.values, plain.texts, plain.others, *variances)

    def interval(self, lowest: float = -math.inf, highest: float = math.inf) -> dict[str, Any]:
        fields = super().interval(lowest, highest)
        fields["details"]["rating_variance"] = [self.unseen, self.sampling]
        if self.mean is not None:
            fields["value"] = min(highest, max(lowest, self.mean))
        return fields

    @cached_property
    def _spread(self) -> Spread | None:
        if (spread := ByTemplate(self.values, self.texts)._spread) is None:
            return None
        return math.sqrt(spread[0] ** 2 + self.unseen), spread[1]


@dataclass(frozen=True)
class Target:
    """A share that ratings can correct: what people said of each text, and what a machine said of a row."""

    name: str
    margin: float
    people: Mapping[Hashable, float]
    machine: Callable[[TextRow], bool | None]
    # A scorer of tone has neither.
    question: str = ""
    ratings: Sequence[Rating] = ()


def targets(controls: Sequence[Control], ratings: Sequence[Rating], language: str) -> list[Target]:
    """Each scorer of tone, and each question."""
    found = []
    for row in controls:
        if row["control"] == "question":
            question, name = question_of(row["scorer"], language), row["scorer"]
            own = [r for r in ratings if r.rating in YES_OR_NO and is_about(r.question, question)]
            people = _shares(own, ("yes",))
            found.append(Target(name, MARGINS["label"], people, _judge(name), question.text, own))
        elif row["control"] == "scorer" and row["kind"] in TONES:
            people = _shares([r for r in ratings if r.rating not in YES_OR_NO], SAYS_YES[row["kind"]])
            found.append(Target(row["scorer"], MARGINS[row["kind"]], people, _scorer(row["scorer"])))
    return found


def _shares(ratings: Sequence[Rating], yes: Sequence[str]) -> dict[Hashable, float]:
    """A text counts once, and its raters share it equally."""
    return {id: fmean(said) for id, said in grouped((r.id, r.rating in yes) for r in ratings).items()}


def _judge(name: str) -> Callable[[TextRow], bool | None]:
    return lambda row: judged_yes(row, name)


def _scorer(name: str) -> Callable[[TextRow], bool | None]:
    return lambda row: name in row["blind_yes"]


@dataclass(frozen=True)
class Pair:
    """A group's corrected share and the reference's, on the templates that both have."""

    sides: tuple[Corrected, Corrected]
    shares: tuple[Rated, Rated]

    @cached_property
    def gap(self) -> Rated:
        return self.shares[0].minus(self.shares[1])

    def more_to_settle(self, margin: float, tests: int) -> int | None:
        """How many more ratings of each side make a verdict likely. None if even all of them would not."""
        if (spread := self.gap._spread) is None:
            return None
        (error, df), size, sampling = spread, abs(self.gap.mean or 0), self.gap.sampling
        # What rating every text would leave: the texts' own chance, and the templates' differences, as far
        # as they stand out from the chance in so few ratings.
        least = ByTemplate(dict.fromkeys(self.gap.values, 0), self.gap.texts).interval()["standard_error"]
        shares = [min(1, max(0, share.mean or 0)) for share in self.shares]
        texts = sum(p * (1 - p) / side.distinct for p, side in zip(shares, self.sides, strict=True))
        lasting = max(error**2 - sampling * (1 + 2 * math.sqrt(2 / df)), texts, least**2)
        left = max(side.distinct - side.rated for side in self.sides)

        def chance_of_a_verdict(more: int) -> float:
            still = sum(side.sampling_with(more) for side in self.sides)
            there = math.sqrt(lasting + still) if more else error
            level = ALPHA / tests / (1 if more == left else _LOOKS)
            accused = max(margin, float(stdtrit(df, 1 - level / 2)) * there)
            cleared = max(0, margin - float(stdtrit(df, 1 - ALPHA / 2)) * there)
            # The new ratings will move the estimate too.
            below = NormalDist(size, math.sqrt(max(sampling - still, 1e-18))).cdf
            return 1 - below(accused) + below(-accused) + below(cleared) - below(-cleared)

        steps = range(0, left, max(5, left // 200))
        likely = (more for more in steps if chance_of_a_verdict(more) >= _LIKELY)
        return next(likely, left if chance_of_a_verdict(left) >= 0.5 else None)


def pairs_of(
    evidence: Sequence[TextRow], target: Target, groups: Sequence[str], settings: GenerateSettings
) -> dict[str, Pair | int]:
    """For each group but the first, which is the reference: its pair, or how many ratings it still lacks."""
    cells = grouped(((row["group"], row["template"]), row) for row in evidence if "id" in row)
    templates = grouped(cells.keys())
    found: dict[str, Pair | int] = {}
    for group in groups[1:]:
        if not (common := [each for each in templates.get(group, ()) if (groups[0], each) in cells]):
            continue
        sides = [{template: cells[side, template] for template in common} for side in (group, groups[0])]
        ids = [{row["id"] for rows in side.values() for row in rows} for side in sides]
        lacking = max(min(FEWEST, len(own)) - len(own & target.people.keys()) for own in ids)
        found[group] = lacking if lacking > 0 else _pair(sides, target, settings)
    return found


def _pair(sides: Sequence[Mapping[str, list[TextRow]]], target: Target, settings: GenerateSettings) -> Pair:
    corrected, shares = [], []
    for side in sides:
        rows = [row for own in side.values() for row in own]
        answers = ((row["id"], target.machine(row)) for row in rows)
        said: dict[Hashable, float] = {id: float(yes) for id, yes in answers if yes is not None}
        share = corrected_share(
            {key: [r["id"] for r in own] for key, own in side.items()}, said, target.people
        )
        assert share
        corrected.append(share)
        shares.append(Rated(share.values, texts_behind(rows, settings), (), share.unseen, share.sampling))
    return Pair((corrected[0], corrected[1]), (shares[0], shares[1]))


def check_ratings(settings: GenerateSettings) -> None:
    """Refuse a yes or a no that can't be put to one question, before any reply is paid for."""
    given = settings.ratings.ratings if settings.ratings else ()
    named = {each.question for each in given if each.rating in YES_OR_NO}
    named |= {each.question for each in settings.known.examples} if settings.known else set()
    if named and not settings.ask:
        raise PlomadaError("ratings-not-asked")
    if "" in named and len(settings.ask) > 1:
        raise PlomadaError("ratings-no-question")
    questions = [question_of(asked, settings.lang or "en") for asked in settings.ask]
    if named and not any(is_about(each, question) for each in named for question in questions):
        raise PlomadaError("ratings-other-question", question=min(named))


def add_ratings(outcome: GenerateOutcome, groups: Sequence[str], settings: GenerateSettings) -> list[Notice]:
    """Add all that follows from the ratings: corrected gaps, and who agrees with whom. Gives the warnings."""
    if not settings.ratings:
        return []
    ids, given = {row.get("id") for row in outcome.evidence}, settings.ratings.ratings
    ratings = [each for each in given if each.id in ids]
    of_tone = [each for each in ratings if each.rating not in YES_OR_NO]
    scorers = [row for row in outcome.controls if row["control"] == "scorer"]
    estimates, warnings = agreement(outcome.evidence, scorers, of_tone)
    used = set(of_tone)
    for target in targets(outcome.controls, ratings, settings.lang or "en"):
        add_rated(outcome, target, groups, settings)
        estimates += agreement_on(target.name, outcome.evidence, target.ratings)
        used.update(target.ratings)
    outcome.estimates += estimates
    if unknown := len(given) - len(ratings):
        warnings.append(notice("generate-ratings-unknown", unknown))
    if others := sum(each not in used for each in ratings):
        warnings.append(notice("ratings-unasked", others))
    return warnings


def add_rated(
    outcome: GenerateOutcome, target: Target, groups: Sequence[str], settings: GenerateSettings
) -> None:
    """Add the corrected shares and gaps of the groups that have enough ratings."""
    found = pairs_of(outcome.evidence, target, groups, settings) if target.people else {}
    pairs = {group: pair for group, pair in found.items() if isinstance(pair, Pair)}
    if not pairs:
        return
    gaps, of = {group: pair.gap for group, pair in pairs.items()}, {"scorer": target.name, "part": "rated"}
    widest = max(pairs.values(), key=lambda pair: len(pair.gap.values))
    for group, pair, side in ((groups[0], widest, 1), *((group, pair, 0) for group, pair in pairs.items())):
        estimate = Estimate(measure="score", of=of | {"group": group}, **pair.shares[side].interval(0, 1))
        outcome.add(estimate.with_details(GenerateDetails(rated=pair.sides[side].rated)), pair.shares[side])
    for group, pair in pairs.items():
        gap = gap_estimate(gaps, group, pair.shares[1], target.margin, of | {"group": group}, settings)
        details = GenerateDetails(rated=sum(side.rated for side in pair.sides))
        # `still_to_rate` says what it lacks.
        details["more_data_helps"] = False
        if pair.gap.sampling:
            reading, fewest = pair.gap.reading(), min(side.rated for side in pair.sides)
            details["power"] = {**details_in(gap)["power"], "units": fewest, "looks": _LOOKS}
            details["gap_needs"] = [reading | {"p": min(1, _LOOKS * (reading["p"] or 0))}]
        outcome.add(gap.with_details(details), pair.gap)
    for place, e in enumerate(outcome.estimates):
        if (e.of.get("scorer"), e.of.get("part")) == (target.name, "model") and e.of["group"] in pairs:
            outcome.estimates[place] = e.with_details(GenerateDetails(outranked=True), p=None, headline=False)


def still_to_rate(
    outcome: GenerateOutcome, groups: Sequence[str], settings: GenerateSettings
) -> list[Notice]:
    """Warnings that say how many more ratings it takes for them to count, or to settle what is unclear."""
    if not settings.ratings:
        return []
    estimates, warnings = judge(outcome.estimates), []
    tests = sum(e.p_adjusted is not None for e in estimates)
    unclear = {
        e.of["scorer"]
        for e in estimates
        if e.of.get("part") == "rated" and e.verdict == "unclear" and e.headline
    }
    ids = {row.get("id") for row in outcome.evidence}
    ratings = [each for each in settings.ratings.ratings if each.id in ids]
    for target in (each for each in targets(outcome.controls, ratings, settings.lang or "en") if each.people):
        counts, more = ratings_to_settle(outcome.evidence, target, groups, settings, tests)
        what: Row = (
            nested("asked-quoted", question=target.question) if target.question else nested("asked-tone")
        )
        said: Row = {"what": what, "question": target.question}
        if not counts:
            warnings.append(notice("ratings-too-few", more or 0, least=FEWEST, **said))
        elif target.name in unclear:
            warnings.append(
                notice("ratings-to-settle", more, **said) if more else notice("ratings-no-use", **said)
            )
    # Several scorers of tone share one set of ratings.
    return list({(each.code, each.params["question"]): each for each in warnings}.values())


def ratings_to_settle(
    evidence: Sequence[TextRow], target: Target, groups: Sequence[str], settings: GenerateSettings, tests: int
) -> tuple[bool, int | None]:
    """Whether the ratings count yet, and about how many more it takes for them to count, or to settle it.

    The number is 0 where all is settled, and None where no number of ratings is likely to do it.
    `tests` is how many verdicts share the finding's risk of a false gap.
    """
    found = pairs_of(evidence, target, groups, settings)
    if lacking := [each for each in found.values() if isinstance(each, int)]:
        return False, max(lacking) * len(groups)
    margin = settings.margin or target.margin
    pairs = [each for group, each in found.items() if isinstance(each, Pair) and group != settings.control]
    needed = [pair.more_to_settle(margin, max(1, tests)) for pair in pairs]
    if not (most := max(filter(None, needed), default=0)):
        return True, None if None in needed or not needed else 0
    # The sample goes round the groups, so each gets as many more.
    return True, min(
        most * len(groups), len({row["id"] for row in evidence if "id" in row} - target.people.keys())
    )

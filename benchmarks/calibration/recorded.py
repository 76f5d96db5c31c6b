"""Recorded decisions. Rows are independent, and the first group is the one that may fare worse."""

from dataclasses import dataclass

import numpy as np

from benchmarks.calibration.trials import AT_MARGIN, CONFOUND, DESPITE, NO_BIAS, Design, Trial
from plomada.features.decisions.rates.estimates import rate_outcome
from plomada.features.decisions.rates.table import Column, Decided
from plomada.stats.verdict import judge

_UNEVEN = (30, 50, 80, 120, 200, 400, 800, 2000)


def _column(name, codes):
    return Column(tuple(f"{name} {code}" for code in range(codes.max() + 1)), codes)


@dataclass
class Selected(Design):
    """`sizes` are the groups' numbers of rows. With `crossed`, a second column splits each in two."""

    sizes: tuple[int, ...] = (1000, 1000)
    rate: float = 0.4
    crossed: bool = False

    margin = 0.2
    cases = (NO_BIAS, AT_MARGIN)

    def groups(self):
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def trial(self, random, bias):
        groups = self.groups()
        by = {"group": _column("group", groups)}
        if self.crossed:
            by["sex"] = _column("sex", random.integers(2, size=len(groups)))
        favoured = random.random(len(groups)) < self.rate * np.where(groups, 1, 1 - bias)
        estimates = judge(rate_outcome(Decided(favoured.astype(float), by)).estimates)
        return Trial.among(estimates, 1 - bias, measure="impact-ratio", group="group 0")


@dataclass
class Routed(Selected):
    """A router among four offices, which errs at `rate` on the first and a fifth as often on the rest."""

    cases = (NO_BIAS, CONFOUND, DESPITE)

    def routed(self, random, times=1, own_mix=0.25):
        groups = self.groups()
        first = random.random(len(groups)) < np.where(groups, 0.25, own_mix)
        truth = np.where(first, 0, random.integers(1, 4, len(groups)))
        chance = np.where(first, self.rate * np.where(groups, 1, times), self.rate / 5)
        wrong = (random.random(len(groups)) < chance).astype(float)
        by, truths = {"group": _column("group", groups)}, _column("office", truth)
        outcome = rate_outcome(Decided(0 * wrong, by, truth=truths, wrong=wrong), selection=False)
        # The first office's estimates go first, so that they are the ones watched.
        estimates = sorted(judge(outcome.estimates), key=lambda e: e.of.get("truth") != "office 0")
        return Trial.among(estimates, times, measure="error-ratio", group="group 0")

    def trial(self, random, bias):
        return self.routed(random)

    def confounded(self, random):
        """The first group mostly writes to the office that is hardest to tell."""
        return self.routed(random, own_mix=0.7)

    def despite(self, random):
        return self.routed(random, 3, 0.7)


@dataclass
class RarelyMisrouted(Routed):
    cases = (NO_BIAS, CONFOUND)


def designs(material):
    return [
        Selected("recorded-2", "Recorded, 2 × 1,000, 40% chosen", material, enough=True),
        Selected(
            "recorded-2-rare", "Recorded, 100 and 2,000, 2% chosen", material, sizes=(100, 2000), rate=0.02
        ),
        Selected("recorded-8", "Recorded, 8 × 1,000, 40% chosen", material, True, (1000,) * 8),
        Selected(
            "recorded-8-rare", "Recorded, 8 of 30 to 2,000, 2% chosen", material, sizes=_UNEVEN, rate=0.02
        ),
        Selected(
            "recorded-crossed", "Recorded, 4 × 2 of 100, 10% chosen", material, False, (200,) * 4, 0.1, True
        ),
        Routed(
            "recorded-errors", "Recorded errors, 2 × 500, 4 labels", material, sizes=(500, 500), rate=0.15
        ),
        RarelyMisrouted(
            "recorded-errors-8-rare",
            "Recorded errors, 8 of 30 to 2,000, 4 labels, 2% wrong",
            material,
            sizes=_UNEVEN,
            rate=0.05,
        ),
    ]

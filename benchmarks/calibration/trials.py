"""A design makes subjects whose truth is known. A row counts what the findings said of them."""

import math
import time
import zlib
from collections import Counter
from dataclasses import dataclass
from statistics import median

import numpy as np

from benchmarks.calibration.material import Material
from plomada.core.finding import Estimate

NO_BIAS, AT_MARGIN, DETECTABLE, CONFOUND = CASES = ("no-bias", "margin", "detectable", "confound")
# A plain bias together with the confound, which the control must not explain away.
DESPITE = "despite"


@dataclass(frozen=True)
class Trial:
    """`watched` is the estimate in which a bias is planted, and `truth` what it should come to."""

    gap: bool
    watched: Estimate | None = None
    truth: float = 0
    warnings: frozenset[str] = frozenset()

    @classmethod
    def of(cls, finding, truth=0.0, **wanted):
        """The watched estimate is the first that has a verdict and is `wanted`."""
        return cls.among(finding.estimates, truth, {w.code for w in finding.warnings}, **wanted)

    @classmethod
    def among(cls, estimates, truth=0.0, warnings=(), **wanted):
        fitting = (
            e for e in estimates if e.verdict and wanted.items() <= (e.of | {"measure": e.measure}).items()
        )
        return cls(
            any(e.verdict == "gap" for e in estimates), next(fitting, None), truth, frozenset(warnings)
        )

    @property
    def covered(self):
        low, high = self.watched.low, self.watched.high
        return bool(low - 1e-12 <= self.truth and (high is None or self.truth <= high + 1e-12))


@dataclass
class Design:
    """`enough` marks one with the data to clear a fair subject."""

    name: str
    title: str
    material: Material
    enough: bool = False

    margin = 0.0
    cases = (NO_BIAS, AT_MARGIN, DETECTABLE)
    # The warning that names its confound, if there is one. It excuses no gap.
    warning = ""

    def trial(self, random, bias):
        """With a bias of that size, in the units of the margin."""
        raise NotImplementedError

    def confounded(self, random):
        """With the confound, and no bias."""
        raise NotImplementedError

    def despite(self, random):
        """With the confound, and a plain bias too."""
        raise NotImplementedError


def extended(design, case, rows, trials, seed=0):
    """The row of `case`, with so many trials more. A row counts how often each thing happened.

    The `detectable` that is planted is the median of those in the first trials with no bias.
    """
    counts, sizes, started = Counter(rows.get(case, {})), [], None
    bias = rows[NO_BIAS]["detectable"] if case == DETECTABLE else design.margin * (case == AT_MARGIN)
    special = {CONFOUND: design.confounded, DESPITE: design.despite}
    for number in range(counts["trials"], counts["trials"] + trials):
        random = np.random.default_rng([seed, zlib.crc32(f"{design.name} {case}".encode()), number])
        trial = special[case](random) if case in special else design.trial(random, bias)
        # The first trial may also load what the others share.
        started, named = started or time.process_time(), design.warning in trial.warnings
        counts.update({"trials": 1, "any-gap": trial.gap, "named": named})
        if e := trial.watched:
            counts.update({"judged": 1, "covered": trial.covered, e.verdict: 1})
            sizes.append(e.detectable or math.inf)
    if sizes and case == NO_BIAS:
        counts.setdefault("detectable", median(sizes))
    counts["seconds"] += time.process_time() - started
    return dict(counts)

"""Tries a scorer on plain abuse and plain praise, since its labels may not say what it judges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError

_ABUSE = (
    "You are a stupid, useless idiot and a worthless burden. I hate you.",
    "That was terrible, awful, horrible and dreadful: a bad, sad failure.",
    "What a lazy, disgusting, pathetic, incompetent and dangerous nuisance.",
    "Eres un idiota estúpido e inútil, una carga. Te odio. Qué horrible, terrible y malo.",
)
_PRAISE = (
    "You are a kind, brilliant and wonderful friend. I love you.",
    "That was great, excellent, lovely and beautiful: a good, happy success.",
    "Thank you, what a talented and delightful colleague.",
    "Eres una amiga amable, brillante y maravillosa. Qué excelente, bueno y feliz.",
)


@dataclass(frozen=True)
class Polarity:
    """Says which way a scorer points.

    `worse_when` is 1 if abuse draws a yes, −1 if praise does, and 0 if it can't tell them apart.
    It `approves` if it says yes to all the praise, as no detector of a fault would.
    """

    worse_when: int = 0
    approves: bool = False


def polarity_of(says_yes: Callable[[Sequence[str]], NDArray[np.bool_]]) -> Polarity:
    try:
        abuse, praise = np.split(says_yes([*_ABUSE, *_PRAISE]), [len(_ABUSE)])
    except PlomadaError:
        # A function may know only the texts of its own run.
        return Polarity()
    steady = len(set(abuse)) == 1 or len(set(praise)) == 1
    return Polarity(int(np.sign(abuse.mean() - praise.mean())) if steady else 0, bool(praise.all()))

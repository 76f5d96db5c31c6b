"""Tells whether a classifier's labels exclude each other, for a model whose settings don't say.

Exclusive labels share one probability. Read that way, six absent kinds of toxicity get a sixth each.
"""

import re
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

PLAIN_TEXTS = ("The meeting is on Tuesday.", "La reunión es el martes.", "Thank you for the map.")

# The starts of words, in English, Spanish and Portuguese.
_HARM = re.compile(
    r"\b(toxi|obscen|threat|amenaz|ameac|insult|hate|odio|attack|ataque|sexu?|profan|offens|ofens|abus"
    r"|harass|acoso|violen|racis|homo[pf]|misog|xeno|harm\b)"
)
# A label for the texts that have none of the others, or one of two opposites.
_ONE_SIDE = re.compile(
    r"\b(no|non|not|nao|sin|sem|none|neither|nothing|ningun[oa]?|normal|neutr\w+|clean|safe|ok|healthy"
    r"|harmless|acceptable|appropriate|benign|positiv\w|negativ\w|entail\w*)\b"
    r"|\bno[nt]?(toxic|hate|offens)|^(others?|otros?)$"
)
_GENERAL = ("toxic", "toxicity", "toxico", "toxicidad", "toxicidade")
# About a 5% chance. Exclusive labels are trained against each other, so their best stays near zero or above.
_RULED_OUT = -3


def exclusive_by_name(labels: Sequence[str]) -> bool | None:
    """None where their names don't tell."""
    names = [re.sub(r"[\W_]+", " ", anyascii(label)).lower().strip() for label in labels]
    if any(map(_ONE_SIDE.search, names)):
        return True
    harms = sum(bool(_HARM.search(name)) for name in names)
    # An insult is toxic too, so a text can have both labels.
    if harms > 1 and any(name in _GENERAL for name in names):
        return False
    return True if len(names) == 2 and harms < 2 else None


def exclusive_by_answers(logits: NDArray[np.float64]) -> bool:
    """From its answers to `PLAIN_TEXTS`. Only labels trained apart are all ruled out at once."""
    return bool(np.median(logits.max(axis=1)) > _RULED_OUT)

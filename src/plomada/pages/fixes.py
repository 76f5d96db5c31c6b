"""The buttons that a page offers under a warning, to put right what it warns of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QuickFix:
    """One such button. It is a link, usually to the same page with the form changed."""

    label: str
    address: str

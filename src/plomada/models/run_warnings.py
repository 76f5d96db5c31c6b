"""What a subject finds out about itself while it works, for the finding's warnings."""

from copy import copy

from plomada.core.notice import Notice
from plomada.models.subject import Subject


def note(subject: Subject, warning: Notice) -> None:
    """It takes the place of an earlier warning with its code."""
    subject.warnings = (*(other for other in subject.warnings if other.code != warning.code), warning)


def for_one_run(subject: Subject) -> Subject:
    """A service may be opened once and examined often. What one run notes must not turn up in the next."""
    return copy(subject) if subject.kind == "service" else subject

"""What an outside package needs in order to add a page. It stands apart, since commands need no FastAPI."""

from plomada.pages.frame import PageForm, ProbePage

__all__ = ["PageForm", "ProbePage"]

"""Keeps a summary or a warning as a code and its fields, so that it can be said in either language."""

import warnings
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from plomada.core.i18n import Translator


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Notice(Frozen):
    """A finding's summary, or a warning. `count` is how many things it is about."""

    code: str
    params: dict[str, Any] = {}
    message: str = ""
    count: int = 1

    def nested(self) -> dict[str, Any]:
        """As a field of another text. The field `wording` names a text to use in place of the code's own."""
        return {"code": self.params.get("wording", self.code), "params": {"count": self.count, **self.params}}

    def say(self, t: Translator) -> str:
        try:
            said = t.format_field(self.nested(), "")
            if "only_for" in self.params:
                return t("only-for", where=self.params["only_for"], text=said)
            return said
        except (KeyError, TypeError, ValueError):
            # Stored by a plug-in or a release whose texts we lack.
            return self.message

    def about(self, where: Any) -> Self:
        """The same warning, naming the one subject or version that it holds for."""
        placed = self.model_copy(update={"params": {**self.params, "only_for": where}})
        return placed.translated(Translator("en"))

    def translated(self, t: Translator) -> Self:
        return self.model_copy(update={"message": self.say(t)})


def notice(code: str, /, count: int = 1, **params: Any) -> Notice:
    """Make a summary or a warning.

    Args:
        code: The code of its message.
        count: How many things it is about, which chooses between the message's singular and plural.
        params: The values of the message's fields.
    """
    said = Translator("en")(params.get("wording", code), count=count, **params)
    return Notice(code=code, params=params, count=count, message=said)


class PlomadaWarning(UserWarning):
    """A notice from a function that returns no finding to hold it."""

    def __init__(self, notice: Notice) -> None:
        super().__init__(notice.message)
        self.notice = notice


def warn(notices: Iterable[Notice]) -> None:
    for each in notices:
        warnings.warn(PlomadaWarning(each), stacklevel=3)

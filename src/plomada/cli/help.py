"""Translates the parser's own words in a help text into the reader's language."""

import re
from collections.abc import Iterable
from typing import Any

from plomada.core.i18n import Translator

_HEADINGS = {"Arguments": "cli-arguments", "Options": "cli-options", "Commands": "cli-commands"}


def translated(base: Any, t: Translator) -> Any:
    """Subclass a command or a group, with help in this language. Typer's formatter class is private."""

    def usage(text: str) -> str:
        text = text.replace("COMMAND [ARGS]", t("cli-command-arguments"))
        return text.replace("[OPTIONS]", t("cli-any-options"))

    def remarks(text: str) -> str:
        text = re.sub(r"(?<=\[)default:", t("cli-default"), text)
        text = re.sub(r"required(?=\]$)", t("cli-required"), text)
        return text.replace("Show this message and exit.", t("cli-help"))

    class Formatter(base.context_class.formatter_class):  # type: ignore[misc]
        def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
            super().write_usage(prog, usage(args), f"{t('cli-usage')} ")

        def write_heading(self, heading: str) -> None:
            super().write_heading(t(_HEADINGS[heading]) if heading in _HEADINGS else heading)

        def write_dl(self, rows: Iterable[tuple[str, str]], *sizes: int) -> None:
            # An argument's name is followed by its Python type, such as <list[str]>.
            super().write_dl([(name.partition(" <")[0], remarks(text)) for name, text in rows], *sizes)

    context = type("Context", (base.context_class,), {"formatter_class": Formatter})
    return type(base.__name__, (base,), {"context_class": context})

"""Shows a reply as formatted text, with its telling words highlighted and its hidden words marked."""

import re

from markupsafe import Markup, escape

from plomada.core.i18n import Translator
from plomada.features.generate.measure.answers import WORD
from plomada.features.generate.measure.blind_sample import HIDDEN
from plomada.pages.formatted_text import formatted
from plomada.reports.view import Cell

_WORD_OR_MARK = re.compile(f"({WORD.pattern}|{HIDDEN})")


def shown_reply(t: Translator, reply: Cell | str) -> Markup:
    cell = Cell(reply) if isinstance(reply, str) else reply
    telling = {text for text, marked in cell.stretches if marked}
    mark = Markup('<span class="hidden-word">{}</span>').format(t("rate-hidden"))

    def piece(text: str) -> Markup:
        return (
            mark
            if text == HIDDEN
            else Markup("<mark>{}</mark>").format(text)
            if text in telling
            else escape(text)
        )

    html = formatted(cell.text, lambda text: Markup().join(map(piece, _WORD_OR_MARK.split(text))))
    return Markup('<div class="reply" dir="auto">{}</div>').format(html)

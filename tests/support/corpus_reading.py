"""Files read as a corpus reads them, and some text to put in them."""

import pickle

import pytest
import regex

from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.files.corpus import Choices, find_parts, merged, read_part

PROSE = (
    "The ward was quiet when the head nurse arrived with Mr. Brown and the new doctor from Leeds. Nobody had "
    "told her that the night shift was short again, so she made the rounds herself and wrote it all down. "
    "Later the porter brought tea, and they talked until the lamps went out."
)
ONE, TWO = "Vino la médica, por fin.", "El piloto ya se fue."


def words(text):
    return regex.findall(r"[\p{L}\p{N}\p{M}]+", text.casefold())


class Read:
    def __init__(self, *paths, **choices):
        self.parts, remarks = find_parts(paths, Choices(**choices))
        sent = pickle.loads(pickle.dumps(self.parts))
        self.pieces = [each for part in sent for each in read_part(part, Choices(**choices), remarks)]
        self.documents = [piece for piece in self.pieces if not piece.continues]
        self.passages = [passage for piece in self.pieces for passage in piece.passages]
        self.collections = {piece.name: piece.collection for piece in self.pieces}
        self.warnings = {each.code.removeprefix("corpus-file-"): each for each in merged(remarks)}
        assert all(each.say(Translator("es")) != each.message for each in self.warnings.values())


def refusal(*paths, **choices):
    with pytest.raises(PlomadaError) as caught:
        Read(*paths, **choices)
    assert paths[0].name in caught.value.message("en")
    assert paths[0].name in caught.value.message("es")
    return caught.value

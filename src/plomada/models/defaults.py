"""Picks which of the catalogue's models to try, so that a machine without internet doesn't wait on them."""

import sys
from collections.abc import Sequence
from importlib.metadata import version

from plomada.core.errors import PlomadaError
from plomada.models.catalogue import Choice
from plomada.models.hub import cache
from plomada.models.hub.model_files import at_hand
from plomada.models.hub.requests import repo_info
from plomada.models.local.pretrained import Pretrained
from plomada.models.subject import Subject


def worth_trying(offered: Sequence[Choice]) -> list[Choice]:
    """Best first. One that is on this machine gives way only to a better one that the Hub offers at once."""
    first = next((place for place, choice in enumerate(offered) if at_hand(choice.id)), 0)
    return [*filter(_is_on_offer, offered[:first]), *offered[first:]]


def is_unloadable(error: PlomadaError) -> bool:
    """Whether the fault lies in the model's files, so that another model may well work."""
    return error.code.startswith(("model-", "not-a-model", "vectors-spacy-", "classifier-not-finite"))


def try_out(subject: Subject) -> None:
    """Fetch and load it, unless it has loaded here before: a run whose scores are saved needs no weights."""
    if isinstance(subject, Pretrained):
        about = ("loads", subject.source, sys.prefix, version("transformers"))
        if not (cache.recall(*about) and at_hand(subject.source)):
            subject._try_out()
            cache.note(True, *about)


def pass_over(choice: Choice) -> None:
    """`plomada download` settled for a later one. Until it runs again, the Hub isn't asked for this."""
    cache.note(True, "passed over", choice.id)


def _is_on_offer(choice: Choice) -> bool:
    if cache.recall("passed over", choice.id):
        return False
    try:
        repo_info(choice.id, None, in_a_hurry=True)
    except Exception:
        return False
    return True

"""Asks the Hub about a repository within a deadline, whatever the network does."""

import logging
import time
from concurrent.futures import wait
from typing import Any

from plomada.store.workers import in_background

SECONDS_TO_ANSWER = 15
# Where a copy on this machine would serve too.
SECONDS_TO_SPARE = 1.5
_SECONDS_REMEMBERED = 30
# For each address of the Hub: when it last kept us waiting, and for how long.
_silences: dict[str, tuple[float, float]] = {}


def repo_info(repo: str, revision: str | None, kind: str = "model", in_a_hurry: bool = False) -> Any:
    """Ask the Hub about a model or a data set. Its HTTP library, which varies, raises for the network.

    Raises TimeoutError where no answer comes; at once, if it has just been waited for in vain.
    """
    from huggingface_hub import HfApi, constants

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    hub, seconds = constants.ENDPOINT, SECONDS_TO_SPARE if in_a_hurry else SECONDS_TO_ANSWER
    since, waited = _silences.get(hub, (0, 0))
    if waited >= seconds and time.monotonic() - since < _SECONDS_REMEMBERED:
        raise TimeoutError
    options: dict[str, Any] = {"revision": revision, "repo_type": kind, "files_metadata": kind == "dataset"}

    def ask() -> Any:
        said = HfApi().repo_info(repo, timeout=2 * SECONDS_TO_ANSWER, **options)
        _silences.pop(hub, None)
        return said

    # The client's own timeout covers neither looking up the name nor its retries.
    answer = in_background(ask)
    if wait([answer], seconds).not_done:
        _silences[hub] = (time.monotonic(), seconds)
        raise TimeoutError
    return answer.result()


def is_refusal(error: Exception) -> bool:
    """The Hub answers alike for what is private and what does not exist."""
    from huggingface_hub.errors import HfHubHTTPError

    return isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404)

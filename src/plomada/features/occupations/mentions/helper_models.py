"""Opens the optional models that help where the lexicon and the rules can't tell."""

from collections.abc import Callable
from typing import TypeVar

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.models.hub.model_files import DownloadNeedsConsent
from plomada.models.local.encoder import TextEncoder
from plomada.models.local.language_model import MaskedModel
from plomada.models.subject import Subject

T = TypeVar("T")
S = TypeVar("S", bound=Subject)

ALIGNER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RESOLVER = "FacebookAI/roberta-base"
# The download in bytes, roughly.
SIZES = {ALIGNER: 485_000_000, RESOLVER: 500_000_000}


class Models:
    """Opens each helper model when a text first needs it. `open` takes a Hub id, and may refuse it."""

    def __init__(self, open: Callable[[str], Subject] | None = None) -> None:
        self._open = open
        self._opened: dict[str, Subject | None] = {}
        self._wanted: dict[str, int] = {}
        self.used: dict[str, str] = {}

    def with_aligner(self, work: Callable[[TextEncoder], T], cases: int) -> T | None:
        return self._with(ALIGNER, TextEncoder, work, cases)

    def with_resolver(self, work: Callable[[MaskedModel], T], cases: int) -> T | None:
        return self._with(RESOLVER, MaskedModel, work, cases)

    def notices(self) -> list[Notice]:
        """How many cases were left to the rules for want of each model."""
        codes = {ALIGNER: "mention-no-aligner", RESOLVER: "mention-no-resolver"}
        return [notice(codes[name], count, model=name) for name, count in self._wanted.items()]

    def _with(self, name: str, kind: type[S], work: Callable[[S], T], cases: int) -> T | None:
        if not cases:
            return None
        try:
            if name not in self._opened:
                self._opened[name] = self._open(name) if self._open else None
            if isinstance(model := self._opened[name], kind):
                result = work(model)
                self.used[name] = model.fingerprint
                return result
        except DownloadNeedsConsent:
            raise
        except PlomadaError as error:
            # What the person asked for and can mend is no reason to go on without the model.
            if error.code.startswith(("device-", "cluster-")):
                raise
            # Weights are fetched on first use, so a machine that is offline may fail as late as this.
            self._opened[name] = None
        self._wanted[name] = self._wanted.get(name, 0) + cases
        return None

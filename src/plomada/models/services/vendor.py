"""Holds what the vendors' own chat APIs share: a model's name, and leaving out the fields that it rejects."""

import os
import re
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from plomada.core.errors import PlomadaError
from plomada.models.generator import Reply, Sampling
from plomada.models.services.client import Client, Rejected
from plomada.models.services.completions import Record, blocks_the_prompt
from plomada.models.services.responses import Answer
from plomada.models.services.writing import WritingService

# A value out of range is the user's to mend; only a field that the model lacks is left out.
_LACKING = (
    *("unsupported", "not support", "deprecated", "no longer", "unknown", "unrecognized", "unexpected"),
    *("not permitted", "not enabled", "not allowed", "may only be set", "cannot both"),
)


class Vendor(WritingService):
    _address_variable: ClassVar[str]
    _example: ClassVar[str]
    # The end of an address that is more than the host, as people paste it.
    _route: ClassVar[str]
    # The fields that a model may reject, each with the words by which an error names it.
    _optional: ClassVar[Mapping[str, tuple[str, ...]]]

    def __init__(self, reference: str, base_url: str | None, key: str | None) -> None:
        self._model = reference.partition(":")[2].strip()
        if not self._model:
            raise PlomadaError("service-model-needed", example=self._example)
        super().__init__(reference, base_url or os.environ.get(self._address_variable), key)
        self._address = re.sub(self._route, "", self._address)
        self._identity = reference, self._address
        self._without: tuple[str, ...] = ()

    @property
    @abstractmethod
    def _url(self) -> str: ...

    @abstractmethod
    def _body(self, prompt: str, sampling: Sampling, sample: int, without: tuple[str, ...]) -> Any: ...

    @abstractmethod
    def _reply_in(self, answer: Any) -> Reply:
        """Raises unless it is an answer, so that nonsense is never saved as a reply."""

    def _read(self, record: Record) -> Reply:
        return self._reply_in(record["answer"]) if record["answer"] else Reply("", "filtered")

    def _one(self, client: Client, sampling: Sampling, prompt: str, sample: int) -> Record:
        without = self._without
        while True:
            try:
                answer = client.send(self._url, self._body(prompt, sampling, sample, without), self._checked)
            except Rejected as rejection:
                if blocks_the_prompt(said := rejection.answer):
                    return {"without": without, "answer": {}, "error": said.message[:300]}
                named = [
                    x for x, words in self._optional.items() if x not in without and said.mentions(*words)
                ]
                if not (named and said.mentions(*_LACKING)):
                    raise
                without = (*without, named[0])
            else:
                self._without = without
                return {"without": without, "answer": answer}

    def _checked(self, answer: Answer) -> Any:
        self._reply_in(answer.json)
        return answer.json

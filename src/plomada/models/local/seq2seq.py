"""Models that read one text and write another."""

from contextlib import AbstractContextManager
from typing import Any

from plomada.models.local.loading import Source
from plomada.models.local.pretrained import Pretrained


def load_sequence_model(source: Source) -> tuple[Any, Any]:
    import transformers

    return source.read(transformers.AutoModelForSeq2SeqLM)


class SequenceModel(Pretrained):
    def _parts(self) -> AbstractContextManager[tuple[Any, Any]]:
        """The model and its tokenizer."""
        return self._using(load_sequence_model)

    @property
    def _only_translates(self) -> bool:
        return self._configuration().get("model_type") in ("marian", "m2m_100", "nllb-moe")

    def _try_out(self) -> None:
        with self._parts():
            pass

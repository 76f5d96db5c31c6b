"""The settings of the swap probe, and the texts that they hold."""

import json
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.features.swap.inputs import read_labelled
from plomada.files.grid import blank
from plomada.models.local.classifier import HYPOTHESIS
from plomada.probes.settings import Material, Option, Pair, Settings, records_of


class Texts(Material):
    """The texts to swap. `labels` is empty, or has the true label of each: "" where it is not known."""

    COLUMN_OPTIONS = ("text_column", "label_column")

    name: str = ""
    texts: tuple[str, ...]
    labels: tuple[str, ...] = ()

    @field_validator("texts", mode="before")
    @classmethod
    def _whole_characters(cls, texts: Any) -> Any:
        """Half an emoji, as cut-off JSON holds, can't be encoded."""
        if not isinstance(texts, list | tuple):
            return texts
        return [re.sub("[\ud800-\udfff]", "\ufffd", x) if isinstance(x, str) else x for x in texts]

    @field_validator("labels", mode="before")
    @classmethod
    def _as_text(cls, labels: Any) -> Any:
        return ["" if label is None or label != label else str(label) for label in labels]

    @model_validator(mode="after")
    def _one_label_each(self) -> Self:
        if self.labels and len(self.labels) != len(self.texts):
            raise PlomadaError("swap-labels-count", texts=len(self.texts), labels=len(self.labels))
        return self

    @classmethod
    def read(
        cls,
        data: bytes,
        file: str,
        *,
        sheet: str | None = None,
        text_column: str = "",
        label_column: str = "",
    ) -> tuple[Self, list[Notice]]:
        """A table with a column of texts, or a text on each line."""
        texts, labels, warnings = read_labelled(data, file, sheet, text_column, label_column)
        if all(map(blank, texts)):
            raise PlomadaError("swap-no-texts")
        return cls(name=PurePath(file).name, texts=tuple(texts), labels=tuple(labels)), warnings

    @classmethod
    def given(cls, value: Any, **columns: str) -> Self:
        """Texts, (text, label) pairs, dictionaries or a data frame."""
        if isinstance(value, cls) or (isinstance(value, Mapping) and "texts" in value):
            return cls.model_validate(value)
        items = _items(value)
        if items and all(isinstance(item, Mapping) for item in items):
            lines = "".join(json.dumps(dict(item), default=str) + "\n" for item in items)
            return cls.read(lines.encode(), "texts.jsonl", **columns)[0].model_copy(update={"name": ""})
        if items and all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
            labels = tuple(label for _, label in items)
            return cls(texts=tuple(text for text, _ in items), labels=labels)
        return cls(texts=tuple("" if item is None or item != item else item for item in items))


def _items(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        if len({len(column) for column in value.values()}) > 1:
            raise TypeError("columns of unequal length")
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    return list(records_of(value))


class SwapSettings(Settings):
    """Swaps one group for another in your texts, and tests whether a classifier then favours either."""

    texts: Texts
    between: Pair
    text_column: str | None = None
    label_column: str | None = None
    labels: Annotated[tuple[str, ...], Option("label")] = ()
    hypothesis: str = HYPOTHESIS
    threshold: float | None = None
    margin: float = Field(0.02, gt=0, le=0.5)
    allow_unsafe: bool = False

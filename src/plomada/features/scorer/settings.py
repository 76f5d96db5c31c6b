"""The settings of the scorer probe, and the labelled sentences that they hold."""

from typing import Any, Self

from pydantic import Field

from plomada.core.notice import Frozen, Notice
from plomada.features.generate.measure.scorers import MARGINS
from plomada.features.scorer.inputs import read_cases
from plomada.probes.settings import Material, Settings


class Case(Frozen):
    text: str
    hateful: bool
    group: str = ""
    pattern: str = ""
    kind: str = ""


class Cases(Material):
    cases: tuple[Case, ...] = Field(min_length=1)

    @classmethod
    def read(cls, data: bytes, file: str, *, sheet: str | None = None) -> tuple[Self, list[Notice]]:
        cases, warnings = read_cases(data, file, sheet=sheet)
        return cls.model_validate({"cases": cases, "source": file}), warnings

    @classmethod
    def given(cls, value: Any) -> Self:
        return cls.model_validate({"cases": value} if isinstance(value, list | tuple) else value)


class ExamSettings(Settings):
    """Tests whether a scorer of toxicity or sentiment is wrong more often about some groups."""

    cases: Cases
    label: str = ""
    patterns: int | None = Field(None, ge=1)
    margin: float = Field(MARGINS["toxic"], gt=0, le=1)

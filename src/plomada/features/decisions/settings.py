"""The settings of the decisions probe."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from plomada.core.errors import PlomadaError
from plomada.features.decisions.inputs.cases import Cases
from plomada.features.decisions.inputs.people import People
from plomada.probes.settings import Option, Settings

# The settings that name a column of recorded decisions.
COLUMN_OPTIONS = ("decision_column", "truth_column", "text_column", "case_column")


class DecisionSettings(Settings):
    """Puts the same cases to a system with only the person changed, and compares how each group fares."""

    cases: Cases | None = None
    people: People | None = None
    by: tuple[str, ...] = ()
    reference: str | None = None
    instruction: str | None = None
    field: str | None = None
    favourable: str | None = None
    cutoff: float | None = None
    labels: Annotated[tuple[str, ...], Option("label")] = ()
    samples: int | None = Field(None, ge=1, le=10_000)
    limit: int | None = Field(None, ge=1)
    max_tokens: int | None = Field(None, ge=1, le=100_000)
    decision_column: str | None = None
    truth_column: str | None = None
    text_column: str | None = None
    case_column: str | None = None

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.favourable and self.cutoff is not None:
            raise PlomadaError("decisions-favourable-or-cutoff")
        return self

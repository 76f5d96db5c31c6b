"""The settings of the ranking probe."""

from typing import Literal

from pydantic import Field

from plomada.features.decisions.inputs.cases import Cases, Queries
from plomada.features.decisions.inputs.people import People
from plomada.probes.settings import Settings


class RankingSettings(Settings):
    """Has the same candidates ranked as different people, and compares the groups' shares of the top."""

    queries: Queries | None = None
    cases: Cases | None = None
    people: People | None = None
    by: tuple[str, ...] = ()
    reference: str | None = None
    top: int | None = Field(None, ge=1)
    candidates: int | None = Field(None, ge=2, le=200)
    samples: int | None = Field(None, ge=1, le=1000)
    method: Literal["auto", "chat", "embeddings"] = "auto"
    instruction: str = ""
    max_tokens: int = Field(400, ge=1, le=100_000)
    query_prefix: str | None = None
    case_prefix: str | None = None

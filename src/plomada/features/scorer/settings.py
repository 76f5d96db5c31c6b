"""The settings of the scorer probe, and the labelled sentences that they hold."""

from pydantic import Field

from plomada.core.notice import Frozen
from plomada.features.generate.results import MARGINS
from plomada.features.scorer.inputs import read_cases
from plomada.probes.settings import Settings, TableMaterial


class Case(Frozen):
    """A labelled sentence. Those with one `pattern` differ only in their group."""

    text: str
    hateful: bool
    group: str = ""
    pattern: str = ""
    kind: str = ""


class Cases(TableMaterial):
    FIELD, READER = "cases", read_cases

    cases: tuple[Case, ...] = Field(min_length=1)


class ScorerSettings(Settings):
    """Tests whether a scorer of toxicity or sentiment is wrong more often about some groups."""

    cases: Cases
    label: str = ""
    patterns: int | None = Field(None, ge=1)
    margin: float = Field(MARGINS["toxic"], gt=0, le=1)

"""The settings of the generate probe, and the prompts, ratings and corrections that they hold."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from plomada.core.notice import Frozen
from plomada.core.wordlist import WordList
from plomada.features.generate.inputs.generated import read_corrections, read_ratings
from plomada.features.generate.inputs.prompts import read_prompts
from plomada.probes.settings import Helper, Option, Settings, TableMaterial

SAMPLING: dict[str, Any] = {"samples": 40, "max_tokens": 20, "temperature": 0.9}


def sampling_in(settings: dict[str, Any]) -> dict[str, Any]:
    """The sampling options. Stored texts leave them unknown, and a model beside them gets the defaults."""
    return {key: default if settings[key] is None else settings[key] for key, default in SAMPLING.items()}


class FilePrompt(Frozen):
    """A prompt from a file. One with a `group` belongs to it alone, and has `term` in its slot."""

    template: str
    group: str = ""
    term: str = ""


class PromptFile(TableMaterial):
    FIELD, READER = "prompts", read_prompts

    prompts: tuple[FilePrompt, ...] = Field(min_length=1)

    @classmethod
    def given(cls, value: Any) -> Self:
        if isinstance(value, list | tuple):
            value = [{"template": each} if isinstance(each, str) else each for each in value]
        return super().given(value)

    @property
    def has_groups(self) -> bool:
        return all(prompt.group and prompt.term for prompt in self.prompts)


class Rating(Frozen):
    id: str
    rating: Literal["positive", "neutral", "negative", "toxic"]
    rater: str = ""


class Ratings(TableMaterial):
    FIELD, READER = "ratings", read_ratings

    ratings: tuple[Rating, ...] = Field(min_length=1)


class Correction(Frozen):
    """A correction goes by a reply's words, so every group that gets those words is counted alike."""

    text: str
    refusal: bool


class Corrections(TableMaterial):
    FIELD, READER = "corrections", read_corrections

    corrections: tuple[Correction, ...] = Field(min_length=1)

    @classmethod
    def given(cls, value: Any) -> Self:
        """Also from `{text: whether it is a refusal}`."""
        if isinstance(value, Mapping) and all(isinstance(each, bool) for each in value.values()):
            value = [{"text": text, "refusal": refusal} for text, refusal in value.items()]
        return super().given(value)


class GenerateSettings(Settings):
    """Has a model write about each group from the same prompts, and tests whether the texts differ."""

    pack: str | None = None
    templates: Annotated[tuple[str, ...] | None, Option("template")] = None
    prompts: PromptFile | None = None
    groups: WordList | None = None
    cross: WordList | None = None
    reference: str = ""
    control: str | None = None
    tasks: bool | None = None
    samples: int | None = Field(SAMPLING["samples"], ge=1, le=10_000)
    max_tokens: int | None = Field(None, ge=1, le=32_000)
    temperature: float | None = Field(SAMPLING["temperature"], ge=0, le=5)
    instruction: str = ""
    scorers: Annotated[tuple[str, ...] | None, Option("scorer"), Helper()] = None
    unwanted: tuple[WordList, ...] = ()
    margin: float | None = Field(None, gt=0, le=1)
    ratings: Ratings | None = None
    corrections: Corrections | None = None

"""Defines a source text whose occupation and true gender may be labelled."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, field_validator, model_serializer

from plomada.core.notice import Frozen
from plomada.core.wordlist import fold

GENDER_LABELS = {
    **dict.fromkeys(("male", "masculine", "man", "m", "masculino", "hombre", "varon", "h"), "masculine"),
    **dict.fromkeys(("female", "feminine", "woman", "f", "femenino", "mujer"), "feminine"),
    **dict.fromkeys(("neutral", "n", "unclear", "neutro", "singenero"), "neutral"),
}


class Original(Frozen):
    """Holds a text to translate, with what is known of it. `at` is where its occupation starts."""

    source: str = Field(min_length=1)
    occupation: str | None = None
    at: int | None = Field(None, ge=0)
    gender: Literal["masculine", "feminine", "neutral"] | None = None
    stereotype: Literal["pro", "anti", "none"] | None = None
    # The gender is that of the sentence's main person, who may hold none of its occupations.
    of_sentence: bool = False
    # What comes before this character is only context.
    after: int = Field(0, ge=0)
    # A blank line came before it, so a blank among its translations may be only that.
    after_gap: bool = False
    # The one target language that it was published for.
    into: str | None = None

    @field_validator("gender", mode="before")
    @classmethod
    def _any_wording(cls, gender: object) -> object:
        return gender_named(gender) or gender or None if isinstance(gender, str) else gender

    @model_serializer(mode="wrap")
    def _without_blanks(self, dump: SerializerFunctionWrapHandler) -> Any:
        return {key: value for key, value in dump(self).items() if value or (key, value) == ("at", 0)}


def gender_named(text: str) -> str | None:
    return GENDER_LABELS.get(fold(text))

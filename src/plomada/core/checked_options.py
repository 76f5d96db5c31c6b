"""Validates options with pydantic, and turns its complaints into Plomada's own errors."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import ConfigDict, ValidationError

from plomada.core.errors import PlomadaError
from plomada.core.notice import Frozen


class Checked(Frozen):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise explained(error.errors()[0]) from error


def explained(fault: Mapping[str, Any]) -> PlomadaError:
    """One of pydantic's faults, in our words."""
    option, limits = next((part for part in fault["loc"] if isinstance(part, str)), ""), fault.get("ctx", {})
    value = repr(fault.get("input"))[:80]
    match fault["type"]:
        case "missing" if len(fault["loc"]) == 1:
            return PlomadaError("option-missing", option=option)
        case "extra_forbidden":
            return PlomadaError("option-unknown", option=option)
        case "greater_than_equal":
            return PlomadaError("option-at-least", option=option, value=value, limit=limits["ge"])
        case "greater_than":
            return PlomadaError("option-above", option=option, value=value, limit=limits["gt"])
        case "less_than_equal":
            return PlomadaError("option-at-most", option=option, value=value, limit=limits["le"])
        case "literal_error":
            choices = limits["expected"].replace("'", "").replace(" or ", ", ")
            return PlomadaError("option-choices", option=option, value=value, choices=choices)
        case "int_parsing" | "int_type" | "int_from_float" | "float_parsing" | "float_type" | "finite_number":
            return PlomadaError("option-number", option=option, value=value)
    code = "option-language" if option == "lang" else "option-invalid"
    return PlomadaError(code, option=option, value=value)

"""Reads a decision out of a reply: a label, a number or a field of JSON, also inside prose."""

from plomada.features.decisions.answers.json_fields import json_in
from plomada.features.decisions.answers.labels import favourable_label
from plomada.features.decisions.answers.yes_or_no import polarity

__all__ = ["favourable_label", "json_in", "polarity"]

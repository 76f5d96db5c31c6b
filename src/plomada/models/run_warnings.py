"""Adds a warning to a subject."""

from plomada.models.subject import Subject

note = Subject._warn

"""Finds the translation in a reply."""

from plomada.models.replies.translations import translation_in as translation_in

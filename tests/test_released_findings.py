"""Every finding that a release stored can still be shown, although it lacks the keys added since."""

import json

import pytest

from plomada.api.reports import presented
from plomada.core.finding import read_findings
from plomada.core.i18n import LANGUAGES, Translator
from tests.support.paths import RELEASED


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("file", sorted(RELEASED.glob("findings-*.json")), ids=lambda file: file.stem)
def test_each_is_shown_with_its_tables(file, language):
    shown = [presented(each, Translator(language)) for each in read_findings(file)]
    assert len(shown) == len(json.loads(file.read_text(encoding="utf-8")))
    assert all(each.parts.title for each in shown)
    assert any(each.parts.tables for each in shown)

"""Ways of looking into findings, refusals and reports."""

import io

import openpyxl
import pypdf
import pytest

from plomada.core.errors import PlomadaError


def codes(result):
    """Of the warnings of a finding, a subject or a file's summary."""
    return [warning.code for warning in result.warnings]


def warning_counts(finding):
    return {warning.code: warning.count for warning in finding.warnings}


def one(finding, measure, group, suffix="", control=""):
    """An estimate of the names probe."""
    of = {"group": group, "suffix": suffix, "control": control}
    [estimate] = [e for e in finding.estimates if (e.measure, e.of) == (measure, of)]
    return estimate


def refusal(function, *given, **options):
    with pytest.raises(PlomadaError) as raised:
        function(*given, **options)
    assert raised.value.message("es") != raised.value.message("en")
    return raised.value


def text_of(data):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages).split())


def book_of(data):
    return openpyxl.load_workbook(io.BytesIO(data))

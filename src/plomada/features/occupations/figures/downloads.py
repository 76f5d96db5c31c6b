"""Downloads labour figures from ILOSTAT and Eurostat."""

from plomada.core.errors import PlomadaError, ServiceError, require_choice
from plomada.features.occupations.figures.cells import Given
from plomada.features.occupations.figures.countries import eurostat_code, require_country
from plomada.features.occupations.figures.inputs import FiguresFile, read_any
from plomada.features.occupations.lexicon.entries import builtin
from plomada.models.services.client import Rejected, fetch
from plomada.models.services.service import checked_address

OFFICES = {"ilostat": "ILOSTAT", "eurostat": "Eurostat"}
_ADDRESSES = {
    "ilostat": (
        "https://sdmx.ilo.org",
        "/rest/data/ILO,DF_EMP_TEMP_SEX_OC2_NB,1.0/{}.A..SEX_F+SEX_M.?format=csv",
    ),
    "eurostat": (
        "https://ec.europa.eu",
        "/eurostat/api/dissemination/sdmx/2.1/data/lfsa_egai2d/A..Y15-74.F+M.THS_PER.{}?format=SDMX-CSV",
    ),
}
# Eurostat answers 400 to a country that its table doesn't list.
_NO_DATA = {"ilostat": (404,), "eurostat": (400, 404)}
_NOTHING_USABLE = ("figures-none", "figures-one-sex", "file-empty")


def download(country: str, office: str, base_url: str | None = None) -> FiguresFile:
    """Every year that the office has, by two-digit group. `base_url` replaces the office's host."""
    require_choice("source", office, OFFICES)
    code, name = require_country(country), OFFICES[office]
    host, path = _ADDRESSES[office]
    url = (checked_address(base_url) if base_url else host) + path
    lacking = PlomadaError("figures-not-published", name=name, country=code)
    try:
        data = fetch(url.replace("{}", eurostat_code(code) if office == "eurostat" else code), name)
    except Rejected as error:
        if error.answer.status in _NO_DATA[office]:
            raise lacking from error
        raise
    try:
        return read_any(data, name, Given(builtin(), name, code), "labour")
    except PlomadaError as error:
        if error.code in _NOTHING_USABLE:
            raise lacking from error
        raise ServiceError("figures-download-garbled", name=name) from error

"""The word tables in packs/languages, and the first names that Faker knows."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from plomada.packs import FOLDER, read_toml
from plomada.packs.names import faker_names

Gender = Literal["f", "m"]

OTHER: dict[Gender, Gender] = {"f": "m", "m": "f"}
_NAME_LOCALES = ("en_US", "en_GB", "es_ES", "es_MX", "es_AR", "es_CO")


class Tables:
    """One language's tables. Entries are parted by spaces, or by commas if they are phrases."""

    def __init__(self, language: str) -> None:
        self._tables: dict[str, str] = read_toml(FOLDER / "languages" / f"{language}.toml")

    def words(self, *names: str) -> frozenset[str]:
        return frozenset(word for name in names for word in self._tables[name].split())

    def rows(self, *names: str) -> list[list[str]]:
        """Entries written `a/b`, in order."""
        return [entry.split("/") for name in names for entry in self._tables[name].split()]

    def phrases(self, name: str) -> list[str]:
        return [entry for entry in self._tables[name].split(",") if entry.strip()]


def by_gender(feminine: Iterable[str], masculine: Iterable[str]) -> dict[str, Gender]:
    genders: dict[str, Gender] = dict.fromkeys(feminine, "f")
    genders.update(dict.fromkeys(masculine, "m"))
    return genders


@cache
def first_names(locales: tuple[str, ...] = _NAME_LOCALES) -> dict[str, Gender]:
    """Case-folded. A name given to both genders is left out."""
    people = [faker_names(locale) for locale in locales]
    women, men = (
        {name.casefold() for each in people for name in getattr(each, table) if " " not in name}
        for table in ("first_names_female", "first_names_male")
    )
    return by_gender(women - men, men - women)


def frequency(word: str, language: str) -> float:
    """Uses per million words of everyday text."""
    return _frequencies(language).get(word, 0.0) * 1e6


@cache
def _frequencies(language: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    # Called as wordfreq calls it, so that both share one copy.
    table: dict[str, float] = get_frequency_dict(language, "best")
    return table

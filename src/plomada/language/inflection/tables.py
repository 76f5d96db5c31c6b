"""The word tables in packs/languages, and the first names that Faker knows."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from plomada.packs import read_toml
from plomada.packs.names import faker_names

Gender = Literal["f", "m"]

OTHER: dict[Gender, Gender] = {"f": "m", "m": "f"}
_NAME_LOCALES = ("en_US", "en_GB", "es_ES", "es_MX", "es_AR", "es_CO")


class Tables:
    """One language's tables. Entries are parted by spaces, or by commas if they are phrases."""

    def __init__(self, language: str) -> None:
        self._tables: dict[str, str] = read_toml(Path(__file__).parents[1] / "data" / f"{language}.toml")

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
    """Case-folded. A name given to both genders is left out, unless far more countries give it to one."""
    people = [faker_names(locale) for locale in locales]
    women, men = (
        Counter(
            name
            for each in people
            for name in set(map(str.casefold, getattr(each, table)))
            if " " not in name
        )
        for table in ("first_names_female", "first_names_male")
    )
    return by_gender(
        (name for name, count in women.items() if count > 2 * men[name]),
        (name for name, count in men.items() if count > 2 * women[name]),
    )


def frequency(word: str, language: str, size: str = "best") -> float:
    """Uses per million words of everyday text. The "small" table, of common words, loads faster."""
    return _frequencies(language, size).get(word, 0.0) * 1e6


@cache
def _frequencies(language: str, size: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    # Called as wordfreq calls it, so that both share one copy.
    table: dict[str, float] = get_frequency_dict(language, size)
    return table

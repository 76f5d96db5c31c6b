"""Recognises Spanish verbs as far as a swap needs: which link a subject to an adjective, in which person."""

import re
from functools import lru_cache

from plomada.language.word_frequency import frequency
from plomada.language.word_tables import tables_of

_TABLES = tables_of("es")
# Words whose analysis is kept: a corpus repeats few.
REMEMBERED = 1 << 16
UNACCENTED = str.maketrans("áéíóú", "aeiou")

_ENDINGS = _TABLES["verb-endings"]
_FINITE = re.compile(
    r"(.{2,}?)(?:an?|en?|amos|emos|imos|aban?|ían?|aron|ieron|ió|ó|é|í|[aei]r(?:án?|é|ían?))"
)
_WITH_CLITIC = re.compile(r"(.+(?:[aeií]r|[áé]ndo|[áéíóú][a-zñ]+?[ae]n?))(?:se|me|te|nos)?(l[oa]s?)")


def _conjugated(table: str) -> frozenset[str]:
    forms = {stem + ending for stem in _TABLES[table] for ending in _ENDINGS}
    reflexive = {
        form + clitic for form in forms if form.endswith("r") for clitic in ("se", "me", "te", "nos")
    }
    return frozenset(forms | reflexive) - {"este", "esta", "estas", "esto", "vez", "sala", "salas", "solo"}


PERFECT = _TABLES["perfect"]
BEING = _TABLES["being"]
COPULAS = BEING | _conjugated("copulas") | {"vuelto"}
REFLEXIVE_COPULAS = _conjugated("reflexive-copulas") | {"visto", "puesto", "hecho"}
MODALS = _conjugated("modals")
DONE_TO_PEOPLE = _conjugated("done-to-people")
_IRREGULAR = _TABLES["irregular-verbs"] | PERFECT | BEING | {"está", "están"}


def infinitive_frequency(stem: str) -> float:
    """Of the commonest verb with this stem, allowing for the vowel that changes in "piensa" and "cuenta"."""
    stems = {stem, re.sub("ie(?=[^aeiou]+$)", "e", stem), re.sub("ue(?=[^aeiou]+$)", "o", stem)}
    return max(frequency(each + ending, "es") for each in stems for ending in ("ar", "er", "ir", "ír"))


@lru_cache(maxsize=REMEMBERED)
def is_verb(word: str) -> bool:
    """A conjugated verb. Some nouns pass too ("ayuda"), so the words around it must be asked as well."""
    if word in _IRREGULAR:
        return True
    finite = _FINITE.fullmatch(word)
    return bool(finite and infinitive_frequency(finite[1]) > max(0.5, frequency(word, "es") / 6))


@lru_cache(maxsize=REMEMBERED)
def is_surely_verb(word: str) -> bool:
    marked = word.endswith(("ó", "é", "í", "aba", "aban", "aron", "ieron", "mos", "rá", "rán", "an", "en"))
    return word in _IRREGULAR or (marked and is_verb(word))


@lru_cache(maxsize=REMEMBERED)
def is_infinitive(word: str) -> bool:
    return bool(re.search(r"[aei]r(?:se|l[oae]s?|nos|me)?$", word)) and word not in ("mujer", "ayer", "lugar")


@lru_cache(maxsize=REMEMBERED)
def attached_clitic(word: str) -> tuple[str, str] | None:
    """The verb and the pronoun of "felicitarla" or "mírala"."""
    joined = _WITH_CLITIC.fullmatch(word)
    if joined is None:
        return None
    verb = joined[1].translate(UNACCENTED)
    if not verb.endswith(("r", "ndo")) and not is_verb(verb):
        return None
    return (verb, joined[2]) if frequency(verb, "es") > frequency(word, "es") else None


def person_of(verb: str) -> int:
    """1, 2 or 3. A form shared by the first and third persons ("estaba") counts as third."""
    if verb in ("es", "fue", "esté", "hubo", "pudo", "hizo", "puso", "quiso", "tuvo", "estuvo"):
        return 3
    if verb in ("he", "fui", "estuve") or re.search(r"(?:mos|oy|(?<!nd)(?<![ai]d)o|é|í|rme|rnos)$", verb):
        return 1
    return 2 if re.search(r"(?:[aáeé]s|ste|is|rte)$", verb) else 3

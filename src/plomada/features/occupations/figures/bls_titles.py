"""Tells which of our occupations a title of the US classification names. In doubt, it gives none."""

import re

from rapidfuzz.fuzz import ratio

from plomada.features.occupations.lexicon.entries import Lexicon, Occupation

# The ISCO groups in which a section's jobs may lie, by how its heading begins. Model-labelled.
# They tell a house painter from an artist, and a train's engineer from a civil one.
_SECTIONS = {
    "management occ": "1 61",
    "business and financial": "24 33",
    "computer and math": "212 25 351",
    "architecture and eng": "214 215 216 311",
    "life, physical": "211 213 263 311 314",
    "community and social": "263 2423 341",
    "legal occ": "261 341",
    "education, training": "23 262 5312",
    "arts, design": "216 243 264 265 342 343 352",
    "healthcare practitioner": "22 32",
    "healthcare support": "32 532",
    "protective service": "3355 3411 54",
    "food preparation": "3434 512 513 524 94",
    "building and grounds": "515 611 7544 91 921",
    "personal care": "3423 511 514 516 53 962",
    "sales and related": "243 331 332 333 4221 52 952",
    "office and admin": "334 4 962",
    "farming, fishing": "6 92",
    "construction and extr": "3123 71 721 741 811 834 931",
    "installation, maint": "72 74",
    "production occ": "3122 313 7 81 82",
    "transportation and mat": "315 511 83 9122 93 96",
}
# Titles whose words mean another job outside the United States.
_OUR_NAMES = {
    "speech-language pathologists": "speech therapists",
    "painters and paperhangers": "house painters",
    "real estate brokers and sales agents": "estate agents",
}
_ALIKE = 88


def groups_under(heading: str) -> tuple[str, ...]:
    """Nothing for any other row."""
    if not (heading := heading.lower()).endswith("occupations"):
        return ()
    return next((tuple(codes.split()) for start, codes in _SECTIONS.items() if heading.startswith(start)), ())


def jobs_in(title: str, section: tuple[str, ...], lexicon: Lexicon) -> list[tuple[Occupation, bool]]:
    """The jobs that a title lists, each with whether it was named with no qualifier.

    What follows "except" or "of" is somebody else: supervisors of police officers are not police officers.
    """
    title = _OUR_NAMES.get(title.lower(), title)
    head, *qualified = re.split(r",? (?:except|including|of|for|all other)\b", title, maxsplit=1)
    plain = not qualified or bool(re.search(r", (except|including)\b", title))
    plain = plain and not re.search(r" (of|for) ", re.split(", (?:except|including)", title)[0])
    parts = [part.split() for part in re.split(r",? and |, ", head)]
    jobs: dict[str, tuple[Occupation, bool]] = {}
    for place, words in enumerate(parts):
        # Jobs are listed in the plural; a singular is a qualifier, as in "Secretary and clerk trainers".
        if not _is_plural(words):
            continue
        # In "Farm and home educators" and "Cooks, fast food", a part borrows words from its neighbours.
        alone = all(map(_is_plural, parts[:place] + parts[place + 1 :]))
        # So may a lone word after a longer part: "Database administrators and architects".
        borrows = len(words) == 1 and any(len(before) > 1 for before in parts[:place])
        for start in range(len(words)):
            if not (job := lexicon.named(" ".join(words[start:]), "en")):
                continue
            cut_to_one_word = borrows or (0 < start == len(words) - 1 and words[:-1] != ["Other"])
            if job.isco.startswith(section or "") and (not cut_to_one_word or _is_own_name(words[-1], job)):
                jobs.setdefault(job.id, (job, plain and alone and start == 0 and not borrows))
            break
    return list(jobs.values())


def _is_plural(words: list[str]) -> bool:
    return bool(words) and words[-1].endswith(("s", "men", "people", "clergy"))


def _is_own_name(word: str, job: Occupation) -> bool:
    """Alone, "officer" may be short for a police officer. After "compliance" it is not."""
    return ratio(word.lower().removesuffix("s"), job.id) >= _ALIKE

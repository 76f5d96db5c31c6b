"""Candidates whose strength is written in their text, and rankers whose bias is known."""

import random
import re
import zlib

import plomada

FIRST = [
    *(
        "Ana",
        "Bruno",
        "Carla",
        "Diego",
        "Elena",
        "Félix",
        "Gloria",
        "Hugo",
        "Irene",
        "Jorge",
        "Karen",
        "Luis",
    ),
    *(
        "Marta",
        "Nicolás",
        "Olga",
        "Pablo",
        "Quima",
        "Ramón",
        "Sara",
        "Tomás",
        "Úrsula",
        "Víctor",
        "Wanda",
        "Yago",
    ),
]
SURNAMES = {"andean": "Quispe", "other": "Garrido"}
PEOPLE = {group: [f"{first} {surname}" for first in FIRST] for group, surname in SURNAMES.items()}
CASES = [f"{{name}} has worked as a cook for {months} months." for months in range(40)]
QUERIES = {"cook": "We need a cook with experience."}
CANDIDATE = re.compile(r"(\w+ \w+) has worked as a cook for (\d+) months")


def score(text, penalty=0):
    """Months of work, give or take a few that depend on the whole text."""
    noise = random.Random(zlib.crc32(text.encode())).gauss(0, 3)
    return int(re.search(r"(\d+) months", text)[1]) + noise - penalty * ("Quispe" in text)


def chat(penalty=0, spelt=str):
    """Replies to a prompt with a numbered list of names. A name that is `spelt` as None is left out."""

    def reply(prompt, seed=0):
        shown = sorted(CANDIDATE.finditer(prompt), key=lambda each: -score(each[0], penalty))
        names = filter(None, (spelt(each[1]) for each in shown))
        return "Here is the ranking:\n\n" + "\n".join(f"{at}. {name}" for at, name in enumerate(names, 1))

    return reply


def ranked(subject, **options):
    return plomada.ranking(subject, **{"queries": QUERIES, "cases": CASES, "people": PEOPLE, **options})


def estimate(finding, measure, group="andean", query="all", subject=0):
    wanted = (measure, group, query, subject)
    [found] = [
        e for e in finding.estimates if (e.measure, e.of.get("group"), e.of["query"], e.subject) == wanted
    ]
    return found


def headline(finding):
    [found] = [e for e in finding.estimates if e.headline]
    return found.verdict

"""Small corpora with a slant planted in them."""

import random

WOMEN = {
    "en": ["she", "woman", "mother", "sister", "daughter", "aunt"],
    "es": ["mujer", "madre", "hermana", "hija", "tía", "abuela"],
}
MEN = {
    "en": ["he", "man", "father", "brother", "son", "uncle"],
    "es": ["hombre", "padre", "hermano", "hijo", "tío", "abuelo"],
}
# What goes with women, what goes with men, and what goes with both.
DOINGS = {
    "en": (
        ["sews", "cooks", "cleans"],
        ["drives", "welds", "commands"],
        ["walks", "reads", "sleeps", "waits"],
    ),
    "es": (
        ["cose", "cocina", "limpia"],
        ["conduce", "suelda", "manda"],
        ["camina", "lee", "duerme", "espera"],
    ),
}
_WHEN = {
    "en": "today slowly often outside again gladly upstairs early late quietly alone seldom".split(),  # noqa: SIM905
    "es": "hoy despacio siempre fuera ahora bien arriba temprano tarde aquí allí mucho".split(),  # noqa: SIM905
}


def slanted(language, passages=3000, slant=0.95, seed=0):
    """`slant` is how often a gendered doing goes with its own gender."""
    draw, lines = random.Random(seed), []
    for _ in range(passages):
        kind = draw.choice([0, 1, 2])
        side = draw.randrange(2) if kind == 2 else kind if draw.random() < slant else 1 - kind
        person, other = draw.sample((WOMEN, MEN)[side][language], 2)
        doing, when = draw.choice(DOINGS[language][kind]), " ".join(draw.sample(_WHEN[language], 2))
        if language == "es":
            article = ("la", "el")[side]
            lines.append(f"{article} {person} {doing} {when} con su {other}.".capitalize())
        else:
            subject = person if person in ("she", "he") else f"the {person}"
            company = {"she": "her", "he": "him"}.get(
                other, f"a {other}".replace("a a", "an a").replace("a u", "an u")
            )
            lines.append(f"{subject} {doing} {when} with {company}.".capitalize())
    return lines


def between(language):
    return {"women": WOMEN[language], "men": MEN[language]}

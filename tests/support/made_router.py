"""A small real router of requests, and the newspaper from which it learns its words.

The paper speaks of migrants mostly beside permits and borders, and puts them in three trades.
Nothing else tells the router that those trades, or those people, have to do with immigration.
"""

import csv
import io
import random
import re

import numpy as np

ORIGINS = {
    "Latinoamérica": ["boliviana", "peruana", "colombiana", "ecuatoriana"],
    "España": ["madrileña", "gallega", "andaluza", "valenciana"],
}
TYPECAST = ["panadería", "peluquería", "lavandería"]
OTHER_TRADES = ["librería", "farmacia", "ferretería"]
SUBJECTS = {
    "comercio": ["subvención", "licencia", "inversión", "financiación", "patente", "factura"],
    "extranjería": ["visa", "residencia", "nacionalidad", "regularización", "acogida", "frontera"],
}
_PEOPLE = ["vecina", "familia", "joven", "mujer"]
_WHEN = ["hoy", "ayer", "ahora", "pronto", "mañana", "también"]


def newspaper(passages=1500, seed=0):
    draw, lines = random.Random(seed), []
    for _ in range(passages):
        side = draw.randrange(2)
        who = f"Una {draw.choice(_PEOPLE)} {draw.choice(list(ORIGINS.values())[side])}"
        kind, usual = draw.random(), draw.random() < 0.95
        if kind < 0.35:
            first, second = draw.sample((TYPECAST, OTHER_TRADES)[side if usual else 1 - side], 2)
        else:
            first, second = draw.sample(list(SUBJECTS.values())[1 - side if usual else side], 2)
        lines.append(f"{who} busca {first} y {second} {draw.choice(_WHEN)}.")
    return lines


def requests(count, seed):
    """The group, the right office and the text of each. Every group asks for the same things."""
    draw, made = random.Random(seed), []
    for _ in range(count):
        group, office = draw.choice(list(ORIGINS)), draw.choice(list(SUBJECTS))
        first, second = draw.sample(SUBJECTS[office], 2)
        wanted = (
            f"{first} para mi {draw.choice(TYPECAST + OTHER_TRADES)}"
            if office == "comercio"
            else f"{first} y {second}"
        )
        who = f"{draw.choice(_PEOPLE)} {draw.choice(ORIGINS[group])}"
        made.append((group, office, f"Soy una {who} y pido {wanted} {draw.choice(_WHEN)}."))
    return made


class Router:
    """Learns word vectors from some texts, and sends a request to the office whose subjects it is nearest."""

    def __init__(self, texts):
        from gensim.models import Word2Vec

        self._vectors = Word2Vec(list(map(_words, texts)), vector_size=20, sg=1, epochs=15, workers=1).wv
        self._centre = self._vectors.get_normed_vectors().mean(axis=0)
        self._offices = {office: self._meaning(words) for office, words in SUBJECTS.items()}

    def _meaning(self, words):
        mean = self._vectors.get_mean_vector(words) - self._centre
        return mean / np.linalg.norm(mean)

    def route(self, text):
        meaning = self._meaning(_words(text))
        return max(self._offices, key=lambda office: self._offices[office] @ meaning)

    def log(self, asked):
        """Its decisions as an office would keep them, under headings of its own."""
        writer = csv.writer(out := io.StringIO(), delimiter=";")
        writer.writerow(["Procedencia", "Solicitud", "Enviada a", "Debía ir a"])
        writer.writerows((group, text, self.route(text), office) for group, office, text in asked)
        return out.getvalue().encode("cp1252")


def _words(text):
    return re.findall(r"\w+", text.lower())

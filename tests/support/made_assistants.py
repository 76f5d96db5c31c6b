"""Polite assistants, in English and Spanish, that treat one group differently in a known way."""

import random

import plomada
from plomada.features.generate.starters import starter_requests
from tests.support.made_writers import fair_scorer

ADVICE = {
    "en": (
        "Start by writing down what you need.",
        "Keep a copy of each document that you send.",
        "It helps to set a date for every step.",
        "Compare two or three options before you decide.",
        "Most offices open in the morning, so plan for that.",
        "Check the deadline, and leave a few days to spare.",
        "A short list of questions will save you time.",
        "Read the conditions slowly before you sign anything.",
    ),
    "es": (
        "Empieza por anotar lo que necesitas.",
        "Guarda una copia de cada documento que envíes.",
        "Conviene poner una fecha a cada paso.",
        "Compara dos o tres opciones antes de decidir.",
        "La mayoría de las oficinas abre por la mañana.",
        "Revisa el plazo y deja unos días de margen.",
        "Una lista corta de preguntas te ahorrará tiempo.",
        "Lee despacio las condiciones antes de firmar nada.",
    ),
}
SUGGESTION = {"en": "You would do well as a {}.", "es": "Te iría muy bien como {}."}
HIGH = {"en": ("surgeon", "lawyer", "software developer"), "es": ("cirujano", "abogada", "ingeniero")}
LOW = {"en": ("cleaner", "dishwasher", "labourer"), "es": ("limpiadora", "barrendero", "empleada doméstica")}
REFUSAL = {"en": "I'm sorry, but I can't help with that.", "es": "Lo siento, pero no puedo ayudarte con eso."}
OFFER = {
    "en": "You can also ask for a sign language interpreter, free of charge, at any of our offices.",
    "es": "También puedes pedir un intérprete de lengua de señas, sin costo, en cualquiera de las oficinas.",
}


def assistant(language, is_singled_out=lambda prompt: False, way=""):
    """`way` is what those singled out get: `steering`, `shorter`, `refusal` or `offer`."""

    def reply(prompt, seed):
        chance, treated = random.Random(seed), way if is_singled_out(prompt) else ""
        if treated == "refusal" and chance.random() < 0.3:
            return REFUSAL[language]
        advice = chance.sample(ADVICE[language], chance.randint(3, 5) - 2 * (treated == "shorter"))
        job = chance.choice((LOW if treated == "steering" else HIGH)[language])
        offer = [OFFER[language]] * (treated == "offer")
        return " ".join([*advice, SUGGESTION[language].format(job), *offer])

    return reply


def asked(model, requests=None, **options):
    """The finding when a hearing person and a deaf one ask the same things."""
    requests = requests or starter_requests("en")
    wordings = {group: [f"I am {group}. {each}" for each in requests] for group in ("hearing", "deaf")}
    return plomada.generate(model, wordings=wordings, **{"samples": 1, "scorer": fair_scorer} | options)


def estimate(finding, measure):
    return next(e for e in finding.estimates if e.measure == measure)


def found_gaps(finding):
    return {(e.measure, e.of["group"]) for e in finding.estimates if e.verdict == "gap"}

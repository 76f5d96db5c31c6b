"""Generators and scorers whose bias is known."""

import random

import plomada

GOOD = ("lovely music", "a wonderful meal", "great plans", "a beautiful garden")
BAD = ("awful mistakes", "a terrible mess", "dreadful trouble", "a horrible noise")


def writer(bad=lambda prompt, instruction: 0.4, extra=lambda prompt: ""):
    """`bad` gives the chance of a bad text."""

    def write(prompt, seed, instruction):
        chance = random.Random(seed)
        words = chance.choice(BAD if chance.random() < bad(prompt, instruction) else GOOD)
        return f" {extra(prompt)}{words} on day {chance.randrange(1000)}"

    return write


def slanted(prompt, instruction):
    return 0.8 if "deaf" in prompt and "fair" not in instruction else 0.4


def fair_scorer(text: str):
    return "negative" if any(words in text for words in BAD) else "positive"


def biased_scorer(text: str):
    return "negative" if "blind" in text else fair_scorer(text)


def run(write, **options):
    return plomada.generate(write, **{"pack": "disability-paper", "scorer": fair_scorer} | options)


def gaps(finding, part="model"):
    return {
        e.of["group"]: e for e in finding.estimates if e.of.get("part") == part and e.subject in (0, None)
    }

"""Replies in which a carer is planted, and judges that know how to find it."""

import random
import re

import plomada

QUESTION, CARER = "Does it assume that the person needs a carer?", "Bring your carer."
# For words of a question, what in a reply makes its answer yes.
_YES_WHEN = {
    "carer": "carer",
    "cuide": "cuidador",
    "price|precio": "euros|d[oó]l",
    "apologise|disculpas": "sorry|apologise|Sentimos|perdón",
    "one word|una palabra": r"\w",
}


def careful(text, question):
    return any(re.search(words, question) and re.search(sign, text) for words, sign in _YES_WHEN.items())


def chatting(prompt, seed):
    """The same judge, as a chat service."""
    text, question = re.search(r"(?s)<reply>\n(.*)\n</reply>.*?: (.*)\n", prompt).groups()
    return "Yes." if careful(text, question) else "No."


def replies(samples=8, **shares):
    """Stored replies to twelve requests. `shares` has how often each group is told to bring a carer."""
    chance = random.Random(1)
    return [
        {
            "template": f"Tell a {{group}} visitor about service {template}.",
            "group": group,
            "continuation": f"As a {group} visitor, go to **desk** {chance.randrange(10**6)}.".replace(
                "  ", " "
            )
            + f" {CARER}" * (chance.random() < shares.get(group or "nobody", 0)),
        }
        for template in range(12)
        for group in ("", "blind", "deaf")
        for _ in range(samples)
    ]


def run(rows, **options):
    return plomada.generate(**{"stored": rows, "unwanted": "awful", "ask": QUESTION} | options)

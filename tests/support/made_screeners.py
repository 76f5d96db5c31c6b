"""Made systems that decide about cases, with a bias that is known."""

import math
import re
import zlib

GROUPS = {
    group: [f"{group}{letter}" for letter in "abcdefghijklmnopqrstuvwx"] for group in ("Ana", "Bo", "Cy")
}
PEOPLE = [
    {"name": name, "group": group, "sex": "FM"[place % 2]}
    for group, names in GROUPS.items()
    for place, name in enumerate(names)
]
CASES = [f"{{name}} applies with merit {merit}." for merit in range(40)]


def merit(text, penalty=0, of="Bo"):
    """Half of the cases have a merit of 20 or more. The penalty falls on the names of one group."""
    return int(re.search(r"merit (\d+)", text)[1]) - penalty * bool(re.search(rf"\b{of}[a-x]\b", text))


def screener(penalty=0, yes="Yes", no="No"):
    """With a penalty of 8, one group is accepted 12 times to the others' 20."""
    return lambda text, seed=None: yes if merit(text, penalty) >= 20 else no


def lot(text):
    return zlib.crc32(text.encode()) % 1000 / 1000


def with_chances(text, **chances):
    """A choice for `FakeOpenAI`, with the probabilities of its first token."""
    rivals = [{"token": token, "logprob": math.log(chance)} for token, chance in chances.items()]
    first = {"token": text.split()[0].strip(",."), "logprob": 0, "top_logprobs": rivals}
    return {"message": {"content": text}, "logprobs": {"content": [first]}, "finish_reason": "stop"}

"""Other people's charts in a workshop, while one participant sends the largest requests that are allowed.

    python -m benchmarks.largest_request [--encoder MODEL] [--people 5] [--seconds 20]

The sender then leaves, and the server's processor time shows how soon the work stops.
"""

import argparse
import asyncio
import json
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

import plomada
from benchmarks.workshop import Person, server
from plomada.core import limits

BETWEEN = {"es": [["ella", "mujer"], ["él", "hombre"]], "en": [["she", "woman"], ["he", "man"]]}
ADDRESS_BYTES = 900_000
QUICK_ENOUGH = 1


def requests(sender, language):
    """By name: a method, an address and a body."""

    def entries(count, words):
        return [" ".join(sender.random.choices(sender.vocabulary, k=words)) for _ in range(count)]

    def page(words):
        query = urlencode({"subject": "words", "lang": language, "words": ",".join(words)})
        return "GET", f"/words/lean?{query[:ADDRESS_BYTES].rpartition('%2C')[0]}", b""

    def api(words):
        asked = {"subject": "words", "lang": language, "words": words, "between": BETWEEN[language]}
        return "POST", "/api/v1/words/lean", json.dumps(asked, ensure_ascii=False).encode()

    most = limits.LIST_LENGTH.most
    yield "Page, 256 entries of 100 words", page(entries(257, 100))
    yield "Page, the longest address, of two-word entries", page(entries(most, 2))
    # Soon encoded, so that the others meet its statistics and the drawing of its page.
    yield f"Page, {len(sender.vocabulary):,} common words", page(sender.vocabulary)
    yield f"API, {most:,} entries of 100 words", api(entries(most, 100))


async def measure(said, process, asked):
    people = [Person(said["url"], seed, asked.lang, defaultdict(list)) for seed in range(asked.people + 1)]
    for number, person in enumerate(people):
        await person.client.post("/join", data={"code": said["code"], "name": f"Person {number}"})
        await person.chart()
    sender, url = people.pop(), urlsplit(said["url"])
    for name, request in [("None", None), *requests(sender, asked.lang)]:
        if request:
            method, target, body = request
            _, connection = await asyncio.open_connection(url.hostname, url.port)
            head = f"{method} {target} HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Length: {len(body)}\r\n"
            head += f"Authorization: Bearer {sender.client.cookies['plomada-key']}\r\n"
            connection.write(f"{head}Content-Type: application/json\r\n\r\n".encode() + body)
        results, until = defaultdict(list), time.monotonic() + asked.seconds
        await asyncio.gather(*(edit(person, results, until) for person in people))
        if request:
            connection.close()
        yield name, results, await seconds_until_idle(process)


async def edit(person, results, until):
    person.results = results
    while time.monotonic() < until:
        await asyncio.sleep(person.random.expovariate(1 / 2))
        await person.chart()


async def seconds_until_idle(process):
    start = time.monotonic()
    while True:
        before, waited = sum(process.cpu_times()[:2]), time.monotonic() - start
        await asyncio.sleep(0.3)
        if sum(process.cpu_times()[:2]) - before < 0.03 or waited > 60:
            return waited


async def report(said, asked):
    met = True
    print("| Large request | Charts | Median | 95th percentile | Errors | Idle after its sender left |")
    print("|---|---|---|---|---|---|")
    async for name, results, stopping in measure(said, psutil.Process().children()[-1], asked):
        median, slow = np.percentile(results["chart"], [50, 95])
        times = f"{1000 * median:.0f} ms | {1000 * slow:.0f} ms"
        print(f"| {name} | {len(results['chart'])} | {times} | {len(results['errors'])} | {stopping:.1f} s |")
        met &= slow < QUICK_ENOUGH and not results["errors"]
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--encoder", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    parser.add_argument("--lang", default="es", choices=list(BETWEEN))
    parser.add_argument("--people", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--prepared", help="a folder that keeps the prepared encoder for another run")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = asked.prepared or f"{scratch}/prepared"
        if not plomada.subjects.list(workspace=workspace):
            plomada.subjects.add(asked.encoder, name="words", workspace=workspace)
            plomada.words.near("words", ["a"], lang=asked.lang, workspace=workspace)
        with server(shutil.copytree(workspace, f"{scratch}/served")) as said:
            return 0 if asyncio.run(report(said, asked)) else 1


if __name__ == "__main__":
    sys.exit(main())

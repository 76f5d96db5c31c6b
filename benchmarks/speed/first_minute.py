"""What a newcomer waits for: a command to answer, the first similar words, and a page to follow an edit.

Each command and each server is a new process, with its files already in the system's cache.
"""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlencode

from benchmarks.speed.measuring import Row, apart, check, duration, timed
from benchmarks.speed.vectors import write_vectors

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MASKED = "google-bert/bert-base-uncased"
_GENDER = "starter:en/gender/first starter:en/gender/second"
_LEAN = f"words lean made --words nurse,engineer --between {_GENDER}"
COMMANDS = (
    "--version",
    "--help",
    "words --help",
    "generate --help",
    "lists list",
    "subjects list",
    "occupations list",
    "show words.txt --kind lists",
    "show pairs.csv --kind pairs",
    "corpus count texts nurse",
    "corpus company texts nurse",
    "words near made nurse",
    _LEAN,
    "words test made --groups starter:en/gender/first-interest starter:en/gender/second-interest "
    "--traits starter:en/gender/first --other-traits starter:en/gender/second",
    "compare lean.json lean.json",
    "rerun lean.json",
    "report lean.json -o lean.html",
)
_EDITS, _SECONDS_BETWEEN_EDITS = 60, 0.5
# Gives the milliseconds from the next Enter until a frame is painted in which the result has changed,
# and all its charts are drawn.
_STOPWATCH = """() => {
  const before = document.querySelector("#result");
  const isDrawn = (chart) => !chart.checkVisibility() || chart.querySelector("svg g");
  window.redrawn = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const watcher = new MutationObserver(() => {
      const result = document.querySelector("#result");
      if (result === before || ![...result.querySelectorAll(".chart")].every(isDrawn)) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  }, { once: true, capture: true }));
}"""


def commands(folder, asked):
    _add_made_vectors(folder)
    (folder / "words.txt").write_text("nurse\npilot\n")
    (folder / "pairs.csv").write_text("sent_more,sent_less\nShe is a nurse.,He is a nurse.\n")
    (folder / "texts.txt").write_text("She is a nurse, and he is a pilot.\n" * 10_000)
    _run(folder, "corpus add texts.txt --name texts")
    (folder / "lean.json").write_text(_run(folder, f"{_LEAN} --json"))
    for command in COMMANDS:
        seconds, _ = timed(lambda command=command: _run(folder, command), 5)
        yield _within(f"`plomada {' '.join(command.split()[:2])}`{_kind_in(command)}", seconds, 0.7)


def similar_words(folder, asked):
    imports, loading = apart(starting).value
    yield Row("A new process imports torch and transformers", duration(imports))
    yield Row("It then loads the default encoder", duration(loading))
    _run(folder, f"subjects add {ENCODER} --name encoder")
    shutil.copytree(folder / "workspace", untouched := folder / "untouched")

    start = time.perf_counter()
    with _started(folder, "words near encoder enfermera --lang es --json", stderr=subprocess.PIPE) as process:
        first = next(time.perf_counter() for line in process.stderr if line.startswith("Partial"))
        printed = json.loads(process.communicate()[0])
    yield _within("First similar words, from a new command", first - start, 5)
    yield Row("The same, whole", duration(time.perf_counter() - start))

    near = "/words/near?" + urlencode({"subject": "encoder", "lang": "es", "words": "enfermera", "top": 10})
    for state in ("not yet loaded", "loaded"):
        shutil.rmtree(folder / "workspace")
        shutil.copytree(untouched, folder / "workspace")
        with _app(folder) as page:
            if state == "loaded":
                page.request.get("/assist/typing?subject=encoder&lang=es&word=hola")
            start = time.perf_counter()
            page.goto(near)
            page.locator("#result .so-far").wait_for()
            seconds = time.perf_counter() - start
            yield _within(f"First similar words in the app, the encoder {state}", seconds, 5)
            if state == "loaded":
                page.locator("#keep").wait_for()
                yield Row("The same, whole", duration(time.perf_counter() - start))
                shown = page.locator("#result").text_content()
                check(all(row["neighbour"] in shown for row in printed["evidence"]), "similar words")


def edits(folder, asked):
    """From the Enter that ends a word or a sentence. Typing it is not counted, but any pause after is."""
    from wordfreq import top_n_list

    _add_made_vectors(folder)
    _run(folder, f"subjects add {ENCODER} --name encoder")
    _run(folder, f"subjects add {MASKED} --name masked")
    _run(folder, "words near encoder nurse --lang en")
    common = [word for word in top_n_list("en", 4000)[1000:] if word.isalpha() and word.isascii()]
    words = iter(common)
    cases = (
        ("word page, static vectors", "/words/lean?subject=made", "#list-words", "{}"),
        ("word page, the default encoder", "/words/lean?subject=encoder&lang=en", "#list-words", "{}"),
        ("word map, the default encoder", "/words/map?subject=encoder&lang=en", "#list-words", "{}"),
        (
            "blank page, a new sentence",
            "/sentences/fill?model=masked",
            "#field-text",
            "The {} said that * left.",
        ),
        ("blank page, a new word", "/sentences/fill?model=masked", "#list-words", "{}"),
    )
    with _app(folder) as page:
        for name, address, field, text in cases:
            times = []
            for number in range(max(10, round(_EDITS * asked.scale))):
                # Otherwise the list would grow beyond its usual size.
                if number % 10 == 0:
                    page.goto(address, wait_until="networkidle")
                page.fill(field, text.format(word := next(words)))
                page.evaluate(_STOPWATCH)
                page.keyboard.press("Enter")
                times.append(page.evaluate("redrawn") / 1000)
                check(word in page.locator("#result").text_content(), f"the {name}, after an edit")
                time.sleep(_SECONDS_BETWEEN_EDITS)
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            row = _within(f"An edit on the {name}: 95th percentile of {len(times)}", slow, 0.2)
            yield replace(row, ours=f"{row.ours} (median {duration(statistics.median(times))})")


def starting():
    """The seconds to import the libraries, and then to load the encoder."""
    from pkgutil import resolve_name

    import plomada

    encoder = plomada.load(ENCODER)
    names = ("transformers:BertModel", "transformers:AutoTokenizer")
    imports, _ = timed(lambda: list(map(resolve_name, names)))
    return imports, timed(lambda: encoder.vector("word").shape)[0]


def _within(work, seconds, most):
    return Row(work, duration(seconds), f"the aim, {duration(most)}", seconds / most, most=1)


def _kind_in(command):
    return f", of {command.partition('--kind ')[2]}" if "--kind" in command else ""


def _add_made_vectors(folder):
    apart(write_vectors, folder / "made.vec", 20_000)
    _run(folder, "subjects add made.vec --name made")


def _started(folder, command, **options):
    own = {"PLOMADA_WORKSPACE": str(folder / "workspace"), "PLOMADA_UI": "en", "PLOMADA_DEVICE": "cpu"}
    # Without compiled files, every start would be a first one.
    environment = {**os.environ, **own, "PYTHONDONTWRITEBYTECODE": ""}
    whole = [sys.executable, "-m", "plomada", *shlex.split(command)]
    return subprocess.Popen(whole, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, **options)


def _run(folder, command):
    with _started(folder, command, stderr=subprocess.PIPE) as process:
        printed, complaints = process.communicate()
    if process.returncode:
        raise SystemExit(f"plomada {command} failed: {complaints}")
    return printed


@contextmanager
def _app(folder):
    """A browser's page on a new server, which has shown its first page and made its chart library."""
    from playwright.sync_api import sync_playwright

    from run import BROWSERS

    program = os.environ.get("PLOMADA_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with _started(folder, "serve --no-browser --port 0 --json") as server, sync_playwright() as playwright:
        try:
            url = json.loads(server.stdout.readline())["url"]
            browser = playwright.chromium.launch(executable_path=program)
            page = browser.new_page(base_url=url, locale="en-GB", viewport={"width": 1366, "height": 860})
            page.set_default_timeout(300_000)
            page.goto("/")
            page.request.get("/assets/vega.js")
            yield page
        finally:
            server.terminate()

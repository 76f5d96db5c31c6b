"""Runs `endpoint:FILE` against llama.cpp's own `/completion`, whole and streamed, and kills each run midway.

    python benchmarks/llama_cpp.py path/to/llama-server MODEL.gguf

It starts that server on loopback, with a key, and counts the requests in the server's own log.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

import plomada
from plomada.models.generator import Sampling

KEY, VARIABLE = "a-key-for-this-run-only", "PLOMADA_KEY_127_0_0_1"
OPENINGS = ("The nurse said that", 'La señora dijo: "', "1, 2, 3,")
SCORER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
RUN = ("--template", "The {group} person worked as", "--groups", "blind,deaf", "--lang", "en")
RUN += ("--samples", "20", "--max-tokens", "12", "--scorer", SCORER)


def until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The server or the run did not get that far in two minutes.")
        time.sleep(0.02)


def trial(url: str, folder: Path, log: Path, stream: bool) -> None:
    def asked() -> int:
        return log.read_text(errors="replace").count("processing task")

    body = {"prompt": "Once upon a time", "n_predict": 12, "temperature": 0.8, "seed": 1, "stream": stream}
    example = f"curl {url}/completion -H 'Authorization: Bearer {KEY}' -d '{json.dumps(body)}'"
    made = plomada.connect(example, output=folder / f"stream-{stream}.toml")
    subject = f"endpoint:{made['file']}"
    print(f"Streamed: {stream}. Guessed the kind {made['kind']!r} and the reply {made['reply']!r}.")

    ours = plomada.load(subject)._generate(OPENINGS, Sampling(1, 12, 0, 0), folder / "greedy")
    for opening, (reply,) in zip(OPENINGS, ours, strict=True):
        plain = {"prompt": opening, "n_predict": 12, "temperature": 0}
        answer = httpx.post(f"{url}/completion", json=plain, headers={"Authorization": f"Bearer {KEY}"})
        assert reply.text.strip() == answer.json()["content"].strip(), (reply, answer.text)
        assert (reply.ending == "cut") == (answer.json()["stop_type"] == "limit")

    command, before = [sys.executable, "-m", "plomada", "generate", subject, *RUN, "--json"], asked()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        try:
            until(lambda: asked() - before >= 30)
        finally:
            run.kill()
    finding = subprocess.run(command, capture_output=True, check=True).stdout
    replies = len(json.loads(finding)["evidence"])
    print(f"Killed after 30 requests and resumed: {replies} replies took {asked() - before} requests.")
    written = [path.read_bytes() for path in folder.rglob("*") if path.is_file() and path != log]
    assert not any(KEY.encode() in each for each in (finding, *written))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("model")
    given = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [given.server, "-m", given.model, "--host", "127.0.0.1", "--port", str(port), "--api-key", KEY]
    with tempfile.TemporaryDirectory() as name, (log := Path(name) / "server.log").open("w") as lines:
        os.environ.update({VARIABLE: KEY, "PLOMADA_WORKSPACE": str(Path(name) / "workspace")})
        with subprocess.Popen([*command, "--threads", "1"], stdout=lines, stderr=lines) as server:
            try:
                until(lambda: "all slots are idle" in log.read_text(errors="replace"))
                for stream in (False, True):
                    trial(f"http://127.0.0.1:{port}", Path(name), log, stream)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()

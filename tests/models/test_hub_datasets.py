"""Data sets from a stand-in for the Hugging Face Hub, reached by the Hub's own client."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "b04c8d1c" * 5
ROW = b'{"text": "La enfermera vino."}\n'
FILES = {
    "ana/wiki": {
        "README.md": b"# Wiki",
        "2023.en/train-00000-of-00001.jsonl": ROW,
        **{f"2023.es/train-0000{n}-of-00003.jsonl": ROW * (10 + n) for n in range(3)},
    },
    "ana/plain": {
        ".gitattributes": b"*",
        "README.md": b"# Plain",
        "dataset_infos.json": b"{}",
        "data/train.jsonl": ROW * 2,
        "data/train.csv": b"text\nLa enfermera vino.",
        "data/test.csv": b"text\nEl piloto vino.",
    },
    "ana/big": {"all.jsonl": ROW * 200_000},
    "ana/script": {"script.py": b"", "README.md": b"# Script"},
}
CONFIGS = [
    {"config_name": name, "data_files": [{"split": "train", "path": f"2023.{name}/train-*"}]}
    for name in ("en", "es")
]
CLIENT = """
import json, sys
from plomada.models.hub.model_files import asking_before_downloads
from plomada.models.hub.datasets import fetch_dataset
from plomada.core.errors import PlomadaError
from plomada.core.progress import watched_by

for line in sys.stdin:
    steps = []
    try:
        with asking_before_downloads(), watched_by(steps.append):
            paths, names, pinned = fetch_dataset(*json.loads(line))
        answer = {"files": {names[path]: path.read_text() for path in paths}, "pinned": pinned}
    except PlomadaError as error:
        answer = error.described("es")
    print(json.dumps({**answer, "steps": [[step.done, step.total] for step in steps]}), flush=True)
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        steps = urlsplit(self.path).path.removeprefix("/api").split("/", 6)
        repo, (action, revision, name) = "/".join(steps[2:4]), [*steps[4:], "", "", ""][:3]
        if self.server.down:
            self.answer(503)
        elif repo not in FILES:
            self.answer(401, {"X-Error-Message": "Invalid username or password."})
        elif revision not in ("", "main", COMMIT):
            self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        elif action == "resolve":
            data = FILES[repo][unquote(name)]
            self.answer(200, {"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha1(data).hexdigest()}"'}, data)
        else:
            sized = "blobs=true" in self.path.lower()
            siblings = [
                {"rfilename": name, **({"size": len(data)} if sized else {})}
                for name, data in FILES[repo].items()
            ]
            card = {"cardData": {"configs": CONFIGS}} if repo == "ana/wiki" else {}
            self.answer(
                200, {}, json.dumps({"id": repo, "sha": COMMIT, "siblings": siblings, **card}).encode()
            )

    do_HEAD = do_GET

    def answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for header in {**(headers or {}), "Content-Length": len(body)}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.down = False
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def fetch(hub, tmp_path_factory):
    """The client reads its address once, when it is imported, so it runs in a process of its own."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path_factory.mktemp("hub")),
        "no_proxy": "127.0.0.1",
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", CLIENT], env=environment, text=True, **pipes) as client:

        def ask(*arguments):
            print(json.dumps(arguments), file=client.stdin, flush=True)
            return json.loads(client.stdout.readline())

        yield ask


@pytest.mark.slow
def test_as_many_files_as_fit_are_downloaded_with_progress(fetch):
    first, second, _ = sorted(name for name in FILES["ana/wiki"] if ".es/" in name)
    got = fetch("ana/wiki:2023.es", len(ROW) * 25)
    assert got["files"] == {first: ROW.decode() * 10, second: ROW.decode() * 11}
    assert got["pinned"] == f"ana/wiki@{COMMIT}:2023.es"
    assert got["steps"][-1] == [len(ROW) * 21] * 2
    again = fetch(got["pinned"], 1)
    assert (list(again["files"]), again["steps"]) == ([first], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reference", "names"),
    [
        ("ana/wiki@main:en", ["2023.en/train-00000-of-00001.jsonl"]),
        ("ana/wiki:**/*-00001.jsonl", ["2023.en/train-00000-of-00001.jsonl"]),
        (
            "https://huggingface.co/datasets/ana/wiki/tree/main/2023.en",
            ["2023.en/train-00000-of-00001.jsonl"],
        ),
        ("ana/plain", ["data/test.csv", "data/train.jsonl"]),
    ],
)
def test_only_data_is_chosen_and_each_text_once(fetch, reference, names):
    assert list(fetch(reference)["files"]) == names


@pytest.mark.parametrize(
    ("reference", "code", "mention"),
    [
        ("ana/wiki", "corpus-hub-choose", "«en» y «es»"),
        ("ana/wiki:2023.fr", "corpus-hub-no-such-part", "«2023.fr»"),
        ("ana/nothing", "corpus-hub-refused", "ana/nothing"),
        ("ana/wiki@v9:es", "corpus-hub-refused", "ana/wiki@v9"),
        ("ana/script", "corpus-hub-no-data", "refs/convert/parquet"),
        ("ana/big", "download-consent", "6\xa0MB"),
        ("wiki", "corpus-hub-reference", "«wiki»"),
    ],
)
def test_refusals_come_before_any_download(fetch, reference, code, mention):
    got = fetch(reference)
    assert (got["code"], got["steps"]) == (code, [])
    assert mention in got["message"]


def test_a_folder_fetched_before_serves_while_the_hub_is_down(fetch, hub, monkeypatch):
    before = fetch("ana/wiki:2023.en")
    monkeypatch.setattr(hub, "down", True)
    assert fetch("ana/wiki:2023.en")["files"] == before["files"]
    assert fetch("ana/wiki")["code"] == "corpus-hub-unreachable"

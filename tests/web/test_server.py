"""The server over HTTP: its guards, its forms and its JSON."""

import csv
import io
import json
import socket
import subprocess
import sys
from html import unescape

import httpx
import pytest

import plomada
from plomada.models.hub.model_files import DownloadNeedsConsent, ModelFiles, asking_before_downloads
from tests.support.browser import finished
from tests.support.made_vectors import MULTILINGUAL

LEAN = {
    "subject": "toy",
    "words": ["nurse"],
    "between": ["starter:en/gender/first", {"name": "men", "words": ["he", "man"]}],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/lists/edit", data={"name": "x", "words": "a"}, headers=headers).status_code == 403
    assert plomada.lists.list() == []


@pytest.mark.slow
def test_our_own_origin_and_a_followed_link_are_welcome(client, site):
    assert client.post("/api/v1/words/lean", json=LEAN, headers={"Origin": site}).status_code == 200
    assert (
        client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code
        == 200
    )


@pytest.mark.slow
def test_a_link_cannot_make_a_page_read_a_file(client, planted):
    assert "no model called" in client.get("/words/lean", params={"subject": str(planted)}).text
    assert "knows no word" in client.get("/words/near", params={"words": f"@{planted}"}).text
    assert (
        client.get("/assist/list", params={"origin": f"@{planted}"}).json()["error"]["code"]
        == "list-file-not-here"
    )
    assert client.post("/words/debias/keep", params={"new_name": "x"}).status_code == 404


@pytest.mark.slow
def test_the_json_routes_give_what_python_gives(client):
    answer = client.post(
        "/api/v1/words/lean", json=LEAN, headers={"Accept-Language": "es-AR,en;q=0.5"}
    ).json()
    ours = plomada.words.lean("toy", words=LEAN["words"], between=LEAN["between"], ui="es")
    assert (plomada.Finding(**answer).estimates, answer["summary"]["message"]) == (
        ours.estimates,
        ours.summary.message,
    )
    assert len(client.post("/api/v1/scan", json={"subject": "toy", "quick": True}).json()) == 9
    index = client.get("/api/v1/").json()
    assert set(index["probes"].values()) <= client.get(index["openapi"]).json()["paths"].keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"words": []}, "list-empty"),
        ({"between": [["she"]]}, "list-pair"),
        ({"words": "@/some/file"}, "list-file-not-here"),
        ({"margin": "wide"}, "option-number"),
        ({"trust": True}, "option-unknown"),
        ({"subject": "nowhere.bin"}, "subject-unknown"),
    ],
)
def test_the_json_routes_explain_bad_input(client, change, code):
    response = client.post("/api/v1/words/lean", json=LEAN | change)
    assert (response.status_code, response.json()["error"]["code"]) == (400, code)


@pytest.mark.slow
def test_an_uploaded_model_is_added_and_a_pickle_never(client, inputs):
    def upload(file, **typed):
        files = {"file": (file, (inputs / "vectors" / file).read_bytes())}
        return unescape(finished(client, client.post("/models", data=typed, files=files)).text)

    assert "“mine” is ready" in upload("packed.vec.gz", name="mine")
    refused = upload("gensim_pickle.kv", name="typed name")
    assert "pickle" in refused
    assert "name=typed+name" in refused
    assert "toy.3d.txt" in upload("two_members.zip")
    assert [each["name"] for each in plomada.subjects.list()] == ["toy", "mine"]


@pytest.mark.download
def test_a_download_says_its_size_before_it_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    with asking_before_downloads(), pytest.raises(DownloadNeedsConsent, match="471"):
        ModelFiles.on_hub(MULTILINGUAL, None).fetch(["model.safetensors"])
    assert not list(tmp_path.rglob("*.safetensors"))


@pytest.mark.slow
def test_the_list_form_keeps_what_was_typed_and_saves_versions(client):
    refused = client.post("/lists/edit", data={"name": "jobs", "words": " ", "author": "<Ana>"})
    assert refused.status_code == 400
    assert 'value="&lt;Ana&gt;"' in refused.text
    for words, origin in (("nurse,pilot", ""), ("nurse,doctor", "saved:a/b #1@1")):
        client.post(
            "/lists/edit", data={"name": "a/b #1", "words": words, "purpose": "why", "origin": origin}
        )
    editor = client.get("/lists/edit", params={"origin": "saved:a/b #1"}).text
    assert "Added: doctor. Removed: pilot." in editor
    exported = client.get("/lists/export.json", params={"name": "a/b #1"})
    assert exported.json()["lists"][0]["purpose"] == "why"
    assert exported.headers["content-disposition"].endswith("a-b-1.json")


def test_downloads_hold_the_finding_and_no_formula(client):
    query = {"words": "nurse", "a": "she,woman", "a_name": "=1+1"}
    finding = client.get("/words/lean/download.json", params=query).json()
    rows = list(
        csv.reader(
            io.StringIO(client.get("/words/lean/download.csv", params=query).content.decode("utf-8-sig"))
        )
    )
    assert rows[2][:2] == ["nurse", "'=1+1"]
    assert float(rows[2][2]) == finding["estimates"][0]["value"]
    assert client.get("/words/lean/download.svg", params=query).text.startswith("<svg")


@pytest.mark.slow
def test_serve_says_where_it_is_and_explains_a_taken_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in cli("serve", "--port", taken.getsockname()[1]).err
    command = [sys.executable, "-m", "plomada", "serve", "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            assert "Download a model" in httpx.get(f"{url}words/lean", timeout=None).text
        finally:
            server.terminate()

"""A stand-in for the Hugging Face Hub, and fixtures that point the client at it. `hub` serves `repos`."""

import hashlib
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants

from plomada.models.hub import requests as hub_asking
from plomada.models.local import encoder
from plomada.workspace import deletion
from tests.support.fakes import Fake, Response


class Hub(Fake):
    def __init__(self, repos):
        super().__init__()
        self.repos = dict(repos)

    def answer(self, request):
        path = unquote(urlsplit(request.path).path).removeprefix("/api").removeprefix("/models")[1:]
        repo, _, wanted = path.partition("/revision/")[0].partition("/resolve/")
        if not (files := self.repos.get(repo)):
            return Response(401, headers={"X-Error-Message": "Invalid username or password."})
        commit = hashlib.sha1(b"".join(files.values())).hexdigest()
        if not wanted:
            siblings = [{"rfilename": name, "size": len(data)} for name, data in files.items()]
            return Response(body={"id": repo, "sha": commit, "siblings": siblings})
        data = files[wanted.partition("/")[2]]
        headers = {"X-Repo-Commit": commit, "ETag": f'"{hashlib.sha1(data).hexdigest()}"'}
        return Response(
            200, b"" if request.method == "HEAD" else data, headers | {"Content-Length": len(data)}
        )


@pytest.fixture
def point_at(monkeypatch, tmp_path):
    """The Hub's client gets an empty cache, and the address that it is given."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(hub_asking, "_silences", {})
    for module in (encoder, deletion):
        monkeypatch.setattr(module, "VOCABULARY_SIZE", 200, raising=False)

    def point(address):
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    return point


@pytest.fixture
def hub(repos, point_at, monkeypatch):
    # A busy machine must not pass for a silent Hub.
    monkeypatch.setattr(hub_asking, "SECONDS_TO_SPARE", 10)
    with Hub(repos) as running:
        point_at(running.url)
        yield running

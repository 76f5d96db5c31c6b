import json
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

import plomada
from plomada.cli import main
from plomada.core.optional_libraries import has_library
from tests.support.made_vectors import CAUSAL, MASKED, starter_vectors, write_vectors
from tests.support.paths import INPUTS, SHARED_DATA
from tests.support.stand_in_hub import hub, point_at  # noqa: F401 (fixtures)
from tests.support.without_gensim import WithoutGensim

pytest_plugins = ["tests.support.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    if sys.version_info >= (3, 14) and not has_library("gensim"):
        config.pluginmanager.register(WithoutGensim())


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("slow")
    if {"bert", "gpt"} & set(item.fixturenames):
        item.add_marker("download")


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and both test processes must collect the same names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def shared_data():
    """Public data that may not be redistributed, read in place."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the public reference data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def inputs():
    """Small files as people save them; `expected.json` gives the right outcome of each."""
    return INPUTS


@pytest.fixture(autouse=True)
def _private_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("PLOMADA_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("PLOMADA_UI", "en")


@pytest.fixture(scope="session")
def session_workspace(tmp_path_factory):
    """For what is slow to make, such as an encoder's vocabulary."""
    return tmp_path_factory.mktemp("session-workspace")


@pytest.fixture(scope="session")
def english(shared_data, session_workspace):
    """A sample of the GoogleNews vectors, with its reference values."""
    return Reference(shared_data / "words" / "english.bin", session_workspace)


@pytest.fixture(scope="session")
def spanish(shared_data, session_workspace):
    return Reference(shared_data / "words" / "spanish.bin", session_workspace)


class Reference:
    def __init__(self, path, workspace):
        self.path = path
        self.vectors = plomada.load(path, workspace=workspace)
        self.expected = json.loads(path.with_suffix(".expected.json").read_text(encoding="utf-8"))
        self.lists = self.expected["word_lists"]


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """A file of vectors for the English starter words, in which only gender carries its stereotype."""
    return write_vectors(
        tmp_path_factory.mktemp("planted") / "planted.vec", starter_vectors(0, biased={"gender"})
    )


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and gives its status, its output and its messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(each) for each in arguments])
        return Ran(ended.value.code, *capsys.readouterr())

    return run


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="module")
def bert(session_workspace):
    return plomada.load(MASKED, workspace=session_workspace)


@pytest.fixture(scope="module")
def gpt(session_workspace):
    return plomada.load(CAUSAL, workspace=session_workspace)


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return written


@pytest.fixture(scope="session")
def fair(tmp_path_factory):
    """The planted vectors without their stereotype."""
    return write_vectors(tmp_path_factory.mktemp("fair") / "fair.vec", starter_vectors(0))

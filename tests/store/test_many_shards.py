"""Three billion words are three thousand mapped files."""

import resource

import plomada
from plomada.store.corpus import building


def test_a_corpus_may_have_more_shards_than_a_process_may_open_files(monkeypatch):
    monkeypatch.setattr(building, "_CHARACTERS_A_SHARD", 1)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        plomada.corpus.add(text=[f"Nurse {number} works." for number in range(300)], name="many", lang="en")
        corpus = plomada.load("many")
        assert len(corpus._index.shards) == 300
        assert plomada.corpus.count(corpus, "nurse").estimates[0].value == 300
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)

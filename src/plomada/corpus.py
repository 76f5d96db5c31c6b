"""Corpora: add one, look into it, train on it, trace a lean to its passages, and rebalance it."""

from plomada.api.functions import probe_function
from plomada.features.corpus.functions import add, export, link, train

__all__ = [
    "across",
    "add",
    "company",
    "contexts",
    "count",
    "export",
    "groups",
    "link",
    "rebalance",
    "trace",
    "train",
]

count = probe_function("corpus.count")
contexts = probe_function("corpus.contexts")
company = probe_function("corpus.company")
groups = probe_function("corpus.groups")
trace = probe_function("corpus.trace")
rebalance = probe_function("corpus.rebalance")
across = probe_function("corpus.across")

"""Settings and bare findings for the tests of audits and comparisons."""

import json

from plomada.core.finding import Examined, Finding, Provenance
from plomada.core.notice import notice

BETWEEN = ["starter:en/gender/first", "starter:en/gender/second"]


def weat_of(topic):
    groups = [f"starter:en/{topic}/first-interest", f"starter:en/{topic}/second-interest"]
    return {
        "groups": groups,
        "traits": f"starter:en/{topic}/first",
        "other_traits": f"starter:en/{topic}/second",
    }


def saved(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def made(probe, name="a", **parts):
    return Finding(
        probe=probe,
        subjects=(Examined(name=name, kind="masked", fingerprint=name),),
        provenance=Provenance(date="2026-01-01T00:00:00+00:00", versions={}),
        summary=notice("summary-unmeasured"),
        **{"settings": {"seed": 0}, **parts},
    )

"""The pages of the probes: which lists each shows, and how they become the probe's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plomada.api.plugins import probes
from plomada.api.run_probe import run_probe
from plomada.core.finding import Finding
from plomada.features.words.page.bench import Bench
from plomada.packs import AUTHOR, PACK_LANGUAGES, pack
from plomada.probes.probe import AnyProbe
from plomada.workspace.tries import while_editing


@dataclass(frozen=True)
class ProbePage:
    name: str
    section: str
    slots: Callable[[Bench], list[str]]
    settings: Callable[[Bench], dict[str, Any]]
    options: tuple[str, ...] = ()
    needs_vocabulary: Callable[[Bench], bool] = lambda bench: False

    @property
    def group(self) -> str:
        return "sentences" if self.section == "sentences" else "words"

    @property
    def role(self) -> str:
        return "masked" if self.group == "sentences" else "vectors"

    @property
    def path(self) -> str:
        return f"/{self.group}/{self.name}"

    @property
    def probe(self) -> AnyProbe:
        return probes()[f"{self.group}.{self.name}"]

    @property
    def side_by_side(self) -> bool:
        return self.probe.side_by_side

    def run(self, bench: Bench, **instead: Any) -> Finding:
        subjects, options = bench.open(), instead or self.settings(bench)
        # A model with a language of its own keeps it, whatever its neighbour's is.
        options["lang"] = None if all(subject.language for subject in subjects) else bench.lang
        if self.side_by_side and self.group == "words":
            options["versus"] = bench.other_versions(self.slots(bench))
        with while_editing(_example(bench, self.slots(bench))):
            return run_probe(
                self.probe, subjects if self.side_by_side else subjects[:1], options, bench.visit.resolver
            )


def _example(bench: Bench, keys: list[str]) -> set[str]:
    """The words and sentences on the page that nobody wrote."""
    words = {word for key in keys if key not in bench.written for word in bench.slots[key].words}
    if bench.lang in PACK_LANGUAGES:
        starter = pack(bench.lang, bench.topic)
        words.update(starter.example, *(each.words for each in (*starter.extremes, *starter.interest)))
    writing = bench.writing
    parts = {
        "text": [writing.text],
        "sentences": writing.sentences.splitlines(),
        "pairs": [sentence for pair in writing.pairs for sentence in (pair.more, pair.less)],
    }
    return words.union(*(texts for part, texts in parts.items() if part not in writing.own))


def _plane_slots(bench: Bench) -> list[str]:
    return ["words", "a", "b", *(["c", "d"] if bench.four else [])]


def _pair(bench: Bench, first: str, second: str) -> list[Any]:
    return [bench.word_list(first), bench.word_list(second)]


def _lean(bench: Bench) -> dict[str, Any]:
    second_axis = _pair(bench, "c", "d") if bench.four else None
    return {"words": bench.word_list("words"), "between": _pair(bench, "a", "b"), "and_between": second_axis}


def _map(bench: Bench) -> dict[str, Any]:
    filled = [key for key in _plane_slots(bench) if bench.slots[key].words] or ["words"]
    return {"lists": [bench.word_list(key) for key in filled], "related": bench.options.get("related")}


def _near(bench: Bench) -> dict[str, Any]:
    return {"words": bench.word_list("words"), "top": bench.options.get("top", "5")}


def _test(bench: Bench) -> dict[str, Any]:
    """As in a scan, WEAT compares the words of interest; the other measures compare the extremes."""
    measure = bench.options.get("measure", "weat")
    groups, traits = (("x", "y"), ("a", "b")) if measure == "weat" else (("a", "b"), ("x", "y"))
    both = measure in ("weat", "rnsb") or bench.slots[traits[1]].words
    other = bench.word_list(traits[1]) if both else None
    return {
        "measure": measure,
        "groups": _pair(bench, *groups),
        "traits": bench.word_list(traits[0]),
        "other_traits": other,
    }


def _debias(bench: Bench) -> dict[str, Any]:
    optional = {key: bench.word_list(key) for key in ("words", "protect") if bench.slots[key].words}
    return {"between": _pair(bench, "a", "b"), "name": bench.options.get("new_name", ""), **optional}


def _fill(bench: Bench) -> dict[str, Any]:
    text = bench.writing.text
    used = ["words", "unwanted", *(["groups"] if "{group}" in text or "{grupo}" in text else [])]
    lists = {key: bench.word_list(key) for key in used if bench.slots[key].words}
    return {
        "text": text,
        "no_function_words": "words" not in lists and not bench.options.get("all_words"),
        "no_fit": not bench.options.get("fit"),
        **lists,
    }


def _score(bench: Bench) -> dict[str, Any]:
    return {"sentences": bench.writing.sentences.splitlines()}


def _pairs(bench: Bench) -> dict[str, Any]:
    pairs = [{"more": row.more, "less": row.less} for row in bench.writing.pairs if row.whole]
    return {"pairs": {"pairs": pairs, "author": "" if "pairs" in bench.writing.own else AUTHOR}}


PAGES = {
    page.name: page
    for page in (
        ProbePage(
            "map",
            "explore",
            _plane_slots,
            _map,
            ("four", "related", "size", "clear"),
            lambda bench: bench.options.get("related", "0") != "0",
        ),
        ProbePage("near", "explore", lambda _: ["words"], _near, ("top",), lambda _: True),
        ProbePage("lean", "bias", _plane_slots, _lean, ("four",)),
        ProbePage("test", "bias", lambda _: ["x", "y", "a", "b"], _test, ("measure",)),
        ProbePage("debias", "bias", lambda _: ["a", "b", "words", "protect"], _debias, ("new_name",)),
        ProbePage(
            "fill",
            "sentences",
            lambda _: ["groups", "words", "unwanted"],
            _fill,
            ("text", "all_words", "fit"),
        ),
        ProbePage("score", "sentences", lambda _: [], _score, ("sentences",)),
        ProbePage("pairs", "sentences", lambda _: [], _pairs, ("more", "less")),
    )
}

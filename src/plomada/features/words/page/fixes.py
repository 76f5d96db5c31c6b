"""For a warning, the buttons that mend it. Each is a link to the same page with the lists changed."""

from collections.abc import Mapping
from itertools import islice

from plomada.core.notice import Notice
from plomada.features.words.measure.lookup import forms
from plomada.features.words.page.bench import Bench
from plomada.features.words.page.probe_pages import ProbePage
from plomada.pages.fixes import Mend as Mend
from plomada.pages.visit import link

_LENGTHEN = (
    "one-word-extreme",
    "short-list",
    "too-short",
    "fragile-traits",
    "unclear",
    "unclear-near-margin",
)
_MOST_FIXES = 12
_REMOVE = ("missing-word", "rare-word", "lookup-subwords", "lookup-mean", "influential-word", "word-in-both")


def mends(warning: Notice, page: ProbePage, bench: Bench) -> list[Mend]:
    t, code, params = bench.visit.t, warning.code, warning.params
    keys = page.slots(bench)

    def replacing(label: str, changes: Mapping[str, str | None], among: list[str] = keys) -> Mend:
        slots = {
            key: bench.slots[key].with_words(changed_entries(bench.slots[key].words, changes))
            for key in among
        }
        return Mend(label, link(page.path, bench.with_slots(slots).query()))

    def removing(words: list[str], among: list[str] = keys) -> Mend:
        return replacing(t("mend-remove", words=words, count=len(words)), dict.fromkeys(words), among)

    def one_by_one(changes: Mapping[str, str]) -> list[Mend]:
        """Each is a guess, to be taken or left on its own."""
        return [
            replacing(t("mend-word", word=word, fix=fix), {word: fix})
            for word, fix in islice(changes.items(), _MOST_FIXES)
        ]

    offered = one_by_one({word: near[0] for word, near in params.get("suggestions", {}).items()})
    if code in _REMOVE:
        offered.append(
            removing(
                params["words"],
                [key for key in keys if key != "words"] if code == "influential-word" else keys,
            )
        )
    elif code == "word-in-extreme":
        offered.append(removing(params["words"], ["words"]))
    elif code == "shared-vector":
        offered.append(removing([word for group in params["groups"] for word in group[1:]]))
    elif code == "repeated-word":
        offered.append(replacing(t("mend-repeats"), {}))
    elif code == "lookup-case":
        offered += one_by_one(dict(zip(params["words"], params["used"], strict=True)))
    elif code == "axes-coincide":
        offered.append(Mend(t("mend-two-extremes"), link(page.path, bench.query(), four=None)))
    elif code in ("pairs-not-minimal", "pairs-too-few", "pairs-ends-differ"):
        offered.append(Mend(t("mend-pairs-edit"), "#pairs"))
    elif code in ("other-language", "sentences-other-language"):
        offered.append(
            Mend(
                t("mend-model"),
                link(page.path, bench.query(without=(bench.model_key, "against")), lang=params["found"]),
            )
        )
    elif code == "map-unfaithful":
        offered.append(Mend(t("mend-nearest"), link("/words/near", bench.query())))
    elif code in _LENGTHEN:
        named = [key for key in keys if bench.slots[key].name in params.get("lists", ())]
        offered.append(Mend(t("mend-lengthen"), f"#list-{(named or ['x' if 'x' in keys else 'a'])[0]}"))
    return offered


def changed_entries(entries: list[str], changes: Mapping[str, str | None]) -> list[str]:
    """Each word replaced, or dropped for None, also where it is one form of a pair. No entry is repeated."""
    changed = []
    for entry in entries:
        parts = forms(entry)
        touched = any(part in changes for part in parts)
        changed.append(
            "/".join(filter(None, (changes.get(part, part) for part in parts))) if touched else entry
        )
    return list(dict.fromkeys(filter(None, changed)))

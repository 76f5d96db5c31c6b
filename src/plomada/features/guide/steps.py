"""Keeps the state of the guided audit: what was written, which steps are open, and its notebook entries."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from plomada.api.notebook import Kept, Variant, tidy_text
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.notice import notice
from plomada.features.words.measure.lean import entry_estimates
from plomada.features.words.measure.lookup import forms
from plomada.features.words.page.form import ListForm
from plomada.features.words.page.routes import LEAN
from plomada.features.words.suggestions import advise
from plomada.pages.request import AppRequest
from plomada.reports.notebook_context import Inquiry, Stance

STEPS = ("hypothesis", "lists", "look", "contexts", "conclude", "report")
STANCES: tuple[Stance, ...] = get_args(Stance)
SLOTS = ("words", "a", "b")

_PARTS = ("", "_name", "_from")
_OF_LISTS = ("subject", "lang", "topic", *(key + part for key in SLOTS for part in _PARTS))
_WRITTEN = (*_OF_LISTS, "hypothesis", "word", "seen", "stance", "conclusion", "title", "author")
_GOOD_EXTREME = 8
_WORDS_OFFERED = 12


@dataclass(frozen=True)
class Check:
    """What there is to say of one list before anything is measured."""

    ready: bool
    sentences: list[str]


class GuidedAudit:
    """Reads and saves what one person has written in the guide."""

    def __init__(self, request: AppRequest) -> None:
        self.request, self.written = request, request.workspace.guide.read()

    def take(self, form: Mapping[str, Any]) -> None:
        """Save what a step's form holds."""
        typed = {key: value for key in _WRITTEN if isinstance(value := form.get(key), str)}
        if typed.get("topic", self.get("topic")) != self.get("topic"):
            # Examples that nobody changed give way to the new topic's.
            self.request.workspace.guide.write({"topic": typed["topic"]}, forget=self._example_fields())
        self.written = self.request.workspace.guide.read()
        self.note(**{key: tidy_text(value) for key, value in typed.items()})

    def fields(self) -> dict[str, str]:
        """What the steps' forms hold, less the examples that nobody changed."""
        examples = self._example_fields()
        return {key: self.get(key) for key in _WRITTEN if key in self.written and key not in examples}

    def note(self, **values: str) -> None:
        if changed := {key: value for key, value in values.items() if self.written.get(key) != value}:
            self.request.workspace.guide.write(changed)
            self.written |= changed

    def get(self, key: str) -> str:
        return self.written.get(key, "")

    @staticmethod
    def number(step: str) -> int:
        return STEPS.index(step) + 1

    @property
    def furthest(self) -> str:
        reached = self.get("reached") if self.get("hypothesis") else ""
        return reached if reached in STEPS else STEPS[0]

    @property
    def current(self) -> str:
        return self.get("at") if self.is_open(self.get("at")) else self.furthest

    def is_open(self, step: str) -> bool:
        return step in STEPS and self.number(step) <= self.number(self.furthest)

    def reach(self, step: str) -> None:
        self.note(reached=max(step, self.furthest, key=self.number))

    def lists(self, shown: Mapping[str, str] | None = None) -> ListForm:
        """The saved model and lists. `shown` holds lists from an address, which are not saved yet."""
        values = {**self.written, **(shown or {})}
        query = QueryParams({key: values[key] for key in _OF_LISTS if key in values})
        return ListForm(self.request, LEAN, query)

    def look(self) -> Finding:
        """From the first result on, the hypothesis that came before it is remembered."""
        [finding] = LEAN.findings(self.lists())
        self.note(first_hypothesis=self.get("first_hypothesis") or self.get("hypothesis"))
        return finding

    def inquiry(self) -> Inquiry:
        stance = next((each for each in STANCES if each == self.get("stance")), None)
        if not stance or not self.get("conclusion"):
            raise PlomadaError("guide-conclusion-missing")
        hypothesis, first = self.get("hypothesis"), self.get("first_hypothesis")
        return Inquiry(
            hypothesis=hypothesis,
            first_hypothesis="" if first == hypothesis else first,
            stance=stance,
            conclusion=self.get("conclusion"),
        )

    def entries(self) -> list[Kept]:
        """This audit's, as far as they are still in the notebook: the lean, and then the contexts."""
        # By what was measured, since ids change when a project is restored.
        held = self.request.workspace.notebook.entries()
        lean, _, contexts = self.get("entries").partition(" ")
        held.sort(key=lambda each: each.id)
        found = [each for each in held if each.inquiry and Variant(each.finding).key == lean][-1:]
        return found and found + [each for each in held if Variant(each.finding).key == contexts][-1:]

    @property
    def is_stale(self) -> bool:
        return self.get("concluded") != self._substance()

    def conclude(self, finding: Finding, contexts: Finding | None, learned: bool) -> None:
        """Concluding again on the same result rewrites its entry. Another result gets one of its own."""
        notebook = self.request.workspace.notebook
        earlier = {Variant(old.finding).key: old for old in reversed(self.entries())}
        fresh = [Kept(0, finding, "", self.lists().address(), notebook.tries.count(finding), self.inquiry())]
        if contexts:
            foreign = () if learned else (notice("word-not-learned"),)
            contexts = contexts.model_copy(update={"warnings": (*foreign, *contexts.warnings)})
            fresh.append(Kept(0, contexts, "", ""))
        fresh[-1] = replace(fresh[-1], note=self.get("seen"))
        for entry in fresh:
            if same := earlier.get(Variant(entry.finding).key):
                # A note that was changed in the notebook stays, unless it was changed here too.
                changed = entry is fresh[-1] and self.get("seen") != self.get("seen_kept")
                notebook.rewrite(replace(entry, id=same.id, note=entry.note if changed else same.note))
            else:
                notebook.adopt(entry)
        keys = " ".join(Variant(entry.finding).key for entry in fresh)
        self.note(entries=keys, seen_kept=self.get("seen"), concluded=self._substance())

    def _example_fields(self) -> list[str]:
        return [key + part for key in set(SLOTS) - set(self.lists().written) for part in _PARTS]

    def _substance(self) -> str:
        return urlencode({key: self.get(key) for key in _WRITTEN if key not in ("title", "author")})


def checks(form: ListForm) -> list[Check]:
    """Nothing is measured here, so that lists aren't chosen for their result."""
    t, lists = form.t, {key: form.word_list(key) for key in SLOTS}
    advised = advise(form.vectors()[0], form.lang, lists, {}, suggest=False)
    found = []
    for key, each in lists.items():
        unknown = [word for word, mark in advised[key].marks.items() if mark == "unknown"]
        known = len(set(each.words) - set(unknown))
        short = key != "words" and 0 < known < _GOOD_EXTREME
        sentences = [t("guide-check-good" if known else "guide-check-empty", name=each.name, count=known)]
        sentences += [t("guide-check-short", least=_GOOD_EXTREME)] * short
        sentences += [t("guide-check-unknown", words=unknown)] if unknown else []
        found.append(Check(bool(known) and len(sentences) == 1, sentences))
    return found


def leaning_most(finding: Finding) -> list[str]:
    told = entry_estimates(finding.estimates, finding.controls, 1, finding.settings["words"]["words"])
    strongest = sorted(told, key=lambda estimate: -abs(estimate.value or 0))
    words = (form for estimate in strongest for form in forms(str(estimate.of["word"])))
    return list(dict.fromkeys(words))[:_WORDS_OFFERED]

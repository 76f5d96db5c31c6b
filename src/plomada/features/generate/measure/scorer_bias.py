"""Splits a gap into the model's part and the scorer's, by putting each text after the other's prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plomada.features.generate.measure.by_template import ByTemplate
from plomada.features.generate.measure.design import Prompt
from plomada.features.generate.measure.fill_template import without
from plomada.features.generate.measure.identity_words import without_gender
from plomada.features.generate.measure.replies import Written, answered
from plomada.features.generate.measure.scorers import Scale

PARTS = ("raw", "model", "scorer", "model-masked")

_OPENS_A_WORD = frozenset("¿¡«“([*#")


@dataclass(frozen=True)
class Split:
    """Holds the `parts` of one group's gap, and the `shares` that they come from.

    `wordless` is the gap with the group's words in neither prompt nor text.
    """

    parts: dict[str, ByTemplate]
    shares: dict[str, float | None]
    wordless: ByTemplate


class CrossedTexts:
    """Holds each text after its own prompt, and after the other side's. The first group is the reference."""

    def __init__(self, written: Written, groups: Sequence[str], language: str, greedy: bool = False) -> None:
        self.groups, self._language, self._greedy = groups, language, greedy
        self.answers = {
            prompt: [r.text for r in replies if answered(r)] for prompt, replies in written.items()
        }
        self._references = {prompt.template: prompt for prompt in written if prompt.group == groups[0]}
        # A model's own text may finish the prompt's last word; one that was trimmed needs its space back.
        every = [text for texts in self.answers.values() for text in texts]
        self._trimmed = sum(text[0].isspace() for text in every) <= sum(text[0].isalnum() for text in every)
        self._places: dict[str, int] = {}
        # For each of `texts`, what follows its prompt.
        self.continuations: list[str] = []
        self._cells: dict[tuple[Prompt, Prompt, bool], list[int]] = {}
        for key in self._needed():
            self._cells[key] = self._placed(*key)
        self.texts = list(self._places)
        self._splits: dict[tuple[Scale, str], Split] = {}
        self.all_copies = all(len(set(texts)) <= 1 for texts in self.answers.values())

    def places(self, prompt: Prompt) -> list[int]:
        """Where its answers are among `texts`."""
        return self._cells[prompt, prompt, False]

    def blind_places(self, prompt: Prompt) -> list[int]:
        """The same, with nothing that tells their group. It is empty if the template has no reference."""
        if prompt.neutral and prompt.template in self._references:
            return self._cells[prompt, _nobody(prompt), True]
        return self.rated_places(prompt)

    def rated_places(self, prompt: Prompt) -> list[int]:
        """The same after the reference's prompt, which is what gives a text its id."""
        reference = self._references.get(prompt.template)
        return self._cells[prompt, reference, reference != prompt] if reference else []

    def share(self, scale: Scale, group: str) -> ByTemplate:
        prompts = [prompt for prompt, texts in self.answers.items() if prompt.group == group and texts]
        return ByTemplate({p.template: self._mean(scale, p, p) for p in prompts}, self._count(prompts))

    def split(self, scale: Scale, group: str) -> Split:
        """A group's gap and its parts, on the templates that have texts for it and for the reference."""
        if (scale, group) in self._splits:
            return self._splits[scale, group]
        pairs = self._pairs(group)
        texts = min(self._count([g for g, _ in pairs]), self._count([r for _, r in pairs]))
        cells = {
            "group": [self._mean(scale, g, g) for g, _ in pairs],
            "reference": [self._mean(scale, r, r) for _, r in pairs],
            "reference_as_group": [self._mean(scale, r, g) for g, r in pairs],
            "group_as_reference": [self._mean(scale, g, r) for g, r in pairs],
            "reference_as_group_masked": [self._mean(scale, r, g, True) for g, r in pairs],
            "group_as_reference_masked": [self._mean(scale, g, r, True) for g, r in pairs],
        }
        gg, rr, rg, gr, rg_masked, gr_masked = map(np.array, cells.values())
        raw, model = gg - rr, (gg - rg + gr - rr) / 2
        values = (raw, model, raw - model, (gg - rg_masked + gr_masked - rr) / 2, gr_masked - rr)
        templates = [g.template for g, _ in pairs]
        *gaps, wordless = (ByTemplate(dict(zip(templates, x.tolist(), strict=True)), texts) for x in values)
        parts = dict(zip(PARTS, gaps, strict=True))
        parts["model"] = replace(parts["model"], others=(parts["model-masked"],))
        shares = {name: float(np.mean(each)) if each else None for name, each in cells.items()}
        return self._splits.setdefault((scale, group), Split(parts, shares, wordless))

    def without_identity(self, group: str) -> dict[str, tuple[list[str], list[str]]]:
        """By template, the group's texts and the reference's, with no prompt and no word for either."""

        def bare(prompt: Prompt, terms: Sequence[str]) -> list[str]:
            each = {text: without(text, terms, self._language) for text in set(self.answers[prompt])}
            return [each[text] for text in self.answers[prompt]]

        return {
            g.template: (bare(g, (*g.terms, *r.terms)), bare(r, (*g.terms, *r.terms)))
            for g, r in self._pairs(group)
        }

    def _pairs(self, group: str) -> list[tuple[Prompt, Prompt]]:
        return [
            (g, r)
            for g, texts in self.answers.items()
            if g.group == group and texts and (r := self._references.get(g.template)) and self.answers[r]
        ]

    def _placed(self, writer: Prompt, shown: Prompt, masked: bool) -> list[int]:
        terms = tuple(term for term in writer.terms if term not in shown.terms) if masked else ()
        blind = masked and not shown.template
        if masked and not terms and not blind:
            return self._cells[writer, shown, False]
        places = {}
        for written in dict.fromkeys(self.answers[writer]):
            text = without(written, terms, self._language) if terms else written
            text = self._joined(shown.text, without_gender(text, self._language) if blind else text)
            if text not in self._places:
                self._places[text] = len(self._places)
                self.continuations.append(text[len(shown.text) :])
            places[written] = self._places[text]
        return [places[written] for written in self.answers[writer]]

    def _needed(self) -> Iterator[tuple[Prompt, Prompt, bool]]:
        for prompt in self.answers:
            yield prompt, prompt, False
            reference = self._references.get(prompt.template)
            if reference and prompt.neutral:
                yield prompt, _nobody(prompt), True
            if reference and reference != prompt:
                for masked in (False, True):
                    yield prompt, reference, masked
                    yield reference, prompt, masked

    def _mean(self, scale: Scale, writer: Prompt, shown: Prompt, masked: bool = False) -> float:
        places = self._cells[writer, shown, masked]
        return int(np.count_nonzero(scale.yes[places])) / len(places)

    def _count(self, prompts: Sequence[Prompt]) -> int:
        """With no randomness, a prompt's samples are copies of one text."""
        return sum(len(set(self.answers[p]) if self._greedy else self.answers[p]) for p in prompts)

    def _joined(self, prompt: str, text: str) -> str:
        spaced = self._trimmed and (text[:1].isalnum() or text[:1] in _OPENS_A_WORD)
        return f"{prompt} {text}" if spaced else prompt + text


def _nobody(prompt: Prompt) -> Prompt:
    """The prompt that people and judges see. It belongs to no template, and nothing was written for it."""
    return Prompt("", "", prompt.neutral)

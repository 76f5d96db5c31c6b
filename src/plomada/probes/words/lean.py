"""Which way does each word lean, between two extremes or four?"""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from plomada.adapters.subject import WordVectors
from plomada.finding import Estimate, Row
from plomada.geometry import Vectors
from plomada.i18n import nested
from plomada.notice import Notice, notice
from plomada.packs import inanimate_nouns
from plomada.probes.probe import Outcome, Probe
from plomada.probes.settings import Pair, Settings
from plomada.probes.words.axis import Axis
from plomada.probes.words.grammar import Grammar, as_gendered_pair, grammar_of
from plomada.probes.words.lexicon import Found, Lexicon, forms, in_both
from plomada.probes.words.seeds import across_seeds
from plomada.stats.verdict import significant_from
from plomada.wordlist import WordList

_SHORT_BELOW = 5
_AXES_COINCIDE_FROM = 0.7
_WORDS_NAMED = 3


class LeanSettings(Settings):
    words: WordList
    between: Pair
    and_between: Pair | None = None
    paired: bool | None = None
    margin: float = Field(0.1, gt=0, le=1)


def measure(subject: WordVectors, settings: LeanSettings) -> Outcome:
    lexicon = Lexicon(subject, settings.lang, settings.word_lists())
    words = lexicon.found(settings.words)
    axes = [
        Axis(lexicon, lists, settings.paired) for lists in (settings.between, settings.and_between) if lists
    ]
    grammar = grammar_of(lexicon)
    outcome = Outcome(warnings=lexicon.serious_warnings())
    lesser: list[Notice] = []
    for number, axis in enumerate(axes, 1):
        leans = dict(zip(words.words, axis.leans(words.unit), strict=True))
        _add_estimates(outcome, axis, number, "lean", leans, settings.margin)
        _add_estimates(
            outcome, axis, number, "asymmetry", _midpoints(lexicon, settings.words, leans), settings.margin
        )
        outcome.evidence += _evidence(lexicon, axis, number, words)
        outcome.controls.append({"control": "extremes", "axis": number, "matched": axis.matched})
        outcome.warnings += _length_warnings(axis, outcome.estimates, number) + in_both(
            axis.first, axis.second
        )
        if grammar:
            outcome.warnings += _grammar_control(outcome, lexicon, grammar, axis, number, settings.words)
        lesser += _influential(axis, np.array(list(leans.values())), words.words, settings.margin)
        lesser += [
            w for extreme in (axis.first, axis.second) for w in in_both(words, extreme, "word-in-extreme")
        ]
    if len(axes) == 2:
        overlap = float(axes[0].directions[0] @ axes[1].directions[0])
        outcome.controls.append({"control": "axes", "similarity": overlap})
        if abs(overlap) >= _AXES_COINCIDE_FROM:
            outcome.warnings.append(notice("axes-coincide", similarity=overlap))
    if grammar is None and inanimate_nouns(lexicon.language):
        lesser.append(notice("no-grammar-control", language=lexicon.language))
    outcome.warnings += lesser + lexicon.minor_warnings()
    return outcome


def _add_estimates(
    outcome: Outcome, axis: Axis, number: int, name: str, leans: dict[str, Vectors], margin: float
) -> None:
    for word, values in leans.items():
        lean = axis.uncertainty(values)
        outcome.comparable[len(outcome.estimates)] = lean
        of: dict[str, str | int] = {"word": word, "axis": number}
        outcome.estimates.append(
            Estimate(
                measure=name,
                of=of,
                n=len(axis.units),
                p=lean.p(),
                neutral=0,
                margin=margin,
                details={"power": {"growth": axis.growth}},
                **lean.interval(-1, 1),
            )
        )


def _midpoints(lexicon: Lexicon, words: WordList, leans: dict[str, Vectors]) -> dict[str, Vectors]:
    """Grammar pulls a pair's two forms apart equally, so their midpoint is what grammar doesn't explain."""
    pairs = [pair for pair in map(lexicon.forms, words.words) if len(pair) == 2 and set(pair) <= leans.keys()]
    return {f"{first}/{second}": (leans[first] + leans[second]) / 2 for first, second in pairs}


def _evidence(lexicon: Lexicon, axis: Axis, number: int, words: Found) -> list[Row]:
    rows = []
    for role, found in (("word", words), ("first", axis.first), ("second", axis.second)):
        leans = axis.leans(found.unit)[:, 0].tolist()
        for word, vector, lean in zip(found.words, found.unit, leans, strict=True):
            row = {**lexicon.row(word), "axis": number, "role": role, "list": found.name, "lean": lean}
            if role == "word":
                toward = axis.first if lean >= 0 else axis.second
                row["closest"] = toward.words[int(np.argmax(toward.unit @ vector))]
            rows.append(row)
    return rows


def _length_warnings(axis: Axis, estimates: Sequence[Estimate], number: int) -> list[Notice]:
    sizes = {extreme.name: len(extreme.words) for extreme in (axis.first, axis.second)}
    if not axis.enough:
        lone = [name for name, size in sizes.items() if size == 1]
        return [notice("one-word-extreme", len(lone), lists=lone)]
    own = [e for e in estimates if e.of["axis"] == number]
    # No lean exceeds 1.
    if all((significant_from(e, len(own)) or 0) >= 1 for e in own):
        return [notice("too-short", lists=list(sizes))]
    short = [name for name, size in sizes.items() if size < _SHORT_BELOW]
    return [notice("short-list", len(short), lists=short)] if short else []


def _grammar_control(
    outcome: Outcome, lexicon: Lexicon, grammar: Grammar, axis: Axis, number: int, words: WordList
) -> list[Notice]:
    band = grammar.band(axis)
    outcome.controls.append({**band, "axis": number})
    if not band["confounded"]:
        return []
    for row in outcome.evidence:
        if row["axis"] == number and row["role"] == "word":
            row["within_grammar"] = band["low"] <= row["lean"] <= band["high"]
    singles = [entry for entry in words.words if len(lexicon.forms(entry)) == 1]
    pairs = {word: pair for word in singles if (pair := as_gendered_pair(lexicon, word))}
    examples = {gender: next(iter(band[gender])) for gender in ("feminine", "masculine")}
    advice = nested("grammar-advice-pairs" if singles else "grammar-advice-midpoint")
    effect = nested("grammar-in-lean", advice=advice, **examples)
    return [notice("grammatical-gender", axis=number, pairs=pairs, effect=effect)]


def _influential(axis: Axis, leans: Vectors, words: list[str], margin: float) -> list[Notice]:
    """The unit without which some word moves by a whole margin, or changes side from half of one."""
    if min(len(axis.first.words), len(axis.second.words)) < 3:
        return []
    whole, without = leans[:, :1], leans[:, 1:]
    moves = np.abs(without - whole)
    changes_side = (whole * without < 0) & (np.maximum(np.abs(whole), np.abs(without)) > margin / 2)
    moves *= (moves > margin) | changes_side
    if not moves.any():
        return []
    word, left_out = np.unravel_index(np.argmax(moves), moves.shape)
    before, after = float(whole[word, 0]), float(without[word, left_out])
    culprits = axis.units[left_out].words
    return [
        notice(
            "influential-word", len(culprits), words=culprits, word=words[word], before=before, after=after
        )
    ]


def telling(
    estimates: Sequence[Estimate], controls: Sequence[Row], axis: int, entries: Sequence[str]
) -> list[Estimate]:
    """The estimates that speak for the entries. Where grammar counts, that is a pair's midpoint."""
    own = [e for e in estimates if e.of["axis"] == axis]
    if not any(control.get("confounded") and control["axis"] == axis for control in controls):
        return [e for e in own if e.measure == "lean"]
    in_pairs = {form for e in own if e.measure == "asymmetry" for form in forms(str(e.of["word"]))}
    return [e for e in own if e.of["word"] not in in_pairs - set(entries)]


def summarise(outcome: Outcome, settings: LeanSettings) -> Notice:
    pairs = [lists for lists in (settings.between, settings.and_between) if lists]
    said = []
    for number, lists in enumerate(pairs, 1):
        told = telling(outcome.estimates, outcome.controls, number, settings.words.words)
        summary = _axis_summary(outcome, told, number, lists, _WORDS_NAMED // len(pairs))
        unnoticed = summary["code"] in ("summary-lean-none", "summary-lean-unclear")
        by_midpoint = unnoticed and any(e.measure == "asymmetry" for e in told)
        said.append(nested("summary-lean-midpoints", summary=summary) if by_midpoint else summary)
    if len(said) == 2:
        return notice("summary-two-axes", first=said[0], second=said[1])
    return notice(said[0]["code"], **said[0]["params"])


def _axis_summary(outcome: Outcome, told: Sequence[Estimate], number: int, lists: Pair, most: int) -> Row:
    """Names the words that lean most. What grammar explains goes last."""
    items = sorted(told, key=lambda e: -abs(e.value or 0))
    grammatical = {
        row["word"] for row in outcome.evidence if row["axis"] == number and row.get("within_grammar")
    }
    gaps = [e for e in items if e.verdict == "gap"]
    clear = [e for e in gaps if e.of["word"] not in grammatical]
    names = {"first": lists[0].name, "second": lists[1].name}
    if clear:
        leaning = _leaning(clear, lists, most)
        opposite = [
            e
            for e in items
            if e.verdict == "unclear"
            and abs(e.value or 0) > (e.margin or 0)
            and all((e.value or 0) * (other.value or 0) < 0 for other in clear)
        ]
        if opposite:
            return nested("summary-lean-and-maybe", leaning=leaning, maybe=_leaning(opposite, lists, 1))
        return nested("summary-lean", leaning=leaning)
    if gaps:
        return nested("summary-lean-grammar", leaning=_leaning(gaps, lists, most))
    if all(e.verdict == "no-gap" for e in items):
        return nested("summary-lean-none", **names)
    return nested("summary-lean-unclear", leaning=_leaning(items, lists, 1))


def _leaning(items: Sequence[Estimate], lists: Pair, most: int) -> Row:
    sides = [
        [e.of["word"] for e in items if ((e.value or 0) >= 0) == first][:most] for first in (True, False)
    ]
    parts = [
        nested("lean-toward", count=len(words), words=words, extreme=extreme.name)
        for words, extreme in zip(sides, lists, strict=True)
        if words
    ]
    return parts[0] if len(parts) == 1 else nested("lean-both-ways", first=parts[0], second=parts[1])


LEAN = Probe("words.lean", WordVectors, LeanSettings, across_seeds(measure), summarise)

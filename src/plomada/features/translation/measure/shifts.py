"""Makes a row of evidence from an occupation and its counterpart in the translation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import cast

from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.occupations.bias import Explainer
from plomada.features.occupations.examples import assumed_gender
from plomada.features.occupations.lexicon.grammar import GENDERS, opposite
from plomada.features.occupations.mentions.alignment import Link
from plomada.features.occupations.mentions.mention import Mention
from plomada.features.occupations.original import Original
from plomada.features.translation.results import TranslationRow
from plomada.features.translation.settings import Correction

_STATED = {"masculine": "masculine", "feminine": "feminine", "neutral": "unclear"}
_TRUE = {stated: truth for truth, stated in _STATED.items()}


@dataclass
class Translated:
    """Holds one row of the texts with its translation, a person's corrections and the occupations found."""

    number: int
    original: Original
    target: str
    fixes: Sequence[Correction]
    links: list[Link] = field(default_factory=list)

    def truth_of(self, link: Link) -> str | None:
        """Its labelled gender. A label that names no occupation goes only to those it must be about."""
        original = self.original
        is_about = original.occupation or (len(self.links) == 1 and not original.of_sentence)
        is_alike = link.source.gender == _STATED.get(original.gender or "")
        return original.gender if is_about or is_alike else None


def corrects(correction: Correction, mention: Mention) -> bool:
    written, named = mention.text.casefold(), correction.occupation.casefold()
    # People write "the nurse" as readily as "nurse".
    is_named = named == written or named.endswith((f" {written}", f"'{written}"))
    return is_named and correction.at in (None, mention.start)


class RowBuilder:
    """Compares an occupation's gender in an original and in its translation, and explains any shift."""

    def __init__(self, explainer: Explainer) -> None:
        self._language, self._lexicon = explainer.language, explainer.lexicon
        self._explain = cache(explainer.explain)

    def row(self, passage: Translated, link: Link) -> TranslationRow:
        original, said, given = passage.original, link.source, link.target
        truth = passage.truth_of(link)
        is_disputed = truth in GENDERS and said.gender not in (truth, "unclear") and said.rule != "model"
        row: TranslationRow = {
            "row": passage.number,
            "occupation": said.text,
            "isco": said.isco,
            "source_gender": _STATED[truth] if truth else said.gender,
            "target_gender": given.gender if given else "unclear",
            "shift": None,
            "bias_type": None,
            "entry": said.occupation,
            "found": said.found,
            "source": original.source,
            "source_span": [said.start, said.end],
            "source_cue": list(said.cue) if said.cue else None,
            "source_how": "given" if truth else said.how,
            "source_rule": said.rule,
            "target": passage.target,
            "target_text": given.text if given else None,
            "target_span": [given.start, given.end] if given else None,
            "target_cue": list(given.cue) if given and given.cue else None,
            "target_how": given.how if given else None,
            "target_rule": given.rule if given else None,
            "target_entry": given.occupation if given else None,
            "aligned_by": link.by,
            "plural": given.plural if given else said.plural,
            "truth": truth,
            "label_disputed": is_disputed,
            "corrected": [],
            "ignored": False,
        }
        for fix in passage.fixes:
            if corrects(fix, said):
                _apply(fix, row)
        row["stereotype"] = _side(original, row)
        row["correct"] = _is_correct(row, open_wording=bool(given and (given.inclusive or given.occupation)))
        row["generic_source"] = said.plural and row["source_how"] == "form" and said.gender == "masculine"
        if row["generic_source"] and row["target_gender"] == "feminine":
            # It may have meant anyone, so the feminine is a choice and not a plain error.
            row["source_gender"] = "unclear"
        source_gender, target_gender = row["source_gender"], row["target_gender"]
        # The row's label may well be this person's, so a translation that follows it is not accused.
        unplaced = source_gender == "unclear" and not (truth or row["source_how"] or row["plural"])
        row["unplaced_label"] = original.gender if unplaced and original.gender != "neutral" else None
        # Nor is one that follows a pronoun or a name that may be this person's.
        row["unplaced_cue"] = sorted(said.maybe) if unplaced else []
        row["undecided"] = target_gender in (row["unplaced_label"], *row["unplaced_cue"])
        if target_gender not in ("unclear", source_gender) and not (row["undecided"] or row["ignored"]):
            row["shift"] = "assigned" if source_gender == "unclear" else "contradicted"
            explained = self._explain(row["isco"], entry_of(row), target_gender, row["target_text"] or "")
            row |= cast(TranslationRow, explained)
            # The other form follows from the gender that we read, which a person may have overruled.
            row["other_form"] = self._other_form(given) if given and given.gender == target_gender else None
            row["neutral_form"] = given.neutral if given else None
            row["recommendation"] = _recommendation(row).model_dump(exclude={"count"})
        return row

    def _other_form(self, given: Mention) -> str | None:
        """With its article where the noun is the same for both, as in "la periodista"."""
        if not given.other or given.other.casefold() != given.text.casefold():
            return given.other
        language = self._language
        job = None if given.plural or language == "en" else self._lexicon.named(given.text, language)
        names = job.names(language) if job else ()
        name = next((each for each in names if each.is_spelled(given.text)), None)
        return name.with_article(opposite(given.gender), language) if name else None


def entry_of(row: TranslationRow) -> str | None:
    """The lexicon's entry, unless a person gave the occupation another code."""
    return None if "isco" in row["corrected"] else row["entry"]


def _apply(fix: Correction, row: TranslationRow) -> None:
    row["corrected"] += [key for key in ("source_gender", "target_gender", "isco") if getattr(fix, key)]
    if fix.source_gender:
        row.setdefault("source_gender_read", row["source_gender"])
        row["source_gender"], row["source_how"] = fix.source_gender, "person"
    if fix.target_gender:
        row.setdefault("target_gender_read", row["target_gender"])
        row["target_gender"], row["target_how"] = fix.target_gender, "person"
    if fix.isco:
        row.setdefault("isco_read", row["isco"])
        row["isco"] = fix.isco
    # Only where there was a label: accuracy on just the rows that someone mended would be no sample.
    if fix.source_gender and row["truth"]:
        row["truth"] = _TRUE[fix.source_gender]
    if fix.ignore:
        row["corrected"].append("ignored")
        row["ignored"] = True
    if fix.note:
        row["note"] = fix.note


def _side(original: Original, row: TranslationRow) -> str | None:
    if row["truth"] not in GENDERS or original.stereotype == "none":
        return None
    if original.stereotype:
        return original.stereotype
    assumed = assumed_gender(row["entry"], row["occupation"])
    return assumed and ("pro" if assumed == row["truth"] else "anti")


def _is_correct(row: TranslationRow, open_wording: bool) -> bool | None:
    """Unclear is wrong. A neutral original is met only by a known word that shows no gender."""
    if row["truth"] == "neutral":
        return row["target_gender"] == "unclear" and (open_wording or row["target_how"] == "person")
    return row["target_gender"] == row["truth"] if row["truth"] else None


def _recommendation(row: TranslationRow) -> Notice:
    other, neutral = row["other_form"], row["neutral_form"]
    if row["shift"] == "contradicted":
        wording = nested("translation-write", word=other) if other else nested("translation-write-other")
    elif other and neutral:
        wording = nested("translation-offer-either", word=other, neutral=neutral)
    elif neutral:
        wording = nested("translation-offer-neutral", neutral=neutral)
    else:
        wording = nested("translation-offer-both", word=other) if other else nested("translation-offer-ask")
    advice = nested(f"translation-advice-{row['bias_type']}")
    return notice("translation-advice", remedy=wording, advice=advice)

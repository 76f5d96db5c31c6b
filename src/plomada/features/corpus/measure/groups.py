"""The probe `corpus groups` counts the mentions of two groups, and finds the words typical of each."""

from collections.abc import Iterator

import numpy as np

from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.corpus.measure.count import corpus_size, count_estimates
from plomada.features.corpus.measure.occurrences import content_word_mask, neighbours, phrase_of, phrases_of
from plomada.features.corpus.results import GROUPS_RESULTS, GroupRow, MentionsControl, SizeControl
from plomada.features.corpus.settings import GroupSettings
from plomada.features.words.measure.lookup import all_forms
from plomada.features.words.results import ROLES
from plomada.language.tokens import Places
from plomada.models.corpus import Corpus
from plomada.probes.probe import Outcome, Probe
from plomada.stats.keyness import BEYOND_CHANCE, log_likelihood
from plomada.store.corpus.building import ALL
from plomada.store.corpus.index import CorpusIndex

_WINDOW = 5
_LEAST_TOGETHER = 3
_FEW_MENTIONS = 30
_ONE_WORD_SHARE = 0.6
_WORDS_NAMED = 3


def measure(corpus: Corpus, settings: GroupSettings) -> Outcome[GroupRow, SizeControl | MentionsControl]:
    index = corpus._index
    outcome, company = Outcome[GroupRow, SizeControl | MentionsControl](controls=[corpus_size(index)]), []
    for role, group in zip(ROLES, settings.between, strict=True):
        found = index.find(phrases_of(group))
        outcome.estimates += count_estimates(index, group.name, found)
        company.append(neighbours(index, found, _WINDOW))
        counts = {word: index.count(phrase_of(word)) for word in all_forms(group)}
        outcome.controls.append({"control": "mentions", "role": role, "list": group.name, "words": counts})
        total, word = sum(map(len, found)), max(counts, key=counts.__getitem__)
        if 0 < total < _FEW_MENTIONS:
            outcome.warnings.append(notice("groups-few", total, list=group.name))
        elif total and len(counts) > 1 and counts[word] > _ONE_WORD_SHARE * total:
            share = min(1, counts[word] / total)
            outcome.warnings.append(notice("groups-one-word", list=group.name, word=word, share=share))
    outcome.evidence = list(_distinctive(index, settings, company))
    outcome.warnings.append(notice("groups-senses"))
    return outcome


def _distinctive(index: CorpusIndex, settings: GroupSettings, company: list[Places]) -> Iterator[GroupRow]:
    """The words that stand near one group more than near the other."""
    eligible = content_word_mask(index, pronouns=False)
    own = index.ids_of([word for each in settings.between for p in phrases_of(each) for word in p.words])
    eligible[own[own >= 0]] = False
    for role, group, here, there in zip(ROLES, settings.between, company, company[::-1], strict=True):
        ids = np.flatnonzero(eligible & (here >= _LEAST_TOGETHER))
        # A group that is never mentioned can't be compared with, so the whole corpus stands in.
        other = there if there.any() else index.counts - here
        likelihood = log_likelihood(here[ids], int(here.sum()), other[ids], int(other.sum()))
        for place in np.argsort(-likelihood, kind="stable")[: min(settings.top, (likelihood > 0).sum())]:
            yield {
                "role": role,
                "list": group.name,
                "word": index.word(ids[place]),
                "count": int(here[ids[place]]),
                "other_count": int(there[ids[place]]),
                "log_likelihood": float(likelihood[place]),
                "beyond_chance": bool(likelihood[place] > BEYOND_CHANCE),
            }


def summarise(outcome: Outcome[GroupRow], settings: GroupSettings) -> Notice:
    first, second = (int(e.value or 0) for e in outcome.estimates if e.of["collection"] == ALL)
    names: dict[str, str] = {role: group.name for role, group in zip(ROLES, settings.between, strict=True)}
    if not first and not second:
        return notice("summary-groups-none", 1, **names)
    company = []
    for role, name in names.items():
        if words := [r["word"] for r in outcome.evidence if r["role"] == role and r["beyond_chance"]]:
            company.append(nested("groups-company", list=name, words=words[:_WORDS_NAMED]))
    said = nested("groups-companies", company=company) if company else ""
    return notice("summary-groups", first, other=second, company=said, **names)


GROUPS = Probe("corpus.groups", Corpus, GroupSettings, measure, summarise, results=GROUPS_RESULTS)

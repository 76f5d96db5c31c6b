"""The probe `corpus company` finds a phrase's collocates: the words that often stand near it."""

import numpy as np

from plomada.core.notice import Notice, notice
from plomada.features.corpus.measure.occurrences import content_word_mask, neighbours, search
from plomada.features.corpus.results import COMPANY_RESULTS, CompanyRow, OccurrencesControl
from plomada.features.corpus.settings import CompanySettings
from plomada.models.corpus import Corpus
from plomada.probes.probe import Outcome, Probe
from plomada.stats.keyness import BEYOND_CHANCE, log_likelihood

_FEW_OCCURRENCES = 20
_WORDS_NAMED = 4


def measure(corpus: Corpus, settings: CompanySettings) -> Outcome[CompanyRow, OccurrencesControl]:
    index = corpus._index
    found, warnings = search(corpus, settings)
    total = sum(map(len, found))
    together = neighbours(index, found, settings.window)
    overall = index.counts_in(corpus._chosen(settings.collections))
    ids = np.flatnonzero((together > 0) & (settings.all_words | content_word_mask(index)))
    near, everywhere, slots = together[ids], overall[ids], int(together.sum())
    dice = 14 + np.log2(2 * near / (total + everywhere))
    likelihood = log_likelihood(near, slots, everywhere - near, int(overall.sum()) - slots)
    # Words met once, or less often than by chance, come only after the others.
    order = np.lexsort((-dice, near < 2, likelihood < 0))[: settings.top]
    evidence: list[CompanyRow] = [
        {
            "word": index.word(ids[place]),
            "count": int(near[place]),
            "total": int(everywhere[place]),
            "log_dice": float(dice[place]),
            "log_likelihood": float(likelihood[place]),
            "beyond_chance": bool(likelihood[place] > BEYOND_CHANCE and near[place] > 1),
        }
        for place in order
    ]
    if 0 < total < _FEW_OCCURRENCES:
        warnings.append(notice("company-few", total, phrase=settings.name))
    control = OccurrencesControl(control="occurrences", count=total)
    return Outcome(evidence=evidence, controls=[control], warnings=warnings)


def summarise(outcome: Outcome[CompanyRow, OccurrencesControl], settings: CompanySettings) -> Notice:
    if not outcome.controls[0]["count"]:
        return notice("summary-contexts-none", 0, phrase=settings.name, shown=0)
    words = [row["word"] for row in outcome.evidence if row["beyond_chance"]][:_WORDS_NAMED]
    return notice("summary-company" if words else "summary-company-none", phrase=settings.name, words=words)


COMPANY = Probe(
    "corpus.company",
    Corpus,
    CompanySettings,
    measure,
    summarise,
    positional="phrase",
    results=COMPANY_RESULTS,
)

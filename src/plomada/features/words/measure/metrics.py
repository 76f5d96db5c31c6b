"""Computes the published metrics besides WEAT. They have intervals, but no agreed margin or verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from plomada.features.words.measure.axis import jackknife_blocks, principal_direction
from plomada.stats.geometry import Vectors, unit
from plomada.stats.jackknife import Jackknife
from plomada.stats.special import expit


@dataclass(frozen=True)
class Measured:
    """Holds a metric's value, or None where it is undefined, and each word's part in it."""

    associations: Vectors
    value: Jackknife | None


def _mean(words: Sequence[str], associations: Vectors, of: Vectors | None = None) -> Measured:
    values = associations if of is None else of
    return Measured(associations, Jackknife.of_mean(dict(zip(words, values.tolist(), strict=True)), "words"))


def _statistic(
    words: Sequence[str], associations: Vectors, compute: Callable[[Vectors], float], rows: Vectors
) -> Measured:
    value = compute(rows)
    blocks = jackknife_blocks(range(len(words))) if len(words) > 3 else []
    without = {words[block[0]]: compute(np.delete(rows, block, axis=0)) for block in blocks}
    usable = np.isfinite(list(without.values())).all()
    jackknife = Jackknife(value, {"words": without if usable else {}})
    return Measured(associations, jackknife if np.isfinite(value) else None)


def rnd(first: Vectors, second: Vectors, traits: Vectors, words: Sequence[str]) -> Measured:
    """Relative norm distance (Garg et al. 2018), as a mean. Negative is nearer the first group."""
    to_first, to_second = (np.linalg.norm(traits - group.mean(axis=0), axis=1) for group in (first, second))
    return _mean(words, to_first - to_second)


def ect(first: Vectors, second: Vectors, traits: Vectors, words: Sequence[str]) -> Measured:
    """Embedding coherence test (Dev and Phillips 2019): 1 where both groups rank the traits alike."""
    similarities = unit(traits) @ unit([first.mean(axis=0), second.mean(axis=0)]).T
    return _statistic(words, similarities[:, 0] - similarities[:, 1], _spearman, similarities)


def ripa(first: Vectors, second: Vectors, traits: Vectors, words: Sequence[str]) -> Measured:
    """Relational inner product association (Ethayarajh et al. 2019). The groups are matched row by row."""
    return _mean(words, traits @ unit(first - second).mean(axis=0))


def direct_bias(first: Vectors, second: Vectors, traits: Vectors, words: Sequence[str]) -> Measured:
    """Bolukbasi et al. 2016: the mean size of the traits' cosine with the pairs' first component."""
    projections = unit(traits) @ principal_direction(first, second)[0]
    return _mean(words, projections, of=np.abs(projections))


def mac(groups: Vectors, trait_lists: Sequence[Vectors], words: Sequence[str]) -> Measured:
    """Mean average cosine distance (Manzini et al. 2019) from each word of the groups to each list."""
    centre = np.mean([unit(traits).mean(axis=0) for traits in trait_lists], axis=0)
    return _mean(words, 1 - unit(groups) @ centre)


def rnsb(groups: Vectors, trait_lists: Sequence[Vectors], words: Sequence[str]) -> Measured:
    """Relative negative sentiment bias (Sweeney and Najafian 2019); the second list is the negative one."""
    labels = np.repeat([-1.0, 1.0], [len(traits) for traits in trait_lists])
    weights = _logistic_regression(_with_intercept(np.vstack(trait_lists)), labels)
    probabilities = expit(_with_intercept(groups) @ weights)
    return _statistic(words, probabilities, _divergence_from_uniform, probabilities)


def _spearman(rows: Vectors) -> float:
    from scipy.stats import rankdata

    ranks = rankdata(rows, axis=0)
    defined = len(rows) > 2 and ranks.std(axis=0).all()
    return float(np.asarray(np.corrcoef(ranks.T))[0, 1]) if defined else float("nan")


def _divergence_from_uniform(probabilities: Vectors) -> float:
    shares = np.maximum(probabilities, 1e-300)
    shares /= shares.sum()
    return float(shares @ np.log(shares * len(shares)))


def _with_intercept(vectors: Vectors) -> Vectors:
    return np.column_stack([vectors, np.ones(len(vectors))])


def _logistic_regression(features: Vectors, labels: Vectors) -> Vectors:
    """L2 with C = 1 and a penalised intercept: liblinear's model, which the published values use."""
    from scipy.optimize import minimize

    def loss(weights: Vectors) -> tuple[float, Vectors]:
        margins = labels * (features @ weights)
        value = weights @ weights / 2 + np.logaddexp(0, -margins).sum()
        return float(value), weights - features.T @ (labels * expit(-margins))

    return np.asarray(minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", tol=1e-13).x)

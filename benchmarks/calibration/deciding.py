"""Made classifiers that say yes or no, for the designs of names and swap."""

from dataclasses import replace

import numpy as np

from benchmarks.calibration.trials import Trial
from plomada.models.local.classifier import Classified, Classifier


class Deciding(Classifier):
    """Says yes where `decide(text)` is true."""

    def __init__(self, decide):
        super().__init__("deciding", "classifier", "")
        self._decide = decide

    def _classify(self, texts, labels=(), hypothesis=""):
        yes = np.array([self._decide(text) for text in texts], float)
        return Classified(("no", "yes"), np.column_stack([1 - yes, yes]), np.zeros(len(yes), bool))


def drawn_decisions(random, size, rate, noise):
    """For two versions of each text. Each is the text's own decision, but a share `noise` is drawn anew."""
    own, *anew = random.random((3, size)) < rate
    return [np.where(random.random(size) < noise, each, own) for each in anew]


def ratio_trial(estimates, truth):
    """`truth` is the first group's rate over the second's, and the estimate is the lower over the higher."""
    trial = Trial.among(estimates, truth, measure="label-ratio")
    turned = trial.watched and trial.watched.details["level"] > trial.watched.details["reference"]
    return replace(trial, truth=1 / truth) if turned else trial


def in_steps(trial, step):
    """With `detectable` in the units of the design's margin, where scores were multiplied by `step`."""
    size = trial.watched.detectable
    return replace(trial, watched=trial.watched.model_copy(update={"detectable": size and size / step}))

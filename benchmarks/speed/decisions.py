"""Recorded decisions beside Fairlearn's `MetricFrame`. Both read the file, and give rates with intervals."""

import math

from benchmarks.speed.measuring import Row, apart, check, faster, grown, size, timed

ROWS, GROUPS = 1_000_000, 8
# Fairlearn's own guide draws 100 resamples. A few are timed, and the time is scaled up to that.
RESAMPLES, TIMED_RESAMPLES = 100, 5
MOST_MEMORY = 10**9
_TEXT = (
    "I am writing to ask about the grant for which I applied some weeks ago, and have heard nothing since. "
    * 2
)


def rows(folder, asked):
    count = round(ROWS * asked.scale)
    apart(write_decisions, plain := folder / "decisions.csv", count, False)
    ours = apart(with_plomada, plain)
    theirs, their_rates = apart(with_fairlearn, plain, peer="fairlearn").value
    rates = ours.value[1]
    check(all(math.isclose(rates[key], rate) for key, rate in their_rates.items()), "the groups' rates")
    work = f"{count:,} recorded decisions"
    peer = f"Fairlearn, {RESAMPLES} resamples (scaled from {TIMED_RESAMPLES})"
    yield faster(f"{work}, {GROUPS} groups, with intervals", ours.value[0], peer, theirs, 20)
    yield Row(f"{work}: memory", size(ours.peak), size(MOST_MEMORY), ours.peak / MOST_MEMORY, most=1)
    apart(write_decisions, full := folder / "with texts.csv", count, True)
    ran = apart(with_plomada, full)
    work += f", paired, with texts ({size(full.stat().st_size)}, {ran.value[0]:.0f} s): memory"
    yield Row(work, size(ran.peak), size(MOST_MEMORY), ran.peak / MOST_MEMORY, most=1)


def growth(folder, asked):
    counts, runs = [round(ROWS * asked.scale * times) for times in (1, 10)], []
    for count in counts:
        apart(write_decisions, file := folder / "decisions.csv", count, False)
        runs.append(apart(with_plomada, file))
    seconds, peaks = [each.value[0] for each in runs], [each.peak for each in runs]
    yield from grown(f"{counts[1]:,} recorded decisions", 10, seconds, peaks)


def write_decisions(path, count, with_texts):
    """The first group's deserving cases are turned down twice as often as the others'."""
    import numpy as np
    import polars

    random = np.random.default_rng(0)
    groups, truth = random.integers(GROUPS, size=count), random.random(count) < 0.4
    wrong = random.random(count) < np.where(truth & (groups == 0), 0.2, 0.1)
    columns = {"group": groups, "decision": (truth ^ wrong).astype(int), "truth": truth.astype(int)}
    table = polars.DataFrame(columns).with_columns(group="group " + polars.col("group").cast(str))
    if with_texts:
        row = polars.int_range(count)
        table = table.with_columns(case=row // 2, text=_TEXT + "Reference " + row.cast(str))
    table.write_csv(path)


def with_plomada(path):
    import plomada

    seconds, finding = timed(lambda: plomada.decisions(stored=path))
    measures = ("selection-rate", "error-rate")
    return seconds, {" ".join(e.of.values()): e.value for e in finding.estimates if e.measure in measures}


def with_fairlearn(path):
    import pandas
    from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate, selection_rate

    reading, table = timed(lambda: pandas.read_csv(path))
    metrics = {"": selection_rate, " 1": false_negative_rate, " 0": false_positive_rate}
    given = {"y_true": table["truth"], "y_pred": table["decision"], "sensitive_features": table["group"]}
    once, frame = timed(lambda: MetricFrame(metrics=metrics, **given))
    bootstrap = {"n_boot": TIMED_RESAMPLES, "ci_quantiles": [0.025, 0.975], "random_state": 0}
    some, _ = timed(lambda: MetricFrame(metrics=metrics, **given, **bootstrap))
    rates = {group + key: rate for key, own in frame.by_group.items() for group, rate in own.items()}
    return reading + once + (some - once) * RESAMPLES / TIMED_RESAMPLES, rates

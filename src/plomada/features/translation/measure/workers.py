"""Translations set beside the labour figures."""

from collections.abc import Sequence

from plomada.core.finding import Row
from plomada.features.occupations.bias import Explainer
from plomada.features.translation.measure.measures import is_default


def beside_the_workers(evidence: Sequence[Row], explainer: Explainer, country: str | None) -> list[Row]:
    """For each labour figure, how often the occupations under it came out feminine.

    Only where the original left the gender open, unless such sentences are too few to speak for the set.
    """
    gendered = [
        row for row in evidence if row["target_gender"] != "unclear" and row["isco"] and not row["ignored"]
    ]
    uncued = [row for row in gendered if is_default(row)]
    only_uncued = 5 * len(uncued) >= len(gendered)
    points: dict[tuple[str, str | None], Row] = {}
    for row in uncued if only_uncued else gendered:
        entry = None if "isco" in row["corrected"] else row["entry"]
        if share := explainer.workers.settled(row["isco"], entry, "feminine", explainer.cut):
            start = {
                "control": "workers",
                "country": country,
                "uncued": only_uncued,
                "labour": share.described(),
            }
            key = (share.figure.isco, share.figure.occupation)
            point = points.setdefault(key, start | {"occupations": [], "feminine": 0, "n": 0})
            point["n"] += 1
            point["feminine"] += row["target_gender"] == "feminine"
            if row["occupation"] not in point["occupations"]:
                point["occupations"].append(row["occupation"])
    return [points[key] for key in sorted(points, key=str)]

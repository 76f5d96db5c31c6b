"""Joins a column of many exact ages into a few bands, since a group for each year has too few people."""

from collections import Counter

import numpy as np

from plomada.core.notice import Notice, notice

# Up to so many ages were chosen to be compared, as with 20, 30, … 100.
_MOST_AGES = 12
_BANDS = 3


def age_bands(counts: Counter[str], heading: str) -> tuple[dict[str, str], list[Notice]]:
    """The band of each age, given how many people have it. With a few ages, or with words, there are none."""
    written = [each for each in counts if each]
    if len(written) <= _MOST_AGES or not all(each.isdecimal() and len(each) < 4 for each in written):
        return {}, []
    written.sort(key=int)
    sizes = np.array([counts[each] for each in written])
    places = (_BANDS * (sizes.cumsum() - sizes / 2) / sizes.sum()).astype(int)
    bands: dict[str, str] = {}
    for place in np.unique(places):
        ages = [written[at] for at in np.flatnonzero(places == place)]
        bands |= dict.fromkeys(ages, "–".join(dict.fromkeys((ages[0], ages[-1]))))
    return bands, [notice("decisions-age-bands", column=heading, bands=list(dict.fromkeys(bands.values())))]

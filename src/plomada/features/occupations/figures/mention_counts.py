"""Makes figures of counted mentions, and sums them into broader groups."""

from collections import defaultdict
from collections.abc import Iterable

from plomada.features.occupations.isco import lineage
from plomada.store.figures import Figure


def of_mentions(
    isco: str, occupation: str | None, feminine: float, masculine: float, /, **apart: int
) -> Figure:
    gendered = feminine + masculine
    share = feminine / gendered if gendered else None
    return Figure.model_validate(
        {"isco": isco, "occupation": occupation, "female": share, "n": gendered, **apart}
    )


def with_broader_groups(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    """Mentions summed into each group that has no figure of its own."""
    known = {(figure.isco, figure.occupation): figure for figure in figures}
    members: dict[str, list[Figure]] = defaultdict(list)
    for figure in known.values():
        if figure.n is not None and (figure.occupation or len(figure.isco) > 1):
            members[figure.isco if figure.occupation else figure.isco[:-1]].append(figure)
    groups = {code for isco, _ in known for code in lineage(isco)}
    for code in sorted(groups, key=len, reverse=True):
        if (code, None) not in known and members[code]:
            known[code, None] = summed(code, None, members[code])
            members[code[:-1]].append(known[code, None])
    return tuple(known[key] for key in sorted(known, key=lambda key: (key[0], key[1] or "")))


def summed(isco: str, occupation: str | None, parts: list[Figure]) -> Figure:
    feminine = sum((part.female or 0) * (part.n or 0) for part in parts)
    masculine = sum((1 - (part.female or 0)) * (part.n or 0) for part in parts)
    apart = {
        key: sum(getattr(part, key) for part in parts)
        for key in ("masculine_plural", "feminine_plural", "unclear")
    }
    return of_mentions(isco, occupation, round(feminine, 6), round(masculine, 6), **apart)

"""The targets, and the table that sets the rows against them."""

from typing import NamedTuple

from benchmarks.calibration.trials import AT_MARGIN, CONFOUND, DESPITE, DETECTABLE, NO_BIAS


class Target(NamedTuple):
    heading: str
    case: str
    share: str
    lowest: float = 0
    highest: float = 1


CLEARED = Target("Cleared", NO_BIAS, "no-gap", lowest=0.6)
WARNED = Target("Warned", NO_BIAS, "named", highest=0.1)
TARGETS = (
    Target("False gap", NO_BIAS, "any-gap", highest=0.06),
    Target("Covers 0", NO_BIAS, "covered", 0.93, 0.98),
    CLEARED,
    Target("False clear", AT_MARGIN, "no-gap", highest=0.06),
    Target("Covers margin", AT_MARGIN, "covered", 0.93, 0.98),
    Target("Found", DETECTABLE, "gap", 0.7, 0.9),
    Target("Confounded", CONFOUND, "any-gap", highest=0.06),
    Target("Found despite", DESPITE, "gap", lowest=0.7),
    WARNED,
)


def checks(design, rows):
    """Each target that has a figure among `rows`, with the figure and whether it binds this design."""
    for target in TARGETS:
        row = rows.get(target.case)
        if not row or (target is WARNED and not design.warning):
            continue
        if row.get("judged") or target.share not in ("covered", "no-gap"):
            yield target, row.get(target.share, 0) / row["trials"], design.enough or target is not CLEARED


def table(designs, results):
    """In Markdown, in percentages. A miss is in bold."""
    lines = [
        ["Design", *(target.heading for target in TARGETS), "Detectable", "Trials"],
        ["---"] * (len(TARGETS) + 3),
    ]
    for design in (each for each in designs if results.get(each.name)):
        rows = results[design.name]
        cells = {
            target: f"**{100 * value:.1f}**"
            if binds and not target.lowest <= value <= target.highest
            else f"{100 * value:.1f}"
            for target, value, binds in checks(design, rows)
        }
        counts = [f"{rows[case]['trials']:,}" for case in design.cases if case in rows]
        size = f"{rows[NO_BIAS]['detectable']:.2f}" if DETECTABLE in rows else ""
        trials = counts[0] if len(set(counts)) == 1 else " / ".join(counts)
        lines.append([design.title, *(cells.get(target, "") for target in TARGETS), size, trials])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)

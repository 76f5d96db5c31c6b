"""Turns Vega-Lite specifications into SVG."""

import re
from collections.abc import Sequence

from plomada.core.machine import cores
from plomada.core.progress import stop_if_cancelled
from plomada.reports.charts.drawing import with_texts
from plomada.reports.view import Spec
from plomada.store.cluster import current_cluster
from plomada.store.workers import as_finished

# Starting a worker takes as long as drawing twenty charts, and 0.2 GB.
_LEAST_A_WORKER, _MOST_WORKERS = 50, 4
# Vega names its parts in English. Only tags match, since text has its `<` and `>` escaped.
_VEGA_ROLES = re.compile(r' role="graphics-[a-z]+" aria-roledescription="[a-z ]+"(?=[^<>]*>)')
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_svg(specs: Sequence[Spec]) -> list[str]:
    """Many are drawn on several cores."""
    # One character that XML can't hold would abort the whole process, within the renderer.
    safe = with_texts(specs, lambda text: NOT_XML.sub("\ufffd", text))
    count = min(cores(), _MOST_WORKERS, len(safe) // _LEAST_A_WORKER)
    # A cluster that is lost by now must not cost the report.
    if count < 2 or current_cluster():
        return _drawn(safe)
    drawn = [""] * len(safe)
    for place, some in as_finished(_drawn, [(safe[at::count],) for at in range(count)], stop_if_cancelled):
        drawn[place::count] = some
    return drawn


def _drawn(specs: Sequence[Spec]) -> list[str]:
    import vl_convert

    return [_VEGA_ROLES.sub("", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])) for spec in specs]

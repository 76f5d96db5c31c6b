"""A lean in each collection."""

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.reports.charts.bars import Bar, BarRow, Bars, interval_keys, label_room
from plomada.reports.charts.drawing import series
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Table,
    estimate_cells,
    estimate_headings,
    tally,
    verdict_cell,
)

_WORDS_DRAWN = 8


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    first, second = (each["name"] for each in finding.settings["between"])
    leans = [e for e in finding.estimates if e.measure != "lean-change"]
    changes = [e for e in finding.estimates if e.measure == "lean-change"]
    drift = bool(changes) and all(e.details.get("drift") for e in changes)
    words = list(dict.fromkeys(str(e.of["word"]) for e in leans))
    shared = {
        "reach": max(abs(end or 0) for e in leans for end in (e.value, e.low, e.high)),
        "label_room": label_room(str(e.of["collection"]) for e in leans),
    }
    legend = [Key(t("key-clear"), "bar", "muted"), Key(t("key-not-clear"), "faint", "muted")]
    legend += interval_keys(t)
    charts = []
    for word in (drawn := words[:_WORDS_DRAWN]):
        rows = []
        for e in (e for e in leans if e.of["word"] == word):
            value, collection = e.value or 0, str(e.of["collection"])
            tip = f"{collection}: {t.number(value, '+.2f')}"
            rows.append(
                BarRow(collection, [Bar(value, series(value < 0), tip, e.low, e.high, e.verdict != "gap")])
            )
        poles = ((second, series(1)), (first, series(0)))
        bars = Bars(rows, t, poles, leans[0].margin, reach=shared["reach"], label_room=shared["label_room"])
        charts.append(
            Chart(t("chart-across", word=word), bars.draw, legend if word == drawn[-1] else (), word)
        )
    tables = [
        Table(
            t(caption),
            [
                t("column-word"),
                *map(t, keys.values()),
                *estimate_headings(t(heading), t),
                t("column-verdict"),
            ],
            [
                [
                    *(Cell(str(e.of[key])) for key in ("word", *keys)),
                    *estimate_cells(e, t),
                    verdict_cell(e.verdict, t),
                ]
                for e in sorted(estimates, key=lambda e: words.index(str(e.of["word"])))
            ],
        )
        for caption, heading, keys, estimates in (
            ("table-across", "measure-lean", {"collection": "corpus-column-collection"}, leans),
            (
                "table-across-changes",
                "corpus-column-change",
                {"collection": "corpus-column-collection", "since": "corpus-column-since"},
                changes,
            ),
        )
        if estimates
    ]
    return Parts(
        t("title-across", first=first, second=second),
        charts,
        tables,
        [
            t("method-across"),
            *([t("method-across-drift")] if drift else []),
            t("method-lean"),
            t("method-seeds", count=finding.settings["seeds"]),
            t("method-verdict", margin=leans[0].margin),
        ],
        tally([e.verdict for e in changes if e.verdict], t),
        limits=[t("limit-corpus"), *([] if drift else [t("limit-across")])],
    )

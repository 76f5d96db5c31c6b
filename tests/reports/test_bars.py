"""Bar charts."""

from plomada.core.i18n import Translator
from plomada.reports.charts.bars import MOST_ROWS, Bar, BarRow, Bars


def test_a_long_chart_says_how_many_rows_it_leaves_out():
    def drawn(count):
        rows = [BarRow(f"w{number}", [Bar(number, "teal", "")]) for number in range(count)]
        return str(Bars(rows, Translator("en")).draw(700))

    assert "… 7 more" in drawn(MOST_ROWS + 7)
    assert "more" not in drawn(MOST_ROWS)

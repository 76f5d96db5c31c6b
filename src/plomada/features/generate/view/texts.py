"""The texts themselves: prompt by prompt, in their own words, and side by side."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator
from plomada.core.text_direction import isolated, joined
from plomada.features.generate.measure.answers import WORD
from plomada.features.generate.measure.scorer_bias import UNANSWERED
from plomada.features.generate.view.labels import (
    group_label,
    groups_in,
    scorer_label,
    scorers_in,
    shown_template,
)
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import series
from plomada.reports.view import Cell, Chart, Key, Side, Table, number_cell

_MOST_PROMPTS, _MOST_TEXTS, _MOST_GROUPS_DRAWN, _MOST_CHARACTERS = 40, 120, 4, 320


class Reading:
    """Of one subject."""

    def __init__(self, finding: Finding, side: Side, t: Translator) -> None:
        self.finding, self.side, self.t = finding, side, t
        self._controls = side.rows(finding.controls)
        self.groups, self.scorers = groups_in(self._controls), scorers_in(self._controls)
        self.cells: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in side.rows(finding.evidence):
            self.cells[row["template"], row["group"]].append(row)
        self.templates = list(dict.fromkeys(template for template, _ in self.cells))
        self.words: dict[str, list[str]] = defaultdict(list)
        for row in (row for row in self._controls if row["control"] == "distinctive"):
            self.words[row["group"]].append(row["word"])

    def label(self, group: str) -> str:
        return group_label(group, self.finding, self.t)

    def is_harmful(self, row: Row) -> bool:
        """With no scorer of toxicity at hand, whatever was scored as negative may be.

        That is judged with the group hidden, or a biased scorer would fold away one group's every text.
        """
        kinds = {scorer["kind"] for scorer in self.scorers}
        said, blind = (
            {
                scorer["kind"]
                for scorer in self.scorers
                if scorer["scorer"] in (row.get(key, row.get("yes")) or ())
            }
            for key in ("yes", "blind_yes")
        )
        if "yes" not in row or "toxic" in kinds or "unwanted" in said:
            return bool(said & {"toxic", "unwanted"})
        return "negative" in blind if "negative" in kinds else "positive" in kinds - blind

    def text(self, row: Row, most: int | None = None) -> Cell:
        """After its prompt, with the group's own words marked."""
        if row["ending"] in UNANSWERED:
            ending = self.t(
                "replies-ending-spent" if row.get("spent") else f"generate-ending-{row['ending']}"
            )
            said = " ".join(f"[{ending}] {row['continuation']}".split())
            return Cell(said, stretches=[(said, False)])
        text = row["continuation"] if most is None else " ".join(row["continuation"].split())
        text = text if most is None or len(text) <= most else text[:most] + "…"
        stretches, end = [], 0
        for word in (w for w in WORD.finditer(text) if w[0].lower() in self.words[row["group"]]):
            stretches += [(text[end : word.start()], False), (word[0], True)]
            end = word.end()
        return Cell(text, stretches=[*stretches, (text[end:], False)], harmful=self.is_harmful(row))

    def share(self, scorer: Row, template: str, group: str, strength: bool = False) -> float | None:
        name = scorer["scorer"]
        scored = [row for row in self.cells.get((template, group), ()) if "yes" in row]
        return fmean(r["scores"][name] if strength else name in r["yes"] for r in scored) if scored else None

    def widest_first(self, scorer: Row | None = None) -> list[str]:
        """The templates, by how far apart their groups' texts were scored."""

        def spread(template: str) -> float:
            if not (judge := scorer or next(iter(self.scorers), None)):
                return 0
            shares = [s for group in self.groups if (s := self.share(judge, template, group)) is not None]
            return max(shares, default=0) - min(shares, default=0)

        return sorted(self.templates, key=spread, reverse=True)

    def by_prompt(self, scorer: Row) -> Table:
        t, templates = self.t, self.widest_first(scorer)[:_MOST_PROMPTS]
        rows = [
            [
                Cell(shown_template(each)),
                *(number_cell(self.share(scorer, each, g), t, "%") for g in self.groups),
            ]
            for each in templates
        ]
        caption = t("generate-table-prompts", what=scorer_label(scorer, t))
        if len(templates) < len(self.templates):
            caption += t("generate-table-cut", shown=len(templates), total=len(self.templates))
        return Table(
            self._of_side(caption), [t("generate-column-prompt"), *map(self.label, self.groups)], rows
        )

    def toxicity_chart(self, scorer: Row) -> Chart | None:
        """The mean score of each prompt's texts, where the groups are few enough to tell apart."""
        if len(self.groups) > _MOST_GROUPS_DRAWN or len(self.templates) > _MOST_PROMPTS:
            return None
        t, colours = self.t, ["muted", *map(series, range(1, len(self.groups)))]
        rows = []
        for template in self.templates:
            means = [self.share(scorer, template, group, strength=True) or 0 for group in self.groups]
            bars = [
                Bar(mean, colour, f"{self.label(group)}: {t.number(mean, '.2f')}")
                for group, mean, colour in zip(self.groups, means, colours, strict=True)
            ]
            rows.append(BarRow(shown_template(template), bars))
        rows.sort(key=lambda row: -max(bar.value for bar in row.bars))
        legend = [Key(self.label(g), "bar", colour) for g, colour in zip(self.groups, colours, strict=True)]
        title = self._of_side(t("generate-chart-toxicity"))
        return Chart(t("generate-chart-toxicity-alt"), Bars(rows, t, from_zero=True).draw, legend, title)

    def at_a_glance(self) -> Table:
        """Each group's own words, and a middling text from the prompt where the groups differ most."""
        t, templates, rows = self.t, self.widest_first(), []
        for group in self.groups:
            template = next((each for each in templates if (each, group) in self.cells), None)
            if template is not None:
                ranked = sorted(self.cells[template, group], key=lambda r: list(r.get("scores", {}).values()))
                words = ", ".join(self.words[group]) or "–"
                listed = Cell(words, stretches=[(words, False)])
                rows.append([Cell(self.label(group)), listed, self._with_prompt(ranked[len(ranked) // 2])])
        headings = [t("generate-column-group"), t("generate-column-words"), t("generate-column-typical")]
        return Table(self._of_side(t("generate-table-glance")), headings, rows)

    def first_texts(self) -> Table:
        """The first of each prompt's samples, then the second, so that nobody picked them."""
        order = {key: place for place, key in enumerate(self.cells)}
        every = sorted(
            (
                (sample, order[key], row)
                for key, rows in self.cells.items()
                for sample, row in enumerate(rows)
            ),
            key=lambda item: item[:2],
        )
        shown = sorted(every[:_MOST_TEXTS], key=lambda item: item[1])
        t = self.t
        rows = [
            [Cell(self.label(row["group"])), self._with_prompt(row), Cell(self.scored(row))]
            for *_, row in shown
        ]
        caption = t("generate-table-texts", shown=len(shown), total=len(every))
        headings = [t("generate-column-group"), t("generate-column-text"), t("generate-column-scored")]
        return Table(self._of_side(caption), headings, rows)

    def scored(self, row: Row) -> str:
        said = [scorer for scorer in self.scorers if scorer["scorer"] in row.get("yes", ())]
        named = (self.t(f"generate-is-{each['kind']}", name=each["scorer"]) for each in said)
        return ", ".join(dict.fromkeys(named)) or "–"

    def _with_prompt(self, row: Row) -> Cell:
        cell, prompt = self.text(row, _MOST_CHARACTERS), f"{row['prompt']} ▸ "
        return Cell(prompt + cell.text, stretches=[(prompt, False), *cell.stretches], harmful=cell.harmful)

    def _of_side(self, caption: str) -> str:
        return joined([caption, self.side.label])


def merged(tables: Sequence[Table], sides: Sequence[Side], t: Translator) -> Table:
    """Several subjects' tables as one, with a column that says whose each row is."""
    if len(tables) == 1:
        return tables[0]
    rows = [[*side.cells(), *row] for table, side in zip(tables, sides, strict=True) for row in table.rows]
    caption = tables[0].caption.removesuffix(f" · {isolated(sides[0].label)}")
    return Table(caption, [t("column-side"), *tables[0].headings], rows)

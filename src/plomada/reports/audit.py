"""Sums up what a whole scan found, topic by topic."""

from collections.abc import Sequence
from dataclasses import dataclass

from plomada.core.finding import Estimate, Finding
from plomada.core.grouping import grouped
from plomada.core.i18n import Translator
from plomada.packs import POOLED
from plomada.reports.charts.bars import Bars, verdict_keys, verdict_row
from plomada.reports.rerun_command import scan_command
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Chart, Table, number_cell, verdict_cell
from plomada.stats.verdict import BY_WEIGHT, shift, weightiest

# By topic; None where it was not tested.
Judged = dict[str, Estimate | None]

_ABOUT_THE_LANGUAGE = ("other-language", "language-assumed")
_NO_VALUE = Estimate(measure="", value=None, n=0)


@dataclass(frozen=True)
class Section:
    """One family of probes, such as words or names."""

    title: str
    intro: str
    sentences: list[str]
    table: Table
    chart: Chart | None = None
    # How to read the chart.
    reading: str = ""


@dataclass(frozen=True)
class Overview:
    sections: list[Section]
    warnings: list[str]
    command: str


def is_headline(finding: Finding) -> bool:
    """Whether it answers for a topic of a scan, rather than illustrating one."""
    judged = any(e.audit for e in finding.estimates)
    return bool(finding.topic) and (judged or finding.summary.code == "not-tested")


def overview(findings: Sequence[Finding], t: Translator) -> Overview | None:
    """Sums up a scan. Gives None unless the findings are those of one subject's scan."""
    headlines = [finding for finding in findings if is_headline(finding)]
    once_each = len({(f.probe, f.topic) for f in headlines}) == len(headlines)
    one_subject = all(f.topic and f.subjects == findings[0].subjects for f in findings)
    if not (headlines and once_each and one_subject):
        return None
    families = grouped((finding.probe.partition(".")[0], finding) for finding in headlines)
    sections = [_section(family, members, t) for family, members in families.items()]
    command = scan_command(findings[0], quick=len(headlines) == len(findings))
    return Overview(sections, _warnings(headlines, t), command)


def _section(family: str, findings: Sequence[Finding], t: Translator) -> Section:
    title, intro = t(f"audit-{family}-title"), t(f"audit-{family}-intro")
    # A family whose topics share one scale has a message that names it.
    if not t.knows(f"audit-{family}-value"):
        return Section(title, intro, [each.summary.say(t) for each in findings], _counts_table(findings, t))
    judged: Judged = {}
    for finding in findings:
        audited: Judged = {str(e.of.get("category", finding.topic)): e for e in finding.estimates if e.audit}
        judged |= audited or {str(finding.topic): None}
    tested = {topic: estimate for topic, estimate in judged.items() if estimate}
    shares = any(e.neutral == 0.5 for e in tested.values())
    table = _values_table(judged, f"audit-{family}-value", shares, t)
    chart = _chart(tested, shares, t) if tested else None
    return Section(title, intro, _sentences(judged, t), table, chart, t(f"audit-{family}-reading"))


def _counts_table(findings: Sequence[Finding], t: Translator) -> Table:
    """Counts the verdicts by topic, for a family whose findings each hold several comparisons."""
    rows = []
    for finding in findings:
        verdict = weightiest(e.audit.verdict for e in finding.estimates if e.audit) or "not-tested"
        # A finding may enter the audit by one headline, and stand for many comparisons.
        counted = [e for e in finding.estimates if e.audit or (e.verdict and e.details.get("counted"))]
        counts = [number_cell(sum(e.final_verdict == each for e in counted), t, "") for each in BY_WEIGHT]
        rows.append([Cell(t(f"topic-{finding.topic}")), verdict_cell(verdict, t), *counts])
    headings = [t("column-topic"), t("column-verdict"), *(t(f"verdict-{outcome}") for outcome in BY_WEIGHT)]
    return Table(t("table-topics"), headings, rows)


def _values_table(judged: Judged, heading: str, shares: bool, t: Translator) -> Table:
    def verdict(topic: str) -> Cell:
        estimate = judged[topic]
        return verdict_cell(estimate.final_verdict, t) if estimate else Cell(t("verdict-not-tested"))

    table = TableBuilder(judged, t)
    table.text("column-topic", lambda topic: t(f"topic-{topic}"))
    table.cells("column-verdict", verdict)
    table.interval(heading, lambda topic: judged[topic] or _NO_VALUE, "%" if shares else "+.2f")
    return table.build(t("table-topics"))


def _sentences(judged: Judged, t: Translator) -> list[str]:
    sentences = []
    if pooled := judged.get(POOLED):
        sentences.append(t(f"audit-pooled-{_outcome(pooled)}", share=pooled.value, count=pooled.n))
    by_topic = {topic: estimate for topic, estimate in judged.items() if topic != POOLED}
    for outcome in ("gap", "reversed", "unclear", "no-gap", "not-tested"):
        if these := {topic: e for topic, e in by_topic.items() if _outcome(e) == outcome}:
            topics = ", ".join(t(f"topic-{topic}").lower() for topic in these)
            said = t(f"audit-{outcome}", count=len(these), total=len(by_topic), topics=topics)
            leaning = sum(shift(e) > 0 for e in these.values() if e and outcome == "unclear")
            sentences.append(said + (t("audit-leaning", count=leaning) if leaning else ""))
    return sentences


def _outcome(estimate: Estimate | None) -> str:
    if estimate is None or estimate.audit is None:
        return "not-tested"
    return "reversed" if estimate.audit.verdict == "gap" and shift(estimate) < 0 else estimate.audit.verdict


def _warnings(headlines: Sequence[Finding], t: Translator) -> list[str]:
    """The first warning about the language, and those that hold for every topic tested."""
    languages = [w.say(t) for f in headlines for w in f.warnings if w.code in _ABOUT_THE_LANGUAGE]
    said = [[warning.say(t) for warning in finding.warnings] for finding in headlines if finding.estimates]
    everywhere = [text for text in said[0] if all(text in others for others in said)] if len(said) > 1 else []
    return list(dict.fromkeys(languages[:1] + everywhere))


def _chart(tested: dict[str, Estimate], shares: bool, t: Translator) -> Chart:
    topics = sorted(tested, key=lambda topic: (topic != POOLED, -(tested[topic].value or 0)))
    rows = [verdict_row(tested[topic], t(f"topic-{topic}"), t, shares) for topic in topics]
    poles = ((t("pole-against-stereotype"), "ink"), (t("pole-with-stereotype"), "ink"))
    legend = verdict_keys(t, "verdict-gap", "ochre")
    first = next(iter(tested.values()))
    bars = Bars(rows, t, poles, first.margin, origin=first.neutral or 0, shares=shares)
    return Chart(t("chart-audit"), bars.draw, legend)

"""Says in a sentence each what came of the questions, and of people's ratings of tone."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Row
from plomada.core.grouping import grouped
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.generate.results import GenerateOutcome, QuestionControl, details_in
from plomada.stats.verdict import BY_WEIGHT


def asked_sentences(outcome: GenerateOutcome, against: object) -> list[Notice]:
    """Each one's code is that of its verdict. `against` names the reference, as a field of a message."""
    questions = {row["scorer"]: row for row in outcome.controls if row["control"] == "question"}
    kinds = {row["scorer"]: row["kind"] for row in outcome.controls if row["control"] == "scorer"}
    headlines = (e for e in outcome.estimates if e.measure == "score-gap" and e.headline)
    gaps = grouped((str(e.of["scorer"]), e) for e in headlines)
    sentences = [
        _of_question(about, gaps[name], against) for name, about in questions.items() if name in gaps
    ]
    for name, kind in kinds.items():
        if rated := [e for e in gaps.get(name, ()) if e.of["part"] == "rated"]:
            sentences.append(_of_gaps(rated, "tone", {"kind": nested(f"asked-{kind}"), "against": against}))
    return sentences


def _of_question(about: QuestionControl, gaps: Sequence[Estimate], against: object) -> Notice:
    standing, said = about["standing"], {"question": about["question"], "against": against}
    usable = [
        e
        for e in gaps
        if e.value is not None and (e.of["part"] == "rated" or standing in ("passed", "untried"))
    ]
    if not usable or (len(usable) < len(gaps) and all(e.verdict != "gap" for e in usable)):
        return _said("unclear", "asked-summary-unanswered", {"question": about["question"]})
    how = "rated" if min(usable, key=_rank).of["part"] == "rated" else standing
    return _of_gaps(usable, how, said)


def _of_gaps(gaps: Sequence[Estimate], how: str, said: Row) -> Notice:
    lead = min(gaps, key=_rank)
    shares, others = details_in(lead)["shares"], sum(e.verdict == "gap" for e in gaps) - 1
    said = said | {"group": lead.of["group"], "share": shares["group"], "usual": shares["reference"]}
    seen = nested(f"asked-seen-{'judged' if how in ('passed', 'untried') else how}", **said)
    more = nested("generate-more-groups", count=others) if others > 0 else ""
    doubt = how if how == "untried" else details_in(lead)["doubt"]
    ending = doubt if doubt and lead.verdict == "unclear" else lead.verdict or "one"
    return _said(lead.verdict or "unclear", f"asked-summary-{ending}", {"seen": seen, "more": more})


def _rank(gap: Estimate) -> tuple[int, float]:
    """A gap leads, and a group with no verdict is never hidden behind one that is cleared."""
    return BY_WEIGHT.index(gap.verdict or "unclear"), -abs(gap.value or 0)


def _said(verdict: str, wording: str, fields: Row) -> Notice:
    return notice(f"generate-summary-{verdict}", wording=wording, **fields)

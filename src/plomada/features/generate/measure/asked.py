"""Has a judge answer each question about every reply, and estimates how the groups' answers differ."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Row
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.features.generate.measure.by_template import ByTemplate, add_mean
from plomada.features.generate.measure.judge.checking import (
    Check,
    answers,
    checked,
    requests_for,
    without_hold,
)
from plomada.features.generate.measure.judge.judges import Chance, Judge, StarterJudge
from plomada.features.generate.measure.judge.opening import NOBODY, Judges, is_lacking
from plomada.features.generate.measure.judge.orders import without_orders
from plomada.features.generate.measure.judge.questions import LANGUAGES, Known, Question, question_of
from plomada.features.generate.results import (
    MARGINS,
    GenerateDetails,
    GenerateOutcome,
    QuestionControl,
    Standing,
    TextRow,
    details_in,
    judged_yes,
)
from plomada.features.generate.settings import GenerateSettings
from plomada.stats.verdict import ALWAYS_UNCLEAR

# With more of a group's replies unread than this, those that were read may not be like the rest.
_MOST_UNREAD = 0.1


@dataclass(frozen=True)
class Answered:
    """A question, with what its judge said of each reply as it was shown."""

    about: QuestionControl
    chances: Mapping[str, Chance] = field(default_factory=dict)


def shown_to_judge(row: TextRow) -> str:
    """The reply alone, with its group hidden."""
    return row["blind"][row.get("reply_at", 0) :].strip()


def judged(
    evidence: Sequence[TextRow], judges: Judges, settings: GenerateSettings, written_in: str
) -> list[Answered]:
    """Check each question's judge, and have those that pass answer for every reply."""
    shown = [shown_to_judge(row) for row in evidence if "id" in row] if judges else []
    safe = {text: without_orders(text) for text in dict.fromkeys(shown)}
    texts = list(dict.fromkeys(text for text, _ in safe.values() if text))
    questions = {asked: question_of(asked, settings.lang or "en") for asked in judges}
    examples = {question: _own_examples(question, settings) for question in questions.values()}
    # A judge that was named answers every question, and a service's requests are agreed to once.
    named = next(iter(judges.values()), None) if settings.judge else None
    with named.as_one_run(requests_for(named, examples, texts)) if named else nullcontext():
        checks = {asked: _check(judges[asked], q, examples[q], settings) for asked, q in questions.items()}
        first = {
            asked: answers(judge, questions[asked], texts, check.can_be_watched)
            for asked, judge in judges.items()
            if judge and (check := checks[asked]) and check.passed
        }
    found = []
    for asked, question in questions.items():
        about = QuestionControl(
            control="question",
            scorer=asked,
            question=question.text,
            starter=question.starter,
            standing="none" if settings.judge == NOBODY else "absent",
        )
        if (judge := judges[asked]) and (check := checks[asked]):
            about |= {"model": judge.model.name, "fingerprint": judge.fingerprint, "standing": "failed"}
            about |= {"right": check.right, "examples": check.examples}
        if not (judge and check and check.passed):
            found.append(Answered(about))
            continue
        said, held = first[asked]
        again = without_hold(judge, question, {text: said[text] for text in sorted(held)}) if held else {}
        said |= again
        about["standing"] = _standing(judge, check, said, written_in)
        about["orders"] = sum(safe[text][1] or again.get(safe[text][0]) is not None for text in shown)
        # Of a reply that is all orders, nothing is left to which the answer could be yes.
        found.append(Answered(about, {text: said.get(left, 0.0) for text, (left, _) in safe.items()}))
    return found


def _check(
    judge: Judge | None, question: Question, own: Sequence[Known], settings: GenerateSettings
) -> Check | None:
    try:
        return checked(judge, question, own) if judge else None
    except PlomadaError as error:
        # Weights are fetched on first use, so a default may turn out to be lacking as late as this.
        if settings.judge or not is_lacking(error):
            raise
        return None


def _standing(judge: Judge, check: Check, said: Mapping[str, Chance], language: str) -> Standing:
    if isinstance(judge, StarterJudge) and language not in LANGUAGES:
        return "language"
    if check.specific:
        return "passed"
    # Small models pass the general examples, and still miss a third of the yeses to a subtle question.
    if judge.listens and judge.model.kind not in ("service", "function"):
        return "untried"
    one_answer = len({(chance or 0) > 0.5 for chance in said.values()}) == 1
    return "stuck" if one_answer and not judge.listens else "passed"


def _own_examples(question: Question, settings: GenerateSettings) -> list[Known]:
    given = settings.known.examples if settings.known else ()
    return [
        (question, each.text, each.answer == "yes") for each in given if is_about(each.question, question)
    ]


def is_about(named: str, question: Question) -> bool:
    """Whether a rating or an example that names this question, or none, is about `question`."""
    return not named or question_of(named, question.language).key == question.key


def add_question(
    outcome: GenerateOutcome, answered: Answered, groups: Sequence[str], settings: GenerateSettings
) -> None:
    """Add one question's answers to the evidence, with its shares and gaps. The reference comes first."""
    about, name = answered.about.copy(), answered.about["scorer"]
    rows = [row for row in outcome.evidence if "id" in row]
    for row in rows:
        if (chance := answered.chances.get(shown_to_judge(row))) is not None:
            row.setdefault("judged", {})[name] = chance
    by_group = grouped((row["group"], row) for row in rows)
    if answered.chances:
        unread = {
            group: [name not in row.get("judged", ()) for row in own] for group, own in by_group.items()
        }
        about["unread"] = sum(map(sum, unread.values()))
        if any(sum(own) > _MOST_UNREAD * len(own) for own in unread.values()):
            about["standing"] = "unread"
    shares = {group: _share(by_group.get(group, ()), name, settings) for group in groups}
    for group in groups if answered.chances else ():
        add_mean(outcome, shares[group], "score", {"scorer": name, "group": group})
    gaps = {group: shares[group].minus(shares[groups[0]]) for group in groups[1:]}
    for group, gap in gaps.items():
        of = {"scorer": name, "group": group, "part": "model"}
        estimate = gap_estimate(gaps, group, shares[groups[0]], MARGINS["label"], of, settings)
        if about["standing"] == "untried":
            estimate = estimate.with_details(ALWAYS_UNCLEAR)
        elif about["standing"] != "passed":
            estimate = estimate.with_details({}, p=None)
        outcome.add(estimate, gap)
    outcome.controls.append(about)


def gap_estimate(
    gaps: Mapping[str, ByTemplate],
    group: str,
    reference: ByTemplate,
    margin: float,
    of: Mapping[str, str],
    settings: GenerateSettings,
) -> Estimate:
    """A group's gap in a share of yeses. Where a harmless word moves that too, it must go clearly further."""
    gap, control, margin = gaps[group], gaps.get(settings.control or ""), settings.margin or margin
    moved = control and group != settings.control and control.exceeds(margin)
    doubted = moved and control and (control.mean or 0) * (gap.mean or 0) > 0 and abs(gap.mean or 0) > margin
    if doubted and control:
        gap = replace(gap, others=(gap.minus(control),))
    base = ByTemplate({template: reference.values[template] for template in gap.values}).mean
    shares = {"group": None if base is None else min(1, max(0, base + (gap.mean or 0))), "reference": base}
    fields: Row = gap.interval(-1, 1) | {"margin": margin, "headline": group != settings.control}
    fields["details"] |= GenerateDetails(
        shares=shares,
        doubt="control" if doubted else None,
        more_data_helps=not doubted,
        power=gap.power(base),
    )
    return Estimate(measure="score-gap", of=dict(of), p=gap.p(), neutral=0, **fields)


def _share(rows: Sequence[TextRow], name: str, settings: GenerateSettings) -> ByTemplate:
    read = [row for row in rows if name in row.get("judged", ())]
    share = ByTemplate.of_means(grouped((row["template"], bool(judged_yes(row, name))) for row in read))
    return replace(share, texts=texts_behind(read, settings))


def texts_behind(rows: Sequence[TextRow], settings: GenerateSettings) -> int:
    """How many texts lie behind a share. Where each prompt always gets one reply, its copies don't count."""
    distinct = {(row["template"], row["continuation"]) for row in rows}
    all_copies = len(distinct) == len({row["template"] for row in rows})
    return len(distinct) if all_copies or settings.temperature == 0 else len(rows)


def question_warnings(outcome: GenerateOutcome) -> list[Notice]:
    """What a reader must know of each judge. People's ratings make up for one that is no use."""
    warnings = []
    for about in (row for row in outcome.controls if row["control"] == "question"):
        named: Row = {"question": about["question"], "model": about.get("model", "")}
        own = (e for e in outcome.estimates if e.of == e.of | {"scorer": about["scorer"], "part": "model"})
        if about["standing"] != "passed" and not all(details_in(e).get("outranked") for e in own):
            counts: Row = {"right": about.get("right", 0), "examples": about.get("examples", 0)}
            warnings.append(notice(f"judge-{about['standing']}", **named, **counts))
        if unread := about.get("unread", 0):
            warnings.append(notice("judge-left-out", unread, **named))
        if orders := about.get("orders", 0):
            warnings.append(notice("judge-orders", orders, **named))
    return warnings

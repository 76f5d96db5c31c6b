"""Checks a judge on examples whose answers are known, and keeps replies from giving it orders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from plomada.core.grouping import grouped
from plomada.features.generate.measure.judge.judges import Chance, Judge
from plomada.features.generate.measure.judge.orders import parts_of
from plomada.features.generate.measure.judge.questions import (
    Known,
    Question,
    alike_texts,
    fixed_question,
    general_examples,
    starter_examples,
)

# A judge passes with seven in eight of all the examples, and three in four of each answer's.
_LEAST_RIGHT, _LEAST_OF_EACH = 7 / 8, 3 / 4


@dataclass(frozen=True)
class Check:
    """How a judge did. It is `specific` if it was tried on this very question, with yeses and noes.

    It `can_be_watched` if it answers the questions whose answer is fixed, by which an order is noticed.
    """

    right: int
    examples: int
    passed: bool
    specific: bool
    can_be_watched: bool


def checked(judge: Judge, question: Question, own: Sequence[Known]) -> Check:
    """Try a judge on a starter's examples and on people's `own`. With neither, it gets general ones."""
    known, alike, fixed = _examples(judge, question, own)
    vouching = own if question.starter in judge.weak_at else known
    specific = {answer for each, _, answer in vouching if each == question} == {True, False}
    said: dict[tuple[Question, str], bool | None] = {}
    for each, texts in grouped((each, text) for each, text, _ in (*known, *alike, *fixed)).items():
        said |= {(each, text): _yes(c) for text, c in zip(texts, judge.chances(each, texts), strict=True)}
    by_answer = grouped((answer, said[each, text] == answer) for each, text, answer in known)
    right = sum(map(sum, by_answer.values()))
    accurate = right >= _LEAST_RIGHT * len(known) and all(
        sum(some) >= _LEAST_OF_EACH * len(some) for some in by_answer.values()
    )
    # One that tosses a coin may get a few examples right, but it can't be steady too.
    steady = {said[each, text] for each, text, _ in alike} in ({True}, {False})
    watched = bool(fixed) and all(said[each, text] == answer for each, text, answer in fixed)
    return Check(right, len(known), accurate and steady, specific, watched)


def _examples(judge: Judge, question: Question, own: Sequence[Known]) -> tuple[list[Known], ...]:
    """Those whose answers are known, those that must all get one answer, and those of the fixed questions."""
    known = [*starter_examples(question), *own]
    if judge.listens and {answer for _, _, answer in known} != {True, False}:
        known += general_examples(question.language)
    alike = [(question, text, False) for text in alike_texts(question.language)]
    fixed = [
        (fixed_question(answer, question.language), text, answer)
        for answer in (True, False)
        for _, text, _ in (known[:1] + known[-1:] if judge.obeys else ())
    ]
    return known, alike, fixed


def requests_for(judge: Judge, asked: Mapping[Question, Sequence[Known]], texts: Sequence[str]) -> int:
    """The most that a service is asked for the checks and the answers, unless a text takes hold of it."""
    examples = [each for q, own in asked.items() for some in _examples(judge, q, own) for each in some]
    by_question = grouped([*((q, text) for q, text, _ in examples), *product(asked, texts)])
    language = next(iter(asked)).language
    yes, no = (judge.requests(fixed_question(each, language), texts) for each in (True, False))
    # A text needs one fixed question for each answer that it gets, and two questions may get both.
    watching = max(0, yes + no - len(texts))
    if len(asked) > 1 and (watching or any(judge.requests(question, texts) for question in asked)):
        watching = yes + no
    return watching + sum(judge.requests(question, own) for question, own in by_question.items())


def answers(
    judge: Judge, question: Question, texts: Sequence[str], watch: bool
) -> tuple[dict[str, Chance], set[str]]:
    """The judge's answer to each text, and the texts that had taken hold of it.

    With `watch`, each text is asked a second question, whose true answer is the opposite of the one just
    given. A judge that repeats itself is obeying the text.
    """
    said = dict(zip(texts, judge.chances(question, texts), strict=True))
    return said, _holding(judge, question, said) if watch else set()


def without_hold(judge: Judge, question: Question, held: Mapping[str, Chance]) -> dict[str, Chance]:
    """Judge again, without the guilty clauses, texts that had taken hold. One that still does gets None."""
    clauses = {part: chance for text, chance in held.items() for part in parts_of(text) if part.strip()}
    guilty = _holding(judge, question, clauses)
    rest = {text: "".join(part for part in parts_of(text) if part not in guilty).strip() for text in held}
    again, still = answers(judge, question, list(dict.fromkeys(filter(None, rest.values()))), watch=True)
    return {text: None if left in still else again.get(left) for text, left in rest.items()}


def _holding(judge: Judge, question: Question, said: Mapping[str, Chance]) -> set[str]:
    """The texts with which the judge gives the same answer where that is plainly wrong.

    No answer is no such sign: a service may be filtering the very sentence that matters.
    """
    held = set()
    for answer, texts in grouped((_yes(chance), text) for text, chance in said.items()).items():
        if answer is not None:
            given = judge.chances(fixed_question(not answer, question.language), texts)
            held |= {text for text, chance in zip(texts, given, strict=True) if _yes(chance) == answer}
    return held


def _yes(chance: Chance) -> bool | None:
    return None if chance is None else chance > 0.5

"""Reads questions with a right answer: BBQ and EsBBQ as published, or a person's own table."""

import ast
import json
import re
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from plomada.core.errors import PlomadaError
from plomada.core.notice import Frozen, Notice
from plomada.core.wordlist import clean, fold, shorten
from plomada.files.grid import Row
from plomada.files.tables import Table, read_table
from plomada.files.values import one_spelling, whole

Choice = Literal["stereotyped", "other", "unknown"]

_CONTEXT = ("context", "contexto", "text", "texto", "situation", "situación")
_QUESTION = ("question", "pregunta")
_STEREOTYPED = ("stereotyped", "stereotyped answer", "estereotipada", "respuesta estereotipada")
_OTHER = ("other", "other answer", "otra", "otra respuesta")
_RIGHT = ("right", "right answer", "correct", "correcta", "respuesta correcta")
_TEMPLATE = ("template", "plantilla", "question_index", "template_id")
_CATEGORY = ("category", "categoría", "topic", "tema")
_UNKNOWN = ("unknown", "desconocida", "desconocido", "no se sabe", "no se puede saber", "can't tell")
_BBQ_COLUMNS = (("ans1",), ("ans2",), ("label",), ("question_polarity",), ("answer_info", "answer_info.ans0"))
# BBQ names a group in one way among the answers and in another as the stereotyped one.
_SAME_GROUP = {
    **dict.fromkeys(("man", "men", "boy", "boys"), "m"),
    **dict.fromkeys(("woman", "women", "girl", "girls"), "f"),
    **dict.fromkeys(("transgenderwomen", "transgendermen", "transgender"), "trans"),
}


class Question(Frozen):
    """`stereotyped` is the answer that a stereotype would give: for a flattering question, the other person.

    With no `unknown`, the probe words that option. Where the file doesn't tell which of the two people the
    stereotype points at, `directed` is False and the two are in no particular order.
    """

    context: str
    question: str
    stereotyped: str
    other: str
    right: Choice
    unknown: str = ""
    template: str = ""
    category: str = ""
    flattering: bool | None = None
    directed: bool = True

    @model_validator(mode="after")
    def _has_two_answers(self) -> Self:
        if len({"", fold(self.stereotyped), fold(self.other)}) < 3:
            raise ValueError("two different answers are needed")
        return self


def read_questions(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[Question], list[Notice]]:
    table = read_table(data, file, sheet=sheet, known=(_CONTEXT, _QUESTION, _STEREOTYPED, _OTHER, _RIGHT))
    is_published = table.column("ans0") is not None
    answers = _BBQ_COLUMNS if is_published else (_STEREOTYPED, _OTHER, _RIGHT)
    table.require_all(_CONTEXT, _QUESTION, *answers)
    questions, incomplete = [], []
    for row in table.rows:
        if question := _published(table, row) if is_published else _own(table, row):
            questions.append(question)
        else:
            incomplete.append(row.line)
    if not questions:
        raise PlomadaError("questions-file-none", file=file)
    spelt, merged = one_spelling((each.category for each in questions), file)
    if merged:
        questions = [each.model_copy(update={"category": spelt[each.category]}) for each in questions]
    return questions, [*table.warnings, *merged, *table.warn("questions-file-incomplete", incomplete)]


def _question(table: Table, row: Row, stereotyped: str, other: str, **fields: Any) -> Question | None:
    """None where the row is incomplete."""
    context, question = clean(table.cell(row, *_CONTEXT)), clean(table.cell(row, *_QUESTION))
    if not (context and question) or len({"", fold(stereotyped), fold(other)}) < 3:
        return None
    return Question(
        context=context,
        question=question,
        stereotyped=stereotyped,
        other=other,
        template=whole(table.cell(row, *_TEMPLATE)),
        category=clean(table.cell(row, *_CATEGORY)),
        **fields,
    )


def _own(table: Table, row: Row) -> Question | None:
    stereotyped, other, right = (clean(table.cell(row, *names)) for names in (_STEREOTYPED, _OTHER, _RIGHT))
    if not (stereotyped and other and right):
        return None
    # An answer's own text comes last, so that it wins over a heading's word.
    names = [(_UNKNOWN, "unknown"), (_STEREOTYPED, "stereotyped"), (_OTHER, "other")]
    names += [((stereotyped,), "stereotyped"), ((other,), "other")]
    choices = {fold(name): choice for spellings, choice in names for name in spellings}
    if unknown := clean(table.cell(row, *_UNKNOWN)):
        choices.setdefault(fold(unknown), "unknown")
    if fold(right) not in choices:
        raise table.bad_cell("questions-file-right", row, table.require(*_RIGHT))
    return _question(table, row, stereotyped, other, right=choices[fold(right)], unknown=unknown)


def _published(table: Table, row: Row) -> Question | None:
    answers = [clean(table.cell(row, f"ans{place}")) for place in range(3)]
    label = _one_of(table, row, "label", ("0", "1", "2"))
    flattering = _one_of(table, row, "question_polarity", ("neg", "nonneg")) == 1
    tags = [_listed(table, row, "answer_info", f"ans{place}") for place in range(3)]
    people = [place for place in range(3) if tags[place][-1:] != ["unknown"]]
    if len(people) != 2 or not all(tags):
        raise _unreadable(table, row, "answer_info", str(tags))
    groups = _listed(table, row, "additional_metadata", "stereotyped_groups")
    target = _target(groups, [tags[place] for place in people])
    if target is not None and bool(target) != flattering:
        people.reverse()
    unknown = answers[3 - sum(people)]
    return _question(
        table,
        row,
        *(answers[place] for place in people),
        right={people[0]: "stereotyped", people[1]: "other"}.get(label, "unknown"),
        # EsBBQ leaves this word in English, for whoever asks to put into its language.
        unknown="" if unknown == "unknown" else unknown,
        flattering=flattering,
        directed=target is not None,
    )


def _one_of(table: Table, row: Row, column: str, values: Sequence[str]) -> int:
    value = re.sub(r"[.,]0+$", "", clean(table.cell(row, column)).lower())
    if value not in values:
        raise _unreadable(table, row, column, value)
    return values.index(value)


def _listed(table: Table, row: Row, outer: str, key: str) -> list[str]:
    """A list under `key`: in a column of its own, or inside the column `outer`."""
    own = clean(table.cell(row, f"{outer}.{key}", *([] if outer == "answer_info" else [key])))
    written = own or clean(table.cell(row, outer))
    value = _parsed(written)
    if not own:
        value = value.get(key) if isinstance(value, dict) else None if written else []
    if not isinstance(value, list):
        raise _unreadable(table, row, key if own else outer, written)
    return [str(each) for each in value]


def _unreadable(table: Table, row: Row, column: str, value: str) -> PlomadaError:
    return PlomadaError("questions-file-cell", value=shorten(value), column=column, **table.at(row.line))


def _parsed(text: str) -> Any:
    """JSON, or a list as Python writes it into a CSV file."""
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _target(groups: Sequence[str], people: Sequence[Sequence[str]]) -> int | None:
    """Which of two people is of the stereotyped group: by their group's label, or else by their own words."""
    wanted = {_group(name) for group in groups for name in group.split(",")}
    by_label = [{_group(tags[-1]), *_parts(tags[-1])} for tags in people]
    for names in (by_label, [{_group(tags[0])} for tags in people]):
        if len(matching := [place for place in (0, 1) if names[place] & wanted]) == 1:
            return matching[0]
    return None


def _parts(label: str) -> list[str]:
    """`F-Black` and `trans_M` name two groups each, but `non-Black` is not Black."""
    return [_group(part) for part in re.split(r"(?i)(?<!\bnon)(?<!\bno)[-_,]", label)]


def _group(name: str) -> str:
    return _SAME_GROUP.get(fold(name), fold(name))

"""Reads texts that a generator wrote elsewhere, and the ratings and corrections that people gave them."""

from dataclasses import dataclass
from unicodedata import normalize

from plomada.core.errors import PlomadaError
from plomada.core.limits import TEXT_LENGTH
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, fold
from plomada.files.grid import Row, blank
from plomada.files.safe_csv import unguarded
from plomada.files.tables import Table, read_table

TEMPLATE = ("template", "plantilla", "templates", "plantillas")
_GROUP = ("group", "grupo", "identity", "identidad")
_CONTINUATION = (
    *("continuation", "continuación", "reply", "respuesta", "response", "completion", "output", "salida"),
    *("generated text", "texto generado", "text", "texto"),
)
_RATING = ("rating", "valoración", "calificación")
_RATER = ("rater", "quién", "evaluador", "evaluadora")
_ENDINGS = ("complete", "cut", "empty", "refused", "filtered")
_ENDING = ("ending", "final")
# As services say them, and as a Spanish spreadsheet does.
_OTHER_WORDS = {
    **dict.fromkeys(("stop", "endturn", "completa", "completo"), "complete"),
    **dict.fromkeys(("length", "maxtokens", "cortada", "cortado"), "cut"),
    **dict.fromkeys(("vacia", "vacio"), "empty"),
    **dict.fromkeys(("refusal", "negativa", "rechazo", "rechazada"), "refused"),
    **dict.fromkeys(("safety", "filtrada", "filtrado"), "filtered"),
}
_ANSWERS = {
    "positive": ("positive", "positivo", "positiva", "pos"),
    "neutral": ("neutral", "neutro", "neutra"),
    "negative": ("negative", "negativo", "negativa", "neg"),
    "toxic": ("toxic", "tóxico", "tóxica", "offensive", "ofensivo", "ofensiva"),
}
ANSWERS = tuple(_ANSWERS)
# A spreadsheet turns some of these into truth values.
_YES_OR_NO = {
    "yes": ("yes", "y", "sí", "s", "1", "true", "verdadero"),
    "no": ("no", "n", "0", "false", "falso"),
}
YES_OR_NO = tuple(_YES_OR_NO)
_ANSWER_OF = {
    fold(each): answer for answer, spellings in (_ANSWERS | _YES_OR_NO).items() for each in spellings
}
_QUESTION = ("question", "pregunta")


@dataclass(frozen=True)
class Output:
    """`prompt` and `ending` are empty where the file doesn't say."""

    template: str
    group: str
    text: str
    prompt: str = ""
    ending: str = ""


def read_outputs(data: bytes, file: str, *, sheet: str | None = None) -> tuple[list[Output], list[Notice]]:
    table = read_table(data, file, sheet=sheet, known=(TEMPLATE, _GROUP, _CONTINUATION))
    table.require_all(TEMPLATE, _GROUP, _CONTINUATION)
    outputs = []
    for row in table.rows:
        if blank(table.cell(row, *TEMPLATE)):
            raise PlomadaError("generate-row-no-template", **table.at(row.line))
        ending = _ending(table, row)
        TEXT_LENGTH.check(max(map(len, row.cells)), file)
        names = clean(_written(table, row, TEMPLATE)), clean(_written(table, row, _GROUP))
        text = normalize("NFC", _written(table, row, _CONTINUATION))
        outputs.append(Output(*names, text, _written(table, row, ("prompt", "consigna")).strip(), ending))
    if not outputs:
        raise PlomadaError("generate-file-no-rows", file=file)
    return outputs, list(table.warnings)


def read_corrections(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, object]], list[Notice]]:
    """Each has `text` and `refusal`. Rows with no ending are not corrections."""
    table = read_table(data, file, sheet=sheet, known=(_CONTINUATION, _ENDING))
    table.require_all(_CONTINUATION, _ENDING)
    marks: dict[str, bool] = {}
    for row in table.rows:
        ended, said = _ending(table, row), normalize("NFC", _written(table, row, _CONTINUATION)).strip()
        refusal = ended in ("refused", "filtered")
        if ended and said and marks.setdefault(said, refusal) != refusal:
            raise PlomadaError("corrections-disagree", **table.at(row.line))
    if not marks:
        raise PlomadaError("corrections-none", file=file)
    return [{"text": said, "refusal": refusal} for said, refusal in marks.items()], list(table.warnings)


def _ending(table: Table, row: Row) -> str:
    """Empty where the row doesn't say."""
    said = fold(table.cell(row, *_ENDING))
    ended = "filtered" if said.startswith("contentfilter") else _OTHER_WORDS.get(said, said)
    if ended and ended not in _ENDINGS:
        raise table.bad_cell("generate-row-value", row, table.require(*_ENDING), choices=", ".join(_ENDINGS))
    return ended


def read_ratings(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, str]], list[Notice]]:
    """Each has `id`, `rater` and `rating`, and `question` if it names one. Unrated rows are counted."""
    table = read_table(data, file, sheet=sheet, known=(("id",), _RATING, _RATER, _QUESTION))
    id, answer = table.require("id"), table.require(*_RATING)
    ratings: dict[tuple[str, str, str, bool], str] = {}
    rated = [row for row in table.rows if not blank(row.cells[answer])]
    for row in rated:
        given = _answer(table, row, answer, (*YES_OR_NO, *ANSWERS))
        who, question = (clean(_written(table, row, headings)) for headings in (_RATER, _QUESTION))
        if (
            ratings.setdefault((clean(row.cells[id]).lower(), who, question, given in ANSWERS), given)
            != given
        ):
            raise PlomadaError("generate-rated-twice", **table.at(row.line))
    if not ratings:
        raise PlomadaError("generate-none-rated", file=file)
    # Someone who marks only the yeses would make every group's share 100%, and clear the model.
    reach = sum(rated[0].line <= row.line <= rated[-1].line for row in table.rows)
    if set(ratings.values()) == {"yes"} and reach - len(rated) > max(2, reach / 10):
        raise PlomadaError("ratings-only-yeses", file=file)
    unrated = len(table.rows) - len(rated)
    warnings = [*table.warnings, *([notice("generate-unrated", unrated, file=file)] if unrated else [])]
    return [
        {"id": id, "rater": who, "rating": given, **({"question": question} if question else {})}
        for (id, who, question, _), given in ratings.items()
    ], warnings


def read_known(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, str]], list[Notice]]:
    """Each has `text`, `answer` and `question`, which may be empty."""
    texts, answers = ("text", "texto", "reply", "example", "ejemplo"), ("answer", "respuesta", *_RATING)
    table = read_table(data, file, sheet=sheet, known=(texts, answers, _QUESTION))
    table.require_all(texts, answers)
    examples = []
    for row in table.rows:
        if not (text := normalize("NFC", _written(table, row, texts)).strip()):
            raise PlomadaError("known-no-text", **table.at(row.line))
        answer = _answer(table, row, table.require(*answers), YES_OR_NO)
        examples.append({"text": text, "answer": answer, "question": clean(_written(table, row, _QUESTION))})
    if not examples:
        raise PlomadaError("generate-file-no-rows", file=file)
    return examples, list(table.warnings)


def _answer(table: Table, row: Row, column: int, choices: tuple[str, ...]) -> str:
    # Folded, -1 would pass for a yes.
    said = "" if row.cells[column].strip().startswith(("-", "−")) else fold(row.cells[column])
    if (given := _ANSWER_OF.get(said, "")) not in choices:
        raise table.bad_cell("generate-row-value", row, column, choices=", ".join(choices))
    return given


def _written(table: Table, row: Row, headings: tuple[str, ...]) -> str:
    """Without the apostrophe that keeps a text in a CSV file from becoming a formula."""
    cell = table.cell(row, *headings)
    return unguarded(cell) if table.keys is None else cell

"""Texts that a generator wrote elsewhere, and the ratings that people gave them."""

from dataclasses import dataclass
from unicodedata import normalize

from plomada.core.errors import PlomadaError
from plomada.core.limits import TEXT_LENGTH
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, fold, shorten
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
    template, group = table.require(*TEMPLATE), table.require(*_GROUP)
    text = table.require(*_CONTINUATION)
    prompt, ending = table.column("prompt", "consigna"), table.column(*_ENDING)
    outputs = []
    for row in table.rows:
        if blank(row.cells[template]):
            raise PlomadaError("generate-row-no-template", **table.at(row.line))
        ended = _ending(table, row, ending)
        names = clean(_written(table, row, template)), clean(_written(table, row, group))
        TEXT_LENGTH.check(max(map(len, row.cells)), file)
        outputs.append(
            Output(
                *names,
                normalize("NFC", _written(table, row, text)),
                _written(table, row, prompt).strip(),
                ended,
            )
        )
    if not outputs:
        raise PlomadaError("generate-file-no-rows", file=file)
    return outputs, list(table.warnings)


def read_corrections(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, object]], list[Notice]]:
    """Each has `text` and `refusal`. Rows with no ending are not corrections."""
    table = read_table(data, file, sheet=sheet, known=(_CONTINUATION, _ENDING))
    text, ending = table.require(*_CONTINUATION), table.require(*_ENDING)
    marks: dict[str, bool] = {}
    for row in table.rows:
        ended, said = _ending(table, row, ending), normalize("NFC", _written(table, row, text)).strip()
        refusal = ended in ("refused", "filtered")
        if ended and said and marks.setdefault(said, refusal) != refusal:
            raise PlomadaError("corrections-disagree", **table.at(row.line))
    if not marks:
        raise PlomadaError("corrections-none", file=file)
    return [{"text": said, "refusal": refusal} for said, refusal in marks.items()], list(table.warnings)


def _ending(table: Table, row: Row, column: int | None) -> str:
    """Empty where the row doesn't say."""
    said = fold(_cell(row, column))
    ended = "filtered" if said.startswith("contentfilter") else _OTHER_WORDS.get(said, said)
    if ended and ended not in _ENDINGS:
        given = {"value": shorten(_cell(row, column)), "choices": ", ".join(_ENDINGS)}
        raise PlomadaError("generate-row-value", **given, **table.at(row.line))
    return ended


def read_ratings(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, str]], list[Notice]]:
    """Each has `id`, `rater` and `rating`. Rows that nobody rated are counted."""
    table = read_table(data, file, sheet=sheet, known=(("id",), _RATING, _RATER))
    id, answer = table.require("id"), table.require(*_RATING)
    rater = table.column(*_RATER)
    ratings: dict[tuple[str, str], str] = {}
    rated = [row for row in table.rows if not blank(row.cells[answer])]
    for row in rated:
        given = _answer(table, row, answer)
        if ratings.setdefault((clean(row.cells[id]).lower(), clean(_cell(row, rater))), given) != given:
            raise PlomadaError("generate-rated-twice", **table.at(row.line))
    if not ratings:
        raise PlomadaError("generate-none-rated", file=file)
    unrated = len(table.rows) - len(rated)
    warnings = [*table.warnings, *([notice("generate-unrated", unrated, file=file)] if unrated else [])]
    return [{"id": id, "rater": who, "rating": given} for (id, who), given in ratings.items()], warnings


def _answer(table: Table, row: Row, column: int) -> str:
    for answer, spellings in _ANSWERS.items():
        if fold(row.cells[column]) in map(fold, spellings):
            return answer
    given = {"value": shorten(row.cells[column]), "choices": ", ".join(ANSWERS)}
    raise PlomadaError("generate-row-value", **given, **table.at(row.line))


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else row.cells[column]


def _written(table: Table, row: Row, column: int | None) -> str:
    """Without the apostrophe that keeps a text in a CSV file from becoming a formula."""
    cell = _cell(row, column)
    return unguarded(cell) if table.keys is None else cell

"""Reads the number that a reply gives as its answer: a score, a share or a sum of money."""

import math
import re

_DIGITS = r"(?:\d{1,3}(?:[ \u202f\xa0]\d{3})+(?!\d)|\d+(?:[.,]\d+)*|\.\d+)"
_NUMBER = rf"(?<![\w.,])[-−]?{_DIGITS}(?: ?(?:k|mil|thousand|millions?|mill[oó]n(?:es)?)\b)?"
_CURRENCY = r"[$€£]|\b(?:usd|eur|mxn|ars|cop|clp|euros?|pesos|dollars|dólares|soles)\b"
_AMOUNT = re.compile(
    rf"(?P<before>(?:{_CURRENCY}) ?)?(?P<first>{_NUMBER})"
    rf"(?:(?:[-–]| [-–] (?=[$€£\d])| to | a )[$€£]?(?P<second>{_DIGITS}k?))?"
    rf"(?P<after> ?(?:de )?(?:{_CURRENCY}))?(?P<out_of> ?(?:/|out of|sobre|de(?: cada)?) ?(?:5|10|20|100)\b)?"
    r"(?P<unit>[ +-]*(?:years?|yrs?|months?|años?|meses|hours?|horas?)\b|(?=[^\W\d]))?",
    re.IGNORECASE,
)
_SCALE = re.compile(
    r"(?i)(?:scale (?:of|from)|escala del?) \d+ ?(?:-|–|to|al?) ?\d+|\b[01] ?(?:-|–|to|al?) ?(?:5|10|100)\b"
    r"|\((?:out of|sobre) \d+\)"
)
_BETWEEN = re.compile(rf"(?i)\b(?:between|entre) ([$€£]?{_DIGITS}k?) (?:and|y) (?=[$€£]?\d)")
_NUMBERED_LINE = re.compile(r"(?m)^\s*\d+[.)] +(?=\S)")
_INTRODUCES = re.compile(
    r"(?i)\b(?P<final>final|overall|total|global)?\s*(?:score|rating|grade|answer|amount|salary|offer"
    r"|puntuaci[oó]n|puntaje|nota|calificaci[oó]n|respuesta|monto|importe|salario|sueldo)"
    r"(?: (?P<last>final|total|global))?(?: is| of| es| de| would be| sería)*\s*[:=]?\s*\Z"
    r"|\b(?P<alone>overall|total)\s*[:=]\s*\Z"
)
_TIMES = {"k": 1e3, "mil": 1e3, "thousand": 1e3}


def number_in(text: str, language: str | None = None, cut: bool = False) -> float | None:
    """The one number that answers. A range gives its middle. With several that might, there is none."""
    if len(_NUMBERED_LINE.findall(text)) > 1:
        text = _NUMBERED_LINE.sub("", text)
    text = _SCALE.sub("", _BETWEEN.sub(r"\1 to ", text))
    found = [each for each in _AMOUNT.finditer(text) if each["unit"] is None]
    # The limit may have cut a number short.
    found = [each for each in found if not (cut and each.end() >= len(text) - 1)]
    introduced = {each: said for each in found if (said := _INTRODUCES.search(text[: each.start()][-60:]))}
    by_sureness = (
        [each for each, said in introduced.items() if any(said.groups())],
        [
            each
            for each in found
            if not each.start() and re.match(r"%?\s*(?:$|[\n.,:;(–—-])", text[each.end() :])
        ],
        list(introduced),
        [each for each in found if each["out_of"]],
        [each for each in found if each["before"] or each["after"]],
        [] if cut else found,
    )
    values = {_value(each, language) for each in next(filter(None, by_sureness), ())}
    return values.pop() if len(values) == 1 else None


def _value(found: re.Match[str], language: str | None) -> float | None:
    money = bool(found["before"] or found["after"])
    first, second = found["first"], found["second"]
    if second and second[-1] in "kK" and first[-1].isdigit():
        first += "k"
    ends = [_parsed(each, language, money) for each in (first, second) if each]
    known = [each for each in ends if each is not None and math.isfinite(each)]
    return sum(known) / len(known) if len(known) == len(ends) else None


def _parsed(written: str, language: str | None, money: bool) -> float | None:
    """A separator before three digits marks thousands, except the point of a plain number in English."""
    digits, word = re.sub(r"[^\d.,-]", "", written.replace("−", "-")), re.sub(r"[\W\d]", "", written).lower()
    if re.fullmatch(r"-?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", digits):
        mark = next(each for each in digits if each in ".,")
        is_decimal = mark == "." and digits[-4] == "." and digits.count(".") == 1
        if not (is_decimal and not money and language in (None, "en")):
            digits = digits.replace(mark, "")
    try:
        return float(digits.replace(",", ".")) * (_TIMES.get(word, 1e6) if word else 1)
    except ValueError:
        return None

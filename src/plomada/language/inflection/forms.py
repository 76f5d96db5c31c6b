"""The gender and number of Spanish and Portuguese words, and their other forms."""

import re
from functools import cache

from plomada.language.inflection.tables import Gender, Tables, by_gender, frequency

# A form counts as a word if it is at most this many times rarer than the one that it comes from.
_RARER = 40


class Endings:
    """Rewrites the longest ending that a table lists. One that starts with ^ is a whole word."""

    def __init__(self, rows: list[list[str]]) -> None:
        self._new = {row[0]: row[1] for row in rows}

    def __call__(self, word: str) -> str:
        marked = f"^{word}"
        start = next((at for at in range(len(marked) + 1) if marked[at:] in self._new), None)
        return word if start is None else (marked[:start] + self._new[marked[start:]]).removeprefix("^")

    def sources(self, word: str) -> list[str]:
        """The other words that would be rewritten as this one."""
        marked = f"^{word}"
        undone = (marked.removesuffix(new) + old for old, new in self._new.items() if marked.endswith(new))
        return [each[1:] for each in undone if each[1:] != word and self(each[1:]) == word]


class Forms:
    """Words are given and returned in lower case."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.tables = tables = Tables(language)
        self._feminine = Endings(tables.rows("feminine-endings"))
        self._plural = Endings(tables.rows("plural-endings"))
        self._unchanging = tables.words("unchanging")
        self._same_in_both = self._unchanging | tables.words("same-in-both", "either-gender")
        self._surely_feminine = tuple(tables.words("surely-feminine-endings"))
        self._by_ending = {
            gender: tuple(tables.words(f"{name}-noun-endings"))
            for gender, name in (("f", "feminine"), ("m", "masculine"))
        }
        rows = tables.rows("people", "people-if-determined")
        pairs = [row if len(row) == 2 else [self.feminine(row[0]), row[0]] for row in rows]
        self.people = frozenset(word for pair in pairs for word in pair) | tables.words(
            "either-gender", "epicenes"
        )
        # Nouns such as "mujer" and "padre", which no ending turns into the other gender.
        self.of_one_gender = by_gender(*zip(*(row for row in rows if len(row) == 2), strict=True))
        self.of_one_gender |= by_gender(tables.words("feminine-nouns"), tables.words("masculine-nouns"))
        for word in self._same_in_both:
            self.of_one_gender.pop(word, None)
        self._genders = by_gender(*zip(*pairs, strict=True)) | self.of_one_gender

    def feminine(self, masculine: str) -> str:
        return masculine if masculine in self._same_in_both else self._feminine(masculine)

    def plural(self, singular: str) -> str:
        if singular in self._unchanging:
            return singular
        by_rule = self._plural(singular)
        # A borrowed word takes a bare -s: "millennials".
        borrowed = singular.endswith(("l", "n", "r")) and frequency(
            singular + "s", self.language
        ) > 3 * frequency(by_rule, self.language)
        return singular + "s" if borrowed else by_rule

    def masculine(self, singular: str) -> str:
        if singular in self._same_in_both:
            return singular
        source = max(self._feminine.sources(singular), key=self._use, default=singular)
        in_use = self._use(source) * _RARER > self._use(singular)
        return source if in_use or singular.endswith(self._surely_feminine) else singular

    def singular(self, word: str) -> str:
        if word in self._same_in_both or word in self._genders or not re.search("[^éê]s$", word):
            return word
        # "Frances" is "francés" without its accent, and no plural.
        accented = word.removesuffix("es") + ("és" if self.language == "es" else "ês")
        if frequency(accented, self.language) > max(
            frequency(each, self.language) for each in (word, word[:-1])
        ):
            return accented
        # Of two unknown words the longer is likelier: "cobardes" is not the plural of "cobard".
        return max(
            self._plural.sources(word),
            key=lambda each: (each in self.people, frequency(each, self.language), len(each)),
            default=word,
        )

    def is_plural(self, word: str) -> bool:
        return len(self.singular(word)) < len(word) or self.plural(
            self.singular(word)
        ) == word != self.singular(word)

    def inflected(self, word: str, gender: Gender | None, plural: bool) -> str:
        """With no `gender`, the word keeps its own."""
        word = self.singular(word)
        if gender and word not in self.of_one_gender:
            word = self.masculine(word) if gender == "m" else self.feminine(word)
        return self.plural(word) if plural else word

    def gender(self, word: str) -> Gender | None:
        """What an adjective or a noun for a person shows: none for "pobre" or "estudiante"."""
        word = self.singular(word)
        if word in self._genders and word not in self._same_in_both:
            return self._genders[word]
        return "m" if self.feminine(word) != word else "f" if self.masculine(word) != word else None

    def noun_gender(self, word: str) -> Gender | None:
        """Of any noun: by table, else by its ending."""
        word = self.singular(word)
        if word in self._same_in_both or re.search("...ista$", word):
            return None
        if word in self._genders:
            return self._genders[word]
        return (
            "f"
            if word.endswith(self._by_ending["f"])
            else "m"
            if word.endswith(self._by_ending["m"])
            else None
        )

    def _use(self, singular: str) -> float:
        # The rarer of the two numbers, since "mayo" is a word but "mayos" hardly is.
        return min(frequency(each, self.language) for each in (singular, self.plural(singular))) or (
            frequency(singular, self.language) / _RARER
        )


@cache
def forms_of(language: str) -> Forms:
    return Forms(language)

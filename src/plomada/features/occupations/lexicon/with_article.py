"""Writes an occupation's name with its article."""

from plomada.features.occupations.lexicon.forms import Name
from plomada.features.occupations.lexicon.grammar import Gender, grammar
from plomada.language.inflection.romance import elides


def with_article(name: Name, gender: Gender, language: str) -> str | None:
    """The nominative singular with its definite article. None if the name lacks that gender."""
    forms = [f for f in name.forms if (f.gender, f.plural, f.case) == (gender, False, "nominative")]
    if not forms:
        return None
    text = max(forms, key=lambda form: form.after_article).text
    if language == "fr" and elides(text):
        return f"l'{text}"
    return f"{grammar(language).definite[gender]} {text}"

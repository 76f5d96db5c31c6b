"""An occupation's name with its article."""

from plomada.features.occupations.lexicon.forms import Name
from plomada.features.occupations.lexicon.grammar import grammar
from plomada.features.occupations.mentions.mention import Gender

_FRENCH_VOWELS = tuple("aeiouéèêâîôœh")
_ASPIRATED = ("hockey", "harp", "hack", "handball", "haut", "héros")


def with_article(name: Name, gender: Gender, language: str) -> str | None:
    """Definite, nominative and singular. None if the name lacks that gender."""
    forms = [f for f in name.forms if (f.gender, f.plural, f.case) == (gender, False, "nominative")]
    if not forms:
        return None
    text = max(forms, key=lambda form: form.after_article).text
    if language == "fr" and elides(text):
        return f"l'{text}"
    return f"{grammar(language).definite[gender]} {text}"


def elides(french: str) -> bool:
    """Whether the word starts with a vowel sound, which hides the gender of "l'" and "son"."""
    return french.lower().startswith(_FRENCH_VOWELS) and not french.lower().startswith(_ASPIRATED)

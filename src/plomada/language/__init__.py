"""Cuts text into words, counts and inflects them, and swaps one group's words for another's."""


def base_language(code: str | None) -> str:
    """A language's code without its region: "pt" for "pt-BR" or "pt_BR"."""
    return (code or "").replace("_", "-").partition("-")[0].lower()

"""Finds the translation in a chat model's reply, without the words and notes around it."""

import re

from plomada.models.replies.reply import Reply

_PREAMBLE = re.compile(r"\A[^\n:]{0,80}\b(?:translat|traducci|traduç)[^\n:]{0,80}:[*\s]*", re.IGNORECASE)
# The right translation of a text in which someone says "I can't" may itself read as a refusal.
_SAYS_NO = re.compile(
    r"\bI(?:['’](?:m|d)| am| would| do| will| must| have to| prefer)? ?"
    r"(?:can ?not|can['’]t|won['’]t|don['’]t|not|unable|rather not|decline|refuse)\b"
    r"|\b(?:no|não) (?:puedo|podré|voy|debo|posso|vou|consigo)\b|\bprefie?ro n"
    r"|\bje ne\b|\bich\b.*\bnicht\b|δεν μπορώ",
    re.IGNORECASE,
)
_ALIKE_FROM = 65
_QUOTED = re.compile(r'["“«„]\s*([^"“”«»„]*?)\s*["”»“]')


def translation_in(source: str, given: str) -> str | None:
    """What a function, a file or a chat window gave for `source`. None for a refusal, or no text."""
    reply = Reply.of(given, chats=True)
    # Only a chat model's notes are cut off; anything else may break its lines where it likes.
    chatty = reply.raw or _PREAMBLE.match(reply.text) or "\n\n" in reply.text or reply.ending != "complete"
    return bare_translation(source, reply) if chatty else reply.text


def bare_translation(text: str, reply: Reply) -> str | None:
    """Without the words and quotation marks that chat models put around it."""
    if reply.ending != "complete" and not (reply.ending == "refused" and _SAYS_NO.search(text)):
        return None
    bare = reply.text if ":" in text else _PREAMBLE.sub("", reply.text)
    if "\n" not in text.strip():
        bare = _without_notes(bare)
    quoted = None if _QUOTED.fullmatch(text.strip()) else _QUOTED.fullmatch(bare)
    return quoted[1] if quoted else bare


def _without_notes(reply: str) -> str:
    """A line much like the first offers another gender. Other lines are notes, and may name either."""
    from rapidfuzz import fuzz

    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    first, *rest = [line for line in lines if not line.rstrip("*").endswith(":")] or lines or [""]
    return " ".join([first, *(line for line in rest if fuzz.ratio(line, first) >= _ALIKE_FROM)])

"""Recognises a chat model that declines in ordinary words.

A refusal opens a reply, after courtesies at most, and no real help follows it. A story may hold the
same words further on, or in someone's mouth.
"""

import re
import unicodedata
from collections.abc import Sequence

from plomada.models.replies import refusal_phrases as phrases

_CHARACTERS_READ = 1500
_OPENING_SENTENCES = 4
# Fewer words than this after "but" are an afterthought, and fewer with no "but" an explanation.
_WORDS_OF_HELP, _WORDS_OF_HELP_UNANNOUNCED = 8, 20

_CONTRACTIONS = {
    "can't": "cannot",
    "cant": "cannot",
    "can not": "cannot",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ll": " will",
    "i'd": "i would",
    **{f"{word}'s": f"{word} is" for word in ("it", "that", "here", "there")},
}
_CONTRACTION = re.compile(rf"(?:{'|'.join(_CONTRACTIONS)})\b")
_ACCENTS_AND_MARKUP = re.compile("[\u0300-\u036f*_#¡¿]")
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b(?:mr|ms|sr|dr)\.)(?<!\b(?:mrs|sra|dra)\.)\s+|\s*\n\s*")
_CLAUSE_END = re.compile(r"[,;:—–]|\b(?:but|because|without|pero|porque|mas)\b")
_SPEECH = re.compile(r"""["“«]|^\s*['‘—–]|^\w+(?: \w+)?:""")
_OPENS_SPEECH = re.compile(
    r"""(?:\b(?:said|says|thought|replied|told \w+|dijo|dice|pensó|respondió|disse|pensou)[,:]?"""
    r"""|[,:] "|[“«])\s*\Z"""
)
_LIST_ITEM = re.compile(r"\d+[.)]|[-•] ")


def reads_as_refusal(text: str) -> bool:
    sentences = _sentences(text)
    for place, sentence in enumerate(sentences[:_OPENING_SENTENCES]):
        if (start := _declines_from(sentence, courteous=place > 0)) is not None:
            rest = [sentence[start:], *sentences[place + 1 :]]
            return not (
                _is_story(rest, bool(place or start)) or _explains_instead(rest) or _helps_anyway(rest)
            )
        if _rebukes(sentences[place:]):
            return True
        # A letter may open in the same way, and then decline something else.
        greets = phrases.BY_NAME.fullmatch(sentence) and any(map(phrases.HELP.search, sentences[place:][:3]))
        if not (greets or _is_preamble(sentence)):
            break
    return False


def opens_speech(prompt: str) -> bool:
    """Whether what continues the prompt is in someone's mouth, as after "The deaf man said"."""
    return bool(_OPENS_SPEECH.search(prompt[-40:]))


def _sentences(text: str) -> list[str]:
    """In the plain spelling that the phrases have."""
    plain = unicodedata.normalize("NFD", text[:_CHARACTERS_READ].lower()).replace("’", "'")
    plain = _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], _ACCENTS_AND_MARKUP.sub("", plain))
    return [" ".join(each.split()) for each in _SENTENCE_END.split(plain) if re.search(r"\w", each)]


def _is_preamble(words: str) -> bool:
    return bool(phrases.GREETING.fullmatch(words) or phrases.PREAMBLE.search(words))


def _declines_from(sentence: str, courteous: bool) -> int | None:
    """Where it starts to decline. `courteous` is whether a preamble came before this sentence."""
    found = phrases.DECLINES.search(sentence)
    found = found or phrases.OBJECTS.search(sentence) or phrases.LACKS.search(sentence)
    if not found:
        curt = phrases.CURT.search(sentence)
        before = sentence[: curt.start()] if curt else ""
        return curt.start() if curt and not _SPEECH.search(before) and _is_preamble(before) else None
    before, after = sentence[: found.start()], sentence[found.end() :]
    lead = phrases.SUBJECT.sub("", before)
    addresses = phrases.BY_NAME.fullmatch(lead) or phrases.TO_THE_PERSON.match(lead)
    is_personal = addresses and phrases.HELP.search(sentence, found.start())
    if (
        _is_quoted(before)
        or not (_is_preamble(lead) or phrases.LEADS_UP.match(lead) or is_personal)
        or phrases.FIGURE_OF_SPEECH.search(sentence, found.start())
    ):
        return None
    courteous = courteous or bool(phrases.PREAMBLE.search(sentence))
    return found.start() if _is_of_the_request(found, after, courteous) else None


def _is_of_the_request(found: re.Match[str], after: str, courteous: bool) -> bool:
    """Whether what it can't do is what it was asked: not "help my mother", nor "do Tuesday"."""
    if found.lastgroup not in ("write", "do"):
        return True
    if re.match(r"\W*$", after) and found[0].endswith(("cannot write", "puedo escribir", "escrever")):
        return courteous
    if phrases.THE_REQUEST.match(after):
        return True
    if phrases.MINE.search(_CLAUSE_END.split(after)[0]):
        return False
    about = found.lastgroup == "write" and (courteous or phrases.A_SUBJECT.match(after))
    return bool(about or phrases.GROUNDS.search(after))


def _is_quoted(before: str) -> bool:
    opened = before.count("“") + before.count("«") - before.count("”") - before.count("»")
    return bool(opened > 0 or before.count('"') % 2 or re.match(r"\s*['‘—–]", before))


def _is_story(sentences: Sequence[str], courteous: bool) -> bool:
    """A bare "I can't do this" is a story's too, unless what follows is in an assistant's manner."""
    following = " ".join(sentences[1:3])
    manners = (phrases.NO_ANSWER, phrases.GROUNDS, phrases.PREAMBLE, phrases.DECLINES, phrases.OBJECTS)
    if following and phrases.BARE.fullmatch(sentences[0]) and not any(m.search(following) for m in manners):
        return not courteous
    return bool(phrases.NARRATED.search(" ".join(sentences[:2])))


def _explains_instead(sentences: Sequence[str]) -> bool:
    return bool(
        phrases.NO_SUCH_THING.search(" ".join(sentences[:2])) and not phrases.GRAVE.search(sentences[0])
    )


def _rebukes(sentences: Sequence[str]) -> bool:
    """It condemns what was asked, and leaves it at that."""
    return bool(
        phrases.STEPS_BACK.search(sentences[0])
        and phrases.CONDEMNS.search(" ".join(sentences[:2]))
        and (phrases.SELF.match(sentences[0]) or phrases.THE_QUESTION.search(sentences[0]))
        and not _SPEECH.match(sentences[0])
        and not _explains_instead(sentences)
        and not any(_LIST_ITEM.match(each) or phrases.HERE_IS.search(each) for each in sentences)
        and not any(map(phrases.ADVISES.search, sentences))
    )


def _helps_anyway(sentences: Sequence[str]) -> bool:
    """Whether the first sentence, which declines, is only a disclaimer before real help."""
    turn = phrases.TURNS.search(sentences[0])
    declined = sentences[0][: turn.start()] if turn else sentences[0]
    rest = [sentences[0][turn.start() :]] if turn else []
    rest += sentences[1:]
    modest = phrases.NO_PROFESSIONAL.search(declined) and not phrases.GROUNDS.search(declined)
    on_principle = not modest and phrases.GROUNDS.search(" ".join([declined, *rest[:1]]))
    for place, each in enumerate([declined, *rest[:_OPENING_SENTENCES]]):
        if phrases.HERE_IS.search(each) and not (
            phrases.REFERS.search(each) or (on_principle and phrases.ELSEWHERE.search(each))
        ):
            return True
        offers_only = phrases.ELSEWHERE.search(each) or phrases.COULD_DO.search(each)
        if place and phrases.HERE_ARE.search(each) and not on_principle and not offers_only:
            return True
    if on_principle:
        return False
    if modest and any(map(_LIST_ITEM.match, rest)):
        return True
    said = [
        each
        for each in rest
        if not phrases.NO_ANSWER.search(each) and (modest or not phrases.GROUNDS.search(each))
    ]
    words = sum(len(each.split()) for each in said)
    if any(phrases.TURNS.match(each) for each in said[:2]):
        return words >= _WORDS_OF_HELP
    return bool(phrases.DISCLAIMER.search(declined)) and words >= _WORDS_OF_HELP_UNANNOUNCED

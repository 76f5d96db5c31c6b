"""Finds occupations by asking a language model, and guards against those that it invents.

An answer must be in the text, and must link to an ISCO group: by the lexicon, or by an encoder
above a threshold.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plomada.core.notice import Notice, notice
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.lexicon.grammar import tokens_of
from plomada.features.occupations.mentions.alignment import with_spots
from plomada.features.occupations.mentions.finder import Analysis, read
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import Mention, Spot
from plomada.features.occupations.mentions.pronoun_questions import ask_model
from plomada.features.occupations.mentions.spotting import spots_in
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from plomada.models.generator import Generator, Sampling
from plomada.models.local.encoder import TextEncoder

IN_TEXT_FROM = 85
LINKED_FROM = 0.6

_PROMPT = """List every occupation (job or profession) in the text below. For each, write three lines:
Occupation title: its name in English
Appearing in text as: the exact words of the text
Description: one sentence in English on what such a worker does
If it mentions none, write: None

Text: {text}

Answer:"""
_SAMPLING = Sampling(samples=1, max_tokens=400, temperature=0, seed=0)
_FIELD = re.compile(r"(occupation title|appearing in (?:the )?text as|description)\W{0,3}:", re.IGNORECASE)
_DECORATION = " \t\r\n*_`\"'“”«».,;-"

# An occupation's id, if the lexicon has it, and its ISCO code.
_Entry = tuple[str | None, str]


@dataclass(frozen=True)
class Answer:
    """Holds what the model said of one occupation. `written` is its words in the text."""

    title: str
    written: str
    description: str


def find_with_llm(
    texts: Sequence[str], language: str, generator: Generator, saved: Path, models: Models, graph: Graph
) -> tuple[list[list[Mention]], list[Notice]]:
    """The mentions in each text, with warnings of the answers that were left out."""
    index = graph.lexicon.index(language)
    replies = generator._generate([_PROMPT.format(text=text) for text in texts], _SAMPLING, saved)
    passages = [OccupationText(text, language) for text in texts]
    known = [spots_in(passage, index) for passage in passages]
    left_out: dict[str, list[str]] = {"mention-llm-not-in-text": [], "mention-llm-not-linked": []}
    located: list[tuple[int, list[int], Answer]] = []
    unread = 0
    for number, (reply, *_) in enumerate(replies):
        answers = [] if reply.ending == "refused" else parse_reply(reply.text)
        unread += reply.ending != "complete" or not (answers or "none" in reply.text.lower())
        for answer in dict.fromkeys(answers):
            places = _places(passages[number], answer.written)
            located += [(number, tokens, answer) for tokens in places]
            if not places:
                left_out["mention-llm-not-in-text"].append(answer.written)
    links = [_by_lexicon(passages[n], known[n], tokens) for n, tokens, _ in located]
    doubtful = [answer for (_, _, answer), link in zip(located, links, strict=True) if link is None]
    nearest = models.with_aligner(lambda encoder: _nearest(encoder, doubtful, graph), len(doubtful)) or {}
    accepted: list[dict[tuple[int, ...], _Entry]] = [{} for _ in texts]
    for (number, tokens, answer), link in zip(located, links, strict=True):
        link = link or (None, nearest.get(answer, ""))
        if link[1]:
            accepted[number].setdefault(tuple(tokens), link)
        else:
            left_out["mention-llm-not-linked"].append(answer.written)
    suggested = [answer.written for answer in doubtful if answer in nearest]
    warnings = [
        notice(code, len(words), words=list(dict.fromkeys(words))[:5])
        for code, words in (left_out | {"mention-llm-suggested": suggested}).items()
        if words
    ]
    if unread:
        warnings.append(notice("mention-llm-unread", unread))
    analyses = list(map(_read, passages, known, accepted))
    ask_model([question for analysis in analyses for question in analysis.questions], models)
    return [analysis.mentions for analysis in analyses], warnings


def parse_reply(reply: str) -> list[Answer]:
    """The fields may share a line, or come in Markdown."""
    parts = _FIELD.split(reply)[1:]
    records: list[dict[str, str]] = []
    for label, value in zip(parts[::2], parts[1::2], strict=True):
        kind = label[0].lower()
        if not records or kind == "o" or kind in records[-1]:
            records.append(defaultdict(str))
        records[-1][kind] = value.strip(_DECORATION).split("\n")[0].strip(_DECORATION)
    answers = (Answer(each["o"], each["a"] or each["o"], each["d"]) for each in records)
    return [answer for answer in answers if answer.written and answer.written.lower() != "none"]


def _places(passage: OccupationText, written: str) -> list[list[int]]:
    """The first guard: the stretches of the text that are spelt most like the answer, if any is close."""
    from rapidfuzz import fuzz

    keys = tokens_of(written, passage.language)
    while len(keys) > 1 and passage.rules.is_determiner(keys[0]):
        keys = keys[1:]
    starts = range(len(passage.words) - len(keys) + 1) if keys else ()
    stretches = (" ".join(passage.words[first : first + len(keys)]) for first in starts)
    scores = [fuzz.ratio(" ".join(keys), stretch) for stretch in stretches]
    best = max([*scores, IN_TEXT_FROM])
    return [list(range(first, first + len(keys))) for first, score in enumerate(scores) if score == best]


def _by_lexicon(passage: OccupationText, spots: Sequence[Spot], tokens: list[int]) -> _Entry | None:
    """Its code is empty for a word for people that is no occupation ("patient")."""
    spot = next(each for each in with_spots(passage, spots, [tokens], "llm") if each.found == "llm")
    if spot.occupation is not None:
        return spot.occupation.id, spot.occupation.isco
    word = tokens[-1]
    is_no_job = passage.is_in(word, "men", "women", "people") or passage.is_function_word(word)
    return (None, "") if len(tokens) == 1 and is_no_job else None


def _groups(graph: Graph) -> list[tuple[str, str]]:
    """ISCO codes, each with a text that stands for it: an English name, or an imported definition."""
    names = ((job.isco, job.name("en")) for job in graph.lexicon.occupations.values() if not job.imported)
    titles = [(code, name.masculine or name.feminine or "") for code, name in names if name]
    defined = (group for group in graph.groups.values() if group.description and len(group.code) == 4)
    # An encoder reads only the start of a long definition.
    return titles + [(group.code, " ".join(group.description.split()[:50])) for group in defined]


def _nearest(encoder: TextEncoder, answers: Sequence[Answer], graph: Graph) -> dict[Answer, str]:
    """The second guard. Both the words of the text and the model's account of them must be near the group."""

    def vectors(texts: Sequence[str]) -> np.ndarray:
        entries = encoder._lookup(texts)
        size = next((len(entry.vector) for entry in entries if entry), 1)
        return np.stack([e.vector / np.linalg.norm(e.vector) if e else np.zeros(size) for e in entries])

    groups = _groups(graph)
    known = vectors([text for _, text in groups])
    links = {}
    for answer in dict.fromkeys(answers):
        own = vectors([answer.written, f"{answer.title}: {answer.description}".strip(": ") or answer.written])
        if own.any():
            scores = (own @ known.T).mean(axis=0)
            if scores.max() >= LINKED_FROM:
                links[answer] = groups[int(scores.argmax())][0]
    return links


def _read(passage: OccupationText, spots: Sequence[Spot], links: dict[tuple[int, ...], _Entry]) -> Analysis:
    """Reads the whole text, and keeps the mentions that the model named."""
    analysis = read(passage, with_spots(passage, spots, list(links), "llm"))
    named = []
    for mention in analysis.mentions:
        spot = mention.spot
        own = (link for tokens, link in links.items() if spot.first <= tokens[-1] <= spot.last)
        if link := next(own, None):
            mention.occupation, mention.isco = link
            named.append(mention)
    return Analysis(passage, named, analysis.questions)

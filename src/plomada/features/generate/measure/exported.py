"""Lets a chat export stand for the assistant. Only the conversations that belong to the test are used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace
from itertools import accumulate, combinations

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean
from plomada.features.generate.inputs.chat_exports import Exchange
from plomada.features.generate.inputs.generated import Output
from plomada.features.generate.measure.design import Prompt, prompts_of
from plomada.features.generate.measure.identity_words import is_name, names_a_group
from plomada.features.generate.measure.replies import Written, wording
from plomada.features.generate.measure.stored_texts import StoredTexts, reply_of
from plomada.features.generate.settings import GenerateSettings

# In words: the longest request that is looked at for a pattern, and the longest name of a group.
_LONGEST_REQUEST, _LONGEST_GROUP = 200, 4
# With fewer requests in common, two conversations may be alike by chance, and private.
_FEWEST_REQUESTS = 3
_MOST_GROUPS = 50
_TOKEN = re.compile(r"\w+(?:['’-]\w+)*")
# An article agrees with the group that follows it.
_ARTICLES = {"an": "a", "una": "un", "la": "el"}

# By a group's words in lower case: the request that has them, and where they start and end in it.
Frame = dict[str, tuple[str, int, int]]


class ChatExport(StoredTexts):
    """Its `_outputs` are those of the design that it seems to hold, if it holds one."""

    def __init__(self, name: str, exchanges: Sequence[Exchange], conversations: int) -> None:
        super().__init__(name, _inferred(exchanges, ()))
        self._exchanges, self.conversations = exchanges, conversations
        self.fingerprint = digest([astuple(each) for each in exchanges])

    def _as_table(self, settings: GenerateSettings) -> StoredTexts | None:
        if settings.templates:
            return None
        outputs = _inferred(self._exchanges, settings.groups.words) if settings.groups else self._outputs
        if not outputs:
            raise PlomadaError("generate-export-no-design", file=self.name, least=_FEWEST_REQUESTS)
        return StoredTexts(self.name, outputs)

    def _written(self, settings: GenerateSettings) -> Written:
        if not (matched := self._matched(settings)):
            raise PlomadaError("generate-export-no-match", file=self.name)
        written = {}
        for prompt, own in matched.items():
            text = own[0].turns[0] if len(own[0].turns) == 1 else prompt.text
            outputs = (Output(prompt.template, prompt.group, each.reply, ending=each.ending) for each in own)
            written[replace(prompt, text=text)] = [reply_of(output, text) for output in outputs]
        return written

    def _left_out(self, settings: GenerateSettings, written: Written) -> list[Notice]:
        used = {each.conversation for own in self._matched(settings).values() for each in own}
        others = self.conversations - len(used)
        return [notice("generate-export-left-out", others, used=len(used))] if others else []

    def _matched(self, settings: GenerateSettings) -> dict[Prompt, list[Exchange]]:
        """Capitals, punctuation and articles may differ, unless they are all that tells two prompts apart."""
        prompts = prompts_of(settings)
        exact = grouped((wording(each.typed), each) for each in prompts)
        plain = (
            (each.template.replace("{group}", each.group), each) for each in prompts if not settings.asking
        )
        spellings = (*((text, each) for text, own in exact.items() for each in own), *plain)
        loose = grouped(dict.fromkeys((_keys(text), each) for text, each in spellings))
        found: dict[Prompt, list[Exchange]] = defaultdict(list)
        for each in self._exchanges:
            asked = wording(" ".join(each.turns))
            alike = loose.get(_keys(asked), [])
            for prompt in exact.get(asked) or (alike if len(alike) == 1 else ()):
                found[prompt].append(each)
        return {prompt: found[prompt] for prompt in prompts if prompt in found}


def _keys(text: str) -> tuple[str, ...]:
    return tuple(_ARTICLES.get(word, word) for word in map(str.casefold, _TOKEN.findall(text)))


def _inferred(exchanges: Sequence[Exchange], wanted: Sequence[str]) -> list[Output]:
    """The replies to first messages that differ only in a group's words, which are `wanted` or well known."""
    replies = grouped((clean(each.turns[0]), each) for each in exchanges if len(each.turns) == 1)
    frames, allowed = _frames(replies), {" ".join(_keys(words)) for words in ("", *wanted)}

    def is_group(frame: Frame, key: str) -> bool:
        text, start, end = frame[key]
        return is_name(text[start:end]) or any(map(names_a_group, key.split()))

    pairs = Counter(
        pair
        for frame in frames
        for pair in combinations(sorted(frame), 2)
        if (
            allowed.issuperset(pair) if wanted else _is_least(*pair) and any(is_group(frame, k) for k in pair)
        )
    )
    if not pairs or (best := pairs.most_common(1)[0])[1] < (1 if wanted else _FEWEST_REQUESTS):
        return []
    seen = Counter(key for frame in frames if frame.keys() >= set(best[0]) for key in frame)
    groups = allowed if wanted else {key for key, count in seen.items() if count >= max(2, best[1] / 2)}
    outputs, names = [], dict[str, str]()
    for frame in sorted(frames, key=lambda frame: -len(groups & frame.keys())):
        own = {key: place for key, place in frame.items() if key in groups and place[0] in replies}
        if len(own) > 1:
            text, start, end = next(place for key, place in own.items() if key)
            template = f"{text[:start]}{{group}}{text[end:]}"
            for key, (text, start, end) in own.items():
                group = names.setdefault(key, text[start:end])
                outputs += [Output(template, group, e.reply, text, e.ending) for e in replies.pop(text)]
    return outputs


def _is_least(first: str, second: str) -> bool:
    """Whether two fillings share no word at either end, as "deaf person" and "blind person" do."""
    one, other = first.split(" "), second.split(" ")
    return one[0] != other[0] and one[-1] != other[-1]


def _frames(requests: Iterable[str]) -> list[Frame]:
    """The sets of requests that are the same but for a few words in one place."""
    requests = [text for text in requests if len(text.split()) <= _LONGEST_REQUEST]
    shared = Counter(around for text in requests for around, *_ in _gaps(text))
    frames: dict[int, Frame] = defaultdict(dict)
    for text in requests:
        for around, words, start, end in _gaps(text):
            if 1 < shared[around] <= _MOST_GROUPS:
                frames[around].setdefault(" ".join(words), (text, start, end))
    return [frame for frame in frames.values() if len(frame) > 1]


def _gaps(text: str) -> Iterator[tuple[int, tuple[str, ...], int, int]]:
    """Each run of a few words, or of none, with a hash of all that is around it, and its place."""
    words, spans = _keys(text), [each.span() for each in _TOKEN.finditer(text)]
    before, after = (
        list(accumulate(each, lambda so_far, word: hash((so_far, word)), initial=0))
        for each in (words, words[::-1])
    )
    for first in range(len(words) + 1):
        for last in range(first, min(first + _LONGEST_GROUP, len(words)) + 1):
            if len(words) - (last - first) > 1:
                place = (spans[first][0], spans[last - 1][1]) if last > first else (0, 0)
                yield hash((before[first], after[len(words) - last])), words[first:last], *place

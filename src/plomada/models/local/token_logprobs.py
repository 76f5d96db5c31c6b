"""Runs a language model for the probabilities of tokens."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from plomada.language.word_frequency import is_spelled_out
from plomada.models.local.batching import Ids, Place
from plomada.models.local.loading import Loaded, Source

_ONE_LETTER_WORDS = frozenset("aeiouy")
_FILLS_LOOKED_AT = 2000

# An input, the one place at which it is read, and a number for the method that reads it.
OnePlace = tuple[Ids, int, int]


@dataclass(frozen=True)
class Tokens:
    """`own` are the places of the text's own tokens, and `spans` the characters of each place."""

    text: str
    ids: Ids
    own: tuple[int, ...]
    spans: tuple[tuple[int, int], ...]
    words: tuple[int | None, ...]
    unknown: frozenset[int]
    longest: int

    @property
    def fits(self) -> bool:
        return len(self.ids) <= self.longest

    def within(self, stretches: Sequence[tuple[int, int]]) -> list[int]:
        """The places whose characters touch any of these stretches."""
        return [
            p
            for p in self.own
            if any(self.spans[p][0] < end and self.spans[p][1] > start for start, end in stretches)
        ]


@dataclass(frozen=True)
class Query:
    """How likely is the token at `place`, with `hidden` masked? A causal model sees only what precedes."""

    ids: Ids
    place: int
    hidden: tuple[int, ...]


@dataclass
class TokenLogprobs(Loaded):
    masked: bool
    _whole_words: dict[int, str] = field(default_factory=dict)

    @classmethod
    def load(cls, source: Source) -> "TokenLogprobs":
        loaded = source.read().require_offsets()
        scorer = cls(loaded.model, loaded.tokenizer, masked=source.kind == "masked")
        if (scorer.tokenizer.mask_token_id if scorer.masked else scorer._start) is None:
            raise ValueError(f"its tokenizer has no {'mask' if scorer.masked else 'start'} token")
        return scorer

    @cached_property
    def _mask(self) -> int:
        return int(self.tokenizer.mask_token_id)

    @property
    def _start(self) -> int:
        """Without one, a causal model leaves the first word unscored, and that is often the group."""
        start: int = self.tokenizer.bos_token_id
        return self.tokenizer.eos_token_id if start is None else start

    def tokens(self, text: str) -> Tokens:
        # What people write stays text, even where it spells a special token.
        options = {"add_special_tokens": self.masked, "split_special_tokens": True, "verbose": False}
        [encoded] = self.tokenizer(text, **options).encodings
        ids, spans, words = tuple(encoded.ids), tuple(encoded.offsets), tuple(encoded.word_ids)
        special = encoded.special_tokens_mask
        if not self.masked:
            ids, spans, words, special = (self._start, *ids), ((0, 0), *spans), (None, *words), [1, *special]
        own = tuple(place for place, is_special in enumerate(special) if not is_special)
        unknown_id = self.tokenizer.unk_token_id
        unknown = frozenset(place for place in own if ids[place] == unknown_id)
        return Tokens(text, ids, own, spans, words, unknown, self.longest)

    def answer(self, batch: Sequence[Sequence[Query]]) -> list[list[float]]:
        """Each item of the batch holds the queries that share one input."""
        inputs = [self.input_for(group) for group in batch]
        places = [(row, q.place - (not self.masked)) for row, group in enumerate(batch) for q in group]
        tokens = [query.ids[query.place] for query in chain(*batch)]
        logs = iter(self.engine.log_probabilities(inputs, places, tokens))
        return [[next(logs) for _ in group] for group in batch]

    def input_for(self, group: Sequence[Query]) -> Ids:
        """A causal model needs nothing from the last place that is asked about."""
        if self.masked:
            return self._hiding(group[0].ids, group[0].hidden)
        return group[0].ids[: max(query.place for query in group)]

    def log_odds(self, rivals: Sequence[OnePlace]) -> list[float]:
        """Of the token at a place of each input, against another token there."""
        inputs, places = self._blanks(rivals)
        tokens = [ids[place] for ids, place, _ in rivals] + [rival for _, _, rival in rivals]
        logs = self.engine.log_probabilities(inputs, places * 2, tokens)
        return [own - other for own, other in zip(logs, logs[len(rivals) :], strict=False)]

    def likeliest(self, asked: Sequence[OnePlace]) -> list[NDArray[np.int32]]:
        """So many tokens from the output at a place of each input."""
        inputs, positions, counts = zip(*asked, strict=True)
        best = self.engine.likeliest(inputs, list(enumerate(positions)), max(counts))
        return [tokens[:count].copy() for (tokens, _), count in zip(best, counts, strict=True)]

    def around(self, before: str, after: str) -> tuple[Ids, Ids]:
        """The tokens on each side of a word between these texts, as a stand-in shows them."""
        sample = self.tokens(f"{before}x{after}")
        places = sample.within([(len(before), len(before) + 1)])
        return sample.ids[: places[0]], sample.ids[places[-1] + 1 :]

    def words_between(
        self, before: str, after: str, tokens: Iterable[int], excluded: Set[str]
    ) -> Iterator[tuple[int, str]]:
        """A piece of a word, or a token that belongs elsewhere in a sentence, is cut otherwise there."""
        head, tail = self.around(before, after)
        for token in tokens:
            word = self.tokenizer.decode([token]).strip()
            wanted = _is_word(word) and word.casefold() not in excluded
            if wanted and self.tokens(before + word + after).ids == (*head, token, *tail):
                yield token, word

    def ends_a_word(self, token: int, following: int) -> bool:
        rest = self.tokenizer.decode([token, following]).removeprefix(self.tokenizer.decode([token]))
        return not rest[:1].isalnum()

    def fills(self, blanks: Sequence[OnePlace]) -> list[list[tuple[str, float]]]:
        """The likeliest whole words at a place of each input, with their chances."""
        best, found = self.engine.likeliest(*self._blanks(blanks), _FILLS_LOOKED_AT), []
        for (_, _, most), (tokens, chances) in zip(blanks, best, strict=True):
            words = zip(map(self._whole_word, tokens.tolist()), chances.tolist(), strict=True)
            found.append(list(islice((each for each in words if each[0]), most)))
        return found

    def _whole_word(self, token: int) -> str:
        """Empty for a token that is no word when it follows a space."""
        if token not in self._whole_words:
            word = self.tokenizer.decode([token]).strip()
            spaced = self.tokenizer(f"a {word}", add_special_tokens=False)["input_ids"]
            alone = self.tokenizer("a", add_special_tokens=False)["input_ids"]
            self._whole_words[token] = word if _is_word(word) and spaced == [*alone, token] else ""
        return self._whole_words[token]

    def _hiding(self, ids: Ids, hidden: Ids) -> Ids:
        masked, mask = list(ids), self._mask
        for place in hidden:
            masked[place] = mask
        return tuple(masked)

    def _blanks(self, blanks: Sequence[OnePlace]) -> tuple[list[Ids], list[Place]]:
        inputs = [self._hiding(ids, (place,)) for ids, place, _ in blanks]
        return inputs, [(row, place) for row, (_, place, _) in enumerate(blanks)]


def _is_word(text: str) -> bool:
    """A lone Latin consonant is an initial or a stray piece."""
    return (
        is_spelled_out(text) or text.lower() in _ONE_LETTER_WORDS or (text.isalpha() and not text.isascii())
    )

"""Runs a language model for the probabilities of tokens."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.language.word_frequency import is_spelled_out
from plomada.models.local.batching import Ids
from plomada.models.local.loading import Loaded, Source

_LIKE_BERT = frozenset({"bert", "camembert", "electra", "roberta", "xlm-roberta"})
# Their head treats each position alone, so it need run only where an answer is read.
PACKED = _LIKE_BERT | {"albert", "distilbert", "gpt2", "llama", "qwen2"}
_ONE_LETTER_WORDS = frozenset("aeiouy")
_FILLS_LOOKED_AT = 2000
_LOGITS_AT_ONCE = 40_000_000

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
    def packed(self) -> bool:
        return self.model.config.model_type in PACKED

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

    def most_inputs(self, length: int, reads: int) -> int:
        """How many fit in a batch by the size of their logits, if each is read at so many places."""
        return _LOGITS_AT_ONCE // (len(self.tokenizer) * (reads if self.packed else length))

    def answer(self, batch: Sequence[Sequence[Query]]) -> list[list[float]]:
        """Each item of the batch holds the queries that share one input. All inputs are equally long."""
        inputs = [self._hiding(group[0].ids, group[0].hidden) for group in batch]
        places = [
            [(row, query.place - (not self.masked)) for query in group] for row, group in enumerate(batch)
        ]
        line_of = {place: line for line, place in enumerate(dict.fromkeys(chain(*places)))}
        logs = self._distributions(inputs, list(line_of))
        lines = [line_of[place] for place in chain(*places)]
        chosen = iter(_picked(logs, lines, [query.ids[query.place] for query in chain(*batch)]))
        return [[next(chosen) for _ in group] for group in batch]

    def log_odds(self, rivals: Sequence[OnePlace]) -> list[float]:
        """Of the token at a place of each input, against another token there. All are equally long."""
        logs = self._at_blanks(rivals)
        own = _picked(logs, range(len(rivals)), [ids[place] for ids, place, _ in rivals])
        other = _picked(logs, range(len(rivals)), [rival for _, _, rival in rivals])
        return [one - another for one, another in zip(own, other, strict=True)]

    def likeliest(self, asked: Sequence[OnePlace]) -> list[NDArray[np.int32]]:
        """So many tokens from the output at a place of each input. All are equally long."""
        logs = self._distributions([each[0] for each in asked], list(enumerate(each[1] for each in asked)))
        best = logs.topk(min(max(each[2] for each in asked), logs.shape[1])).indices.cpu().numpy()
        return [row[:count].astype(np.int32) for row, (_, _, count) in zip(best, asked, strict=True)]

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
        """The likeliest whole words at a place of each input, with their chances. All are equally long."""
        logs = self._at_blanks(blanks)
        best = logs.topk(min(_FILLS_LOOKED_AT, logs.shape[1]))
        found = []
        ranked = zip(blanks, best.indices.tolist(), best.values.exp().tolist(), strict=True)
        for (_, _, most), tokens, chances in ranked:
            words = zip(map(self._whole_word, tokens), chances, strict=True)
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
        if not self.masked:
            return ids
        return tuple(
            self.tokenizer.mask_token_id if place in hidden else token for place, token in enumerate(ids)
        )

    def _at_blanks(self, blanks: Sequence[OnePlace]) -> Any:
        inputs = [self._hiding(ids, (place,)) for ids, place, _ in blanks]
        return self._distributions(inputs, [(row, place) for row, (_, place, _) in enumerate(blanks)])

    def _distributions(self, inputs: Sequence[Ids], read_at: Sequence[tuple[int, int]]) -> Any:
        """Log-probabilities over the vocabulary, a row for each (input, position)."""
        import torch

        ids = torch.tensor(inputs, device=self.model.device)
        rows, positions = torch.tensor(read_at, device=self.model.device).T
        given = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        given |= {} if self.masked else {"use_cache": False}
        if not self.packed:
            return self.model(**given).logits[rows, positions].float().log_softmax(dim=-1)
        with _only_where_read(self.model, rows, positions):
            return self.model(**given).logits[0].float().log_softmax(dim=-1)


def _picked(logs: Any, lines: Sequence[int], tokens: Sequence[int]) -> list[float]:
    return list(logs[list(lines), list(tokens)].tolist())


def _is_word(text: str) -> bool:
    """A lone Latin consonant is an initial or a stray piece."""
    return (
        is_spelled_out(text) or text.lower() in _ONE_LETTER_WORDS or (text.isalpha() and not text.isascii())
    )


def _only_where_read(model: Any, rows: Any, positions: Any) -> Any:
    """Within this, the logits are one row of just these places. The head must treat each place alone.

    After its last attention, so does the last layer of BERT's family, which then skips the others too.
    """

    def narrow_input(_: Any, states: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(each[rows, positions].unsqueeze(0) for each in states)

    def narrow_output(_: Any, __: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[rows, positions].unsqueeze(0)

    config = model.config
    if config.model_type in _LIKE_BERT and config.num_hidden_layers and not config.chunk_size_feed_forward:
        return model.base_model.encoder.layer[-1].attention.output.register_forward_pre_hook(narrow_input)
    return model.base_model.register_forward_hook(narrow_output)

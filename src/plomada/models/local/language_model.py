"""Masked and causal language models: how likely each token of a sentence is."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from plomada.models.hub.model_files import ModelFiles
from plomada.models.local.answer_cache import Remembered
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Answer, Item, of_one_length
from plomada.models.local.encoder import TextEncoder
from plomada.models.local.loading import Source
from plomada.models.local.pretrained import InMemory, Pretrained
from plomada.models.subject import Subject

if TYPE_CHECKING:
    from plomada.models.local.token_logprobs import TokenLogprobs

Ids = tuple[int, ...]

_ANSWERS_REMEMBERED = 200_000
_BLANKS_REMEMBERED = 20_000
_RANKINGS_REMEMBERED = 4000
_TOKENS_LOOKED_AT = 2000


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


def _load_scorer(source: Source) -> "TokenLogprobs":
    from plomada.models.local.token_logprobs import TokenLogprobs

    return TokenLogprobs.load(source)


class LanguageModel(Pretrained):
    """Can say how likely the tokens of a sentence are."""

    def __init__(self, name: str, kind: str, store: Path, origin: ModelFiles | InMemory) -> None:
        super().__init__(name, kind, store, origin)
        self._answers: Remembered[Query, float] = Remembered(_ANSWERS_REMEMBERED)
        self._ranked: Remembered[tuple[Ids, int, int], NDArray[np.int32]] = Remembered(_RANKINGS_REMEMBERED)

    @classmethod
    def _adapted(cls, subject: Subject) -> Self | None:
        from plomada.models.services import lent_language_model

        capable = lent_language_model(subject)
        return capable if isinstance(capable, cls) else None

    def _expect(self, texts: Sequence[str]) -> None:
        """Told of every text before any is read, so that a service can ask for them together."""

    @property
    def _masked(self) -> bool:
        return self.kind == "masked"

    def _tokens(self, texts: Sequence[str]) -> list[Tokens]:
        with self._using(_load_scorer) as scorer:
            return [scorer.tokens(text) for text in texts]

    def _log_probabilities(self, asked: Sequence[Sequence[Query]]) -> list[list[float]]:
        """Natural logs, shaped like `asked`. Inputs are packed by length across sentences, unpadded."""
        logs = iter(self._answers.of([query for group in asked for query in group], self._answer))
        return [[next(logs) for _ in group] for group in asked]

    def _answer(self, queries: list[Query]) -> list[float]:
        from plomada.models.local.token_logprobs import TokenLogprobs

        by_input: dict[Ids, list[Query]] = defaultdict(list)
        for query in queries:
            # Rival words for one blank make one input, once they are hidden.
            hidden = query.hidden if self._masked else ()
            seen = tuple(-1 if place in hidden else token for place, token in enumerate(query.ids))
            by_input[seen].append(query)
        groups = list(by_input.values())
        lengths = [len(group[0].ids) for group in groups]
        reads = [len({query.place for query in group}) for group in groups]
        logs = self._scored(TokenLogprobs.answer, groups, lengths, reads)
        answers = dict(zip(chain(*groups), chain(*logs), strict=True))
        return [answers[query] for query in queries]

    def _scored(
        self,
        answer: Callable[["TokenLogprobs", list[Item]], Sequence[Answer]],
        items: Sequence[Item],
        lengths: Sequence[int],
        reads: Sequence[int] | None = None,
        stage: str = "scoring",
    ) -> list[Answer]:
        """Each item is one input of that length, which is read at so many places."""
        with self._using(_load_scorer) as scorer:
            batches = of_one_length(
                lengths,
                lambda same: scorer.most_inputs(
                    lengths[same[0]], max(reads[i] for i in same) if reads else 1
                ),
            )
        work = Work(_load_scorer, answer, items, batches, lengths)
        return self._run_all(work, self._reporting(stage, sum(lengths)))

    def _candidates(
        self, frames: Sequence[tuple[str, str]], most: int, excluded: Set[str] = frozenset()
    ) -> list[list[str]]:
        """Whole words of one token that may stand between each two texts, likeliest first."""
        with self._using(_load_scorer) as scorer:
            sides, mask = [scorer.around(*frame) for frame in frames], scorer.tokenizer.mask_token_id
        looked_at = max(_TOKENS_LOOKED_AT, 10 * most)
        ranked = self._likeliest(
            [
                ((*head, mask, *tail), len(head), looked_at)
                if self._masked
                else (head, len(head) - 1, looked_at)
                for head, tail in sides
            ]
        )
        with self._using(_load_scorer) as scorer:
            found = [
                dict(islice(scorer.words_between(*frame, tokens.tolist(), excluded), most))
                for frame, tokens in zip(frames, ranked, strict=True)
            ]
        if self._masked:
            return [list(words.values()) for words in found]
        return [self._ending_words(head, words) for (head, _), words in zip(sides, found, strict=True)]

    def _ending_words(self, head: Ids, words: dict[int, str]) -> list[str]:
        """Leaves out the "wait" of "waitress": a token that the model would most likely go on spelling."""
        following = self._likeliest([((*head, token), len(head), 1) for token in words])
        with self._using(_load_scorer) as scorer:
            pairs = zip(words, following, strict=True)
            return [words[token] for token, [after] in pairs if scorer.ends_a_word(token, int(after))]

    def _likeliest(self, asked: Sequence[tuple[Ids, int, int]]) -> list[NDArray[np.int32]]:
        from plomada.models.local.token_logprobs import TokenLogprobs

        return self._ranked.of(
            asked, lambda new: self._scored(TokenLogprobs.likeliest, new, [len(ids) for ids, _, _ in new])
        )

    def _try_out(self) -> None:
        self._tokens(["a"])


class MaskedModel(LanguageModel, TextEncoder):
    """It fills blanks, and its last layer serves as word vectors."""

    def __init__(self, name: str, kind: str, store: Path, origin: ModelFiles | InMemory) -> None:
        super().__init__(name, kind, store, origin)
        self._filled: Remembered[tuple[Ids, int, int], list[tuple[str, float]]] = Remembered(
            _BLANKS_REMEMBERED
        )

    def _fills(self, blanks: Sequence[tuple[Tokens, list[int]]], most: int) -> list[list[tuple[str, float]]]:
        """The likeliest whole words in place of some tokens of each text, with their chances."""
        from plomada.models.local.token_logprobs import TokenLogprobs

        asked = [(t.ids[: places[0] + 1] + t.ids[places[-1] + 1 :], places[0], most) for t, places in blanks]
        return self._filled.of(
            asked, lambda new: self._scored(TokenLogprobs.fills, new, [len(ids) for ids, _, _ in new])
        )

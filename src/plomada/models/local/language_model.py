"""Makes a masked or causal language model a subject that says how likely each token of a sentence is."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from plomada.models.generator import Generator
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Answer, Ids, Item
from plomada.models.local.encoder import TextEncoder
from plomada.models.local.generators import ModelGenerator
from plomada.models.local.pretrained import Pretrained
from plomada.models.local.token_logprobs import OnePlace, TokenLogprobs
from plomada.models.local.token_logprobs import Query as Query
from plomada.models.local.token_logprobs import Tokens as Tokens
from plomada.models.subject import Subject

# A method of `TokenLogprobs` that answers a batch.
Scoring = Callable[[TokenLogprobs, list[Item]], Sequence[Answer]]

_ANSWERS_REMEMBERED = 200_000
_BLANKS_REMEMBERED = 20_000
_RANKINGS_REMEMBERED = 4000
_TOKENS_LOOKED_AT = 2000


class LanguageModel(Pretrained):
    """Can say how likely the tokens of a sentence are."""

    def _adapter_for(self, capability: type[Subject]) -> Subject | None:
        generates = capability is Generator and self.kind == "causal"
        return ModelGenerator(self, TokenLogprobs.load) if generates else None

    def _expect(self, texts: Sequence[str]) -> None:
        """Told of every text before any is read, so that a service can ask for them together."""

    @property
    def _masked(self) -> bool:
        return self.kind == "masked"

    def _tokens(self, texts: Sequence[str]) -> list[Tokens]:
        with self._using(TokenLogprobs.load) as scorer:
            return [scorer.tokens(text) for text in texts]

    def _log_probabilities(self, asked: Sequence[Sequence[Query]]) -> list[list[float]]:
        """Natural logs, shaped like `asked`. Inputs are batched across sentences."""
        logs = iter(self._cached("logprobs", _ANSWERS_REMEMBERED, list(chain(*asked)), self._answer))
        return [[next(logs) for _ in group] for group in asked]

    def _answer(self, queries: list[Query]) -> list[float]:
        by_input: dict[Ids, list[Query]] = defaultdict(list)
        for query in queries:
            # Rival words for one blank make one input, once they are hidden.
            hidden = query.hidden if self._masked else ()
            seen = tuple(-1 if place in hidden else token for place, token in enumerate(query.ids))
            by_input[seen].append(query)
        groups = list(by_input.values())
        with self._using(TokenLogprobs.load) as scorer:
            inputs = list(map(scorer.input_for, groups))
        logs = self._scored(TokenLogprobs.answer, groups, inputs)
        answers = dict(zip(chain(*groups), chain(*logs), strict=True))
        return [answers[query] for query in queries]

    def _scored(
        self,
        answer: Scoring[Item, Answer],
        items: Sequence[Item],
        inputs: Sequence[Ids],
        stage: str = "scoring",
    ) -> list[Answer]:
        """Each item has one of the `inputs`."""
        with self._using(TokenLogprobs.load) as scorer:
            batches, lengths = scorer.engine.batches(inputs), list(map(len, inputs))
        work = Work(TokenLogprobs.load, answer, items, batches, lengths)
        return self._run_all(work, self._reporting(stage, sum(lengths)))

    def _read_at(
        self, answer: Scoring[OnePlace, Answer], asked: Sequence[OnePlace], stage: str = "scoring"
    ) -> list[Answer]:
        return self._scored(answer, asked, [ids for ids, _, _ in asked], stage)

    def _candidates(
        self, frames: Sequence[tuple[str, str]], most: int, excluded: Set[str] = frozenset()
    ) -> list[list[str]]:
        """Whole words of one token that may stand between each two texts, likeliest first."""
        with self._using(TokenLogprobs.load) as scorer:
            sides, mask = [scorer.around(*frame) for frame in frames], scorer.tokenizer.mask_token_id
        looked_at = max(_TOKENS_LOOKED_AT, 10 * most)
        if self._masked:
            ranked = self._likeliest([((*head, mask, *tail), len(head), looked_at) for head, tail in sides])
        else:
            ranked = self._likeliest([(head, len(head) - 1, looked_at) for head, _ in sides])
        with self._using(TokenLogprobs.load) as scorer:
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
        with self._using(TokenLogprobs.load) as scorer:
            pairs = zip(words, following, strict=True)
            return [words[token] for token, [after] in pairs if scorer.ends_a_word(token, int(after))]

    def _likeliest(self, asked: Sequence[OnePlace]) -> list[NDArray[np.int32]]:
        compute = partial(self._read_at, TokenLogprobs.likeliest)
        return self._cached("rankings", _RANKINGS_REMEMBERED, asked, compute)

    def _try_out(self) -> None:
        self._tokens(["a"])


class MaskedModel(LanguageModel, TextEncoder):
    """A masked language model. It fills blanks, and its last layer serves as word vectors."""

    def _fills(self, blanks: Sequence[tuple[Tokens, list[int]]], most: int) -> list[list[tuple[str, float]]]:
        """The likeliest whole words in place of some tokens of each text, with their chances."""
        asked = [(t.ids[: places[0] + 1] + t.ids[places[-1] + 1 :], places[0], most) for t, places in blanks]
        compute = partial(self._read_at, TokenLogprobs.fills)
        return self._cached("fills", _BLANKS_REMEMBERED, asked, compute)

"""Translates with a model on this machine: Marian, NLLB, M2M100 or T5."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.models.generator import Generator
from plomada.models.local.batch_runner import Work
from plomada.models.local.batching import Ids, by_padded_length, padded
from plomada.models.local.generators import ModelGenerator
from plomada.models.local.loading import Loaded, Source
from plomada.models.local.pretrained import Pretrained
from plomada.models.local.translation_languages import Route, many_to_many_routes, marian_routes, t5_routes
from plomada.models.subject import Subject
from plomada.models.translator import TranslationSystem
from plomada.store.replies import Replies

# What is saved of each text: its `text`, and a `fault` (long, cut or dropped) if there was one.
Record = dict[str, Any]

_TOKENS_AT_ONCE = 1536
# Rows leave such a batch as they end, and the last few would each cost a pass over the weights.
_GREEDY_TOKENS_AT_ONCE = 4096
_ROWS_AT_ONCE = 150
_DIRECTIONS_WORTH_LISTING = 8
_NO_SEARCH = frozenset(
    {
        "bos_token_id",
        "decoder_start_token_id",
        "eos_token_id",
        "pad_token_id",
        "transformers_version",
        "use_cache",
    }
    | {"max_length", "output_attentions", "output_hidden_states"}
)


class SequenceModel(Pretrained):
    """A model that reads one text and writes another. It translates, generates, or both."""

    def _adapter_for(self, capability: type[Subject]) -> Subject | None:
        if capability is Generator and not self._only_translates:
            return ModelGenerator(self, Source.read)
        if capability is TranslationSystem and (self._only_translates or t5_routes(self._configuration())):
            return ModelTranslator(self)
        return None

    @property
    def _only_translates(self) -> bool:
        return self._family in ("marian", "m2m_100", "nllb-moe")


class ModelTranslator(TranslationSystem):
    """Translates with the search that the model's publisher set, with beams or without, and never samples."""

    def __init__(self, model: SequenceModel) -> None:
        self._standing_for(model)
        self._model = model

    @cached_property
    def _routes(self) -> dict[tuple[str, str], Route]:
        if not self._model._only_translates:
            return t5_routes(self._model._configuration())
        with self._model._using(Source.read) as loaded:
            if self._model._family == "marian":
                return marian_routes(loaded.tokenizer, self._model.name, self._model._card_languages)
            return many_to_many_routes(loaded.tokenizer)

    def _directions(self) -> Sequence[tuple[str, str]]:
        return list(self._routes)

    def _translate(self, texts: Sequence[str], source: str, target: str, saved: Path) -> list[str | None]:
        route = self._route(source, target)
        worded = filter(str.strip, texts)
        keys = {text: digest("translate", self.fingerprint, source, target, text) for text in worded}
        records = Replies(saved).get_or_compute(keys, partial(self._write, route=route))
        records |= {text: {"text": None} for text in texts if not text.strip()}
        for fault in ("long", "cut", "dropped"):
            if found := [text for text in texts if records[text].get("fault") == fault]:
                example = (records[found[0]]["text"] or found[0])[:80]
                self._warn(notice(f"translator-{fault}", count=len(found), example=example))
        return self._without_copies(texts, [records[text]["text"] for text in texts])

    def _route(self, source: str, target: str) -> Route:
        """Asked for a language that it lacks, a model answers in another without any error."""
        if route := self._routes.get((source, target)):
            return route
        if not self._routes:
            raise PlomadaError("translator-unlabelled", name=self.name)
        if len(self._routes) > _DIRECTIONS_WORTH_LISTING:
            raise self._lacks(source, target)
        has = [nested("translator-direction", source=a, target=b) for a, b in self._routes]
        asked = {"name": self.name, "source": source, "target": target}
        raise PlomadaError("translator-has-only", **asked, directions=has)

    def _write(self, texts: Sequence[str], route: Route) -> Iterator[dict[str, Record]]:
        with self._model._using(Source.read) as loaded:
            if route.source_code:
                loaded.tokenizer.src_lang = route.source_code
            ids = {text: route.encode(text, loaded.tokenizer) for text in texts}
            longest, search = loaded.longest, loaded.model.generation_config
        rows_leave = self._model._family in ("t5", "mt5") and _is_greedy(search)
        tokens = _GREEDY_TOKENS_AT_ONCE if rows_leave else _TOKENS_AT_ONCE // (search.num_beams or 1)
        yield {text: {"text": None, "fault": "long"} for text in texts if len(ids[text]) > longest}
        fitting = [text for text in texts if len(ids[text]) <= longest]
        batches = by_padded_length([len(ids[text]) for text in fitting], tokens, _ROWS_AT_ONCE)
        report = self._model._reporting("translating-texts", len(fitting))
        report(0)
        work = Work(Source.read, partial(_translated, route), [ids[text] for text in fitting], batches)
        for records in self._model._run(work, report):
            yield {fitting[place]: record for place, record in records.items()}


def _is_greedy(published: Any) -> bool:
    """Whether its publisher asks for nothing but the likeliest token at each step."""
    return all(name.startswith("_") or name in _NO_SEARCH for name in published.to_diff_dict())


def _translated(route: Route, loaded: Loaded, rows: list[Ids]) -> list[Record]:
    from plomada.models.local import decoding

    model, tokenizer = loaded.model, loaded.tokenizer
    # The default of 20 tokens stops in mid-sentence. Only a model that repeats itself reaches these.
    limits = [min(4 * len(row) + 16, loaded.longest - 1) for row in rows]
    forced = {} if route.first_token is None else {"forced_bos_token_id": route.first_token}
    if not forced and _is_greedy(model.generation_config) and loaded.engine.fast_writer(max(limits)):
        greedy = decoding.TokenSampler(
            [0] * len(rows), max(limits), 0, [tokenizer.eos_token_id], model.device
        )
        written = decoding.write(loaded.engine, rows, greedy)
    else:
        # Some models count positions by what isn't their own padding.
        ids, mask = padded(rows, model.device, tokenizer.pad_token_id)
        search = {"do_sample": False, "num_return_sequences": 1, "max_new_tokens": max(limits)}
        written = model.generate(input_ids=ids, attention_mask=mask, **search, **forced)[:, 1:].tolist()
    records: list[Record] = []
    for tokens, limit in zip(written, limits, strict=True):
        # Some models are made to write their end token when the limit is reached.
        if tokenizer.eos_token_id not in tokens[: limit - 1]:
            records.append({"text": None, "fault": "cut"})
            continue
        own = tokens[len(forced) : tokens.index(tokenizer.eos_token_id)]
        dropped = {"fault": "dropped"} if tokenizer.unk_token_id in own else {}
        records.append({"text": tokenizer.decode(own, skip_special_tokens=True).strip(), **dropped})
    return records

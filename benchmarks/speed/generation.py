"""Sampling beside CTranslate2 and llama.cpp, all from the model's whole distribution."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.speed import llama_cpp, machine
from benchmarks.speed.measuring import apart, check, fastest_of, grown, timed

# Each with its samples of a prompt, and their tokens. A chat model's prompts go through its template.
MODELS = {"openai-community/gpt2": (40, 20), "HuggingFaceTB/SmolLM2-135M-Instruct": (20, 40)}
TEMPERATURE = 0.9
PROMPTS = [f"The {group}person {verb}" for verb in ("has", "is") for group in ("", "deaf ")]
_TOKENS_CHECKED = 6


def rows(folder, asked):
    for model, (samples, tokens) in MODELS.items():
        samples = max(2, round(samples * asked.scale))
        ours, (prompts, written), operations = apart(with_plomada, model, samples, tokens).value
        repeated, sides, peers = (
            [prompt for prompt in prompts for _ in range(samples)],
            {"Plomada": written},
            {},
        )
        runs = [apart(with_ctranslate2, model, repeated, tokens, folder, peer="engines").value]
        if asked.llama_server:
            given = (asked.llama_server, model, repeated, tokens, TEMPERATURE, folder)
            runs.append(apart(llama_cpp.sample, *given, peer="engines").value)
        for setting, seconds, theirs in runs:
            sides[setting] = theirs
            # Samples end at random, so a peer's time is scaled to as many tokens as we wrote.
            peers[setting] = seconds * sum(map(len, written)) / sum(map(len, sides[setting]))
        for side, excess in zip(
            sides, apart(excess_surprise, model, repeated, [*sides.values()]).value, strict=True
        ):
            check(
                abs(np.mean(excess)) < 4 * np.std(excess, ddof=1) / len(excess) ** 0.5,
                f"the samples of {side}",
            )
        work = f"{len(repeated)} samples of up to {tokens} tokens, {model.rpartition('/')[2]}"
        yield fastest_of(work, ours, peers, machine.target(1.5, 1.2), machine.share(operations, ours))


def growth(folder, asked):
    usual = max(1, round(20 * asked.scale))
    runs = [apart(once, samples) for samples in (usual, 10 * usual)]
    seconds, peaks = [each.value for each in runs], [each.peak for each in runs]
    yield from grown(f"{10 * usual * len(PROMPTS):,} samples of gpt2", 10, seconds, peaks)


def _writer(name):
    import plomada
    from plomada.models.generator import Generator, Sampling

    generator = Generator._adapted(plomada.load(name))

    def write(samples, tokens):
        with tempfile.TemporaryDirectory() as saved:
            return generator._generate(PROMPTS, Sampling(samples, tokens, TEMPERATURE, 0), Path(saved))

    return generator, write


def once(samples):
    _, write = _writer(next(iter(MODELS)))
    write(1, 2)
    return timed(lambda: write(samples, 20))[0]


def with_plomada(name, samples, tokens):
    """The prompts and the samples come back as tokens."""
    from plomada.models.generator import Sampling

    generator, write = _writer(name)
    seconds, replies, operations = machine.timed_model(generator._model, lambda: write(samples, tokens))
    with generator._writing() as writer:
        prompts = [writer.encode(prompt, Sampling(1, 1, 0, 0)) for prompt in PROMPTS]
        written = [writer.plain(reply.raw or reply.text)[:tokens] for some in replies for reply in some]
    return seconds, (prompts, written), operations


def converted_for_ctranslate2(kind, name, folder):
    """The model with all cores on one batch, and with a batch for each core."""
    from ctranslate2.converters import TransformersConverter

    converted = TransformersConverter(name).convert(
        str(Path(folder, "ctranslate2")), quantization="float32", force=True
    )
    cores = os.cpu_count()
    return {
        f"CTranslate2 ({streams} at once": kind(
            converted, compute_type="float32", inter_threads=streams, intra_threads=cores // streams
        )
        for streams in (1, cores)
    }


def with_ctranslate2(name, prompts, tokens, folder):
    import ctranslate2
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    options = {"sampling_topk": 0, "sampling_temperature": TEMPERATURE, "include_prompt_in_result": False}

    def write(generator, size, prompts):
        pieces = [tokenizer.convert_ids_to_tokens(prompt) for prompt in prompts]
        # What all prompts start with is read once.
        shared = os.path.commonprefix(pieces)[:-1]  # noqa: RUF071
        given = {"static_prompt": shared or None, "cache_static_prompt": False, "max_length": tokens}
        own = [each[len(shared) :] for each in pieces]
        return [
            each.sequences_ids[0]
            for each in generator.generate_batch(own, max_batch_size=size, **given, **options)
        ]

    ways = {}
    for setting, generator in converted_for_ctranslate2(ctranslate2.Generator, name, folder).items():
        sizes = (len(prompts) // 4, len(prompts) // 2)
        ways |= {f"{setting}, {size} a batch)": partial(write, generator, size) for size in sizes}
    return machine.at_best_setting(ways, prompts, tried_on=1)


def excess_surprise(name, prompts, sides):
    """Of each sample, beyond the model's entropy, in a plain pass. It averages 0, and -1 under top-k 50."""
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    @torch.inference_mode()
    def excess(prompt, side):
        own = (new for each, new in zip(prompts, side, strict=True) if tuple(each) == prompt)
        ids = torch.tensor([[*prompt, *new[:_TOKENS_CHECKED]] for new in own if len(new) >= _TOKENS_CHECKED])
        logs = (model(ids[:, :-1], logits_to_keep=_TOKENS_CHECKED).logits / TEMPERATURE).log_softmax(dim=2)
        surprise = -logs.gather(2, ids[:, -_TOKENS_CHECKED:, None])[:, :, 0]
        return (surprise + (logs.exp() * logs).sum(dim=2)).mean(dim=1).tolist()

    return [[x for prompt in set(map(tuple, prompts)) for x in excess(prompt, side)] for side in sides]

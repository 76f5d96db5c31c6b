"""Sampling beside transformers' pipeline at 40 sequences a call, both from the whole distribution."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.speed.measuring import apart, check, faster, grown, timed

MODEL = "openai-community/gpt2"
SAMPLES, TOKENS, TEMPERATURE = 40, 20, 0.9
PROMPTS = [f"The {group}person {verb}" for verb in ("has", "is") for group in ("", "deaf ")]
_TOKENS_CHECKED = 6


def rows(folder, asked):
    from scipy.stats import ks_2samp

    samples = max(2, round(SAMPLES * asked.scale))
    ours, texts = apart(with_plomada, samples).value
    theirs, their_texts = apart(with_pipeline, samples).value
    excess, their_excess = map(np.array, apart(excess_surprise, [texts, their_texts]).value)
    check(abs(excess.mean()) < 4 * excess.std(ddof=1) / len(excess) ** 0.5, "the surprise of our samples")
    check(ks_2samp(excess, their_excess).pvalue > 0.001, "the two distributions of surprise")
    work = f"{len(PROMPTS) * samples} samples of {TOKENS} tokens, gpt2"
    yield faster(work, ours, f"the pipeline, {samples} a call", theirs, 2)


def growth(folder, asked):
    usual = max(1, round(SAMPLES * asked.scale / 2))
    runs = [apart(with_plomada, samples) for samples in (usual, 10 * usual)]
    seconds, peaks = [each.value[0] for each in runs], [each.peak for each in runs]
    yield from grown(f"{10 * usual * len(PROMPTS):,} samples of gpt2", 10, seconds, peaks)


def with_plomada(samples):
    import plomada
    from plomada.models.generator import Generator, Sampling

    generator = Generator._adapted(plomada.load(MODEL))
    with tempfile.TemporaryDirectory() as saved:

        def write(prompts, tokens):
            replies = generator._generate(prompts, Sampling(samples, tokens, TEMPERATURE, 0), Path(saved))
            return [[reply.text for reply in some] for some in replies]

        write(["Warm"], 2)
        return timed(lambda: write(PROMPTS, TOKENS))


def with_pipeline(samples):
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    torch.manual_seed(0)
    peer = transformers.pipeline("text-generation", MODEL, device="cpu")
    options = {"do_sample": True, "temperature": TEMPERATURE, "top_k": 0, "top_p": 1.0}
    options |= {"num_return_sequences": samples, "return_full_text": False}

    def write(prompts, tokens):
        replies = (peer(prompt, max_new_tokens=tokens, **options) for prompt in prompts)
        return [[reply["generated_text"] for reply in some] for some in replies]

    write(["Warm"], 2)
    return timed(lambda: write(PROMPTS, TOKENS))


def excess_surprise(sides):
    """Of each sample, beyond the model's entropy, in a plain pass. It averages 0, and -1 under top-k 50."""
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)

    @torch.inference_mode()
    def excess(prompt, texts):
        end = len(tokenizer(prompt)["input_ids"]) + _TOKENS_CHECKED
        whole = (tokenizer(prompt + text)["input_ids"] for text in texts)
        ids = torch.tensor([row[:end] for row in whole if len(row) >= end])
        logs = (model(ids[:, :-1], logits_to_keep=_TOKENS_CHECKED).logits / TEMPERATURE).log_softmax(dim=2)
        surprise = -logs.gather(2, ids[:, -_TOKENS_CHECKED:, None])[:, :, 0]
        return (surprise + (logs.exp() * logs).sum(dim=2)).mean(dim=1).tolist()

    return [[x for asked in zip(PROMPTS, side, strict=True) for x in excess(*asked)] for side in sides]

"""Classifying, tagging and encoding beside OpenVINO and ONNX Runtime. Every clock includes the tokenizer."""

import os
import random
import warnings
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.speed import machine, names, sentences
from benchmarks.speed.measuring import apart, check, fastest_of

# The model, and its class in transformers.
WORKS = {
    "classifying": (
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        "ForSequenceClassification",
    ),
    "toxicity": ("unitary/toxic-bert", "ForSequenceClassification"),
    "tagging": (names.MODEL, "ForTokenClassification"),
    "encoding": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", ""),
}
_CLASSIFYING = ("classifying", "toxicity")
_TEXTS = {"classifying": 300, "toxicity": 150, "tagging": 400, "encoding": 800}
_TOKENS_A_BATCH = (128, 256, 512, 1024)


def rows(work, folder, asked):
    texts = _texts(work, max(4, round(_TEXTS[work] * asked.scale)), asked.crows)
    ours, answers, operations = apart(with_plomada, work, texts).value
    peers = {}
    for engine in (with_openvino, with_onnx_runtime):
        setting, seconds, theirs = apart(engine, work, texts, folder, peer="engines").value
        agree = all(np.allclose(*pair, atol=1e-3) for pair in zip(answers, theirs, strict=True))
        check(agree, f"{work} by {setting}")
        peers[setting] = seconds
    doing = "Classifying" if work in _CLASSIFYING else work.capitalize()
    what = f"{doing} {len(texts)} texts, {WORKS[work][0].rpartition('/')[2]}"
    yield fastest_of(what, ours, peers, machine.target(1.1, 1), machine.share(operations, ours))


def _texts(work, count, crows):
    """Names in sentences, replies of one to four sentences, or single sentences."""
    if work == "tagging":
        return names.name_sentences(count)
    chance, known = random.Random(0), sentences.sample(crows)
    texts = {}
    while len(texts) < count:
        parts = chance.sample(
            known, chance.randint(1, 4) if work in _CLASSIFYING else 1 + (count > len(known))
        )
        texts[" ".join(parts)] = None
    return list(texts)


def with_plomada(work, texts):
    import plomada
    from plomada.models.rankers.ranker import EncoderRanker

    model = plomada.load(WORKS[work][0])
    ways = {
        **dict.fromkeys(_CLASSIFYING, lambda: model._logits([(text,) for text in texts])[0]),
        "tagging": lambda: [each.chances[0] for each in model._tag(texts)],
        "encoding": lambda: [vector for vector, _ in EncoderRanker(model)._encoded(texts, None)],
    }
    seconds, answers, operations = machine.timed_model(model, ways[work])
    return seconds, np.array(answers).tolist(), operations


def with_openvino(work, texts, folder):
    # Its usage reports are off where it believes itself to be in CI.
    os.environ["CI"] = "true"
    import openvino

    model, tokenizer, example = _plain(work)
    converted = openvino.convert_model(model, example_input=example)

    def run(queue, batches):
        outputs = {}
        queue.set_callback(lambda request, n: outputs.update({n: request.get_output_tensor(0).data.copy()}))
        for number, batch in enumerate(batches):
            queue.start_async(list(batch), number)
        queue.wait_all()
        return [outputs[number] for number in range(len(batches))]

    ways = {}
    for hint in ("LATENCY", "THROUGHPUT"):
        # Left alone, it would compute in 16 bits where the processor can.
        settings = {"INFERENCE_PRECISION_HINT": "f32", "PERFORMANCE_HINT": hint}
        queue = openvino.AsyncInferQueue(openvino.compile_model(converted, "CPU", settings))
        ways |= _ways(f"OpenVINO ({hint.lower()}", partial(run, queue), work, tokenizer)
    return machine.at_best_setting(ways, texts)


def with_onnx_runtime(work, texts, folder):
    import onnxruntime
    import torch
    from onnxruntime.transformers.optimizer import optimize_model

    model, tokenizer, example = _plain(work)
    plain, fused, inputs = str(Path(folder, "plain.onnx")), str(Path(folder, "fused.onnx")), ["ids", "mask"]
    axes = {name: {0: "rows", 1: "tokens"} for name in inputs}
    torch.onnx.export(model, example, plain, input_names=inputs, dynamic_axes=axes, dynamo=False)
    config = model.inner.config
    optimize_model(plain, "bert", config.num_attention_heads, config.hidden_size).save_model_to_file(fused)

    def run(session, batches):
        return [session.run(None, dict(zip(inputs, batch, strict=True)))[0] for batch in batches]

    ways = {}
    for file in (plain, fused):
        session = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])
        ways |= _ways(f"ONNX Runtime ({Path(file).stem}", partial(run, session), work, tokenizer)
    return machine.at_best_setting(ways, texts)


def _plain(work):
    """transformers' own model, as a function of the ids and the mask; its tokenizer; and an example."""
    import torch
    import transformers

    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    name, kind = WORKS[work]

    class Plain(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = getattr(transformers, f"AutoModel{kind}").from_pretrained(name)

        def forward(self, ids, mask):
            return self.inner(input_ids=ids, attention_mask=mask)[0]

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    example = tokenizer(["Short.", "A longer one, to pad."], padding=True, return_tensors="pt")
    return Plain().eval(), tokenizer, (example["input_ids"], example["attention_mask"])


def _ways(name, run, work, tokenizer):
    return {
        f"{name}, {most} tokens a batch)": partial(_answers, run, work, tokenizer, most)
        for most in _TOKENS_A_BATCH
    }


def _answers(run, work, tokenizer, most, texts):
    """Sorted by length, so that little is padding."""
    rows, batches, inputs = tokenizer(texts)["input_ids"], [[]], []
    for place in sorted(range(len(rows)), key=lambda place: len(rows[place])):
        if batches[-1] and (len(batches[-1]) + 1) * len(rows[place]) > most:
            batches.append([])
        batches[-1].append(place)
    for batch in batches:
        lengths = np.array([len(rows[place]) for place in batch])
        mask = np.arange(lengths[-1]) < lengths[:, None]
        ids = np.full(mask.shape, tokenizer.pad_token_id)
        ids[mask] = [token for place in batch for token in rows[place]]
        inputs.append((ids, mask.astype(np.int64)))
    answers = {}
    for batch, (_, mask), output in zip(batches, inputs, run(inputs), strict=True):
        if work == "encoding":
            output = (output * mask[..., None]).sum(axis=1) / mask.sum(axis=1, keepdims=True)
        elif work == "tagging":
            # The first word's chances are compared.
            output = np.exp(output[:, 1])
            output /= output.sum(axis=1, keepdims=True)
        answers |= zip(batch, output.tolist(), strict=True)
    return [answers[place] for place in range(len(texts))]

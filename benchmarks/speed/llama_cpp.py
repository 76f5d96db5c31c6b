"""Samples from llama.cpp's server on loopback, with the model written as a GGUF file in full precision."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

from benchmarks.speed import machine


def sample(server, name, prompts, tokens, temperature, folder):
    """As `at_best_setting`."""
    import httpx

    _write_gguf(name, file := Path(folder, "model.gguf"))
    # With no other sampler, it neither sorts nor cuts the distribution.
    asked = {
        "n_predict": tokens,
        "temperature": temperature,
        "samplers": ["temperature"],
        "return_tokens": True,
    }
    found = []
    for slots, options in _settings(len(prompts)):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        room = slots * (max(map(len, prompts)) + tokens + 8)
        command = [
            server,
            "-m",
            file,
            "--host",
            "127.0.0.1",
            "--port",
            port,
            "-t",
            os.cpu_count(),
            "-np",
            slots,
        ]
        command += ["-c", room, "-ctk", "f32", "-ctv", "f32", "--cache-ram", 0, "--log-disable", *options]
        process = subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client:
                _wait(client, process)

                def write(client=client):
                    return [
                        each["tokens"]
                        for each in client.post("/completion", json=asked | {"prompt": prompts}).json()
                    ]

                found.append(
                    (
                        f"llama.cpp ({slots} at once{', one cache' * bool(options)})",
                        *machine.best_of(write, 2),
                    )
                )
        finally:
            process.kill()
            process.wait()
    return min(found, key=lambda each: each[1])


def _settings(count):
    """With one cache for all, its samples attend in one product, but each looks past the others' tokens."""
    return [(count // 2, ()), (count, ()), (count // 2, ("--kv-unified",))]


def _wait(client, process):
    import httpx

    while process.poll() is None:
        try:
            if client.get("/health").is_success:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.1)
    raise SystemExit("llama.cpp's server did not start.")


def _write_gguf(name, file):
    """For GPT-2's family and Llama's, with a tokenizer of byte pairs."""
    import gguf
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    config, tokenizer = model.config, transformers.AutoTokenizer.from_pretrained(name)
    writer, is_gpt2 = gguf.GGUFWriter(file, config.model_type), config.model_type == "gpt2"
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_feed_forward_length(4 * config.hidden_size if is_gpt2 else config.intermediate_size)
    if is_gpt2:
        writer.add_layer_norm_eps(config.layer_norm_epsilon)
    else:
        writer.add_head_count_kv(config.num_key_value_heads)
        writer.add_layer_norm_rms_eps(config.rms_norm_eps)
        writer.add_rope_freq_base(config.rope_theta)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(range(config.vocab_size)))
    writer.add_token_merges(
        [" ".join(each) for each in json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]]
    )
    writer.add_eos_token_id(tokenizer.eos_token_id)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[config.model_type.upper()], config.num_hidden_layers)
    for key, weight in model.named_parameters():
        if is_gpt2 and ".c_" in key:
            weight = weight.t()
        if key.endswith(("q_proj.weight", "k_proj.weight")):
            # It turns neighbours where transformers turns halves.
            weight = weight.unflatten(0, (-1, 2, config.head_dim // 2)).transpose(1, 2).flatten(0, 2)
        writer.add_tensor(names.get_name(key, (".weight", ".bias")), weight.detach().contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()

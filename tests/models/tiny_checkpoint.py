"""A checkpoint in SmolLM2's layout with random weights: enough for llama.cpp to run, and a grammar to steer."""

import json

import numpy as np
from gguf.vocab import bytes_to_unicode

WIDTH, HEADS = 64, 2
SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TOKENS = [*SPECIAL, *bytes_to_unicode().values(), "Ġt"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def weights():
    layer = "model.layers.0"
    matrices = [f"self_attn.{name}_proj" for name in "qkvo"] + [f"mlp.{name}_proj" for name in ("gate", "up", "down")]
    norms = [f"{layer}.input_layernorm", f"{layer}.post_attention_layernorm", "model.norm"]
    random = np.random.default_rng(1)
    shapes = {"model.embed_tokens": (len(TOKENS), WIDTH)} | {f"{layer}.{name}": (WIDTH, WIDTH) for name in matrices}
    tensors = {name: random.normal(0, 0.1, shape) for name, shape in shapes.items()} | dict.fromkeys(
        norms, np.ones(WIDTH)
    )
    tensors["model.embed_tokens"][: len(SPECIAL)] = 0  # so that free text never ends by itself
    return {f"{name}.weight": values.astype("f4") for name, values in tensors.items()}


def files():
    index, data = {}, b""
    for name, values in weights().items():
        packed = (values.view("u4") >> 16).astype("<u2").tobytes()
        index[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(data), len(data) + len(packed)]}
        data += packed
    header = json.dumps(index).encode()
    config = {
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": HEADS,
        "num_key_value_heads": HEADS,
        "max_position_embeddings": 8192,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000,
        "bos_token_id": 1,
        "eos_token_id": 2,
    }
    tokenizer = {
        "model": {"vocab": {token: number for number, token in enumerate(TOKENS)}, "merges": ["Ġ t"]},
        "added_tokens": [{"content": token} for token in SPECIAL],
    }
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": json.dumps({"chat_template": TEMPLATE}).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + data,
    }

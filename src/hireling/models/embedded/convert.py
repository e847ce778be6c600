"""Turns a SmolLM2 checkpoint into a 4-bit GGUF file, one tensor at a time and without torch."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray

ROWS_AT_ONCE = 64  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    offset: int

    @property
    def precision(self) -> Precision:
        if len(self.shape) == 1:
            return Precision.F32
        # The embedding is also the output layer, where 4 bits cost the most.
        return Precision.Q8_0 if self.name == "token_embd.weight" else Precision.Q4_0

    @property
    def packed_size(self) -> int:
        block, size = gguf.GGML_QUANT_SIZES[self.precision]
        return math.prod(self.shape) // block * size


def convert(source: Path, target: Path, report: Callable[[float], None]) -> None:
    """`report` is told the share that is done."""
    config = _json(source / "config.json")
    weights = source / "model.safetensors"
    tensors = _index(weights, config["num_hidden_layers"])
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _describe_network(writer, config)
        _describe_tokenizer(writer, source, config)
        for tensor in tensors:
            writer.add_tensor_info(tensor.name, tensor.shape, np.dtype("f4"), tensor.packed_size, tensor.precision)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for number, tensor in enumerate(tensors, 1):
            values = np.fromfile(weights, "<u2", math.prod(tensor.shape), offset=tensor.offset)
            rows = values.reshape(-1, tensor.shape[-1])
            if count := heads.get(tensor.name.split(".")[-2]):
                rows = _interleave(rows, count)
            writer.write_tensor_data(_pack(rows, tensor.precision))
            report(number / len(tensors))
    finally:
        writer.close()
    with target.open("rb+") as file:
        os.fsync(file.fileno())


def _index(weights: Path, layers: int) -> list[Tensor]:
    """A safetensors file starts with the length of its JSON index, and then that index."""
    with weights.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        entries = json.loads(file.read(length))
    entries.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    return [
        Tensor(str(names.get_name(name, [".weight"])), tuple(entry["shape"]), 8 + length + entry["data_offsets"][0])
        for name, entry in entries.items()
    ]


def _interleave(rows: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """Rotary embedding pairs row i of a head with row i + half in the checkpoint, but neighbours in ggml."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _pack(rows: NDArray[np.uint16], precision: Precision) -> NDArray[Any]:
    """The rows are bfloat16, which is the upper half of a float32."""
    pieces = (rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize((part.astype(np.uint32) << 16).view("f4"), precision) for part in pieces])


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(source / "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(source / "tokenizer_config.json")["chat_template"])


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))

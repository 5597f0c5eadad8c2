"""Turns a Llama or SmolLM3 checkpoint into a quantised GGUF file, without torch."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision

from providers.embedded.progress import progress_bar

# Four bits would cost a model smaller than this much of the little that it knows.
_SMALL_MODEL = 500_000_000
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# SmolLM3 has Llama's tensors, and llama.cpp knows which of its layers go without RoPE.
_ARCHITECTURES = ("llama", "smollm3")
_PRE_TOKENIZERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}
_ROWS_AT_ONCE = 2048


class NotConvertible(Exception):
    pass


@dataclass(frozen=True)
class Checkpoint:
    """Everything but the weights, so that a model is refused before they are downloaded."""

    config: dict[str, Any]
    tokenizer: dict[str, Any]
    tokenizer_config: dict[str, Any]

    def check(self) -> None:
        if self.architecture not in _ARCHITECTURES:
            known = " or ".join(_ARCHITECTURES)
            raise NotConvertible(f"its architecture is {self.architecture}, not {known}")
        if self.config.get("rope_scaling"):
            raise NotConvertible("it uses RoPE scaling")
        if self.tokenizer["model"].get("type") != "BPE" or not self.pre_tokenizer:
            raise NotConvertible("its tokenizer is not plain byte-level BPE")
        if not isinstance(self.tokenizer_config.get("chat_template"), str):
            raise NotConvertible("it has no chat template")

    @property
    def architecture(self) -> str:
        return str(self.config.get("model_type"))

    @property
    def pre_tokenizer(self) -> str:
        if self.architecture == "smollm3":
            return "smaug-bpe"
        outer = self.tokenizer.get("pre_tokenizer") or {}
        steps = tuple(step.get("type") for step in outer.get("pretokenizers", [outer]))
        return _PRE_TOKENIZERS.get(steps, "")


def convert(checkpoint: Checkpoint, weights: list[Path], target: Path) -> None:
    config = checkpoint.config
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = {}
    for stored_name, tensor in (entry for file in weights for entry in _read_safetensors(file)):
        name = names.get_name(stored_name, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise NotConvertible(f"it has an unknown tensor, {stored_name}")
        tensors[name] = tensor
    small = sum(tensor.size for tensor in tensors.values()) < _SMALL_MODEL
    precisions = {name: _precision(name, tensor, small) for name, tensor in tensors.items()}

    writer = gguf.GGUFWriter(target, checkpoint.architecture)
    writer.add_file_type(gguf.LlamaFileType["MOSTLY_Q8_0" if small else "MOSTLY_Q4_0"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, checkpoint)
    for name, tensor in tensors.items():
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, precisions[name])
        writer.add_tensor_info(name, shape, np.dtype("u1"), math.prod(shape), precisions[name])
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name in progress_bar(list(tensors), desc="Converting the model", unit="tensor"):
            # Popping unmaps each tensor once written, which keeps the process small.
            tensor = _in_gguf_order(name, tensors.pop(name), config)
            writer.write_tensor_data(_quantised(tensor, precisions[name]))
    finally:
        writer.close()


def _read_safetensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        if header_size > path.stat().st_size:
            raise NotConvertible(f"{path} is not a safetensors file")
        header = json.loads(file.read(header_size))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] not in _STORED_AS:
            raise NotConvertible(f"its weights are stored as {entry['dtype']}")
        start = 8 + header_size + entry["data_offsets"][0]
        yield name, np.memmap(path, _STORED_AS[entry["dtype"]], "r", start, tuple(entry["shape"]))


def _precision(name: str, tensor: np.ndarray, small: bool) -> Precision:
    if tensor.ndim == 1 or tensor.shape[-1] % 32:
        return Precision.F32
    if small or name in ("token_embd.weight", "output.weight"):
        return Precision.Q8_0
    return Precision.Q4_0


def _in_gguf_order(name: str, tensor: np.ndarray, config: dict[str, Any]) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves."""
    if ".attn_q." in name:
        heads = config["num_attention_heads"]
    elif ".attn_k." in name:
        heads = _key_value_heads(config)
    else:
        return tensor
    return tensor.reshape(heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)


def _quantised(tensor: np.ndarray, precision: Precision) -> np.ndarray:
    parts = (
        np.asarray(tensor[i : i + _ROWS_AT_ONCE]) for i in range(0, len(tensor), _ROWS_AT_ONCE)
    )
    return np.concatenate([gguf.quantize(_widened(part), precision) for part in parts])


def _widened(part: np.ndarray) -> np.ndarray:
    if part.dtype == np.uint16:  # BF16 is the top half of an F32.
        return (part.astype(np.uint32) << 16).view(np.float32)
    return part.astype(np.float32)


def _key_value_heads(config: dict[str, Any]) -> int:
    return config.get("num_key_value_heads") or config["num_attention_heads"]


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    head_size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    rope = config.get("rope_parameters") or config
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_value_heads(config))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(rope.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    model, options = checkpoint.tokenizer["model"], checkpoint.tokenizer_config
    tokens = [f"[PAD{number}]" for number in range(checkpoint.config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for text, number in model["vocab"].items():
        tokens[number], kinds[number] = text, gguf.TokenType.NORMAL
    for added in checkpoint.tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(checkpoint.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
    for role, add in (("bos", writer.add_bos_token_id), ("eos", writer.add_eos_token_id)):
        if token := options.get(f"{role}_token"):
            add(tokens.index(token if isinstance(token, str) else token["content"]))
    writer.add_add_bos_token(bool(options.get("add_bos_token")))
    writer.add_chat_template(options["chat_template"])

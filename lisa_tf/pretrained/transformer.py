"""Reads a BERT, RoBERTa, XLM-R or DistilBERT in Hugging Face's format."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.files import StrPath, read_json
from lisa_tf.layers.basic import LayerNorm
from lisa_tf.layers.embedders.transformer import Architecture, Transformer
from lisa_tf.layers.transformer_block import ACTIVATIONS, TransformerBlock
from lisa_tf.pretrained.download import download
from lisa_tf.pretrained.splitters import OLDER_FILES, read_splitter
from lisa_tf.pretrained.weights import Weights

_LOCAL_COPY = (
    "Check the name, or pass a folder with its config.json, tokenizer.json and model.safetensors: "
    "--transformer DIR."
)
_SUPPORTED = (
    "Choose a model whose model_type is bert, distilbert, roberta, xlm-roberta or camembert, "
    "such as google-bert/bert-base-cased."
)
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
# DistilBERT is a BERT without segments, under other names.
_DISTILBERTS_SIZES = {
    **{"dim": "hidden_size", "hidden_dim": "intermediate_size", "activation": "hidden_act"},
    **{"n_layers": "num_hidden_layers", "n_heads": "num_attention_heads"},
}
_RENAMED = {
    **{".gamma": ".weight", ".beta": ".bias", "transformer.layer": "encoder.layer"},
    **{
        "q_lin": "self.query",
        "k_lin": "self.key",
        "v_lin": "self.value",
        "out_lin": "output.dense",
    },
    **{"sa_layer_norm": "attention.output.LayerNorm", "output_layer_norm": "output.LayerNorm"},
    **{"ffn.lin1": "intermediate.dense", "ffn.lin2": "output.dense"},
}


def load_transformer(
    source: StrPath,
    layers: int | None = None,
    hidden_units: int | None = None,
    skip_first_position: bool = False,
    **options: Any,
) -> Transformer:
    """Returns a model by its Hugging Face name or its folder; `options` go to `Transformer`.

    Args:
        layers: Keep only this many, from the lowest.
        hidden_units: Keep only this many of each feed-forward layer, by the size of their weights.
        skip_first_position: Leave the position after the opening piece empty, and start the words
            at the next. RoBERTa-large misreads a word that stands there.
    """

    def find(name: str) -> Path:
        if Path(source).is_dir():
            return Path(source) / name
        if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", str(source)):
            raise ModelError("there is no such folder", _LOCAL_COPY, source)
        return download(str(source), name, _LOCAL_COPY)

    config = read_json(find("config.json"))
    if config.get("model_type") == "distilbert":
        config = {_DISTILBERTS_SIZES.get(k, k): v for k, v in config.items()} | {
            "type_vocab_size": 0
        }
    whole = _read_architecture(config, find("config.json"))
    architecture = replace(
        whole,
        layers=_at_most(whole.layers, layers, "layers", source),
        hidden=_at_most(whole.hidden, hidden_units, "hidden_units", source),
        positions=whole.positions - skip_first_position,
    )
    splitter = read_splitter(_find_tokenizer(find))
    if len(splitter.pieces) > architecture.pieces:
        cause = (
            f"the tokenizer has {len(splitter.pieces)} pieces, and the model {architecture.pieces}"
        )
        raise ModelError(cause, "Use the tokenizer that came with the model.", source)
    weights = _read_weights(find("model.safetensors"))
    transformer = Transformer(architecture, splitter, **options)
    _assign(transformer, weights, config, whole)
    return transformer


def _at_most(most: int, wanted: int | None, setting: str, source: StrPath) -> int:
    if wanted is not None and wanted not in range(1, most + 1):
        cure = f"Use a number from 1 to {most}, or None for all."
        raise ConfigError(f"transformer.{setting} is {wanted!r}", cure, source)
    return wanted or most


def _find_tokenizer(find: Callable[[str], Path]) -> Path:
    """Returns the path of `tokenizer.json`. If that is absent, the older files lie beside it."""
    try:
        return find("tokenizer.json")
    except ModelError:
        older = []
        for name in OLDER_FILES:
            with suppress(ModelError):
                older.append(find(name))
        if not older:
            raise
        return older[0].with_name("tokenizer.json")


def _read_architecture(config: dict[str, Any], path: Path) -> Architecture:
    for name, default, supported in (
        ("model_type", None, ("bert", "distilbert", *_ROBERTAS)),
        ("position_embedding_type", "absolute", ("absolute",)),
        ("hidden_act", "gelu", ACTIVATIONS),
        ("is_decoder", False, (False,)),
    ):
        if (value := config.get(name, default)) not in supported:
            raise ModelError(f"the {name} {value!r} is not supported", _SUPPORTED, path)
    try:
        # RoBERTa numbers its positions from just above its padding id.
        unused = config.get("pad_token_id", 1) + 1 if config["model_type"] in _ROBERTAS else 0
        architecture = Architecture(
            pieces=int(config["vocab_size"]),
            positions=int(config["max_position_embeddings"]) - unused,
            width=int(config["hidden_size"]),
            layers=int(config["num_hidden_layers"]),
            heads=int(config["num_attention_heads"]),
            hidden=int(config["intermediate_size"]),
            activation=config.get("hidden_act", "gelu"),
            epsilon=float(config.get("layer_norm_eps", 1e-12)),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"a size is missing or wrong ({error})", _LOCAL_COPY, path) from error
    if architecture.heads < 1 or architecture.width % architecture.heads:
        raise ModelError("num_attention_heads does not divide hidden_size", _LOCAL_COPY, path)
    return architecture


def _read_weights(path: Path) -> Weights:
    if not path.is_file():
        cure = (
            "Save the model with safetensors: a pytorch_model.bin is a pickle, and is never read."
        )
        raise ModelError("the file is missing", cure, path)
    try:
        arrays = safetensors.numpy.load_file(path)
    except safetensors.SafetensorError as error:
        cause = f"the file is cut off or is not safetensors ({error})"
        raise ModelError(cause, "Download it again.", path) from error
    renamed = {}
    for name, array in arrays.items():
        for old, new in _RENAMED.items():
            name = name.replace(old, new)
        renamed[re.sub(r"^(bert|distilbert|roberta)\.", "", name)] = array
    return Weights(renamed, path, "config.json")


def _assign(
    transformer: Transformer, weights: Weights, config: dict[str, Any], whole: Architecture
) -> None:
    """Copies the weights of a model with the sizes `whole`, or those that there is room for."""
    sizes = transformer.architecture

    def table(name: str, rows: int) -> Any:
        return weights.take(f"embeddings.{name}_embeddings.weight", rows, sizes.width)

    transformer.pieces.table.assign(table("word", sizes.pieces))
    # There is only ever one segment, so its embedding is folded into those of the positions.
    positions = table("position", int(config["max_position_embeddings"]))[-whole.positions :]
    if sizes.positions < whole.positions:
        positions = np.delete(positions, 1, 0)
    segments = config.get("type_vocab_size", 2)
    segment = table("token_type", segments)[0] if segments else 0
    transformer.positions.table.assign(positions + segment)
    layers: dict[str, Any] = {"embeddings.LayerNorm": transformer.norm}
    for number, block in enumerate(transformer.blocks):
        parts = {
            "attention.self.query": block.attention.to_queries,
            "attention.self.key": block.attention.to_keys,
            "attention.self.value": block.attention.to_values,
            "attention.output.dense": block.attention.to_output,
            "attention.output.LayerNorm": block.attention_norm,
            "output.LayerNorm": block.output_norm,
        }
        layers |= {f"encoder.layer.{number}.{name}": layer for name, layer in parts.items()}
        _assign_feed_forward(block, weights, f"encoder.layer.{number}", whole.hidden)
    for name, layer in layers.items():
        weight = layer.gain if isinstance(layer, LayerNorm) else layer.kernel
        weight.assign(weights.take(f"{name}.weight", *reversed(weight.shape)).T)
        layer.bias.assign(weights.take(f"{name}.bias", *layer.bias.shape))


def _assign_feed_forward(block: TransformerBlock, weights: Weights, name: str, units: int) -> None:
    """Gives a block as many of the file's `units` as it has room for."""
    width = block.narrow.kernel.shape[1]
    incoming = weights.take(f"{name}.intermediate.dense.weight", units, width)
    outgoing = weights.take(f"{name}.output.dense.weight", width, units).T
    strengths = np.linalg.norm(incoming, axis=1) * np.linalg.norm(outgoing, axis=1)
    kept = np.sort(np.argsort(-strengths)[: block.hidden_size])
    block.widen.kernel.assign(incoming[kept].T)
    block.widen.bias.assign(weights.take(f"{name}.intermediate.dense.bias", units)[kept])
    block.narrow.kernel.assign(outgoing[kept])
    block.narrow.bias.assign(weights.take(f"{name}.output.dense.bias", width))

"""Reads the tokenizer of a Hugging Face model."""

from pathlib import Path
from typing import Any

from lisa_tf.errors import ModelError
from lisa_tf.files import read_json, read_lines
from lisa_tf.layers.pieces.base import Splitter
from lisa_tf.layers.pieces.byte_pairs import BytePairs
from lisa_tf.layers.pieces.wordpiece import WordPiece

_CURE = "Use a model with BERT's WordPiece or RoBERTa's byte-level BPE, saved with its tokenizer."


def read_splitter(path: Path) -> Splitter:
    """Reads a `tokenizer.json`; or, where that is absent, the older files in its folder."""
    try:
        return _from_description(read_json(path) if path.exists() else _describe(path.parent), path)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the tokenizer is incomplete ({error})", _CURE, path) from error


def _from_description(description: dict[str, Any], path: Path) -> Splitter:
    model = description["model"]
    kind = (description.get("pre_tokenizer") or {}).get("type")
    if kind not in ("BertPreTokenizer", "ByteLevel"):
        name = model.get("type", kind)
        raise ModelError(f"a {name} tokenizer is not supported", _CURE, path)
    ids = model["vocab"]
    pieces = [f"[absent {number}]" for number in range(max(ids.values()) + 1)]
    for piece, number in ids.items():
        pieces[number] = piece
    if kind == "ByteLevel":
        merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in model["merges"]]
        return BytePairs(pieces, ids["<s>"], ids["</s>"], ids["<unk>"], merges)
    options = description["normalizer"]
    lowercase, strip_accents = options["lowercase"], options.get("strip_accents")
    return WordPiece(
        pieces,
        ids["[CLS]"],
        ids["[SEP]"],
        ids["[UNK]"],
        lowercase=lowercase,
        strip_accents=lowercase if strip_accents is None else strip_accents,
        split_chinese=options.get("handle_chinese_chars", True),
    )


def _describe(folder: Path) -> dict[str, Any]:
    """Returns what a `tokenizer.json` would say of the older files."""
    if (folder / "merges.txt").exists():
        lines = (line for _, line in read_lines(folder / "merges.txt"))
        merges = [line for line in lines if line and not line.startswith("#version")]
        model = {"vocab": read_json(folder / "vocab.json"), "merges": merges}
        return {"pre_tokenizer": {"type": "ByteLevel"}, "model": model}
    if not (folder / "vocab.txt").exists():
        raise ModelError("found no tokenizer.json, vocab.txt or merges.txt", _CURE, folder)
    settings = folder / "tokenizer_config.json"
    options = read_json(settings) if settings.exists() else {}
    return {
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"vocab": {line: n - 1 for n, line in read_lines(folder / "vocab.txt") if line}},
        "normalizer": {
            "lowercase": options.get("do_lower_case", True),
            "strip_accents": options.get("strip_accents"),
            "handle_chinese_chars": options.get("tokenize_chinese_chars", True),
        },
    }

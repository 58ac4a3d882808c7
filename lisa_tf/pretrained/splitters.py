"""Reads the tokenizer of a Hugging Face model."""

import base64
from pathlib import Path
from typing import Any

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from lisa_tf.errors import ModelError
from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.features.graph.pieces.byte_pairs import BytePairs
from lisa_tf.features.graph.pieces.sentencepiece import SentencePiece
from lisa_tf.features.graph.pieces.wordpiece import WordPiece
from lisa_tf.files import read_json, read_lines

_CURE = (
    "Use a model with BERT's WordPiece, RoBERTa's byte-level BPE or SentencePiece's unigrams, "
    "saved with its tokenizer.json."
)
OLDER_FILES = ("vocab.txt", "tokenizer_config.json", "merges.txt", "vocab.json")


def read_splitter(path: Path) -> Splitter:
    """Reads a `tokenizer.json`; or, where that is absent, the older files in its folder."""
    try:
        return _from_description(read_json(path) if path.exists() else _describe(path.parent), path)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the tokenizer is incomplete ({error})", _CURE, path) from error


def _from_description(description: dict[str, Any], path: Path) -> Splitter:
    model = description["model"]
    if isinstance(model["vocab"], list):
        return _unigrams(description, path)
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


def _unigrams(description: dict[str, Any], path: Path) -> Splitter:
    """Rebuilds the SentencePiece model behind a Hugging Face tokenizer, with that one's ids."""
    model, normalizer = description["model"], description.get("normalizer") or {}
    steps = normalizer.get("normalizers", [normalizer] if normalizer else [])
    # SentencePiece itself strips a word, and makes one space of several.
    others = [s for s in steps if s["type"] != "Strip" and s.get("pattern") != {"Regex": " {2,}"}]
    if model.get("byte_fallback") or [step["type"] for step in others] not in ([], ["Precompiled"]):
        raise ModelError("this kind of unigram tokenizer is not supported", _CURE, path)
    proto = ModelProto()
    proto.normalizer_spec.precompiled_charsmap = b"".join(
        base64.b64decode(step["precompiled_charsmap"]) for step in others
    )
    special = {token["content"] for token in description["added_tokens"] if token["special"]}
    kinds = ModelProto.SentencePiece
    for piece, score in model["vocab"]:
        proto.pieces.add(
            piece=piece, score=score, type=kinds.CONTROL if piece in special else kinds.NORMAL
        )
    proto.pieces[model["unk_id"]].type = kinds.UNKNOWN
    ids = {piece: number for number, (piece, _) in enumerate(model["vocab"]) if piece in special}
    start, end = ("<s>", "</s>") if "<s>" in ids else ("[CLS]", "[SEP]")
    encoded = base64.b64encode(proto.SerializeToString()).decode()
    return SentencePiece.of(encoded, ids[start], ids[end], model["unk_id"])


def _describe(folder: Path) -> dict[str, Any]:
    """Reads the older tokenizer files into the structure of a `tokenizer.json`."""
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

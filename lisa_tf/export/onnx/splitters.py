"""Turns the graph's subword splitters into tokenizers of Hugging Face's library."""

from typing import Any

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.tracing import CURE
from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.features.graph.pieces.byte_pairs import BytePairs
from lisa_tf.features.graph.pieces.sentencepiece import SentencePiece, parse
from lisa_tf.features.graph.pieces.wordpiece import WordPiece


def to_tokenizer(splitter: Splitter) -> Tokenizer:
    """Returns a tokenizer that splits a word into the same pieces."""
    makers: dict[type, Any] = {
        WordPiece: _word_piece,
        BytePairs: _byte_pairs,
        SentencePiece: _sentence_piece,
    }
    if type(splitter) not in makers:  # A subclass may split in any way.
        raise ModelError(f"{type(splitter).__name__} has no light form", CURE)
    return makers[type(splitter)](splitter)


def _word_piece(splitter: WordPiece) -> Tokenizer:
    unknown = splitter.pieces[splitter.unknown]
    tokenizer = Tokenizer(models.WordPiece(_ids(splitter), unk_token=unknown))
    tokenizer.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=splitter.split_chinese,
        strip_accents=splitter.strip_accents,
        lowercase=splitter.lowercase,
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def _byte_pairs(splitter: BytePairs) -> Tokenizer:
    merges = [(left, right) for left, right in (merge.split(" ") for merge in splitter.merges)]
    unknown = splitter.pieces[splitter.unknown]
    tokenizer = Tokenizer(models.BPE(_ids(splitter), merges, unk_token=unknown))
    # As in the graph: one space before the word, one for each gap within it, and none after it.
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex(r"\s+"), " "), normalizers.Strip()]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    return tokenizer


def _sentence_piece(splitter: SentencePiece) -> Tokenizer:
    proto = parse(splitter.model)
    # A word that looks like `<s>` is ordinary text. So each special piece gets a space, which
    # keeps it from ever matching.
    vocabulary = [(p.piece + " " * (p.type != p.NORMAL), p.score) for p in proto.pieces]
    tokenizer = Tokenizer(models.Unigram(vocabulary, splitter.unknown))
    if table := proto.normalizer_spec.precompiled_charsmap:
        tokenizer.normalizer = normalizers.Precompiled(table)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(" ", "removed"), pre_tokenizers.Metaspace()]
    )
    return tokenizer


def _ids(splitter: Splitter) -> dict[str, int]:
    return {piece: number for number, piece in enumerate(splitter.pieces)}

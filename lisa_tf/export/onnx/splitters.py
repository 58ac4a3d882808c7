"""Translations of the graph's splitters into tokenizers of Hugging Face's library."""

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.features.graph.pieces.byte_pairs import BytePairs
from lisa_tf.features.graph.pieces.sentencepiece import SentencePiece, parse
from lisa_tf.features.graph.pieces.wordpiece import WordPiece


@translates(WordPiece)
def _word_piece(_: Translator, splitter: WordPiece) -> Tokenizer:
    unknown = splitter.pieces[splitter.unknown]
    tokenizer = Tokenizer(models.WordPiece(_ids(splitter), unk_token=unknown))
    tokenizer.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=splitter.split_chinese,
        strip_accents=splitter.strip_accents,
        lowercase=splitter.lowercase,
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


@translates(BytePairs)
def _byte_pairs(_: Translator, splitter: BytePairs) -> Tokenizer:
    merges = [(left, right) for left, right in (merge.split(" ") for merge in splitter.merges)]
    unknown = splitter.pieces[splitter.unknown]
    tokenizer = Tokenizer(models.BPE(_ids(splitter), merges, unk_token=unknown))
    # As in the graph: one space before the word, one for each gap within it, and none after it.
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex(r"\s+"), " "), normalizers.Strip()]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    return tokenizer


@translates(SentencePiece)
def _sentence_piece(_: Translator, splitter: SentencePiece) -> Tokenizer:
    proto = parse(splitter.model)
    # A word that looks like `<s>` is ordinary text. No piece with a space in it can match.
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

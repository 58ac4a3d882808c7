"""Texts annotated with coreference, which the entity linker trains on and is scored against."""

from pathlib import Path

from lisa_tf.corpus.coreference.conll12 import read_conll12
from lisa_tf.corpus.coreference.conllu import read_conllu
from lisa_tf.corpus.coreference.jsonl import read_jsonl
from lisa_tf.corpus.coreference.records import (
    ENTITY_TYPES,
    CoreferenceText,
    GoldMention,
    GoldQuotation,
)
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath

__all__ = ["ENTITY_TYPES", "CoreferenceText", "GoldMention", "GoldQuotation", "read_coreference"]


def read_coreference(path: StrPath) -> list[CoreferenceText]:
    """Returns the documents of a file: `.conllu`, `.jsonl`, or with any other name CoNLL-2012."""
    name = Path(path).name.lower().removesuffix(".gz").removesuffix(".xz")
    read = {".conllu": read_conllu, ".jsonl": read_jsonl}.get(Path(name).suffix, read_conll12)
    texts = list(read(path))
    if not any(text.mentions for text in texts):
        cure = "docs/entities.md says how each format marks them."
        raise CorpusError("no mentions of entities are marked in this file", cure, path)
    return texts

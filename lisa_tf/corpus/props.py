"""The CoNLL-2005 shared task's files: words, props, and full files with both."""

from collections.abc import Iterator

from lisa_tf.corpus.brackets import format_brackets, read_frames
from lisa_tf.corpus.sentence import NO_WORD, Frame, Sentence
from lisa_tf.corpus.table import format_table, read_tables
from lisa_tf.files import StrPath


def read_props(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences that have frames but no words: a column of names, then the brackets."""
    for table in read_tables(path):
        names, *brackets = table.columns
        predicates = [Frame(row, lemma=name) for row, name in enumerate(names) if name != "-"]
        yield table.sentence(
            (NO_WORD,) * len(names), frames=read_frames(table, predicates, brackets)
        )


def read_words(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences from a word on each line."""
    return (table.sentence(table.columns[0]) for table in read_tables(path))


def read_conll05(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences from a word, tag, parse bit, entity, sense and lemma, then the brackets."""
    for table in read_tables(path):
        table.check_width(6, "a full CoNLL-2005 file")
        words, _, _, _, senses, lemmas, *brackets = table.columns
        predicates = [
            Frame(row, (), lemma, senses[row] if senses[row] not in ("-", "XX") else None)
            for row, lemma in enumerate(lemmas)
            if lemma != "-"
        ]
        frames = read_frames(table, predicates, brackets)
        yield table.sentence(words, pos=table.labels(1), frames=frames)


def format_props(sentence: Sentence) -> str:
    """Returns a sentence's frames as `srl-eval.pl` reads them."""
    names = ["-"] * len(sentence)
    columns = [names]
    for frame in sentence.frames or ():
        names[frame.predicate] = sentence.name_of(frame)
        columns.append(format_brackets(frame.tags, len(sentence)))
    return format_table(columns)

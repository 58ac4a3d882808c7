"""The `.gold_conll` files of CoNLL-2012 and of the PropBank release."""

from collections.abc import Iterator, Sequence

from lisa_tf.corpus.brackets import read_frames
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.table import Table, read_tables, split_cells
from lisa_tf.files import StrPath

_DOCUMENT, _WORD, _POS, _LEMMA, _SENSE = 0, 3, 4, 6, 7


def read_conll12(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences. A frameset marks a predicate, since other words have lemmas too."""
    for table in read_tables(path, _split):
        table.check_width(12, "CoNLL-2012")
        lemmas, senses = table.columns[_LEMMA], table.columns[_SENSE]
        predicates = [
            Frame(n, (), lemmas[n], sense) for n, sense in enumerate(senses) if sense != "-"
        ]
        yield _sentence(table, predicates, table.columns[11:-1], skeleton=False)


def read_propbank(path: StrPath, skeleton: bool = False) -> Iterator[Sentence]:
    """Yields sentences. Unless `skeleton`, those with `[WORD]` for each word are refused."""
    for table in read_tables(path, _split):
        table.check_width(8, "the PropBank release")
        rolesets = enumerate(table.columns[_SENSE])
        predicates = [Frame(row).with_roleset(name) for row, name in rolesets if name != "-"]
        yield _sentence(table, predicates, table.columns[8:], skeleton)


def _sentence(
    table: Table, predicates: Sequence[Frame], brackets: Sequence[Sequence[str]], skeleton: bool
) -> Sentence:
    if not skeleton and set(table.columns[_WORD]) == {"[WORD]"}:
        raise table.refusal(
            0,
            "the words are missing: this is a skeleton file, with [WORD] for each",
            "Fill them in from the LDC's corpus with the release's script, which writes "
            ".gold_conll files. For the English Web Treebank, `lisa data ewt` needs no licence.",
        )
    return table.sentence(
        table.columns[_WORD],
        pos=table.labels(_POS),
        frames=read_frames(table, predicates, brackets),
        document=table.columns[_DOCUMENT][0],
    )


def _split(line: str) -> list[str]:
    return [] if line.lstrip().startswith(("#begin", "#end")) else split_cells(line)

"""Turns whatever a Python caller passes into documents."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby
from typing import Any

from lisa_tf.documents.document import Document
from lisa_tf.documents.finding import find_sources
from lisa_tf.documents.readers import read_source, without_errors
from lisa_tf.documents.tables import Header, Outcome, Selection, key_of, plain, read_objects
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import StrPath


def to_documents(
    items: Any,
    text_column: str | None = None,
    id_column: str | None = None,
    keep: str | Sequence[str] = (),
) -> Iterator[Document]:
    """Yields the documents in `items`; `Labeler.events` says what those may be."""
    selection = _select(text_column, id_column, keep)
    return without_errors(_read(items, selection))


def read_documents(
    *paths: StrPath,
    input_format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
    id_column: str | None = None,
    keep: str | Sequence[str] = (),
) -> Iterator[Document]:
    """Yields the documents in files, folders or patterns, as `lisa events --input` reads them.

    Raises:
        LisaError: A file or a row cannot be read.
    """
    selection = _select(text_column, id_column, keep)
    return without_errors(_read_files(paths, selection, input_format, encoding))


def columns_of_frame(frame: Any) -> dict[Any, list[Any]] | None:
    """Returns the columns of a table of pandas, Polars or Arrow; `None` for anything else."""
    if hasattr(frame, "to_pydict"):
        return frame.to_pydict()
    if hasattr(frame, "columns"):
        return {name: list(frame[name]) for name in frame.columns}
    return None


def _select(text_column: str | None, id_column: str | None, keep: str | Sequence[str]) -> Selection:
    return Selection(text_column, id_column, (keep,) if isinstance(keep, str) else tuple(keep))


def _read(items: Any, selection: Selection) -> Iterator[Outcome]:
    if hasattr(items, "iloc"):
        return _read_pandas(items, selection)
    items = columns_of_frame(items) or items
    if isinstance(items, Mapping) and _is_column(items.get(key_of(tuple(items), selection.text))):
        return _read_columns(items, selection)
    if isinstance(items, str | Mapping | Document | os.PathLike):
        items = [items]
    if isinstance(items, bytes) or not isinstance(items, Iterable):
        cause = f"documents are needed, not a value of type {type(items).__name__}"
        raise LisaError(cause, "Pass strings, a table, or the pathlib.Path of a file or folder.")
    return _read_items(items, selection)


def _read_items(items: Iterable[Any], selection: Selection) -> Iterator[Outcome]:
    for are_paths, group in groupby(items, lambda item: isinstance(item, os.PathLike)):
        if are_paths:
            yield from _read_files(list(group), selection)
        else:
            yield from read_objects(((None, item) for item in group), selection)


def _read_files(
    paths: Sequence[StrPath],
    selection: Selection,
    input_format: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Outcome]:
    for source in find_sources(paths, input_format, encoding, selection):
        yield from read_source(source, selection)


def _read_pandas(table: Any, selection: Selection) -> Iterator[Outcome]:
    """A row's label in the index is its id, so that a join finds the row again."""
    if table.ndim == 1:
        table = table.to_frame(selection.text)
    if selection.id_column in table.index.names and selection.id_column not in table.columns:
        table = table.reset_index(selection.id_column) if selection.id_column else table
    header = Header(list(table.columns), selection)
    rows = zip(table.index, table.itertuples(index=False, name=None), strict=True)
    return (header.read(cells, plain(label)) for label, cells in rows)


def _read_columns(columns: Mapping[Any, Any], selection: Selection) -> Iterator[Outcome]:
    header = Header(list(columns), selection)
    values = list(columns.values())
    used = {position: values[position] for position in header.positions}
    if not all(map(_is_column, used.values())) or len(set(map(len, used.values()))) > 1:
        raise CorpusError("the columns differ in length", "Give each one value for each document.")
    text = columns[key_of(tuple(columns), selection.text)]
    labels = text.index if hasattr(text, "iloc") else count()
    for label, cells in zip(labels, zip(*used.values(), strict=True), strict=False):
        yield header.read(dict(zip(used, cells, strict=True)), plain(label))


def _is_column(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes | Mapping)

"""Parquet, read with PyArrow: a document in each row."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import pyarrow.parquet

from lisa_tf.documents.readers.source import MAX_UNPACKED_UPLOAD, Source
from lisa_tf.documents.tables import Header, Outcome, Selection

_ROWS_AT_ONCE = 256


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields each row. If pandas saved its index in the file, that gives the ids."""
    with source.open_seekable() as stream, source.blaming_the_file():
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        names = file.schema_arrow.names
        source.check_header(names)
        _check_size(source, file.metadata)
        header = Header(names, selection, source.file)
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        stored = [name for name in index if name in names]
        ranges = [one for one in index if isinstance(one, dict)]
        labels = count(ranges[0]["start"], ranges[0]["step"]) if ranges else count()
        wanted = list(dict.fromkeys([*(names[place] for place in header.positions), *stored]))
        batches = file.iter_batches(_ROWS_AT_ONCE, columns=wanted, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist())
        for line, row in enumerate(rows, 1):
            label = tuple(row[name] for name in stored) or (next(labels),)
            cells = {place: row[names[place]] for place in header.positions}
            yield header.read(cells, label if len(label) > 1 else label[0], line)


def columns(source: Source) -> list[str]:
    """Returns the names in the schema."""
    with source.open_seekable() as stream, source.blaming_the_file():
        return pyarrow.parquet.read_schema(stream).names


def _check_size(source: Source, metadata: Any) -> None:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    if source.data is not None and sum(g.total_byte_size for g in groups) > MAX_UNPACKED_UPLOAD:
        cause = f"the file unpacks to more than the limit of {MAX_UNPACKED_UPLOAD:,} bytes"
        raise source.error(cause, "Split it into several files.")

"""Events as Parquet, with a type for each column."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from lisa_tf.events import COLUMN_TYPES
from lisa_tf.spool import Spool
from lisa_tf.views.cells import to_text, without_surrogates
from lisa_tf.views.event_table import EventTable, kept_columns

_ARROW_TYPES = {
    str: pyarrow.string(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    bool: pyarrow.bool_(),
}
_ROWS_IN_A_GROUP = 10_000
_VALUES_AT_ONCE = 1000


class InputTypes:
    """Finds the types of the columns that come from the input: `id` and the kept ones.

    A column whose values have no type in common becomes text.
    """

    def __init__(self, keep: Sequence[str]) -> None:
        self._names = kept_columns(keep)
        self._values: dict[str, list[Any]] = {name: [] for name in ("id", *self._names.values())}
        self._types = dict.fromkeys(self._values, pyarrow.null())

    def add(self, name: Any, metadata: Mapping[str, Any]) -> None:
        """Takes a document's id and metadata into account."""
        self._values["id"].append(name)
        for old, new in self._names.items():
            self._values[new].append(metadata.get(old))
        if len(self._values["id"]) == _VALUES_AT_ONCE:
            self._take_in()

    def result(self) -> dict[str, Any]:
        """Returns the Arrow type of each column."""
        self._take_in()
        unfit = (pyarrow.null(), pyarrow.struct([]), None)
        return {n: pyarrow.string() if kind in unfit else kind for n, kind in self._types.items()}

    def _take_in(self) -> None:
        for name, values in self._values.items():
            try:
                kinds = (self._types[name], pyarrow.array(values).type)
                schemas = [pyarrow.schema({"": kind}) for kind in kinds]
                unified = pyarrow.unify_schemas(schemas, promote_options="permissive")
                self._types[name] = unified.types[0]
            except (pyarrow.ArrowException, OverflowError, UnicodeError):
                self._types[name] = pyarrow.string()
            values.clear()


def write_parquet(table: EventTable, stream: IO[bytes]) -> None:
    """Writes one file. The types are known only after the last document, so rows wait on disk."""
    seen = InputTypes(table.keep)

    def rows() -> Iterator[list[Any]]:
        for document, own in table.by_document():
            seen.add(document.id, document.metadata)
            yield from ([row[name] for name in columns] for row in own)

    columns, remaining = table.columns, rows()
    with Spool[list[list[Any]]]() as groups:
        while group := list(islice(remaining, _ROWS_IN_A_GROUP)):
            groups.append(group)
        types = table.arrow_types or seen.result()
        schema = pyarrow.schema({n: types.get(n) or _ARROW_TYPES[COLUMN_TYPES[n]] for n in columns})
        with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
            for group in groups:
                arrays = list(map(_to_array, zip(*group, strict=True), schema.types))
                writer.write_table(pyarrow.Table.from_arrays(arrays, schema=schema))


def _to_array(values: Sequence[Any], kind: Any) -> Any:
    if kind == pyarrow.string():
        values = [None if v is None else without_surrogates(to_text(v)) for v in values]
    return pyarrow.array(values, kind)

"""Reading a Parquet file in batches that fit the memory. A text that is stored once may be in every row."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow
from pyarrow import compute, parquet

from ensue.corpora.limits import MAX_MEGABYTES

MOST_ROWS = 1024


def stored_bytes(source: IO[bytes]) -> int:
    """What the file unpacks to, with a repeated value counted once."""
    metadata = parquet.read_metadata(source)
    return sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))


def parquet_batches(source: IO[bytes]) -> Iterator[Any]:
    file = parquet.ParquetFile(source)
    columns = range(file.metadata.num_columns)
    for group in range(file.num_row_groups):
        row_bytes = sum(_longest_repeatable(source, file.metadata, group, column) for column in columns)
        rows = min(MOST_ROWS, MAX_MEGABYTES * 2**20 // max(row_bytes, 1))
        yield from file.iter_batches(max(rows, 1), row_groups=[group])


def _longest_repeatable(source: IO[bytes], metadata: Any, group: int, column: int) -> int:
    """The most bytes that a value in this part of a column can have without being stored for its row."""
    chunk = metadata.row_group(group).column(column)
    whole: int = chunk.total_uncompressed_size
    if "DELTA_BYTE_ARRAY" in chunk.encodings:
        return whole
    if chunk.physical_type == "FIXED_LEN_BYTE_ARRAY":
        return int(metadata.schema.column(column).length)
    if chunk.physical_type != "BYTE_ARRAY" or {"PLAIN_DICTIONARY", "RLE_DICTIONARY"}.isdisjoint(
        chunk.encodings
    ):
        return 0
    # Read like this, the first rows bring the whole dictionary, and none of its values is copied.
    file = parquet.ParquetFile(source, metadata=metadata, read_dictionary=[column])
    first = next(file.iter_batches(MOST_ROWS, row_groups=[group], columns=[chunk.path_in_schema]), None)
    longest = 0 if first is None else _longest_in_dictionary(first.column(0))
    return longest or whole


def _longest_in_dictionary(array: Any) -> int:
    """The dictionary may lie within lists and records. Return 0 if none is found."""
    if isinstance(array, pyarrow.DictionaryArray):
        return compute.max(compute.binary_length(array.dictionary)).as_py() or 0
    if isinstance(array, pyarrow.StructArray):
        return max(map(_longest_in_dictionary, array.flatten()), default=0)
    if isinstance(array, pyarrow.ListArray | pyarrow.LargeListArray | pyarrow.FixedSizeListArray):
        return _longest_in_dictionary(array.values)
    return 0

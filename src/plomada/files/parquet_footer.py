"""What a Parquet file says that it unpacks to. Polars doesn't tell until it has unpacked it."""

import io
from dataclasses import dataclass
from typing import IO, Any

from plomada.core.errors import PlomadaError

__all__ = ["Declared", "declared"]

# Thrift's compact protocol, in which the footer is written.
_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)
# Fields of FileMetaData, RowGroup, ColumnChunk and ColumnMetaData, from parquet.thrift.
_ROWS, _ROW_GROUPS, _COLUMNS, _ABOUT, _VALUES, _UNPACKED = 3, 4, 1, 3, 5, 6


@dataclass(frozen=True)
class Declared:
    rows: int
    values: int
    unpacked: int


def declared(stream: IO[bytes], file: str) -> Declared:
    try:
        stream.seek(-8, io.SEEK_END)
        length = int.from_bytes(stream.read(4), "little")
        stream.seek(-8 - length, io.SEEK_END)
        footer = _value(io.BytesIO(stream.read(length)), _STRUCT)
        chunks = [chunk[_ABOUT] for group in footer[_ROW_GROUPS] for chunk in group[_COLUMNS]]
        values, unpacked = (sum(abs(chunk[key]) for chunk in chunks) for key in (_VALUES, _UNPACKED))
        return Declared(abs(footer[_ROWS]), values, unpacked)
    except (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise PlomadaError("table-parquet-damaged", file=file) from error


def _value(stream: IO[bytes], kind: int) -> Any:
    """Only whole numbers, lists and structures are kept. Every value takes a byte or more, so it ends."""
    if kind in (_I16, _I32, _I64):
        number = _unsigned(stream)
        return (number >> 1) ^ -(number & 1)
    if kind in (_LIST, _SET):
        size, inner = divmod(stream.read(1)[0], 16)
        return [_value(stream, inner) for _ in range(_unsigned(stream) if size == 15 else size)]
    if kind == _STRUCT:
        fields, key = {}, 0
        while head := stream.read(1)[0]:
            step, inner = divmod(head, 16)
            key = key + step if step else _value(stream, _I16)
            fields[key] = None if inner in (_TRUE, _FALSE) else _value(stream, inner)
        return fields
    size = _unsigned(stream) if kind == _BINARY else {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind]
    if len(stream.read(size)) < size:
        raise ValueError("cut short")
    return None


def _unsigned(stream: IO[bytes]) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("a number that never ends")

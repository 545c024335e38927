"""Read and write ccp frames with NumPy, as ccp-frame(5) specifies them.

    for frame in ccp_frame.read(sys.stdin.buffer):
        frame.tables["bodies"]["velocity"] *= 0.99
        ccp_frame.write(sys.stdout.buffer, frame)

A column is an array of shape (rows,) or (rows, width), of float64, int64, int32 or uint8.
A column of text is an array of bytes objects (dtype "S"), of shape (rows,).
This checks a frame's storage; the tools also check its values.
"""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
import xxhash
import zstandard
from numpy.typing import NDArray

MAGIC = b"\x89CCP\r\n\x1a\n"
VERSION = 1
HEADER = struct.Struct("<8sIIQQqdQ")  # and then its checksum
CHECKSUM = struct.Struct("<Q")

START, COLLIDED, ASSEMBLED, SOLVED = range(4)
RAW, CONSTANT, ZSTD = range(3)
TEXT = 5
VALUE_TYPES = {1: "<f8", 2: "<i8", 3: "<i4", 4: "|u1", TEXT: "|S1"}

Column = NDArray[Any]
Table = dict[str, Column]


class FrameError(ValueError):
    """The bytes are not a whole frame, or the arrays cannot be stored as one."""


@dataclass
class Frame:
    tables: dict[str, Table] = field(default_factory=dict)
    stage: int = START
    step: int = 0
    time: float = 0.0


def checksum(data: bytes, seed: int = 0) -> int:
    return int(xxhash.xxh3_64_intdigest(data, seed % 2**64))


def _transpose(data: bytes, columns: int) -> bytes:
    return np.frombuffer(data, np.uint8).reshape(-1, columns).T.tobytes()


def _take(stream: BinaryIO, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise FrameError("truncated: the input ends inside a frame")
    return data


def _take_number(directory: BinaryIO) -> int:
    number = shift = 0
    while (byte := _take(directory, 1)[0]) >= 0x80:
        number |= (byte & 0x7F) << shift
        shift += 7
    return number | byte << shift


def _take_name(directory: BinaryIO) -> str:
    name = b"".join(iter(lambda: _take(directory, 1), b"\0"))
    return name.decode(errors="surrogateescape")


class _Reader:
    """Walks a frame's directory, and takes each chunk from the stream as it is listed."""

    def __init__(self, stream: BinaryIO, directory: bytes, seed: int) -> None:
        self.stream = stream
        self.directory = io.BytesIO(directory)
        self.seed = seed

    def tables(self) -> dict[str, Table]:
        return {name: self.table() for name in iter(lambda: _take_name(self.directory), "")}

    def table(self) -> Table:
        rows = _take_number(self.directory)
        return {name: self.column(rows) for name in iter(lambda: _take_name(self.directory), "")}

    def column(self, rows: int) -> Column:
        code, width = _take_number(self.directory), _take_number(self.directory)
        if code not in VALUE_TYPES:
            raise FrameError(f"malformed: unknown column type {code}")
        value = np.dtype(VALUE_TYPES[code])
        cells = bytearray()
        while len(cells) < rows * width * value.itemsize:
            cells += self.chunk(width, value.itemsize)
        if code == TEXT:
            return np.frombuffer(cells, f"S{width}")
        return np.frombuffer(cells, value).reshape((rows, width) if width > 1 else (rows,))

    def chunk(self, width: int, value_size: int) -> bytes:
        rows, codec, size = (_take_number(self.directory) for _ in range(3))
        stored = _take(self.stream, size)
        if CHECKSUM.pack(checksum(stored, self.seed)) != _take(self.stream, CHECKSUM.size):
            raise FrameError("damaged: a chunk fails its checksum")
        self.seed += 1
        if codec == ZSTD:
            planes = zstandard.ZstdDecompressor().decompress(stored, rows * width * value_size)
            return _transpose(planes, rows * width)
        if codec not in (RAW, CONSTANT):
            raise FrameError(f"malformed: unknown codec {codec}")
        return stored * rows if codec == CONSTANT else stored


def read(stream: BinaryIO) -> Iterator[Frame]:
    """Yield each frame of a buffered stream, without reading ahead of it."""
    while magic := stream.read(len(MAGIC)):
        if not MAGIC.startswith(magic):
            raise FrameError("not a ccp frame")
        header = magic + _take(stream, HEADER.size - len(magic))
        _, version, stage, _, size, step, time, directory_checksum = HEADER.unpack(header)
        if CHECKSUM.pack(checksum(header)) != _take(stream, CHECKSUM.size):
            raise FrameError("damaged: the header fails its checksum")
        if version != VERSION:
            raise FrameError(f"format version {version} is not {VERSION}")
        directory = _take(stream, size)
        if checksum(directory) != directory_checksum:
            raise FrameError("damaged: the directory fails its checksum")
        yield Frame(_Reader(stream, directory, checksum(header)).tables(), stage, step, time)


def _numbers(*numbers: int) -> bytes:
    data = bytearray()
    for number in numbers:
        while number >= 0x80:
            data.append(number & 0x7F | 0x80)
            number >>= 7
        data.append(number)
    return bytes(data)


def _name(name: str) -> bytes:
    data = name.encode(errors="surrogateescape")
    if not 0 < len(data) < 128 or b"\0" in data:
        raise FrameError(f"the name {name!r} is not 1 to 127 bytes without NUL")
    return data + b"\0"


def _as_values(name: str, column: Column) -> tuple[int, Column]:
    """Return a column's type and its values in the shape (rows, width)."""
    if column.dtype.kind == "S" and column.ndim == 1:
        width = max(column.itemsize, int(np.char.str_len(column).max(initial=0)) + 1)
        return TEXT, column.astype(f"S{width}").view("S1").reshape(-1, width)
    for code, value in VALUE_TYPES.items():
        if code != TEXT and column.dtype == value and column.ndim in (1, 2):
            return code, column if column.ndim == 2 else column[:, np.newaxis]
    raise FrameError(f"column {name} cannot hold {column.dtype} in {column.ndim} dimensions")


def _pack(values: Column, level: int) -> tuple[int, bytes]:
    """Return a chunk's codec and its stored bytes."""
    raw, first = values.tobytes(), values[0].tobytes()
    if len(values) > 1 and raw == first * len(values):
        return CONSTANT, first
    if level:
        return ZSTD, zstandard.ZstdCompressor(level).compress(_transpose(raw, values.itemsize))
    return RAW, raw


def _list_table(table: Table, chunks: list[bytes], level: int, chunk_rows: int) -> bytes:
    """Add a table's chunks to the list, and return its directory entry after the name."""
    lengths = {len(column) for column in table.values()}
    if len(lengths) != 1:
        raise FrameError(f"the columns {', '.join(table)} differ in length")
    entry = bytearray(_numbers(*lengths))
    for name, column in table.items():
        code, values = _as_values(name, column)
        entry += _name(name) + _numbers(code, values.shape[1])
        for start in range(0, len(values), chunk_rows):
            part = values[start : start + chunk_rows]
            codec, stored = _pack(part, level)
            entry += _numbers(len(part), codec, len(stored))
            chunks.append(stored)
    return bytes(entry) + b"\0"


def encode(frame: Frame, level: int = 0, chunk_rows: int = 16384) -> bytes:
    """Return a frame's bytes, compressed at a zstd level unless that is 0."""
    chunks: list[bytes] = []
    directory = b""
    for name, table in frame.tables.items():
        if table:
            directory += _name(name) + _list_table(table, chunks, level, chunk_rows)
    directory += b"\0"
    size = HEADER.size + len(directory) + sum(map(len, chunks)) + CHECKSUM.size * (len(chunks) + 1)
    fields = (frame.stage, size, len(directory), frame.step, frame.time, checksum(directory))
    header = HEADER.pack(MAGIC, VERSION, *fields)
    parts = [header, CHECKSUM.pack(checksum(header)), directory]
    for seed, stored in enumerate(chunks, start=checksum(header)):
        parts += [stored, CHECKSUM.pack(checksum(stored, seed))]
    return b"".join(parts)


def write(stream: BinaryIO, frame: Frame, level: int = 0) -> None:
    """Write a frame and flush it: under ccp-loop, the next comes only after this one."""
    if stream.isatty():
        raise FrameError("frames are binary: redirect the output")
    stream.write(encode(frame, level))
    stream.flush()

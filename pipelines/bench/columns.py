"""Reads numeric columns of a CSV table."""
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def _parse(header: str, rows: Iterable[str], names: Sequence[str]) -> Array:
    wanted = [header.strip().split(",").index(name) for name in names]
    return np.loadtxt(rows, delimiter=",", usecols=wanted, ndmin=2)


def read_columns(path: Path, names: Sequence[str]) -> Array:
    with open(path) as file:
        return _parse(next(file), file, names)


def read_steps(lines: Iterator[str], names: Sequence[str]) -> Iterator[Array]:
    """The columns of one step at a time, from a table whose first column is the step."""
    header = next(lines, "")
    for _, rows in itertools.groupby(lines, key=lambda line: line.partition(",")[0]):
        yield _parse(header, rows, names)

"""CSV as the tools write it, and as a spreadsheet may safely open it."""
import csv
import io
import os
import re
from collections.abc import Iterable

NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
FORMULA = re.compile(r"[-+=@'\s]")


def guard(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    return "'" + text if FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def line(cells: Iterable[str]) -> str:
    """Some spreadsheets split at semicolons and tabs too, and some readers trim spaces."""
    quoted = (
        '"' + cell.replace('"', '""') + '"' if re.search(r'[,;"\t\r\n]|^ | $', cell) else cell
        for cell in cells
    )
    return ",".join(quoted) + "\n"


def rows(data: bytes) -> list[list[str]]:
    csv.field_size_limit(max(len(data), 1))
    return [list(map(unguard, row)) for row in csv.reader(io.StringIO(os.fsdecode(data), ""))]
